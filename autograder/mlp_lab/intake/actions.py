"""What a statement reads and changes, as far as can be seen without running it."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

ANYTHING = "*"
"""What is changed by a statement that reaches its target through no name."""


@dataclass
class Actions:
    """What some code does with objects, by the name through which it reaches each."""

    stores: set[str] = field(default_factory=set)
    """As `a.b[c] = 1` does to `a`, and to `b` if `a` is a module or a class."""
    calls: set[tuple[str, str]] = field(default_factory=set)
    """`a.b.f()` is ("a", "f"), and `f()` is ("", "f")."""
    passes: set[tuple[str, str]] = field(default_factory=set)
    """`f(a)` is ("a", "f")."""


def root(node: ast.AST) -> str:
    """Return the `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if getattr(node, "attr", "") == "__class__":
            return ANYTHING
        node = node.func if isinstance(node, ast.Call) else node.value
    name = node.id if isinstance(node, ast.Name) else ""
    return ANYTHING if name in ("globals", "locals", "vars", "type") else name


def actions_of(nodes: Iterable[ast.AST]) -> Actions:
    actions = Actions()
    for node in nodes:
        if isinstance(node, ast.Call):
            is_method = isinstance(node.func, ast.Attribute)
            name = getattr(node.func, "attr" if is_method else "id", "")
            actions.calls.add((root(node.func) if is_method else "", name))
            for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
                if not isinstance(argument, ast.Call):
                    actions.passes.add((root(argument), name))
            if name == "exec":
                actions.stores.add(ANYTHING)
        elif isinstance(node, ast.Global):
            actions.stores.update(node.names)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            holder = node if isinstance(node, ast.Attribute) else node.value
            actions.stores.update([root(node), getattr(holder, "attr", "")])
    return actions

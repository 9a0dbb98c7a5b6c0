"""What a statement reads, binds and changes. Which names are global is the compiler's to say."""

import ast
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
ANYTHING = "*"
"""What is changed by a statement that reaches its target through no name."""


@dataclass
class GlobalNames:
    """The global names of one top-level statement."""

    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """In its functions, which may be called at any time."""


@dataclass
class Actions:
    """What some code does with objects, by the name through which it reaches each."""

    stores: set[str] = field(default_factory=set)
    """As `a.b[c] = 1` does to `a`, and to `b` if `a` is a module."""
    calls: set[tuple[str, str]] = field(default_factory=set)
    """`a.b.f()` is ("a", "f"), and `f()` is ("", "f")."""
    passes: set[tuple[str, str]] = field(default_factory=set)
    """`f(a)` is ("a", "f")."""


def scope_of(node: ast.stmt, text: str = "") -> GlobalNames:
    """`text` is the statement's source, where that is at hand. It spares unparsing."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            table = symtable.symtable(text or ast.unparse(node), "<upload>", "exec")
    except (SyntaxError, ValueError, RecursionError):  # it cannot be unparsed: count every name
        names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
        return GlobalNames({node.name} if isinstance(node, DEFINITIONS) else names, names, names)
    scope = GlobalNames()
    for symbol in table.get_symbols():
        if symbol.is_referenced():
            scope.reads.add(symbol.get_name())
        if symbol.is_assigned() or symbol.is_imported() or symbol.is_declared_global():
            scope.binds.add(symbol.get_name())
    inner = [*table.get_children()]
    for child in inner:
        inner += child.get_children()
        scope.reads_later.update(s.get_name() for s in child.get_symbols() if s.is_global())
    if isinstance(node, DEFINITIONS):  # a `global` in a function binds nothing until it is called
        scope.binds = {node.name}
    if isinstance(node, ast.ImportFrom):
        scope.reads.update(alias.name for alias in node.names)
    return scope


def root(node: ast.AST) -> str:
    """The `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if getattr(node, "attr", "") == "__class__":
            return ANYTHING
        node = node.func if isinstance(node, ast.Call) else node.value
    name = node.id if isinstance(node, ast.Name) else ""
    return ANYTHING if name in ("globals", "locals", "vars", "type") else name


def executed(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node but those in the body of a function."""
    waiting = [*nodes]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, FUNCTIONS):
            waiting += [*node.decorator_list, *node.args.defaults]
        else:
            waiting += ast.iter_child_nodes(node)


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
            actions.stores.update([root(node), getattr(node, "attr", "")])
    return actions

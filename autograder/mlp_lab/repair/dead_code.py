"""Find the operations of a function, and those whose results are never used."""

import ast
from collections.abc import Iterator

from ..checks.statements import FUNCTIONS
from .patterns import names_in

OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Compare, ast.Subscript, ast.AugAssign)


def operations(node: ast.AST) -> list[ast.AST]:
    """Return the nodes that compute something. The sign of a number does not."""
    found = [each for each in ast.walk(node) if isinstance(each, OPERATIONS)]
    return [n for n in found if not isinstance(getattr(n, "operand", None), ast.Constant)]


def overwritten(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield each assignment whose variable is assigned again before anything reads it."""
    unread: dict[str, list[ast.stmt]] = {}
    for statement in block:
        nodes = [*ast.walk(statement)]
        read = names_in(statement, ast.Load)
        read += [ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)]
        leaves = any(isinstance(node, ast.Break | ast.Continue) for node in nodes)
        unread = {name: each for name, each in unread.items() if not (leaves or name in read)}
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]):
                yield from unread.get(name, ())
                unread[name] = [statement]
            case ast.If():
                for node in (node for node in nodes if isinstance(node, ast.Assign)):
                    if not (leaves or (target := ast.unparse(node.targets[0])) in read):
                        unread.setdefault(target, []).append(node)


def unselected(node: ast.AST, values: dict[str, ast.expr]) -> list[ast.expr]:
    """Return the items that a fixed index leaves out, and what is multiplied by a fixed 0."""

    def resolved(expression: ast.expr) -> ast.expr:
        return values.get(getattr(expression, "id", ""), expression)

    if isinstance(node, ast.Subscript) and isinstance(index := resolved(node.slice), ast.Constant):
        match resolved(node.value):
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [item for k, item in enumerate(items) if k != index.value]
            case ast.Dict(keys=keys, values=items):
                return [v for k, v in zip(keys, items) if getattr(k, "value", None) != index.value]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        pairs = (node.left, node.right), (node.right, node.left)
        return [a for a, b in pairs if getattr(resolved(b), "value", None) == 0]
    return []


def dead_code(definition: ast.stmt) -> set[ast.AST]:
    """Return the nodes of a function whose results are never used, even where they run."""
    nodes = [*ast.walk(definition)] if isinstance(definition, FUNCTIONS) else []
    assigned = {
        node: node.targets[0].id
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    stored, loaded = names_in(definition, ast.Store), names_in(definition, ast.Load)
    fixed = {
        name: node.value
        for node, name in assigned.items()
        if stored.count(name) == 1
        and (isinstance(node.value, ast.Constant) or loaded.count(name) == 1)
    }
    roots: list[ast.AST] = [each for node in nodes for each in unselected(node, fixed)]
    for node in nodes:
        if isinstance(block := getattr(node, "body", None), list):
            roots += overwritten(block)
    dead: set[ast.AST] = set()
    while True:  # what only dead code reads is dead too
        dead.update(node for root in roots for node in ast.walk(root))
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in dead]
        read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        roots = [node for node, name in assigned.items() if node not in dead and name not in read]
        if not roots:
            return dead

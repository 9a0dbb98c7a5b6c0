"""Match code against a pattern, and fill in a template. Both are written as Python."""

import ast
from functools import cache, lru_cache
from typing import Any

Holes = dict[str, Any]
"""What each hole stands for: an expression, an operator, a name, a block or arguments."""

NOT_CODE = {"annotation", "returns", "decorator_list", "pattern", "format_spec", "bases"}
NOT_CODE |= {"ctx", "op", "ops", "type_params", "id", "attr", "arg", "name", "kind", "type_comment"}
NOWHERE: dict[str, Any] = {"lineno": 0, "end_lineno": 0, "col_offset": -1, "end_col_offset": -1}
"""The position of a node that the student did not write."""
OPERATOR_HOLES = {ast.LShift: "<<", ast.RShift: ">>"}
ASSIGNABLE = (ast.Name, ast.Attribute, ast.Subscript)


class NotAssignable(Exception):
    """A template would assign to something like `f(x)`."""


def copy_of(node: Any, **changes: Any) -> Any:
    copy = node.__class__.__new__(node.__class__)
    copy.__dict__.update(node.__dict__, **changes)
    return copy


def names_in(node: ast.AST, context: type = ast.expr_context) -> list[str]:
    """Return each name in some code, or only those read (`ast.Load`) or set (`ast.Store`)."""
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def words_in(node: ast.AST) -> list[str]:
    """Return the attributes and one-word texts of some code, such as a table's columns."""
    words = [getattr(n, "attr", None) or getattr(n, "value", None) for n in ast.walk(node)]
    return [*dict.fromkeys(word for word in words if isinstance(word, str) and word.isidentifier())]


@cache
def code_fields(kind: type[ast.AST]) -> list[str]:
    """Return the fields of a kind of node that may hold code which an edit can change."""
    return [name for name in kind._fields if name not in NOT_CODE]


@lru_cache(4000)
def template(source: str) -> list[ast.stmt]:
    """Return the parsed statements. They are shared, so nothing may change them."""
    body = ast.parse(source).body
    for node in (node for statement in body for node in ast.walk(statement)):
        if hasattr(node, "lineno"):
            vars(node).update(NOWHERE)
    return body


def code(source: str, **holes: Any) -> Any:
    """Return one expression or statement, with its holes filled."""
    (statement,) = filled(template(source), holes) if holes else template(source)
    return statement.value if isinstance(statement, ast.Expr) else statement


def block_hole(node: Any) -> str:
    """Return the name that stands alone as a statement, if one does."""
    return getattr(node.value, "id", "") if isinstance(node, ast.Expr) else ""


def takes_the_rest(call: ast.Call) -> bool:
    last = call.args[-1] if call.args else None
    return isinstance(last, ast.Starred) and getattr(last.value, "id", "") == "r"


def matches(pattern: Any, node: Any, holes: Holes) -> bool:
    """True if `node` has the shape of `pattern`. `holes` gains what each hole stands for."""
    if isinstance(pattern, ast.Name) and len(pattern.id) == 1:
        if not isinstance(node, ast.expr) or isinstance(node, (ast.Starred, ast.Slice)):
            return False
        bound = holes.setdefault(pattern.id, node)
        return bound is node or ast.unparse(bound) == ast.unparse(node)
    if type(pattern) in OPERATOR_HOLES:
        holes[OPERATOR_HOLES[type(pattern)]] = node
        return True
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        if len(pattern) == 1 and (name := block_hole(pattern[0])) in ("body", "other"):
            return bool(holes.setdefault(name, node))
        return len(pattern) == len(node) and all(matches(*p, holes) for p in zip(pattern, node))
    if not isinstance(pattern, ast.AST):
        return pattern == node
    if isinstance(pattern, ast.Attribute) and pattern.attr == "m":
        holes["m"] = node.attr
        return matches(pattern.value, node.value, holes)
    if isinstance(pattern, ast.Call) and takes_the_rest(pattern):
        count = len(pattern.args) - 1
        holes["r"] = node.args[count:], node.keywords
        return matches([pattern.func, *pattern.args[:-1]], [node.func, *node.args[:count]], holes)
    fields = (name for name in pattern._fields if name not in ("ctx", "kind", "type_comment"))
    return all(matches(getattr(pattern, name), getattr(node, name), holes) for name in fields)


def in_context(node: Any, context: ast.expr_context) -> Any:
    """Return the expression as one that is read or assigned."""
    if type(getattr(node, "ctx", ast.Load())) is type(context):
        return node
    if isinstance(node, (ast.Tuple, ast.List)):
        return copy_of(node, ctx=context, elts=[in_context(item, context) for item in node.elts])
    if not isinstance(node, ASSIGNABLE):
        raise NotAssignable
    return copy_of(node, ctx=context)


def filled(node: Any, holes: Holes) -> Any:
    """Return a copy of a template with its holes filled. Raises `NotAssignable`."""
    kind: Any = type(node)
    if kind is ast.Name:
        return in_context(holes[node.id], node.ctx) if node.id in holes else node
    if kind is list:
        items = []
        for item in node:
            block = holes.get(block_hole(item))
            items += block if type(block) is list else [filled(item, holes)]
        return items
    if kind is ast.Constant or not isinstance(node, ast.AST):
        return node
    copy = copy_of(node)
    if rest := kind is ast.Call and takes_the_rest(copy) and holes.get("r"):
        copy.args = copy.args[:-1]
    for name in code_fields(kind):
        setattr(copy, name, filled(getattr(copy, name), holes))
    if rest:
        copy.args += rest[0]
        copy.keywords = [*{each.arg: each for each in rest[1] + copy.keywords}.values()]
    elif kind is ast.Attribute and copy.attr in ("a", "m") and copy.attr in holes:
        copy.attr = getattr(holes[copy.attr], "id", holes[copy.attr])
    elif kind is ast.BinOp and type(copy.op) in OPERATOR_HOLES:
        copy.op = holes.get(OPERATOR_HOLES[type(copy.op)], copy.op)
    elif kind is ast.AugAssign and not isinstance(copy.target, ASSIGNABLE):
        raise NotAssignable
    return copy

"""What an expression could have been instead. Each function gives one family of small edits."""

import ast
from collections.abc import Iterator
from typing import Any, TypeGuard

from .rewriting import ANYWHERE, code, constant, copy_of
from .scope import ARRAYS, NUMBERS, NUMERIC, SEQUENCES, Scope, family

Replacements = Iterator[ast.expr]

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.Sub, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
ORDERINGS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
OPPOSITES = {ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In}
SIBLINGS = [
    "min max sum mean", "argmin argmax", "minimum maximum", "amin amax", "any all", "sum prod",
    "log log10 log2 log1p exp", "exp exp2 expm1", "tanh tan sinh arctan", "zeros ones empty",
    "zeros_like ones_like empty_like", "vstack hstack column_stack stack concatenate",
    "dot outer multiply matmul", "append extend", "ravel squeeze flatten", "floor ceil",
    "sorted reversed list tuple", "copy deepcopy", "split array_split", "asarray array",
    "int float", "abs sign", "sqrt square abs", "permutation arange", "keys values items",
    "add subtract", "RandomState default_rng", "norm max",
]  # fmt: skip
REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "argmax", "argmin", "average", "stack"}
WRAPPERS = {
    ("int",): ["x + 1", "x - 1", "-x"],
    ("float", *ARRAYS): ["-x", "abs(x)", "1 - x", "x / 2", "2 * x", "x ** 2"],
    ARRAYS: ["x.copy()", "x.ravel()", "x[0]", "x.sum()", "x.mean()", "x.astype(float)"],
    ("matrix",): ["x.T", "x[:, 0]", "x.sum(axis=0)", "x.mean(axis=0)"],
    ("vector",): ["x[:, None]"],
    SEQUENCES: ["x[::-1]", "x[1:]", "x[:-1]", "x[-1]", "len(x)", "np.array(x)"],
    ("list",): ["[item.copy() for item in x]", "x.copy()", "tuple(x)"],
    ("bool",): ["not x"],
    ("other",): ["list(x)"],
    ("function",): ["x()"],
}
RARE_WRAPPERS = {
    ("float", *ARRAYS): ["1 + x", "1 / x", "np.log(x)", "np.exp(x)", "np.asarray(x, float)"],
    ARRAYS: ["x.max()", "x - x.max(axis=-1, keepdims=True)", "x * (1 - x)", "x[-1]"],
    ("matrix",): ["x.sum(axis=1)", "x.mean(axis=1)"],
    ("float",): ["x.item()"],
}


def binary(left: ast.expr, operator: Any, right: ast.expr) -> ast.expr:
    return ast.BinOp(left, operator, right, **ANYWHERE)


def other_operators(node: ast.expr) -> Replacements:
    match node:
        case ast.BinOp(left=left, op=operator, right=right):
            yield from (binary(left, new(), right) for new in OPERATORS.get(type(operator), ()))
            if isinstance(operator, ast.Mult | ast.BitXor) and getattr(right, "value", 0) == 2:
                yield binary(left, ast.Pow(), right)
            if isinstance(operator, ast.Sub | ast.Div | ast.MatMult | ast.Add):
                yield binary(right, operator, left)
        case ast.Compare(ops=operators):
            for k, old in enumerate(map(type, operators)):
                others = ORDERINGS if old in ORDERINGS else [OPPOSITES[old]]  # type: ignore[index]
                for new in (new for new in others if new is not old):
                    yield copy_of(node, ops=[*operators[:k], new(), *operators[k + 1 :]])
        case ast.BoolOp(op=operator):
            yield copy_of(node, op=ast.And() if isinstance(operator, ast.Or) else ast.Or())
        case ast.IfExp(body=body, orelse=orelse):
            yield copy_of(node, body=orelse, orelse=body)


def other_constants(node: ast.expr, scope: Scope) -> Replacements:
    values: list[Any] = []
    match node:
        case ast.Constant(value=bool(value)):
            values = [not value]
        case ast.Constant(value=int(value) | float(value)):
            values = [value + 1, value - 1, 0, 1, -1, 2, -value]
            if isinstance(value, float):
                values += [0.5, 2 * value, value / 2, 1 / (value or 1), float("inf")]
                values += [other for other in scope.constants if type(other) is float]
        case ast.Constant(value=str(value)) if value.isidentifier():
            values = [value.swapcase(), *(text for text in scope.constants if type(text) is str)]
        case ast.Constant(value=str(value)) if "->" in value:  # einsum, transposed
            values = [
                value[:k] + value[k + 1] + value[k] + value[k + 2 :] for k in range(len(value) - 1)
            ]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=1)):
            values = [0, -2]
    old = getattr(node, "value", None)
    yield from (constant(value) for value in dict.fromkeys(values) if value != old)


def without_one(items: list) -> Iterator[list]:
    return (items[:k] + items[k + 1 :] for k in range(len(items)))


def two_swapped(items: list) -> Iterator[list]:
    for second in range(min(len(items), 5)):
        for first in range(second):
            swapped = [*items]
            swapped[first], swapped[second] = items[second], items[first]
            yield swapped


def something_dropped(node: ast.expr) -> Replacements:
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case (
            ast.UnaryOp(operand=inner)
            | ast.Subscript(value=inner)
            | ast.Attribute(value=inner, attr="T")
        ):
            yield inner
        case ast.BoolOp(values=values):
            yield from (copy_of(node, values=v) if v[1:] else v[0] for v in without_one(values))
        case ast.Call(func=function, args=arguments, keywords=keywords):
            if is_plain_call(node):
                yield arguments[0]
            if isinstance(function, ast.Attribute):
                yield function.value
            yield from (copy_of(node, keywords=rest) for rest in without_one(keywords))
            if len(arguments) > 1:
                yield from (copy_of(node, args=rest) for rest in without_one(arguments))
        case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) > 2:
            yield from (copy_of(node, elts=rest) for rest in without_one(items))


def other_order(node: ast.expr) -> Replacements:
    if isinstance(node, ast.Call):
        yield from (copy_of(node, args=swapped) for swapped in two_swapped(node.args))
    elif isinstance(node, ast.Tuple | ast.List):
        yield from (copy_of(node, elts=swapped) for swapped in two_swapped(node.elts))
    elif isinstance(node, ast.Dict):
        yield from (copy_of(node, values=swapped) for swapped in two_swapped(node.values))


def is_plain_call(node: ast.expr) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and node.args != [] and type(node.args[0]) is not ast.Starred


def other_brackets(node: ast.expr) -> Replacements:
    match node:
        case ast.UnaryOp(operand=ast.BinOp() as inner):
            yield copy_of(inner, left=copy_of(node, operand=inner.left))
        case ast.Call(args=[ast.BinOp() as inner, *rest]):
            yield copy_of(inner, left=copy_of(node, args=[inner.left, *rest]))
            yield copy_of(inner, right=copy_of(node, args=[inner.right, *rest]))
        case ast.Call(args=[ast.Compare() as test]):
            yield copy_of(test, left=copy_of(node, args=[test.left]))
        case ast.BinOp(left=left, op=operator, right=right):
            if isinstance(left, ast.BinOp):
                yield binary(left.left, left.op, binary(left.right, operator, right))
            if isinstance(right, ast.BinOp):
                yield binary(binary(left, operator, right.left), right.op, right.right)
            if isinstance(left, ast.UnaryOp):
                yield copy_of(left, operand=binary(left.operand, operator, right))
            if isinstance(left, ast.UnaryOp) and isinstance(right, ast.BinOp):
                grouped = copy_of(left, operand=binary(left.operand, operator, right.left))
                yield binary(grouped, right.op, right.right)
            if is_plain_call(left):
                yield copy_of(left, args=[binary(left.args[0], operator, right), *left.args[1:]])
            if is_plain_call(right):
                yield copy_of(right, args=[binary(left, operator, right.args[0]), *right.args[1:]])
            if isinstance(right, ast.Call) and isinstance(method := right.func, ast.Attribute):
                yield copy_of(
                    right, func=copy_of(method, value=binary(left, operator, method.value))
                )


def called_name(node: ast.Call) -> str:
    return getattr(node.func, "id", None) or getattr(node.func, "attr", "")


def other_calls(node: ast.expr, scope: Scope) -> Replacements:
    match node:
        case ast.Attribute(value=array, attr="size"):
            yield code("len(x)", x=array)
        case ast.Call(func=function, args=arguments, keywords=keywords):
            name, field = called_name(node), "id" if isinstance(function, ast.Name) else "attr"
            others = [
                other for group in SIBLINGS if name in group.split() for other in group.split()
            ]
            if field == "id" and name in (*scope.functions, *scope.constants):
                texts = [
                    text for text in scope.constants if type(text) is str and text.isidentifier()
                ]
                others += [*scope.functions, *texts]
            for other in dict.fromkeys(other for other in others if other != name):
                yield copy_of(node, func=copy_of(function, **{field: other}))
            options = {"axis": ["0", "1", "-1"], "keepdims": ["True"]} if name in REDUCTIONS else {}
            if name.endswith(("array", "_like")):
                options = {"dtype": ["float"]}
            for keyword in sorted(options.keys() - {each.arg for each in keywords}):
                for value in options[keyword]:
                    added = ast.keyword(keyword, code(value), **ANYWHERE)
                    yield copy_of(node, keywords=[*keywords, added])
            if name in REDUCTIONS and not keywords:
                yield copy_of(node, keywords=code("f(axis=-1, keepdims=True)").keywords)
            if name == "range" and arguments:
                yield code("reversed(x)", x=node)
                yield copy_of(node, args=[constant(1), *arguments])
                yield code("x[::-1]", x=code("range(n)", n=arguments[0]))
            if name == "reshape" and isinstance(function, ast.Attribute):
                yield code("x.T", x=function.value)
            if name == "len" and len(arguments) == 1:
                yield from (code(text, x=arguments[0]) for text in ("x.size", "x.shape[1]"))
            if name == "append" and len(arguments) == 1:
                yield copy_of(
                    node, func=copy_of(function, attr="insert"), args=[constant(0), *arguments]
                )
            if name == "insert" and len(arguments) == 2:
                yield copy_of(node, func=copy_of(function, attr="append"), args=arguments[1:])


def other_indices(node: ast.expr) -> Replacements:
    match node:
        case ast.Subscript(slice=ast.Slice() as span):
            for bound in ("lower", "upper", "step"):
                for value in [None] if getattr(span, bound) else [constant(1), constant(-1)]:
                    yield copy_of(node, slice=copy_of(span, **{bound: value}))
            if span.lower and span.upper:
                yield copy_of(
                    node, slice=copy_of(span, upper=binary(span.lower, ast.Add(), span.upper))
                )
        case ast.Subscript(slice=ast.Tuple(elts=[first, second])):
            yield from (copy_of(node, slice=index) for index in (first, second))
        case ast.Subscript(value=ast.Subscript() as inner, slice=index):
            yield copy_of(node, value=copy_of(inner, slice=index), slice=inner.slice)
        case ast.Subscript(value=array, slice=index):
            yield from (code(text, x=array, i=index) for text in ("x[:, i]", "x[i:]"))


def likely(node: ast.expr, scope: Scope) -> Replacements:
    """The commonest slips, and the cheapest to try."""
    yield from other_operators(node)
    yield from other_constants(node, scope)
    yield from other_calls(node, scope)
    yield from something_dropped(node)
    yield from other_order(node)
    yield from other_brackets(node)
    if isinstance(node, ast.Name) and scope.kinds.get(node) != "other":
        yield from map(code, scope.unread)
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.BinOp):
        yield copy_of(node, left=code("abs(x)", x=node.left))
    if node in scope.kept_aside and scope.kinds.get(node) in (*ARRAYS, "list"):
        yield code("x.copy()", x=node)


def wrapped(node: ast.expr, kind: str | None, table: dict[Any, list[str]]) -> Replacements:
    if not isinstance(node, ast.Constant):
        for kinds, texts in table.items():
            yield from (code(text, x=node) for text in texts if kind in kinds)


def plausible(node: ast.expr, scope: Scope, raised_here: bool) -> Replacements:
    """Another name, or one thing more."""
    kind = scope.kinds.get(node)
    like = [kind]
    if kind == "int" and isinstance(node, ast.Constant):
        like.append("float")
    elif raised_here or kind == "none":
        like.append(None)
    elif isinstance(node, ast.Name) and node.id in scope.settings:
        like.append("none")  # another option, which this case leaves out
    is_variable = (
        isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node) in scope.variables
    )
    if is_variable or isinstance(node, ast.Constant) and kind in (*NUMBERS, "str"):
        names = scope.variables_like(*like)
        yield from (name for name in names if ast.dump(name) != ast.dump(node))
    if is_variable and (kind in NUMBERS or kind in ARRAYS and node in scope.results):
        yield from map(constant, (0, 1, -1))
    if is_variable and kind in ("none", *NUMBERS):
        yield code("x is not None", x=node)
    if isinstance(node, ast.Attribute) and node.attr == "random":
        yield from scope.variables_like("other")
    if kind in (*ARRAYS, "float") and (node in scope.results or isinstance(node, ast.BinOp)):
        for y in map(code, scope.unread):
            yield from (code(text, x=node, y=y) for text in ("x + y", "x * y"))
        yield from (code("x / y", x=node, y=y) for y in scope.lengths)
    if isinstance(node, ast.Attribute) and node.attr in scope.attributes and not is_variable:
        yield from (copy_of(node, attr=other) for other in scope.attributes)
    yield from other_indices(node)
    yield from wrapped(node, kind, WRAPPERS)


def remote(node: ast.expr, scope: Scope) -> Replacements:
    """Edits that take a piece from elsewhere."""
    kind, is_whole = scope.kinds.get(node), node not in scope.operands
    if kind is None:
        return
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) or node in scope.results:
        yield from scope.pieces[family(kind)]
        if kind == "int":
            yield from scope.lengths
    if isinstance(node, ast.Subscript | ast.Call) and kind != "none":
        yield from scope.variables_like(kind)
    if isinstance(node, ast.Name) and kind in (*ARRAYS, *SEQUENCES):
        yield from (code("x[i]", x=node, i=i) for i in scope.variables_like("int", "vector"))
    if isinstance(node, ast.Call) and called_name(node) in ("zeros", "ones") and node.args:
        yield from (
            code("np.full(s, v)", s=node.args[0], v=v) for v in scope.variables_like("float")
        )
    if kind not in NUMERIC or isinstance(node, ast.Constant):
        return
    if kind != "int" and isinstance(node, ast.Name):
        yield from (code("np.clip(x, y, 1 - y)", x=node, y=code(y)) for y in scope.unread)
        yield from (code("x * y", x=node, y=code(y)) for y in scope.settings)
    if kind != "int" and (is_whole or isinstance(node, ast.Name)):
        yield from wrapped(node, kind, RARE_WRAPPERS)
    if kind != "int" and node in scope.results:
        yield from (code("f(x)", f=code(name), x=node) for name in scope.one_argument_functions)
        yield from (code("x / y", x=node, y=y) for y in scope.variables_like("int"))
        yield from (code("x * y", x=node, y=y) for y in scope.variables_like(kind))
    if node in scope.results:
        for y in [*scope.variables_like(kind), *scope.pieces[family(kind)]]:
            yield code("y + x", x=node, y=y)

"""The likely edits that no pattern can state: of constants, order, brackets and words."""

import ast
import builtins
import difflib
import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from .ingredients import Ingredients
from .patterns import NOWHERE, code, copy_of, words_in
from .rewriting import constant
from .rules import TABLES

COMPARISONS = (
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.Is, ast.IsNot, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn],
)
POINTLESS: dict[type, tuple] = {ast.Add: (0,), ast.Sub: (0,), ast.USub: (0,), ast.Mult: (0, 1)}
LISTS = {"args": ast.Call, "keywords": ast.Call, "elts": ast.Tuple | ast.List, "values": ast.BoolOp}


def other_tests(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp):
        yield copy_of(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
    if isinstance(node, ast.Compare):
        for k, old in enumerate(map(type, node.ops)):
            for new in next(group for group in COMPARISONS if old in group):
                if new is not old:
                    yield copy_of(node, ops=[*node.ops[:k], new(), *node.ops[k + 1 :]])


def other_constants(node: ast.expr, own: Ingredients) -> Iterator[ast.expr]:
    old: Any = getattr(node, "value", None) if isinstance(node, ast.Constant) else None
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(size) | float(size))):
            old = -size
    values: list[Any] = [other for other in own.constants if type(other) is type(old)]
    if isinstance(old, bool):
        values = [not old]
    elif isinstance(old, int):
        values = [old + 1, old - 1, 0, 1, -1, 2, -old]
    elif isinstance(old, float):
        values += [0.0, 1.0, 0.5, -old, old + 1, 2 * old, old / 2, 1 / (old or 1), math.inf]
        values += [exact for exact in (math.e, math.pi) if abs(exact - old) < 0.02]
    elif isinstance(old, str) and "->" in old:  # einsum, transposed
        values = [old[:k] + old[k + 1] + old[k] + old[k + 2 :] for k in range(len(old) - 1)]
    elif isinstance(old, str):
        values += [old.swapcase(), {"True": True, "False": False}.get(old, old)]
    yield from (constant(new) for new in dict.fromkeys(values) if new != old)


def is_unnatural(parent: ast.AST | None, new: Any) -> bool:
    """True for an edit that writes `x + 0`, `x * 1` or `-0`. Another edit gives the plain `x`."""
    operation, operand = (new, new.right) if isinstance(new, ast.BinOp) else (parent, new)
    pointless = POINTLESS.get(type(getattr(operation, "op", None)), ())
    return isinstance(operand, ast.Constant) and operand.value in pointless


def other_lists(node: ast.expr) -> Iterator[ast.expr]:
    """Yield the node with one of its arguments or items dropped, or with two swapped."""
    for field in (field for field, kind in LISTS.items() if isinstance(node, kind)):  # type: ignore[arg-type]
        items = getattr(node, field)[:6]
        for k in range(len(items) if len(items) > 1 or field == "keywords" else 0):
            rest = [item for item in getattr(node, field) if item is not items[k]]
            yield rest[0] if field == "values" and not rest[1:] else copy_of(node, **{field: rest})
        for first, second in combinations(items if field != "keywords" else [], 2):
            swap = {first: second, second: first}
            yield copy_of(node, **{field: [swap.get(item, item) for item in getattr(node, field)]})
    if isinstance(node, ast.Dict):
        for first, second in combinations(node.values[:5], 2):
            swap = {first: second, second: first}
            yield copy_of(node, values=[swap.get(item, item) for item in node.values])


def first_operand(node: ast.AST) -> tuple[Any, Any]:
    """Return what a call, sign or operator applies to first, and a way to put another there."""
    match node:
        case ast.UnaryOp(operand=inner):
            return inner, lambda new: copy_of(node, operand=new)
        case ast.Call(args=[inner, *rest]) if not isinstance(inner, ast.Starred):
            return inner, lambda new: copy_of(node, args=[new, *rest])
        case ast.Call(ast.Attribute(inner) as method):
            return inner, lambda new: copy_of(node, func=copy_of(method, value=new))
    return None, None


def other_brackets(node: ast.expr) -> Iterator[ast.expr]:
    """Yield the node with a bracket moved, as from `f(a + b)` to `f(a) + b` and back."""
    inner, around = first_operand(node)
    if isinstance(inner, ast.BinOp | ast.Compare):
        yield copy_of(inner, left=around(inner.left))
    if isinstance(inner, ast.BinOp):
        yield copy_of(inner, right=around(inner.right))
    if not isinstance(node, ast.BinOp):
        return
    for side, other in ("left", "right"), ("right", "left"):
        operand = getattr(node, side)
        if isinstance(operand, ast.BinOp):
            yield copy_of(operand, **{other: copy_of(node, **{side: getattr(operand, other)})})
        inner, around = first_operand(operand)
        if inner:
            yield around(copy_of(node, **{side: inner}))
        if inner and side == "left" and isinstance(right := node.right, ast.BinOp):
            yield copy_of(right, left=around(copy_of(node, left=inner, right=right.left)))


@cache
def library_words() -> list[str]:
    owners = [builtins, np, np.ndarray, np.random, np.random.Generator, math, list, dict, str]
    return sorted({word for owner in owners for word in dir(owner)} | {"axis", "keepdims"})


def spellings(word: str, words: Iterable[str], count: int = 3) -> list[str]:
    """Return the words that `word` may be a misspelling of, the nearest first."""
    others = sorted({*words} - {word})
    by_case = [other for other in others if other.lower() == word.lower()]
    return [*dict.fromkeys(by_case + difflib.get_close_matches(word, others, count, 0.66))]


def other_words(node: ast.expr, own: Ingredients) -> Iterator[ast.expr]:
    """Yield the node with another function, attribute or spelling, or with a keyword more."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        for takers, keywords in TABLES["words"]["keywords"].items():
            for text in keywords if name in takers.split() else ():
                yield code(f"f(*r, {text})", f=node.func, r=(node.args, node.keywords))
        for old in (each for each in node.keywords if each.arg == own.misspelt):
            for word in spellings(own.misspelt, [*library_words(), *own.words]):
                new = ast.keyword(word, old.value, **NOWHERE)
                yield copy_of(node, keywords=[new if k is old else k for k in node.keywords])
    if not isinstance(node, ast.Name | ast.Attribute):
        return
    field = "id" if isinstance(node, ast.Name) else "attr"
    word, others = getattr(node, field), []
    if getattr(own.parents.get(node), "func", None) is node or word in own.functions:
        groups = [group.split() for group in TABLES["words"]["siblings"]]
        others += [other for group in groups if word in group for other in group]
        others = [other for other in others if "empty" not in other]  # it would pass by luck
        others += own.functions if word in own.functions else []
    if word == own.misspelt:
        others += spellings(word, own.words) + spellings(word, library_words())
        yield from own.options("VARIABLE", node) if field == "id" else [code(word)]
    elif field == "attr" and word in own.attributes:
        others += own.attributes
    elif isinstance(node, ast.Attribute) and own.kinds.get(node.value) == "other":
        others += words_in(own.reference) if ast.unparse(node.value) not in ("self", "np") else []
    yield from (copy_of(node, **{field: new}) for new in dict.fromkeys(others) if new != word)


def variations(node: ast.expr, own: Ingredients) -> Iterator[ast.expr]:
    yield from other_tests(node)
    yield from other_constants(node, own)
    yield from other_lists(node)
    yield from other_brackets(node)

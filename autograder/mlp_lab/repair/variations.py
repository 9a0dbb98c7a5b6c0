"""The likely edits that no pattern can state: of constants, items and words."""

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

POINTLESS: dict[type, tuple] = {ast.Add: (0,), ast.Sub: (0,), ast.USub: (0,), ast.Mult: (0, 1)}
LISTS = {ast.Call: ["args", "keywords"], ast.Tuple: ["elts"], ast.List: ["elts"]}
LISTS |= {ast.BoolOp: ["values"], ast.Dict: ["values"]}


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
    for field in LISTS.get(type(node), ()):
        items = getattr(node, field)
        may_drop = field == "keywords" or len(items) > 1 and not isinstance(node, ast.Dict)
        for dropped in items[:6] if may_drop else ():
            rest = [item for item in items if item is not dropped]
            yield rest[0] if field == "values" and not rest[1:] else copy_of(node, **{field: rest})
        for first, second in combinations(items[:6] if field != "keywords" else [], 2):
            swap = {first: second, second: first}
            yield copy_of(node, **{field: [swap.get(item, item) for item in items]})


@cache
def library_words() -> list[str]:
    owners = [builtins, np, np.ndarray, np.random, np.random.Generator, math, list, dict, str]
    return sorted({word for owner in owners for word in dir(owner)} | {"axis", "keepdims"})


def near_words(word: str, words: Iterable[str], count: int = 3) -> list[str]:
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
            for word in near_words(own.misspelt, [*library_words(), *own.words]):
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
        others += near_words(word, own.words) + near_words(word, library_words())
        yield from own.options("VARIABLE", node) if field == "id" else [code(word)]
    elif field == "attr" and word in own.attributes:
        others += own.attributes
    elif isinstance(node, ast.Attribute) and own.kinds.get(node.value) == "other":
        others += words_in(own.reference) if ast.unparse(node.value) not in ("self", "np") else []
    yield from (copy_of(node, **{field: new}) for new in dict.fromkeys(others) if new != word)

"""Write values as a student would: inputs to paste, and the place where two results differ."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .compare import close
from .language import Message, say
from .model import Inputs, Instance
from .outcome import Other, outcome_of, printable

MOST_SHOWN = 12
# NumPy prints only eight digits of an array, or of a float32.
ALL_DIGITS: dict[type, str] = {np.ndarray: "({}).tolist()", float: "float({})"}


def literal(value: Any) -> str:
    """Return Python that rebuilds an input exactly."""
    if isinstance(value, np.ndarray):
        usual = value.dtype in (float, np.int64, bool)
        options = "" if usual else f", dtype={str(value.dtype)!r}"
        if value.size == 0:
            return f"np.zeros({value.shape}, dtype={str(value.dtype)!r})"
        return f"np.array({literal(value.tolist())}{options})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({literal(value[0])},)" if len(value) == 1 else f"({literal([*value])[1:-1]})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float) and not np.isfinite(value):
        return repr(float(value)).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value)


def assignments(inputs: Inputs) -> Iterator[str]:
    for name, value in inputs.items():
        if isinstance(value, Instance):
            keywords = [f"{key}={literal(item)}" for key, item in value.kwargs.items()]
            arguments = ", ".join([*map(literal, value.args), *keywords])
            yield f"{name} = {value.class_name}({arguments})"
            yield from (f"{name}.{key} = {literal(item)}" for key, item in value.attributes.items())
        else:
            yield f"{name} = {literal(value)}"


def show(value: Any, digits: int = 15) -> str:
    """Return a value as short text, with its floats rounded to this many digits."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        value = float(f"{value:.{digits}g}")
    if isinstance(value, list | tuple):
        items = [show(item, digits) for item in value[:MOST_SHOWN]]
        if len(value) > MOST_SHOWN:
            items.append("...")
        if isinstance(value, list):
            return printable(f"[{', '.join(items)}]", 400)
        return printable(f"({', '.join(items)}{',' if len(items) == 1 else ''})", 400)
    return f"<{value.type_name}>" if isinstance(value, Other) else printable(repr(value), 400)


def side_by_side(expected: Any, actual: Any) -> tuple[str, str]:
    """Return two values as text, with six digits, or more where they differ only later."""
    needed = 6 + 3 * sum(show(expected, n) == show(actual, n) for n in (4, 7, 10))
    return show(expected, needed), show(actual, needed)


def factor(expected: Any, actual: Any) -> Message | None:
    """Return a remark if the actual numbers are exactly minus, N or 1/N times the expected."""
    ours, theirs = outcome_of(expected), outcome_of(actual)
    sizes = np.abs(ours.numbers)
    # One or two round numbers are often in such a ratio by chance.
    is_round = np.allclose(sizes, sizes.round(2), rtol=1e-9, atol=0)
    if ours.form != theirs.form or is_round and np.count_nonzero(sizes) <= 2:
        return None
    with np.errstate(all="ignore"):
        ratio = theirs.numbers[sizes.argmax()] / ours.numbers[sizes.argmax()]
        times, parts = np.rint([ratio, 1 / ratio])
        for exact in (times, 1 / parts) if 1e-6 < abs(ratio) < 1e6 else ():
            if exact != 1 and np.allclose(theirs.numbers, exact * ours.numbers, 1e-9, 1e-15):
                break
        else:
            return None
    if exact == -1:
        return say("That is exactly minus what was expected.")
    number = f"{times:g}" if exact == times else f"{np.sign(parts):g}/{abs(parts):g}"
    return say("That is exactly {factor} times what was expected.", factor=number)


def type_in_words(value: Any) -> Message | str:
    if isinstance(value, np.ndarray):
        return say("an array of shape {shape}", shape=str(value.shape))
    if isinstance(value, list | tuple):
        with suppress(ValueError):  # rows of unequal lengths have no shape
            if len(shape := np.shape(value)) > 1 and isinstance(value[0], list):
                return say("nested lists of shape {shape}", shape=str(shape))
        return say(
            "a list or tuple of length {length}: {items}", length=len(value), items=show(value)
        )
    if isinstance(value, int | float):
        return say("a number")
    return show(value)


def broad_type(value: Any) -> type:
    if isinstance(value, int | float):
        return float
    return list if isinstance(value, tuple) else type(value)


@dataclass(frozen=True)
class Difference:
    index: str
    """What to write after the piece's name, to reach the difference."""
    expected: Message | str
    actual: Message | str
    view: str = "{}"
    """What to print in order to see it, with a place for the piece."""


def difference(expected: Any, actual: Any, tolerance: float) -> Difference | None:
    """Return the first way in which two values differ: type, then shape, then values."""
    is_array = isinstance(actual, np.ndarray)
    view = "np.shape({})" if is_array and isinstance(expected, np.ndarray) else "repr({})"
    by_type = Difference("", type_in_words(expected), type_in_words(actual), view)
    whole = Difference("", *side_by_side(expected, actual), ALL_DIGITS.get(type(actual), "{}"))
    if broad_type(expected) is not broad_type(actual):
        return by_type
    if isinstance(expected, dict):
        if expected.keys() != actual.keys():
            return Difference(".keys()", show([*expected]), show([*actual]))
        pairs = [(key, item, actual[key]) for key, item in expected.items()]
    elif isinstance(expected, list | tuple):
        if len(expected) != len(actual):
            return by_type
        pairs = [(k, item, actual[k]) for k, item in enumerate(expected)]
    elif isinstance(expected, np.ndarray | int | float):
        if np.shape(expected) != np.shape(actual):
            return by_type
        wrong = np.argwhere(~np.atleast_1d(close(expected, actual, tolerance)))
        if len(wrong) and np.size(expected) > 4:
            at = tuple(wrong[0].tolist())
            values = side_by_side(np.asarray(expected)[at], actual[at])
            return Difference(str([*at]), *values, ALL_DIGITS[float])
        return whole if len(wrong) else None
    else:
        return None if expected == actual else whole
    for key, ours, theirs in pairs:
        if found := difference(ours, theirs, tolerance):
            # A short record, such as a tag, says more whole than by one of its items.
            if isinstance(expected, tuple) and all(np.isscalar(item) for item in expected):
                return whole
            return replace(found, index=f"[{key!r}]{found.index}")
    return None


def result_items(result: str, expected: Any, actual: Any) -> list[tuple[str, Any, Any]]:
    """Return each item of a check's result, with the expression that gives it."""
    node = ast.parse(result, mode="eval").body
    if isinstance(node, ast.Tuple) and broad_type(actual) is list and len(actual) == len(expected):
        return [*zip(map(ast.unparse, node.elts), expected, actual)]
    return [(result, expected, actual)]


def arrays_by_name(name: str, expected: Any, actual: Any) -> list[tuple[str, Any, Any]]:
    """Take apart a list of arrays, such as one for each layer."""
    alike = broad_type(expected) is broad_type(actual) is list and len(expected) == len(actual)
    if alike and all(isinstance(item, np.ndarray) for item in expected):
        return [(f"{name}[{k}]", *pair) for k, pair in enumerate(zip(expected, actual))]
    return [(name, expected, actual)]

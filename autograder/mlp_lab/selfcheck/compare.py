"""Find the first way in which an outcome differs from another: type, then shape, then values."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from .model import Check
from .outcome import Outcome

EXTRA_LINES = 3


@dataclass(frozen=True)
class Difference:
    kind: Literal["raised", "lines", "type", "length", "shape", "value"]
    expected: Any
    actual: Any
    path: tuple[int, ...] = ()
    """The indices that lead to it through nested lists."""


def close(expected: Any, actual: Any, tolerance: float) -> Any:
    """Element by element. NaN matches NaN, so that a mistake that yields it can be recognised."""
    with np.errstate(all="ignore"):
        gap = np.abs(np.subtract(actual, expected, dtype=float))
        near = (gap <= tolerance * np.maximum(1, np.abs(expected))) & (gap < np.inf)
    return near | (actual == expected) | ((actual != actual) & (expected != expected))


def kind_of(value: Any) -> type:
    return float if isinstance(value, int | float) else type(value)


def differ(expected: Any, actual: Any, tolerance: Any) -> Difference | None:
    if kind_of(expected) is not kind_of(actual):
        return Difference("type", expected, actual)
    if isinstance(expected, list):
        if len(expected) != len(actual):
            return Difference("length", expected, actual)
        for k, pair in enumerate(zip(expected, actual)):
            if found := differ(*pair, tolerance if isinstance(tolerance, float) else tolerance[k]):
                return replace(found, path=(k, *found.path))
        return None
    if isinstance(expected, np.ndarray):
        if expected.shape != actual.shape:
            return Difference("shape", expected, actual)
        same = expected.dtype == actual.dtype and expected.tobytes() == actual.tobytes()
        same = same or close(expected, actual, widest(tolerance)).all()
    else:
        same = expected == actual
        same = same or kind_of(expected) is float and close(expected, actual, widest(tolerance))
    return None if same else Difference("value", expected, actual)


def widest(tolerance: Any) -> float:
    return tolerance if isinstance(tolerance, float) else max(tolerance)


def compare(check: Check, expected: Outcome, actual: Outcome) -> Difference | None:
    """`expected` is the right outcome or, when a mistake is being recognised, that mistake's."""
    if expected.error and actual.error and expected.error.type_name == actual.error.type_name:
        return None
    if not (expected.returned and actual.returned):
        return Difference("raised", expected, actual)
    if check.prints:
        most = expected.lines + EXTRA_LINES if expected.lines else 0
        fine = expected.lines <= actual.lines <= most
        return None if fine else Difference("lines", (expected.lines, most), actual.lines)
    view = check.view or (lambda value: value)
    return differ(expected.value, view(actual.value), check.tolerance)


def numbers_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [number for item in value for number in numbers_in(item)]
    return value.ravel().tolist() if isinstance(value, np.ndarray) else [value]


def same_numbers(check: Check, expected: Outcome, actual: Outcome) -> bool:
    """Whether the right numbers are there, whatever holds them."""
    flat = numbers_in(expected.value), numbers_in(actual.value)
    return actual.returned and not check.prints and not differ(*flat, widest(check.tolerance))

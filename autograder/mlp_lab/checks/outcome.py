"""What one call of a student's code gave, as plain data that is safe to send and to store."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .language import Message
from .model import Inputs, Instance

MOST_ITEMS = 10_000
MOST_DEPTH = 5
MOST_CHARACTERS = 300
NUMBER_TYPES = {"f": float, "i": int, "u": int, "b": bool}


@dataclass(frozen=True)
class Other:
    """Stands for a value that no question asks for."""

    type_name: str


@dataclass(frozen=True)
class Error:
    """An exception, with the innermost line of the student's own code that it came through."""

    type_name: str
    message: str = ""
    function: str = ""
    file: str = ""
    line: int = 0
    subject: str = ""
    """The name that the message quotes, as for a name that is not defined. It is never shown."""
    callers: tuple[tuple[str, int], ...] = ()
    """The file and line of each of the student's frames that it came through, outermost first."""


@dataclass(eq=False)
class Outcome:
    """The result of one call. Its value is kept flat, as text and numbers, to compare quickly."""

    form: str = "none"
    """A line for each list, array, number and text in the value."""
    types: str = "-"
    """A letter for each of those lines, for what is shown but not compared: tuple, integer..."""
    numbers: np.ndarray = field(default_factory=lambda: np.zeros(0))
    lines: int = 0
    """How many lines the call printed."""
    changed: str = ""
    """The input whose array the call changed, if any."""
    error: Error | None = None
    stopped: Message | str = ""
    """Why the call was cut short."""

    @property
    def returned(self) -> bool:
        return not (self.error or self.stopped)

    @cached_property
    def value(self) -> Any:
        """The value, rebuilt from None, numbers, text, lists, tuples, arrays and `Other`."""
        try:
            return rebuilt(zip(self.form.split("\n"), self.types), iter(self.numbers.tolist()))
        except (ValueError, LookupError, StopIteration, OverflowError, RecursionError):
            return Other("object")  # the student's process wrote the form


def printable(text: str, most: int = MOST_CHARACTERS) -> str:
    """Return the text as one bounded line, with nothing that a terminal would act on."""
    text = text[:most]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def is_small(shape: tuple[int, ...]) -> bool:
    return math.prod(filter(None, shape)) <= MOST_ITEMS


def is_pandas(value: Any) -> bool:
    return type(value).__name__ in ("DataFrame", "Series", "Index") and hasattr(value, "to_numpy")


def plain(value: Any) -> Any:
    """Return a DataFrame as a dict of columns, a Series as an array, and text arrays as lists."""
    if is_pandas(value):
        if value.ndim == 2:
            return {name: plain(column) for name, column in value.items()}
        value = value.to_numpy()
    if isinstance(value, np.ndarray) and value.dtype.kind in "OUT":
        return value.tolist() if any(isinstance(item, str) for item in value.flat) else value
    return value


def flatten(value: Any, depth: int = 0) -> list[tuple[str, str, Any]]:
    """Return the line of `Outcome.form`, the letter and the numbers of each piece of a value."""
    value = plain(value)
    if isinstance(value, str):
        return [(f"text {printable(value)}", "-", ())]
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(x, float | int) for x in array.flat):
            array = array.astype(float)
        if array.dtype.kind in NUMBER_TYPES and is_small(array.shape):
            return [(f"array {array.shape}", array.dtype.kind, array)]
        return [(f"other array {printable(str(array.dtype))} {array.shape}", "-", ())]
    if isinstance(value, int) and abs(value) < 2**63:
        return [("array ()", "b" if isinstance(value, bool) else "i", value)]
    if isinstance(value, list | tuple) and len(value) <= MOST_ITEMS and depth < MOST_DEPTH:
        pieces = [piece for item in value for piece in flatten(item, depth + 1)]
        return [(f"list {len(value)}", "t" if isinstance(value, tuple) else "l", ()), *pieces]
    if isinstance(value, dict) and depth < MOST_DEPTH:
        pairs = sorted(value.items(), key=lambda item: str(item[0]))
        return [("dict", "-", ()), *flatten(pairs, depth)]
    return [("none" if value is None else f"other {printable(type(value).__name__)}", "-", ())]


def outcome_of(value: Any) -> Outcome:
    form, types, numbers = zip(*flatten(value))
    return Outcome("\n".join(form), "".join(types), np.concatenate(numbers, axis=None, dtype=float))


def numbers_in(inputs: Inputs) -> np.ndarray:
    """Return every number in a case's inputs."""
    given = [v.attributes if isinstance(v, Instance) else v for v in inputs.values()]
    return outcome_of(given).numbers


def rebuilt(form: Iterator[tuple[str, str]], numbers: Iterator[float]) -> Any:
    """Return the next value of those that `flatten` wrote."""
    line, letter = next(form)
    kind, _space, rest = line.partition(" ")
    if kind == "list":
        items = [rebuilt(form, numbers) for _item in range(int(rest))]
        return tuple(items) if letter == "t" else items
    if kind == "dict":
        with suppress(TypeError):  # a key that came back as a list or an array
            return dict(rebuilt(form, numbers))
        return Other("dict")
    if kind == "array":
        shape = tuple(int(side) for side in rest.strip("(,)").split(",") if side)
        if not is_small(shape):
            raise ValueError(line)
        items = [NUMBER_TYPES[letter](next(numbers)) for _item in range(math.prod(shape))]
        return np.array(items).reshape(shape) if shape else items[0]
    if kind == "text":
        return printable(rest)
    return None if kind == "none" else Other(printable(rest))

"""What one call of a student's code gave, as plain data that is safe to send and to store."""

import base64
import builtins
import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

MOST_ITEMS = 10_000
MOST_DEPTH = 5
MOST_CHARACTERS = 300
KNOWN_NAMES = {*dir(builtins), "generator", "AxisError", "Flood", "ForbiddenImport"}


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


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    lines: int = 0
    """How many lines the call printed."""
    error: Error | None = None
    stopped: str = ""
    """Why the call was cut short, as a sentence for the student."""

    @property
    def returned(self) -> bool:
        return not (self.error or self.stopped)


def printable(text: str, most: int = MOST_CHARACTERS) -> str:
    """One bounded line, with nothing that a terminal would act on."""
    return "".join(c if c.isprintable() else " " for c in text[:most])


def plain(value: Any, depth: int = 0) -> Any:
    """A copy made only of None, numbers, text, lists, numeric arrays and `Other`."""
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = float(value) if value.dtype.kind == "f" else value.item()
    if isinstance(value, np.ndarray):
        if value.dtype == object and all(isinstance(x, float | int) for x in value.flat):
            value = value.astype(float)
        if value.dtype.kind not in "biuf" or math.prod(filter(None, value.shape)) > MOST_ITEMS:
            return Other(f"array {value.dtype} {value.shape}")
        return np.array(value, {"f": float, "b": bool}.get(value.dtype.kind, np.int64), order="C")
    if value is None or isinstance(value, float) or isinstance(value, int) and abs(value) < 2**63:
        return value
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list | tuple) and len(value) <= MOST_ITEMS and depth < MOST_DEPTH:
        return [plain(item, depth + 1) for item in value]
    return Other(type(value).__name__)


def encode(outcome: Outcome) -> list:
    """The outcome in JSON's types."""

    def pack(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            data = base64.b64encode(value.tobytes()).decode()
            return {"kind": value.dtype.kind, "shape": value.shape, "data": data}
        if isinstance(value, Other):
            return {"other": value.type_name}
        return [pack(item) for item in value] if isinstance(value, list) else value

    return [pack(outcome.value), outcome.lines, outcome.error and asdict(outcome.error)]


def decode(data: Any, trust_text: bool = True) -> Outcome:
    """Undo `encode`, on data that may be forged: the result is well typed, or this raises.

    Without `trust_text`, no text that the student's code chose is fit to be shown.
    """

    def unpack(value: Any, depth: int = 0) -> Any:
        if isinstance(value, dict) and "other" in value:
            name = printable(str(value["other"]))
            return Other(name if trust_text or name in KNOWN_NAMES else "object")
        if isinstance(value, dict):
            dtype = {"f": "<f8", "i": "<i8", "b": "?"}[value["kind"]]
            return plain(
                np.frombuffer(base64.b64decode(value["data"]), dtype).reshape(value["shape"])
            )
        if isinstance(value, list) and depth < MOST_DEPTH:
            return [unpack(item, depth + 1) for item in value]
        return Other("str") if isinstance(value, str) and not trust_text else plain(value, depth)

    value, lines, error = data
    if not error:
        return Outcome(unpack(value), int(lines))
    name, message, function, file = (
        printable(str(error[field])) for field in ("type_name", "message", "function", "file")
    )
    if not trust_text:
        name, message = name if name in KNOWN_NAMES else "Exception", ""
    return Outcome(error=Error(name, message, function, file, int(error["line"])))

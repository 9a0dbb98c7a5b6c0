"""Run a check's few lines against some code, and record what happens. No verdict is made here."""

import copy
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .imports import REFUSED, refusal_behind
from .model import Inputs, Instance
from .outcome import MOST_CHARACTERS, Error, Outcome, outcome_of

MOST_OUTPUT_MB = 20
MOST_CALLERS = 6
RESULT = "__result__"


class Flood(BaseException):
    """One call printed too much. It is no Exception, so `except Exception` lets it through."""


class Tap(io.RawIOBase):
    """A stream that replaces the terminal during a call, and keeps what is printed."""

    def __init__(self) -> None:
        self.reset(())

    def reset(self, free: Collection[str]) -> None:
        self.kept, self.size, self.free = bytearray(), 0, free

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open: the next call needs the tap too."""

    def write(self, data: Any) -> int:
        self.size += len(data)
        if self.size > MOST_OUTPUT_MB * 10**6:
            raise Flood
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name not in self.free:
            frame = frame.f_back
        if frame is None:
            self.kept += data
        return len(data)


TAP = Tap()
TERMINAL = io.TextIOWrapper(TAP, "utf-8", errors="replace", write_through=True)  # type: ignore[type-var]


def find(namespace: dict[str, Any], name: str) -> Any:
    """Return the definition of `function` or `Class.method`, or None."""
    owner, _dot, member = name.rpartition(".")
    return getattr(namespace.get(owner), member, None) if owner else namespace.get(name)


@cache
def compiled(setup: str, result: str) -> CodeType:
    return compile(f"{setup}\n{RESULT} = {result}", "<check>", "exec")


def fresh(value: Any, namespace: dict[str, Any]) -> Any:
    """Return a copy of an input, with each `Instance` built from the class in `namespace`."""
    if isinstance(value, np.ndarray):
        return value.copy(order="K")
    if isinstance(value, list | tuple):
        return type(value)([fresh(item, namespace) for item in value])
    if isinstance(value, dict):
        return {key: fresh(item, namespace) for key, item in value.items()}
    if isinstance(value, Instance):
        args, kwargs = fresh(value.args, namespace), fresh(value.kwargs, namespace)
        built = namespace[value.class_name](*args, **kwargs)
        for name, attribute in value.attributes.items():
            setattr(built, name, fresh(attribute, namespace))
        return built
    return value if isinstance(value, int | float | str) else copy.deepcopy(value)


def is_changed(original: Any, after: Any) -> bool:
    """True if an array, or one in a list or dict, no longer holds what it did."""
    if isinstance(original, np.ndarray):
        same_shape = isinstance(after, np.ndarray) and after.shape == original.shape
        return not (same_shape and after.tobytes() == original.tobytes())
    if isinstance(original, list | tuple):
        return any(map(is_changed, original, after))
    if isinstance(original, dict):
        return any(is_changed(item, after.get(key)) for key, item in original.items())
    return False


def describe(error: BaseException, is_own: Callable[[str], bool]) -> Error:
    """Return an exception as data, with its last line in a file that `is_own` accepts."""
    frames = [(f.f_code, line) for f, line in traceback.walk_tb(error.__traceback__)]
    own = [(c.co_name, c.co_filename, line or 0) for c, line in frames if is_own(c.co_filename)]
    error = refusal_behind(error) or error
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    callers = tuple((file, line) for _function, file, line in own[-MOST_CALLERS:])
    function, file, line = own[-1] if own else ("", "", 0)
    return Error(name, str(error)[:MOST_CHARACTERS], function, file, line, callers=callers)


@contextmanager
def quietly() -> Iterator[None]:
    """Send printing to the tap, and let no warning matter. `probe` runs inside this."""
    with (
        redirect_stdout(TERMINAL),
        redirect_stderr(TERMINAL),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield


def call(namespace: dict[str, Any], code: CodeType, inputs: Inputs) -> Outcome:
    """Run a check's `code` on copies of `inputs`, with the definitions in `namespace`."""
    copies = {name: fresh(value, namespace) for name, value in inputs.items()}
    scope = {**namespace, "np": np, **copies}
    scope.pop("__builtins__", None)
    exec(code, scope)
    outcome = outcome_of(scope[RESULT])
    outcome.lines = sum(bool(line.strip()) for line in TAP.kept.splitlines())
    for name, after in copies.items():
        if is_changed(inputs[name], after):
            outcome.changed = name
    return outcome


def probe(
    namespace: dict[str, Any],
    code: CodeType,
    inputs: Inputs,
    is_own: Callable[[str], bool] = lambda file: False,
    prints_freely: Collection[str] = (),
) -> Outcome:
    """Return the outcome of `call`, which may be an exception.

    Lines printed inside the functions named in `prints_freely` are not counted.
    """
    TAP.reset(prints_freely)
    REFUSED.clear()
    try:
        return call(namespace, code, inputs)
    except (Exception, SystemExit, Flood) as error:
        return Outcome(error=describe(error, is_own))

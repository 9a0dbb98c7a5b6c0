"""Run a check's few lines against some code, and record what happens. No verdict is made here."""

import ast
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Collection
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .outcome import MOST_CHARACTERS, Error, Outcome, plain

MOST_OUTPUT_MB = 20


class Flood(BaseException):
    """One call printed too much. It is no Exception, so `except Exception` lets it through."""


class Tap(io.RawIOBase):
    """Takes the place of the terminal during a call."""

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
    """The definition of `function` or `Class.method`, or None."""
    owner, _dot, member = name.rpartition(".")
    return getattr(namespace.get(owner), member, None) if owner else namespace.get(name)


@cache
def compiled(code: str) -> tuple[CodeType, CodeType]:
    """The lines that set a call up, and the last line, whose value is the result."""
    *setup, last = ast.parse(code).body
    assert isinstance(last, ast.Expr), f"a check's last line must be an expression: {code}"
    return (
        compile(ast.Module(setup, []), "<check>", "exec"),
        compile(ast.Expression(last.value), "<check>", "eval"),
    )


def fresh(value: Any) -> Any:
    if isinstance(value, list):
        return [fresh(item) for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def describe(error: BaseException, is_own: Callable[[str], bool]) -> Error:
    frames = [(f.f_code, line) for f, line in traceback.walk_tb(error.__traceback__)]
    own = [(c.co_name, c.co_filename, line or 0) for c, line in frames if is_own(c.co_filename)]
    name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return Error(name, str(error)[:MOST_CHARACTERS], *(own[-1] if own else ()))


def probe(
    namespace: dict[str, Any],
    code: str,
    inputs: dict[str, Any],
    is_own: Callable[[str], bool] = lambda file: False,
    prints_freely: Collection[str] = (),
) -> Outcome:
    """Run `code` on copies of `inputs`, with the definitions in `namespace`.

    Lines printed inside the functions named in `prints_freely` are not counted.
    """
    setup, last = compiled(code)
    scope = {**namespace, "np": np, **{name: fresh(value) for name, value in inputs.items()}}
    scope.pop("__builtins__", None)
    TAP.reset(prints_freely)
    with (
        redirect_stdout(TERMINAL),
        redirect_stderr(TERMINAL),
        warnings.catch_warnings(record=True),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        try:
            exec(setup, scope)
            value = plain(eval(last, scope))
        except (Exception, SystemExit, Flood) as error:
            return Outcome(error=describe(error, is_own))
    return Outcome(value, sum(bool(line.strip()) for line in TAP.kept.splitlines()))

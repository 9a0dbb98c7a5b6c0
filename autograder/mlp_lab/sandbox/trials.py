"""What a worker does once the upload is loaded: run checks, and try or watch edited code.

Each request is a dataclass whose `answer` runs in the student's process. It reports values,
and never knows which are right.
"""

import base64
import marshal
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from ..checks.model import Inputs
from ..checks.outcome import Error, Outcome
from ..checks.probe import find, probe, quietly
from .loader import Loader
from .memory import remembering
from .protocol import Load

# The names through which rewritten code reaches a `Meter`.
EDIT, TICK, SEEN, RAN = "__edit__", "__tick__", "__seen__", "__ran__"
MOST_VALUES = 100
"""The most values kept for each site."""
MOST_LOCAL_BYTES = 100_000
MOST_ELEMENTS = 200
GROWING = (list, tuple, str, int)

Call = tuple[bytes, Inputs]
"""A check's marshalled code, and one case's inputs."""


class Exhausted(BaseException):
    """Edited code may never end. It is stopped by a count, so that no clock decides a mark."""


def digests(value: Any) -> list[float]:
    """Return numbers that stand for a small value: its floats' sizes, or else a negative hash."""
    if isinstance(value, float):
        return [abs(float(value))]
    if isinstance(value, np.ndarray | np.integer) and value.size <= MOST_ELEMENTS:
        if value.dtype == float:
            return np.abs(np.asarray(value)).ravel().tolist()
        value = value.tolist()
    if isinstance(value, list | tuple) and len(value) <= MOST_ELEMENTS:
        if any(isinstance(item, float | np.ndarray) for item in value):
            return [number for item in value[:10] for number in digests(item)]
    elif type(value) not in (int, str, dict, set):
        return []
    text = repr(value).replace("(", "[").replace(")", "]")
    return [-float(zlib.crc32(text.encode(errors="replace")))]


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return "matrix" if value.ndim > 1 else "vector"
    if isinstance(value, bool | np.bool_):
        return "bool"
    if isinstance(value, int | np.integer):
        return "int"
    if isinstance(value, float | np.floating | np.ndarray):
        return "float"
    if value is None:
        return "none"
    if isinstance(value, str | list | tuple | dict | set | range):
        return type(value).__name__
    return "function" if callable(value) else "other"


@dataclass
class Meter:
    """Counts and records what rewritten code reports as it runs."""

    left: int = 10_000
    ticks: int = 0
    ran: list[int] = field(default_factory=list)
    """The line of each statement that has run."""
    kinds: dict[int, str] = field(default_factory=dict)
    values: dict[int, dict[float, None]] | None = None

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks > self.left:
            raise Exhausted
        # A list or a number that doubles at each turn would fill the memory long before that.
        if not self.ticks % 6 and self.ticks < 100:
            variables = sys._getframe(1).f_locals.values()
            if any(type(v) in GROWING and sys.getsizeof(v) > MOST_LOCAL_BYTES for v in variables):
                raise Exhausted

    def seen(self, site: int, value: Any) -> Any:
        if site not in self.kinds:
            self.kinds[site] = kind_of(value)
        if self.values is not None and len(self.values.setdefault(site, {})) < MOST_VALUES:
            self.values[site].update(dict.fromkeys(digests(value)))
        return value


class LoadedUpload:
    """The student's code, loaded in this process."""

    def __init__(self, load: Load, send: Callable[[Any], None]) -> None:
        self.original = self.load = load
        self.meter = Meter()
        self.hooks: dict[str, Any] = {}
        self.untouched: Sequence[str] = ()
        self.is_edited = False
        """Whether an edit took effect when it was last loaded."""
        self.reload(send=send)

    def reload(self, edit: int = -1, send: Callable[[Any], None] = lambda message: None) -> None:
        loader = Loader(self.load, send)
        self.hooks = loader.builtins
        self.hooks.update({EDIT: edit, TICK: self.meter.tick, SEEN: self.meter.seen})
        self.hooks[RAN], self.meter.ticks = self.meter.ran.append, 0
        self.namespace = loader.run()
        for name in self.untouched:
            owner, _dot, member = name.partition(".")
            if isinstance(method := find(self.namespace, name), FunctionType):
                setattr(self.namespace[owner], member, remembering(method))

    def others(self, name: str) -> set[str]:
        """Return the other graded functions. What they print is their own business."""
        return {other.rpartition(".")[2] for other in self.load.graded if other != name}

    def attempt(self, name: str, code: Any, inputs: Inputs, most_ticks: int) -> Outcome:
        """Run one call of a check of `name`, which may tick this many times."""
        self.meter.ticks, self.meter.left = 0, most_ticks
        self.meter.ran.clear()
        try:
            return probe(
                self.namespace, code, inputs, self.load.units.__contains__, self.others(name)
            )
        except Exhausted:
            return Outcome(error=Error("RuntimeError"))


def as_reply(outcome: Outcome) -> tuple:
    numbers = base64.b64encode(outcome.numbers.tobytes()).decode()
    error = outcome.error and tuple(vars(outcome.error).values())
    return outcome.form, outcome.types, numbers, outcome.lines, outcome.changed, error


@dataclass
class Run:
    """Answered by whether `name` is defined, then, if it is, by one outcome for each call."""

    name: str
    calls: bytes
    """A pickled list of `Call`."""
    most_ticks: Sequence[int] = ()
    """For each call, where the code is an edit that ticks."""

    def answer(self, upload: LoadedUpload) -> Iterator[Any]:
        defined = find(upload.namespace, self.name) is not None
        yield defined
        limits = iter(self.most_ticks)
        with quietly():
            for code, inputs in pickle.loads(self.calls) if defined else ():
                yield as_reply(
                    upload.attempt(self.name, marshal.loads(code), inputs, next(limits, 0))
                )


@dataclass
class Rewrite:
    """Load the upload again, with other code for some of its statements. It has no answer."""

    steps: dict[int, bytes]
    untouched: Sequence[str] = ()
    """The methods that no edit changes, whose results may be remembered."""

    def answer(self, upload: LoadedUpload) -> Iterator[Any]:
        steps = upload.original.steps
        new = {n: steps[n]._replace(code=code) for n, code in self.steps.items() if n in steps}
        upload.load = replace(upload.original, steps=steps | new)
        upload.meter.kinds.clear()
        upload.is_edited, upload.untouched = False, self.untouched
        with quietly():
            upload.reload()
        yield from ()


@dataclass
class Watch:
    """Answered by each call's outcome, and the kind and the values of each site that it reached."""

    name: str
    calls: list[tuple[Call, int]]
    """Each with its most ticks."""
    with_values: bool

    def answer(self, upload: LoadedUpload) -> Iterator[Any]:
        meter, at_load, replies = upload.meter, dict(upload.meter.kinds), []
        with quietly():
            for (code, inputs), most_ticks in self.calls:
                meter.kinds, meter.values = dict(at_load), {} if self.with_values else None
                outcome = upload.attempt(self.name, marshal.loads(code), inputs, most_ticks)
                values = [(site, [*seen]) for site, seen in (meter.values or {}).items()]
                replies.append([as_reply(outcome), [*meter.kinds.items()], values])
        meter.kinds, meter.values = at_load, None
        yield replies


@dataclass
class Try:
    """Run one call under each edit. Answered by each outcome, its ticks, lines and edits."""

    name: str
    call: Call
    edits: list[int]
    at_load: set[int]
    """The edits that take effect only when the upload is loaded."""
    most_ticks: int
    most_numbers: int
    """A larger result is too wrong to be worth sending."""

    def answer(self, upload: LoadedUpload) -> Iterator[Any]:
        code, inputs = marshal.loads(self.call[0]), self.call[1]
        groups: dict[tuple, list[int]] = {}
        with quietly():
            for edit in self.edits:
                if edit in self.at_load or upload.is_edited:
                    upload.reload(edit)
                upload.is_edited = edit in self.at_load
                upload.hooks[EDIT] = edit
                outcome = upload.attempt(self.name, code, inputs, self.most_ticks)
                if max(outcome.numbers.size, len(outcome.types) / 3) > self.most_numbers:
                    outcome = Outcome("other object")
                elif error := outcome.error:  # fewer kinds of reply
                    outcome = Outcome(error=Error(error.type_name, line=error.line))
                ran = upload.meter.ran
                key = as_reply(outcome), upload.meter.ticks, len(ran), (*{*ran},)
                groups.setdefault(key, []).append(edit)
        yield [(*key, edits) for key, edits in groups.items()]

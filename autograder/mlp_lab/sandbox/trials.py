"""What a worker does once the upload is loaded: run checks, and try or watch edited code.

Each request is a dataclass whose `answer` runs in the student's process. It reports values,
and never knows which are right.
"""

import base64
import marshal
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from ..checks.model import Inputs
from ..checks.outcome import Error, Outcome
from ..checks.probe import TAP, Flood, call, find, probe, quietly
from .loader import Loader
from .memory import remembering
from .protocol import Load

# The names through which rewritten code reaches a `Meter`.
EDIT, TICK, SEEN = "__edit__", "__tick__", "__seen__"
MOST_VALUES = 20_000
MOST_ELEMENTS = 200

Call = tuple[bytes, Inputs]
"""A check's marshalled code, and one case's inputs."""


class Exhausted(BaseException):
    """Edited code may never end. It is stopped by a count, so that no clock decides a mark."""


def magnitudes(value: Any) -> list[float]:
    """The sizes of the floats in a number or a small array."""
    if isinstance(value, float):
        return [abs(float(value))]
    if isinstance(value, np.ndarray) and value.dtype == float and value.size <= MOST_ELEMENTS:
        return np.abs(np.asarray(value)).ravel().tolist()
    return []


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
    if isinstance(value, str | list | tuple | dict | range):
        return type(value).__name__
    return "function" if callable(value) else "other"


@dataclass
class Meter:
    left: int = 10_000
    ticks: int = 0
    kinds: dict[int, str] = field(default_factory=dict)
    values: set[float] | None = None

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks > self.left:
            raise Exhausted

    def seen(self, site: int, value: Any) -> Any:
        if site not in self.kinds:
            self.kinds[site] = kind_of(value)
        if self.values is not None and len(self.values) < MOST_VALUES:
            self.values.update(magnitudes(value))
        return value


class Bench:
    """The loaded upload."""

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
        self.meter.ticks = 0
        self.namespace = loader.run()
        for name in self.untouched:
            owner, _dot, member = name.partition(".")
            if isinstance(method := find(self.namespace, name), FunctionType):
                setattr(self.namespace[owner], member, remembering(method))

    def printing_freely(self, name: str) -> set[str]:
        """What another graded function prints is its own business, not this one's."""
        return {other.rpartition(".")[2] for other in self.load.graded if other != name}

    def attempt(self, free: set[str], code: Any, inputs: Inputs, most_ticks: int) -> Outcome | None:
        self.meter.ticks, self.meter.left = 0, most_ticks
        TAP.reset(free)
        try:
            return call(self.namespace, code, inputs)
        except (Exception, SystemExit, Flood, Exhausted):
            return None


def encoded(outcome: Outcome) -> tuple:
    numbers = base64.b64encode(outcome.numbers.tobytes()).decode()
    error = outcome.error and astuple(outcome.error)
    return outcome.form, outcome.types, numbers, outcome.lines, outcome.changed, error


@dataclass
class Run:
    """Answered by whether `name` is defined, then, if it is, by one outcome for each call."""

    name: str
    calls: bytes
    """A pickled list of them."""
    most_ticks: Sequence[int] = ()
    """For each call, where the code is an edit that ticks."""

    def answer(self, bench: Bench) -> Iterator[Any]:
        defined = find(bench.namespace, self.name) is not None
        yield defined
        is_own: Callable[[str], bool] = bench.load.units.__contains__
        free, limits = bench.printing_freely(self.name), iter(self.most_ticks)
        with quietly():
            for code, inputs in pickle.loads(self.calls) if defined else ():
                bench.meter.ticks, bench.meter.left = 0, next(limits, 0)
                try:
                    outcome = probe(bench.namespace, marshal.loads(code), inputs, is_own, free)
                except Exhausted:
                    outcome = Outcome(error=Error("RuntimeError"))
                yield encoded(outcome)


@dataclass
class Rewrite:
    """Load the upload again, with other code for some of its statements. It has no answer."""

    steps: dict[int, bytes]
    untouched: Sequence[str] = ()
    """The methods that no edit changes, whose results may be remembered."""

    def answer(self, bench: Bench) -> Iterator[Any]:
        steps = bench.original.steps
        new = {n: steps[n]._replace(code=code) for n, code in self.steps.items() if n in steps}
        bench.load = replace(bench.original, steps=steps | new)
        bench.meter.kinds.clear()
        bench.is_edited, bench.untouched = False, self.untouched
        with quietly():
            bench.reload()
        yield from ()


@dataclass
class Watch:
    """For each call: the kind of value at each site that it reached, its ticks, and its values."""

    name: str
    calls: list[Call]
    most_ticks: int
    with_values: bool = False

    def answer(self, bench: Bench) -> Iterator[Any]:
        meter = bench.meter
        at_load = dict(meter.kinds)
        with quietly():
            for code, inputs in self.calls:
                meter.kinds, meter.values = dict(at_load), set() if self.with_values else None
                bench.attempt(set(), marshal.loads(code), inputs, self.most_ticks)
                yield [*meter.kinds.items()], meter.ticks, [*(meter.values or ())]
        meter.kinds, meter.values = at_load, None


@dataclass
class Try:
    """Run one call under each edit. Answered by each outcome, with the edits that gave it.

    Those that raise, or give another count of numbers than `size`, are not worth reporting.
    """

    name: str
    call: Call
    edits: list[int]
    at_load: set[int]
    """The edits that take effect only when the upload is loaded."""
    most_ticks: int
    size: int | None

    def answer(self, bench: Bench) -> Iterator[Any]:
        code, inputs = marshal.loads(self.call[0]), self.call[1]
        free = bench.printing_freely(self.name)
        groups: dict[tuple, list[int]] = {}
        with quietly():
            for edit in self.edits:
                if edit in self.at_load or bench.is_edited:
                    bench.reload(edit)
                bench.is_edited = edit in self.at_load
                bench.hooks[EDIT] = edit
                outcome = bench.attempt(free, code, inputs, self.most_ticks)
                if outcome and self.size in (None, outcome.numbers.size):
                    groups.setdefault(encoded(outcome), []).append(edit)
        yield [*groups.items()]

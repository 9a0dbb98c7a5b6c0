"""The vocabulary in which a lab is declared."""

import random
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import hypothesis
import numpy as np
from hypothesis.strategies import SearchStrategy

from .outcome import Outcome

# What a failure costs, as a fraction of the function's points.
SLIP = 0.25
CENTRAL = 0.5
MOST = 0.75
ALL = 1.0

LOSS_TOLERANCE = 1e-6

Inputs = dict[str, Any]


@dataclass(eq=False)
class Case:
    inputs: Inputs
    source: str = ""
    """Lines that make the inputs, where their values are too long to show."""

    @cached_property
    def size(self) -> int:
        values = [x for v in self.inputs.values() for x in (v if isinstance(v, list) else [v])]
        return sum(np.size(value) for value in values)


@dataclass(eq=False)
class Check:
    """One fact about one function."""

    rule: str
    """The sentence of the contract that it holds the student to."""
    code: str
    """The lines to run, which are also the lines that the student is given to paste."""
    given: SearchStrategy[Inputs] | list[SearchStrategy[Inputs]] = field(default_factory=list)
    """Each strategy gives `draws` cases."""
    examples: Sequence[Inputs | Case] = ()
    _: KW_ONLY
    draws: int = 8
    cost: float = SLIP
    expect: Callable[..., Any] | None = None
    """The right value, from the inputs alone. By default it is the reference's."""
    view: Callable[[Any], Any] | None = None
    """Reduces the student's value to what is compared, where many values are right."""
    subject: str = ""
    """What the view gives, in words."""
    tolerance: float | Sequence[float] = 1e-9
    """A sequence has one tolerance for each expression of the last line."""
    prints: bool = False
    """Compare the number of lines printed instead of the value."""
    varies: str = ""
    """The one input in which the examples differ. The check fails if the result does not."""
    symptom: str | Callable[[Any], str] = ""
    """The mistake that a wrong value here proves, or a function of the failures that tells it."""
    direct: bool = False
    """The symptom is proof even when other checks fail too."""
    quiz: bool = False
    """Each case is a question with an equal share, whose right answer is never shown."""
    public: int = 0
    """How many of its cases the handout stores."""

    @property
    def strategies(self) -> list[SearchStrategy[Inputs]]:
        return self.given if isinstance(self.given, list) else [self.given]

    @cached_property
    def fixed(self) -> list[Case]:
        return [
            example if isinstance(example, Case) else Case(example) for example in self.examples
        ]

    @cached_property
    def cases(self) -> list[Case]:
        source = random.Random(self.rule + self.code)
        drawn = [case for given in self.strategies for case in draw(given, self.draws, source)]
        return self.fixed + drawn


@dataclass(eq=False)
class Part:
    """One graded definition. Its first check is on ordinary inputs; the cheapest come last."""

    name: str
    points: float
    checks: Sequence[Check]
    seconds: float = 2
    mend: Callable[..., Any] | None = None
    """Corrects what a wrong version stores on its object; see `sandbox.standins`."""

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def with_checks(self, more: Sequence[Check]) -> "Part":
        return replace(self, checks=[*self.checks, *more])


@dataclass(eq=False)
class Question:
    id: str
    parts: Sequence[Part]
    needs: Sequence[str] = ()
    """The ids of its prerequisites, direct or not."""

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


@dataclass(frozen=True)
class Mistake:
    id: str
    name: str
    hint: str
    cost: float


Solver = Callable[[Check, Case], Outcome]


@dataclass
class Key:
    """How right code and each known mistake behave."""

    right: Solver
    suspects: dict[str, list[tuple[Mistake, Solver]]] = field(default_factory=dict)
    """By the short name of a part."""
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    complete: bool = True
    """False in a handout, whose key knows only the few cases that it stores."""


def draw(strategy: SearchStrategy[Inputs], count: int, source: random.Random) -> list[Case]:
    """`count` cases from `strategy`, smallest first, the same in every process.

    Hypothesis's usual search mixes in constants from whatever modules are imported, so
    it is fed seeded bytes instead, through its entry point for fuzzers.
    """
    cases: list[Case] = []

    @hypothesis.settings(database=None, deadline=None)
    @hypothesis.given(strategy)
    def keep(inputs: Inputs) -> None:
        cases.append(Case(inputs))

    feed = keep.hypothesis.fuzz_one_input  # type: ignore[attr-defined]
    for _attempt in range(100 * count):
        feed(source.randbytes(2000))
        if len(cases) == count:
            return sorted(cases, key=lambda case: case.size)
    raise ValueError(f"this strategy rejects nearly all of its draws: {strategy}")

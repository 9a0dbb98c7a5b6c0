"""A lab's questions, checks and known mistakes, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from .outcome import Outcome

TOLERANCE = 1e-9
"""Absolute, or relative above 1."""

Inputs = dict[str, Any]
"""The arguments of a check, by name."""
Kind = Literal["agrees", "holds", "prints", "quiz"]
Cost = Literal["slip", "central", "unpriced"]
Fingerprint = dict[str, list[str]]
"""For each failed check, a digest of how each of its cases went wrong; "" where one did not."""


@dataclass(frozen=True, eq=False)
class Instance:
    """An input that is an object of one of the student's classes, built where their code runs."""

    class_name: str
    args: Sequence[Any]
    kwargs: dict[str, Any]
    attributes: dict[str, Any]

    def having(self, **attributes: Any) -> Instance:
        """Return the same input, with these attributes set once it is built."""
        return replace(self, attributes=self.attributes | attributes)


@dataclass(eq=False)
class Case:
    """One input of a check."""

    inputs: Inputs
    expected: Outcome | None = None
    """What the reference gives. A property needs none."""
    size: int = 0
    """The length of the inputs when written out. Feedback shows the smallest case that fails."""
    effort: int = 0
    """How many lines the reference runs on it, and how many array elements it handles."""
    withheld: Inputs | None = None
    """The inputs that only a secret check's assertions read. The student's process gets none."""

    @property
    def label(self) -> str:
        """The name of a quiz's question."""
        return ", ".join(map(str, self.inputs.values()))


@dataclass(eq=False)
class Check:
    """One rule about one definition, taken from the source of the function that declares it."""

    name: str
    kind: Kind
    rule: str
    setup: str
    """The lines that run beside the student's code."""
    result: str
    """The expression whose value comes back from there."""
    assertions: list[str] = field(default_factory=list)
    """A property's conditions. They are evaluated on that value, away from the student's code."""
    assertion_helpers: str = ""
    cases: list[Case] = field(default_factory=list)
    tolerance: float | Sequence[float] = TOLERANCE
    core: bool = False
    symptom: str = ""
    symptom_call: str = ""
    symptom_helpers: str = ""
    public: int = 0
    live: bool = False
    """Whether the self-checks also search for new inputs, with Hypothesis."""
    secret: bool = False
    """Whether students are told only its rule: no input, no value, nothing that their code said."""


@dataclass(eq=False)
class ReferenceTrace:
    """What the reference computes on its way, on one input of a check."""

    check: str
    case: Case
    steps: list[list[float]]
    """The absolute values of each intermediate expression, or hashes where it has no floats."""

    @property
    def has_floats(self) -> bool:
        return self.steps[0][0] > 0


@dataclass(eq=False)
class RightSolution:
    """A right definition, cut into the pieces that a fix may borrow."""

    parameters: list[str]
    variables: dict[str, tuple[str, list[float]]]
    """The kind and the values of each local, on the input of the first trace."""
    formulas: dict[str, str]
    """The expression of each local that is assigned once."""
    pieces: list[tuple[str, str]]
    """The kind of value that each gives or wraps, or "statement", and its source."""


@dataclass(eq=False)
class Part:
    """One graded definition: a function, `Class.method`, or a variable that holds answers.

    `seconds` is the processor time for all of its checks together. With `whole_answer`, its few
    numbers are all that there is to find, so an edit of them earns nothing. `mend` corrects what
    a wrong version stores on its object, when a right version stands in for it.
    """

    name: str
    points: float
    _: KW_ONLY
    seconds: float = 2
    whole_answer: bool = False
    mend: Callable[..., Any] | None = None
    # The rest is filled in when the lab is loaded.
    mender: tuple[str, str] | None = None
    """The source of `mend`'s module, and its name there."""
    checks: list[Check] = field(default_factory=list)
    """Those on the central idea come first, and the very first is on ordinary inputs."""
    known: list[tuple[str, Fingerprint]] = field(default_factory=list)
    """How each way of making each known mistake fails."""
    traces: list[ReferenceTrace] = field(default_factory=list)
    right_solutions: list[RightSolution] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_quiz(self) -> bool:
        return any(check.kind == "quiz" for check in self.checks)


@dataclass(eq=False)
class Question:
    """A question. Where an earlier one that it `needs` is wrong, a right version stands in."""

    id: str
    parts: Sequence[Part]
    needs: Sequence[str] = ()

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


@dataclass(frozen=True)
class Mistake:
    """A known mistake: what students are told of it, and what it costs."""

    id: str
    name: str
    hint: str
    cost: Cost
    told_by: str = ""
    """A check whose results are enough to recognise it."""

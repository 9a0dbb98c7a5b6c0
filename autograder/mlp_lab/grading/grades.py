"""The result of grading one upload, as data in no language."""

from dataclasses import dataclass, field

from ..checks.feedback import Block
from ..checks.language import Message, say
from ..lab.credit import NOTHING, RIGHT
from ..lab.lab import Lab

FAULT = "grader_fault"
IS_ESTIMATE = say(
    "This function's mark is an estimate, since its faults could not all be found. "
    "You may ask the course staff to review it."
)


@dataclass
class Excerpt:
    """One definition of the student's, as they wrote it."""

    file: str
    cell: int | None
    """Among a notebook's code cells, from 1."""
    first: int
    """The number of its first line."""
    lines: list[str]
    faulty: list[int] = field(default_factory=list)
    """The numbers of the lines to mark."""


@dataclass
class PartMark:
    """The result of one graded definition."""

    name: str
    level: str
    """One of `credit.LEVELS`. A quiz that runs is `right`, less the questions in `failed`."""
    blocks: list[Block] = field(default_factory=list)
    """What the student is told. The faulty lines are quoted in them."""
    failed: list[str] = field(default_factory=list)
    """The names of the checks that it failed and, in a quiz, of the questions."""
    diagnoses: list[str] = field(default_factory=list)
    code: list[Excerpt] = field(default_factory=list)
    """The definition, then, if it is wrong, the helpers that it calls."""
    fix: str = ""
    """For staff only: the edit that makes it pass, as the lines of a diff."""
    is_estimate: bool = False
    """Whether its level rests on how far it got, and not on a fix or a known mistake."""
    signature: str = ""
    """The same for two definitions that are wrong in exactly the same way."""
    stopped: Message | str = ""
    """Why its checks were cut short, if they were."""
    earlier_share: float = 0
    """The share that an earlier release gave it, where no level stands for that."""
    points: float = 0
    score: float = 0
    """What its Otter test cases gave, out of `points`."""

    @property
    def is_right(self) -> bool:
        return self.level == RIGHT and not self.failed

    @property
    def is_unexplained(self) -> bool:
        """True if it is wrong, and neither a fix nor a diagnosis says why."""
        return self.is_estimate and not (self.fix or self.diagnoses)


@dataclass
class Mark:
    """The result of one question."""

    id: str
    points: float
    parts: list[PartMark]
    stand_ins: list[str] = field(default_factory=list)
    """The definitions of the student's that right ones replaced."""
    score: float = 0
    """What the question's Otter test cases gave."""

    @property
    def is_right(self) -> bool:
        return all(part.is_right for part in self.parts)

    @property
    def lines(self) -> list[str]:
        """Each faulty line, as `train:57` in a script and `train:12:3` in a notebook."""
        excerpts = [excerpt for part in self.parts for excerpt in part.code]
        found = [
            f"{self.id}:{excerpt.cell}:{line}" if excerpt.cell else f"{self.id}:{line}"
            for excerpt in excerpts
            for line in excerpt.faulty
        ]
        return [*dict.fromkeys(found)]


@dataclass
class Grade:
    marks: list[Mark]
    notes: list[Block]
    """About the upload as a whole. Nothing hidden is in them."""
    statuses: list[str]
    """Why a human should look, if one should."""
    public: list[Block] = field(default_factory=list)
    public_passed: bool = False
    has_other_attempts: bool = False
    language: str | None = None
    """That of the handout which the student used, if it shows."""
    fault: str = ""
    """For staff: the traceback of the grader's own failure."""
    answers: dict[str, str] = field(default_factory=dict)
    """What the student wrote at each place for an answer, by the place's id."""
    documents: list[str] = field(default_factory=list)
    """The names of the reports, such as PDFs, that came with the upload."""
    partners: list[str] = field(default_factory=list)
    """Each line typed in the partners' cell."""
    sources: list[Excerpt] = field(default_factory=list)
    """For staff: the student's whole code, by script or cell."""

    @property
    def parts(self) -> list[PartMark]:
        return [part for mark in self.marks for part in mark.parts]

    @property
    def total(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def status(self) -> str:
        return status_of(self.statuses)

    @property
    def diagnoses(self) -> list[str]:
        return [*dict.fromkeys(id for part in self.parts for id in part.diagnoses)]


def status_of(statuses: list[str]) -> str:
    return " ".join(statuses) or "ok"


def ungraded(lab: Lab, status: str, *reasons: Message | str) -> Grade:
    """Return a grade of 0 for an upload that could not be run, with the reasons as its notes."""
    marks = [
        Mark(q.id, q.points, [PartMark(p.name, NOTHING) for p in q.parts]) for q in lab.questions
    ]
    return Grade(marks, [Block("text", reason) for reason in reasons], [status])


def faulted(lab: Lab, details: str) -> Grade:
    """Return the grade that stands in for one which the grader failed to make."""
    message = say(
        "The grader itself failed, so this upload has no grade yet. This is not your fault: "
        "please tell the course staff."
    )
    grade = ungraded(lab, FAULT, message)
    grade.fault = details
    return grade

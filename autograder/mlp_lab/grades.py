"""The result of grading one upload."""

from dataclasses import dataclass, field

from .content import Lab
from .kit.feedback import Block, as_text
from .kit.language import _

FAULT = "grader_fault"


def status_of(statuses: list[str]) -> str:
    return " ".join(statuses) or "ok"


@dataclass
class Mark:
    """The result of one question."""

    id: str
    points: float
    earned: dict[str, float]
    """By part."""
    blocks: list[Block]
    diagnoses: list[str] = field(default_factory=list)
    stopped: str = ""

    @property
    def score(self) -> float:
        return sum(self.earned.values())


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
    fault: str = ""
    """For staff: the traceback of the grader's own failure."""

    @property
    def total(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def status(self) -> str:
        return status_of(self.statuses)

    @property
    def diagnoses(self) -> list[str]:
        return [*dict.fromkeys(id for mark in self.marks for id in mark.diagnoses)]


def as_transcript(grade: Grade) -> str:
    """The whole feedback, for a terminal."""
    blocks = [*grade.notes]
    for mark in grade.marks:
        full = mark.score == mark.points
        title = f"{'✓' if full else '✗'} {mark.id}  {mark.score:g} / {mark.points:g} "
        blocks.append(Block("heading", title.ljust(72, "─")))
        blocks += [] if full or mark.blocks == grade.notes else mark.blocks
    possible = sum(mark.points for mark in grade.marks)
    total = _("Total: {total} / {points}").format(total=f"{grade.total:g}", points=f"{possible:g}")
    return as_text([*blocks, Block("heading", total)])


def ungraded(lab: Lab, status: str, message: str) -> Grade:
    blocks = [Block("text", message)]
    marks = [Mark(q.id, q.points, {p.name: 0 for p in q.parts}, blocks) for q in lab.questions]
    return Grade(marks, blocks, [status])


def faulted(lab: Lab, details: str) -> Grade:
    message = _(
        "The grader itself failed, so this upload has no grade yet. This is not your fault: "
        "please tell the course staff."
    )
    grade = ungraded(lab, FAULT, message)
    grade.fault = details
    return grade

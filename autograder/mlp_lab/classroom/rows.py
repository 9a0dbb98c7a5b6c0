"""One student's final result, as the class's files show it."""

from dataclasses import dataclass, field

from ..lab.lab import Lab
from ..marking.grades import FAULT, Grade, Mark
from ..selfcheck.language import Message
from ..selfcheck.outcome import printable
from .platforms.student import Student

UNEXPLAINED, ONE_EDIT = "unexplained", "one-edit"
"""In `Row.mistakes`, for a wrong function with no named mistake."""


@dataclass(slots=True)
class Row:
    """All that the class's files need. It is small, since every row is held at once."""

    student: Student
    digest: str
    basis: str
    time: str
    days_late: int | None
    """None if it is late by an unknown amount."""
    scores: dict[str, float]
    statuses: list[str]
    diagnoses: list[str]
    likenesses: dict[str, str]
    language: str = "en"
    points: float | None = None
    total: float | None = None
    """The final mark: `points`, scaled and less the penalty."""
    notes: list[Message | str] = field(default_factory=list)
    """For staff."""
    remarks: list[Message] = field(default_factory=list)
    """For the student: their lateness, and what staff changed or said."""
    lines: list[str] = field(default_factory=list)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    """The function, and the id of what is wrong with it."""
    groups: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The question and function of each unexplained failure, by its group's id."""
    regraded: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.student.identity.get("name") or self.student.submission

    def notes_in_words(self) -> list[str]:
        lines = "\n".join(map(str, self.notes)).replace(" | ", "\n").split("\n")
        return [*dict.fromkeys(printable(line, 1000) for line in lines if line)]


def losses(lab: Lab, mark: Mark) -> dict[str, float]:
    """The points that each function loses. Empty if the mark is of other functions."""
    kept = {part.name: part.kept for part in mark.parts}
    parts = [part for q in lab.questions if q.id == mark.id for part in q.parts]
    if all(part.name in kept for part in parts):
        return {part.name: part.points * (1 - kept[part.name]) for part in parts}
    if mark.id in kept:  # from format 1
        return {mark.id: sum(part.points for part in parts) * (1 - kept[mark.id])}
    return {}


def scores_of(lab: Lab, grade: Grade) -> dict[str, float]:
    lost = {mark.id: losses(lab, mark) for mark in grade.marks if FAULT not in grade.statuses}
    return {q.id: q.points - sum(lost[q.id].values()) for q in lab.questions if lost.get(q.id)}

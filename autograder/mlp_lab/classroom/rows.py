"""One student's final result, as the class's files show it."""

from dataclasses import dataclass, field

from ..checks.language import Message, say
from ..checks.outcome import printable
from ..platforms.student import Student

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
    groups: dict[str, tuple[str, str]]
    """The question and function of each unexplained failure, by its group's id."""
    regraded: list[str]
    language: str = "en"
    points: float | None = None
    total: float | None = None
    """The final mark: `points`, scaled and less the penalty."""
    notes: list[Message | str] = field(default_factory=list)
    """For staff."""
    remarks: list[Message] = field(default_factory=list)
    """For the student: their lateness, and what staff changed or said."""
    uploads: list[Message] = field(default_factory=list)
    """Where there are several: which one counts, and what each is worth."""
    lines: list[str] = field(default_factory=list)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    """The function, and the id of what is wrong with it."""

    @property
    def name(self) -> str:
        return self.student.identity.get("name") or self.student.submission

    @property
    def to_mark(self) -> list[str]:
        """The groups of its unexplained failures that no override has marked yet."""
        return [group for group, (id, _function) in self.groups.items() if id not in self.regraded]

    def notes_in_words(self) -> list[str]:
        lines = "\n".join(map(str, [*self.notes, *self.uploads])).replace(" | ", "\n").split("\n")
        return [*dict.fromkeys(printable(line, 1000) for line in lines if line)]


def on_unexplained(rows: list[Row]) -> Message:
    return say(
        "Unexplained failures left to mark: {count} (students: {students}; groups: {groups}).",
        count=sum(len(row.to_mark) for row in rows),
        students=sum(bool(row.to_mark) for row in rows),
        groups=len({group for row in rows for group in row.to_mark}),
    )

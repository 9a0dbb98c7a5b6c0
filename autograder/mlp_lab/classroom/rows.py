"""One student's final result: all that the pages and the gradebook show of it."""

from dataclasses import dataclass, field

from ..checks.language import Message, say
from ..checks.outcome import printable
from ..grading.grades import Grade
from ..platforms.student import Student


@dataclass(frozen=True)
class HandMark:
    """The line of an overrides file that is in force."""

    score: float
    comment: str
    file: str


@dataclass(slots=True)
class Row:
    student: Student
    grade: Grade
    """That of the upload which counts. Its scores are final: overrides are applied."""
    address: str
    """How a line of overrides names this very upload, for all who share it: `Ann Lee @3fa91c07`."""
    scores: dict[str, float]
    """By question, written ones included. One that has no mark yet is absent."""
    statuses: list[str] = field(default_factory=list)
    by_hand: dict[str, HandMark] = field(default_factory=dict)
    """By function's full name, by question and by written question."""
    disputed: dict[str, list[HandMark]] = field(default_factory=dict)
    """Under the same names: the lines that disagree."""
    regraded: list[str] = field(default_factory=list)
    """The questions in which staff set any points."""
    groups: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The question and function of each estimate, by the id of its group of identical failures."""
    time: str = ""
    due: str = ""
    days_late: int | None = 0
    """None if it is late by an unknown amount."""
    points: float | None = None
    """The sum of `scores`, once every question has one."""
    before_penalty: float | None = None
    total: float | None = None
    """The final mark: `points`, scaled and less the penalty."""
    team: str = ""
    """The same for all the rows that share this work, and empty for someone who worked alone."""
    members: list[str] = field(default_factory=list)
    """The names of all who share it."""
    language: str = "en"
    # As in the `Upload` that counts, and its `StoredGrade`.
    key: str = ""
    digest: str = ""
    basis: str = ""
    likenesses: dict[str, str] = field(default_factory=dict)
    notes: list[Message | str] = field(default_factory=list)
    """For staff."""
    remarks: list[Message] = field(default_factory=list)
    """For the student: their lateness, and what staff changed or said."""
    uploads: list[Message] = field(default_factory=list)
    """Where there are several: which one counts, and what each is worth."""

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def to_mark(self) -> list[str]:
        """The groups of its estimates that no override has marked yet."""
        return [
            group for group, names in self.groups.items() if self.by_hand.keys().isdisjoint(names)
        ]

    def notes_in_words(self) -> list[str]:
        lines = "\n".join(map(str, [*self.notes, *self.uploads])).replace(" | ", "\n").split("\n")
        return [*dict.fromkeys(printable(line, 1000) for line in lines if line)]


def on_estimates(rows: list[Row]) -> Message:
    """Return the sentence that counts the estimates which no override has marked."""
    return say(
        "Estimates left to review: {count} (students: {students}; groups: {groups}).",
        count=sum(len(row.to_mark) for row in rows),
        students=sum(bool(row.to_mark) for row in rows),
        groups=len({group for row in rows for group in row.to_mark}),
    )

"""One student's final result: their stored grades, under the course's settings and overrides."""

from dataclasses import dataclass, field, replace

from click import ClickException

from ..lab.course import Course
from ..lab.lab import Lab
from ..marking.grades import FAULT, Grade, Mark, PartMark
from ..selfcheck.language import Message, say
from .lateness import Deadlines
from .overrides import LATE, Override
from .platforms.student import Student, Upload
from .store import Store, StoredGrade, digest

UNEXPLAINED, ONE_EDIT = "unexplained", "one-edit"


@dataclass
class Attempt:
    upload: Upload
    digest: str
    stored: StoredGrade
    scores: dict[str, float]
    """By question. One that the grader could not mark is absent: that is no zero."""
    days_late: int | None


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
        return [*dict.fromkeys(filter(None, lines))]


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


def mistakes_in(part: PartMark, is_quiz: bool) -> list[str]:
    if part.kept == 1 or part.diagnoses:
        return part.diagnoses
    if is_quiz:
        return part.failed
    if not part.explained:
        return [UNEXPLAINED]
    return [ONE_EDIT] if part.fix else []


class Tally:
    """Works out rows. It runs no student's code."""

    def __init__(
        self,
        lab: Lab,
        course: Course,
        store: Store,
        deadlines: Deadlines,
        overrides: dict[str, list[Override]],
    ) -> None:
        self.lab, self.course, self.store = lab, course, store
        self.deadlines, self.overrides = deadlines, overrides
        self.points = {q.id: q.points for q in lab.questions if q.id not in lab.given}
        self.quizzes = {part.name for part in lab.parts if getattr(part, "is_quiz", False)}

    def attempts(self, student: Student) -> list[Attempt]:
        attempts = []
        for upload, key in zip(student.uploads, self.store.records[student.submission].digests):
            stored, days_late = self.store.get(key), self.deadlines.days_late(student, upload)
            scores = scores_of(self.lab, stored.grade)
            scores = {id: scores[id] for id in self.points if id in scores}
            attempts.append(Attempt(upload, key, stored, scores, days_late))
        return attempts

    def counted(self, attempts: list[Attempt]) -> Attempt:
        """With a late policy, the one worth most. Otherwise, the latest that holds any work."""

        def worth(attempt: Attempt) -> float:
            if not attempt.scores:  # it might be the best, so no other mark can stand
                return float("inf")
            points = sum(attempt.scores.values())
            return self.course.final_mark(self.lab, points, attempt.days_late or 0)

        def has_work(attempt: Attempt) -> bool:
            return worth(attempt) > 0 or not attempt.stored.grade.statuses

        return max(reversed(attempts), key=worth if self.course.late_percent_per_day else has_work)

    def result(self, student: Student) -> tuple[Row, Grade]:
        """The row, and the grade as it now counts."""
        attempts = self.attempts(student)
        attempt = self.counted(attempts)
        grade, time = attempt.stored.grade, attempt.upload.time
        row = Row(
            replace(student, uploads=[]),
            attempt.digest,
            attempt.stored.basis,
            time.isoformat(" ", "seconds") if time else "",
            attempt.days_late,
            attempt.scores,
            [*grade.statuses, *student.doubts],
            grade.diagnoses,
            attempt.stored.likenesses,
            notes=[*student.doubts.values(), *student.notes, *reasons(grade)],
        )
        if len(attempts) > 1:
            self.note_choice(row, attempts, attempt)
        marks = [mark for mark in grade.marks if mark.id in row.scores]
        if len(marks) < len(self.points) and FAULT not in row.statuses:
            row.statuses.append("outdated")
        self.list_faults(row, marks)
        record = self.store.records[student.submission]
        # A new line was written with the last run's pages in view.
        self.override(row, marks, written_for=record.counted or row.digest)
        record.counted = row.digest
        self.add_up(row)
        marks = [replace(m, points=self.points[m.id], score=row.scores[m.id]) for m in marks]
        return row, replace(grade, marks=marks)

    def note_choice(self, row: Row, attempts: list[Attempt], counted: Attempt) -> None:
        number = next(n for n, attempt in enumerate(attempts, 1) if attempt is counted)
        choice = say("Upload {number} of {count} counts.", number=number, count=len(attempts))
        row.notes.append(choice)
        row.remarks.append(choice)
        if counted is not attempts[-1] and not self.course.late_percent_per_day:
            row.statuses.append("partial")

    def list_faults(self, row: Row, marks: list[Mark]) -> None:
        for mark in marks:
            row.lines += mark.lines
            for part in mark.parts:
                ids = mistakes_in(part, part.name in self.quizzes)
                row.mistakes += [(part.name, id) for id in ids]
                if part.kept < 1 and not part.explained:
                    group = digest(part.name, part.signature or row.digest)[:8]
                    row.groups[f"group-{group}"] = mark.id, part.name

    def override(self, row: Row, marks: list[Mark], written_for: str) -> None:
        """A later line wins over an earlier one, and a student's own line over their group's."""
        lost = {mark.id: losses(self.lab, mark) for mark in marks}
        for group, (id, function) in row.groups.items():
            for line in self.overrides.get(group, ()):
                if line.question != id:
                    raise ClickException(f"{line.where}: the question of {group} is {id}.")
                if line.score is not None:  # what its other functions lost is still lost
                    lost[id][function] = self.points[id] - line.score
                    self.set_score(row, id, self.points[id] - sum(lost[id].values()))
        stale = {}
        for line in self.overrides.get(row.student.submission, ()):
            if line.score is not None and line.question in self.points:
                self.set_score(row, line.question, line.score)
            elif line.score is not None and line.question == LATE:
                row.days_late = int(line.score)
            elif line.question in self.lab.given:
                continue
            key = digest(row.student.submission, line.question, line.score, line.comment)
            points = f"{self.points.get(line.question, 0):g}"
            first = self.store.overridden.setdefault(key, f"{written_for} {points}")
            stale[line.question] = first != f"{row.digest} {points}"
        if any(stale.values()):
            row.statuses.append("stale_override")
        self.add_remarks(row)

    def set_score(self, row: Row, id: str, score: float) -> None:
        row.scores[id] = min(max(score, 0), self.points[id])
        row.regraded.append(id)

    def add_remarks(self, row: Row) -> None:
        for id in (id for id in self.points if id in row.regraded):
            remark = say(
                "The course staff set {question} to {score} / {points}.",
                question=id,
                score=float(row.scores[id]),
                points=float(self.points[id]),
            )
            row.remarks.append(remark)
        for owner in [*row.groups, row.student.submission]:
            for line in (line for line in self.overrides.get(owner, ()) if line.comment):
                if line.question in self.points:
                    remark = say("Comment on {id}: {text}", id=line.question, text=line.comment)
                else:
                    remark = say("Comment: {text}", text=line.comment)
                row.remarks.append(remark)

    def add_up(self, row: Row) -> None:
        if len(row.scores) == len(self.points):
            row.points = sum(row.scores.values())
            row.total = self.course.final_mark(self.lab, row.points, row.days_late or 0)
        if self.course.late_percent_per_day and row.days_late is None:
            row.statuses.append("late")
        elif self.course.late_percent_per_day and row.days_late:
            row.remarks.append(self.course.on_lateness(row.days_late))


def reasons(grade: Grade) -> list[Message | str]:
    """Why the grade has its statuses."""
    if not (grade.statuses or grade.has_other_attempts):
        return []
    parts = [part for mark in grade.marks for part in mark.parts if part.stopped]
    stops = [say("{function}: {reason}", function=p.name, reason=p.stopped) for p in parts]
    return [*stops, *(block.text for block in grade.notes), grade.fault.strip().rpartition("\n")[2]]

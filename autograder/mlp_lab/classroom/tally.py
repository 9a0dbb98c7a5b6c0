"""Work out a student's row: their stored grades, under the course's settings and overrides."""

from dataclasses import dataclass, replace

from click import ClickException

from ..lab.course import Course
from ..lab.lab import Lab
from ..marking.grades import FAULT, Grade, Mark, PartMark
from ..selfcheck.language import Message, say
from ..selfcheck.model import Part
from .lateness import Deadlines
from .overrides import LATE, Override
from .platforms.student import Student, Upload
from .rows import ONE_EDIT, UNEXPLAINED, Row, losses, scores_of
from .store import Store, StoredGrade, digest


@dataclass
class Attempt:
    upload: Upload
    digest: str
    stored: StoredGrade
    scores: dict[str, float]
    """By question. One that the grader could not mark is absent: that is no zero."""
    days_late: int | None


def mistakes_in(part: PartMark, quiz: Part | None) -> list[str]:
    if part.kept == 1 or part.diagnoses:
        return part.diagnoses
    if quiz:
        checks = [check.name for check in quiz.checks]
        return [question for question in part.failed if question not in checks]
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
        self.quizzes = {part.name: part for part in lab.parts if part.is_quiz}

    def attempts(self, student: Student) -> list[Attempt]:
        attempts = []
        for upload, key in zip(student.uploads, self.store.records[student.submission].digests):
            stored, days_late = self.store.get(key), self.deadlines.days_late(student, upload)
            scores = scores_of(self.lab, stored.grade)
            scores = {id: scores[id] for id in self.points if id in scores}
            attempts.append(Attempt(upload, key, stored, scores, days_late))
        lines = self.overrides.get(student.submission, ())
        if days := [int(x.score) for x in lines if x.question == LATE and x.score is not None]:
            for attempt in attempts:  # an earlier upload cannot be later than the last
                attempt.days_late = min(attempt.days_late or 0, days[-1])
            attempts[-1].days_late = days[-1]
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
        self.override(row, marks)
        self.flag_stale_overrides(row)
        self.add_remarks(row)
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
                ids = mistakes_in(part, self.quizzes.get(part.name))
                row.mistakes += [(part.name, id) for id in ids]
                if part.kept < 1 and not part.explained:
                    group = digest(part.name, part.signature or row.digest)[:8]
                    row.groups[f"group-{group}"] = mark.id, part.name

    def override(self, row: Row, marks: list[Mark]) -> None:
        """A later line wins over an earlier one, and a student's own line over their group's."""
        lost = {mark.id: losses(self.lab, mark) for mark in marks}
        for group, (id, function) in row.groups.items():
            for line in self.overrides.get(group, ()):
                if line.question != id:
                    raise ClickException(f"{line.where}: the question of {group} is {id}.")
                if line.score is not None:  # what its other functions lost is still lost
                    lost[id][function] = self.points[id] - line.score
                    self.set_score(row, id, self.points[id] - sum(lost[id].values()))
        for line in self.overrides.get(row.student.submission, ()):
            if line.score is not None and line.question in self.points:
                self.set_score(row, line.question, line.score)

    def flag_stale_overrides(self, row: Row) -> None:
        """Each line is tied to the upload and the points that it was first seen with."""
        record = self.store.records[row.student.submission]
        earlier, record.counted = record.counted or row.digest, row.digest
        lines = self.overrides.get(row.student.submission, ())
        last = {(line.question, line.score is None): line for line in lines}
        tied, record.overridden = record.overridden, {}
        for line in (line for line in last.values() if line.question not in self.lab.given):
            if line.question == LATE:
                now = first_seen = record.digests[-1]
            else:  # a new line was written with the last run's pages in view
                points = f"{self.points.get(line.question, 0):g}"
                now, first_seen = f"{row.digest} {points}", f"{earlier} {points}"
            key = digest(line.question, line.score, line.comment)
            record.overridden[key] = tied.get(key, first_seen)
            if record.overridden[key] != now and "stale_override" not in row.statuses:
                row.statuses.append("stale_override")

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

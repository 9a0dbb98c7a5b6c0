"""Work out a student's row: their stored grades, under the course's settings and overrides."""

from dataclasses import replace

from ..checks.language import Message, say
from ..grading.grades import FAULT, Grade, PartMark, ungraded
from ..lab.course import Course
from ..lab.lab import Lab
from ..platforms.student import Student, Upload
from .attempts import Attempt, Choice
from .lateness import Deadlines
from .overrides import REMOVE, Override
from .rows import ONE_EDIT, UNEXPLAINED, HandMark, Row
from .store import Record, Store, StoredGrade, basis_of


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

    def attempts(self, student: Student, record: Record) -> list[Attempt]:
        if not student.uploads:  # only an override gives such a student a row
            grade = replace(ungraded(self.lab, "", say("Nothing was handed in.")), statuses=[])
            return [Attempt(1, Upload([]), "", StoredGrade(grade, basis_of(self.lab)), 0)]
        return [
            Attempt(n, upload, key, self.store.get(key), self.deadlines.days_late(student, upload))
            for n, (upload, key) in enumerate(zip(student.uploads, record.digests), start=1)
        ]

    def result(self, student: Student, record: Record) -> Row:
        """The row, and the grade as it now counts."""
        choice = Choice(self.lab, self.course, self.attempts(student, record))
        for attempt in choice.attempts:
            choice.score(attempt, self.overrides)
        lines = self.overrides.get(student.submission, [])
        live = [line for line in lines if line.question not in self.lab.given]
        choice.tie(live, self.store.ties, record.counted)
        choice.apply()
        counted = choice.counted
        record.counted = counted.key
        grade = counted.stored.grade
        row = Row(
            student,
            grade,
            f"{student.submission} #{counted.number}",
            counted.scores,
            statuses=[*grade.statuses, *student.doubts, *self.flags(choice)],
            by_hand={id: HandMark(counted.scores[id], "", "") for id in counted.regraded},
            regraded=counted.regraded,
            groups=counted.groups,
            upload_number=counted.number,
            time=counted.upload.time.isoformat(" ", "seconds") if counted.upload.time else "",
            days_late=counted.days_late,
            team=student.group,
            basis=counted.stored.basis,
            likenesses=counted.stored.likenesses,
            notes=[*student.doubts.values(), *student.notes, *reasons(grade)],
            uploads=uploads_in_words(choice),
        )
        if student.uploads or counted.regraded:  # a comment alone must not import a 0
            row.total = choice.mark(counted)
        if row.total is not None:
            row.points = sum(row.scores.values())
            row.before_penalty = self.course.final_mark(self.lab, row.points)
        for mark in counted.marks:
            row.mistakes += [(part.name, id) for part in mark.parts for id in self.mistakes(part)]
        self.add_remarks(row, choice, lines)
        marks = [
            replace(m, points=choice.points[m.id], score=row.scores[m.id]) for m in counted.marks
        ]
        row.grade = replace(grade, marks=marks)
        return row

    def flags(self, choice: Choice) -> list[str]:
        counted, has_policy = choice.counted, self.course.late_percent_per_day
        is_unmarked = choice.mark(counted) is None
        flags = {
            "partial": counted is not choice.attempts[-1] and not has_policy,
            "outdated": is_unmarked and FAULT not in counted.stored.grade.statuses,
            "stale_override": choice.is_stale,
            "which_upload": choice.is_in_doubt(),
            "late": has_policy and counted.days_late is None,
        }
        return [status for status, applies in flags.items() if applies]

    def mistakes(self, mark: PartMark) -> list[str]:
        if mark.is_right or mark.diagnoses:
            return mark.diagnoses
        for quiz in (part for part in self.lab.parts if part.name == mark.name and part.is_quiz):
            checks = [check.name for check in quiz.checks]
            return [question for question in mark.failed if question not in checks]
        if mark.is_unexplained:
            return [UNEXPLAINED]
        return [ONE_EDIT] if mark.fix else []

    def add_remarks(self, row: Row, choice: Choice, lines: list[Override]) -> None:
        for id, points in choice.points.items():
            if id in row.regraded:
                row.remarks.append(on_regrade(id, row.scores[id], points))
                continue
            for other in (other for other in choice.attempts if id in other.regraded):
                text = on_regrade(id, other.scores[id], points)
                row.remarks.append(say("Upload {number}: {text}", number=other.number, text=text))
        of_groups = [line for group in row.groups for line in self.overrides.get(group, ())]
        for line in (line for line in of_groups + lines if line.comment):
            if line.question in choice.points:
                row.remarks.append(
                    say("Comment on {id}: {text}", id=line.question, text=line.comment)
                )
            elif line.question != REMOVE:
                row.remarks.append(say("Comment: {text}", text=line.comment))
        if self.course.late_percent_per_day and row.days_late:
            row.remarks.append(self.course.on_lateness(row.days_late))


def on_regrade(question: str, score: float, points: float) -> Message:
    return say(
        "The course staff set {question} to {score} / {points}.",
        question=question,
        score=float(score),
        points=float(points),
    )


def uploads_in_words(choice: Choice) -> list[Message]:
    """Which upload counts and why, then each one's time and mark."""
    if len(choice.attempts) == 1:
        return []
    number, course = choice.counted.number, choice.course
    if course.late_percent_per_day:
        why = say("Upload {number} counts: it is worth most after any late penalty.", number=number)
    else:
        why = say("Upload {number} counts: it is the latest that holds any work.", number=number)
    words = [why]
    for attempt in choice.attempts:
        time, mark = attempt.upload.time, choice.mark(attempt)
        penalty = course.penalty(attempt.days_late or 0)
        values = {
            "number": attempt.number,
            "time": f"{time:%Y-%m-%d %H:%M}" if time else say("time unknown"),
            "mark": "–" if mark is None else mark,
            "out_of": course.full_mark(choice.lab),
            "late": say(", after a penalty of {percent}%", percent=penalty) if penalty else "",
        }
        words.append(say("Upload {number} ({time}): {mark} / {out_of}{late}.", **values))
    return words


def reasons(grade: Grade) -> list[Message | str]:
    """Why the grade has its statuses."""
    if not (grade.statuses or grade.has_other_attempts):
        return []
    parts = [part for mark in grade.marks for part in mark.parts if part.stopped]
    stops = [say("{function}: {reason}", function=p.name, reason=p.stopped) for p in parts]
    return [*stops, *(block.text for block in grade.notes), grade.fault.strip().rpartition("\n")[2]]

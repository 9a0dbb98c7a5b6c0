"""What each of a student's uploads is worth, after overrides and lateness, and which one counts."""

from dataclasses import dataclass, field, replace

from click import ClickException

from ..grading.grades import FAULT, Mark
from ..grading.scoring import run_tests
from ..lab.course import Course
from ..lab.lab import Lab
from ..platforms.student import Upload
from .overrides import LATE, REMOVE, Override
from .store import StoredGrade, digest


@dataclass(eq=False)
class Attempt:
    number: int
    upload: Upload
    digest: str
    stored: StoredGrade
    days_late: int | None
    """None if that is unknown."""
    marks: list[Mark] = field(default_factory=list)
    """Those of the grade that fit the lab as it now is."""
    scores: dict[str, float] = field(default_factory=dict)
    """By question. One that the grader could not mark is absent: that is no zero."""
    groups: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The question and function of each unexplained failure, by its group's id."""
    regraded: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return digest(self.upload.id, self.digest)

    def answer(self, question: str) -> list[tuple[str, list[list[str]]]]:
        """The code of each of the question's functions, and what the grader made of it."""
        parts = [p for mark in self.marks if mark.id == question for p in mark.parts]
        return [(part.level, [excerpt.lines for excerpt in part.code]) for part in parts]


@dataclass
class Choice:
    """Applies one student's overrides to their uploads, and then picks the one that counts."""

    lab: Lab
    course: Course
    attempts: list[Attempt]
    """Oldest first."""
    written_for: dict[Override, Attempt] = field(default_factory=dict)
    is_stale: bool = False
    """Whether a line's upload has been replaced, or its question's points have changed."""

    def __post_init__(self) -> None:
        self.points = {q.id: q.points for q in self.lab.counted_questions}
        self.before: dict[Override, float] = {}
        """The score that each line replaced."""

    def score(self, attempt: Attempt, overrides: dict[str, list[Override]]) -> None:
        """The grader's points, but for the functions that a group's line marks."""
        grade = attempt.stored.grade
        names = {q.id: {part.name for part in q.parts} for q in self.lab.counted_questions}
        marks = [m for m in grade.marks if names.get(m.id) == {part.name for part in m.parts}]
        run_tests(self.lab, replace(grade, marks=marks))
        for mark in marks if FAULT not in grade.statuses else ():
            lost = {part.name: part.points - part.score for part in mark.parts}
            attempt.marks.append(mark)
            for part in (part for part in mark.parts if part.is_unexplained):
                group = "group-" + digest(part.name, part.signature or attempt.digest)[:8]
                attempt.groups[group] = mark.id, part.name
                for line in overrides.get(group, ()):
                    if line.question != mark.id:
                        raise ClickException(f"{line.where}: the question of {group} is {mark.id}.")
                    if line.score is not None:  # what its other functions lost is still lost
                        lost[part.name] = max(0, self.points[mark.id] - line.score)
                        attempt.regraded.append(mark.id)
            attempt.scores[mark.id] = max(0, self.points[mark.id] - sum(lost.values()))

    def mark(self, attempt: Attempt, instead: dict[str, float] | None = None) -> float | None:
        scores = attempt.scores | (instead or {})
        if len(scores) < len(self.points):
            return None
        return self.course.final_mark(self.lab, sum(scores.values()), attempt.days_late or 0)

    def worth(self, attempt: Attempt) -> float:
        mark = self.mark(attempt)
        return float("inf") if mark is None else mark  # it might be the best, so no other can stand

    @property
    def counted(self) -> Attempt:
        """With a late policy, the one worth most. Otherwise, the latest that holds any work."""
        if self.course.late_percent_per_day:
            return max(reversed(self.attempts), key=self.worth)
        with_work = [a for a in self.attempts if self.worth(a) or not a.stored.grade.statuses]
        return (with_work or self.attempts)[-1]

    def tie(self, lines: list[Override], ties: dict[str, list[str]], shown: str) -> None:
        """A line stays with the upload that it was first seen with, which `ties` remembers.

        A new one was written with the last run's pages in view, and those showed `shown`."""
        by_key = {attempt.key: attempt for attempt in self.attempts}
        # A later line wins over an earlier one, which is then no cause for a flag.
        last = {(line.question, line.upload, line.score is None): line for line in lines}.values()
        for line in lines:
            points = f"{self.points.get(line.question, 0):g}"
            if line.key not in ties:
                ties[line.key] = [self.meant_by(line, shown), points]
            key, points_then = ties[line.key]
            if key in by_key:
                self.written_for[line] = by_key[key]
            elif line.question != REMOVE:  # it passes to the upload that replaced its own
                self.written_for[line] = by_key[self.meant_by(line, self.counted.key)]
            if line in last and line.question != REMOVE:
                self.is_stale |= key not in by_key or points != points_then
            if line in last and line.question == LATE and not line.upload:
                self.is_stale |= key != self.meant_by(line, key)

    def meant_by(self, line: Override, shown: str) -> str:
        if line.upload:
            if line.upload > len(self.attempts):
                problem = f"{line.who} has no upload {line.upload}, but only {len(self.attempts)}"
                raise ClickException(f"{line.where}: {problem}.")
            return self.attempts[line.upload - 1].key
        if line.question == LATE:
            unknown = [attempt for attempt in self.attempts if attempt.days_late is None]
            return (unknown or self.attempts)[-1].key
        return shown or self.counted.key

    def apply(self) -> None:
        for line, own in self.written_for.items():
            if line.question == REMOVE:
                self.attempts = [attempt for attempt in self.attempts if attempt is not own]
                if not self.attempts:
                    raise ClickException(f"{line.where}: to remove the whole row, give no number.")
            elif line.question == LATE and line.score is not None:
                self.set_days(own, int(line.score))
            elif line.question in self.points and line.score is not None:
                self.before[line] = own.scores.get(line.question, 0)
                for attempt in filter(lambda each: self.covers(line, each), self.attempts):
                    attempt.scores[line.question] = min(line.score, self.points[line.question])
                    attempt.regraded.append(line.question)

    def set_days(self, attempt: Attempt, days: int) -> None:
        attempt.days_late = days
        for earlier in self.attempts:  # none can be later, if the order is known
            is_ordered = bool(earlier.upload.time) == bool(attempt.upload.time)
            if earlier.number < attempt.number and is_ordered:
                earlier.days_late = min(earlier.days_late or 0, days)

    def covers(self, line: Override, attempt: Attempt) -> bool:
        """The same answer gets the same points, in whichever upload it is."""
        return attempt.answer(line.question) == self.written_for[line].answer(line.question)

    def is_in_doubt(self) -> bool:
        """Whether a score that names no upload may have been meant for another than its own."""
        counted = self.counted
        lines = {(line.question, self.written_for[line]): line for line in self.before}
        for line in (line for line in lines.values() if not line.upload):
            if not self.covers(line, counted):
                return True
            score = line.score or 0
            for other in self.attempts if self.course.late_percent_per_day else ():
                would_win = (self.mark(other, {line.question: score}) or 0) > self.worth(counted)
                raises_it_alone = other.scores.get(line.question, 0) < score < self.before[line]
                if would_win or raises_it_alone:
                    return True
        return False

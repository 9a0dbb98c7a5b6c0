"""Work out one row: tie each line to its upload, and pick the upload that counts."""

from collections import defaultdict
from dataclasses import dataclass, replace

from click import ClickException

from ..checks.language import say
from ..grading.grades import ungraded
from ..lab.course import Course
from ..lab.lab import Lab
from ..platforms.student import Upload
from .attempts import FOR_A_FAILURE, Attempt
from .lateness import Deadlines, Lateness, as_on_gradescope
from .overrides import LATE, REMOVE, Override
from .roll import Seat
from .store import Store, StoredGrade, Tie, basis_of, oldest_first

KEEPS_ONE = ("Canvas", "Moodle", "")
"""Where a new upload takes the place of the last one."""


@dataclass
class Rules:
    """What is the same for every row."""

    lab: Lab
    course: Course
    store: Store
    deadlines: Deadlines
    lines: list[Override]

    def __post_init__(self) -> None:
        self.points = {q.id: q.points for q in self.lab.counted_questions} | self.lab.written
        self.failure_lines = defaultdict(list)
        for line in self.lines:
            self.failure_lines[line.failure].append(line)


class Tally:
    """One seat's uploads, under their lines. It runs no student's code."""

    def __init__(
        self, rules: Rules, seat: Seat, lines: dict[Override, int], shown: str | None
    ) -> None:
        """`shown` is the key of the upload that counted in the last run."""
        self.rules, self.course, self.ties = rules, rules.course, rules.store.index.ties
        self.seat, self.lines = seat, lines
        sharing = seat.group if seat.is_pooled else [seat]
        uploads = oldest_first([upload for each in sharing for upload in each.student.uploads])
        self.attempts = [self.attempt(n, upload) for n, upload in enumerate(uploads, start=1)]
        self.attempts = self.attempts or [self.nothing()]
        self.by_key = {attempt.upload.key: attempt for attempt in self.attempts}
        """Every attempt, even one that a line removes."""
        self.written_for: dict[Override, Attempt] = {}
        self.apply()
        for line in sorted(lines, key=lambda line: line.question != REMOVE):
            current = [attempt for attempt in self.attempts if attempt.upload.key == shown]
            own = self.written_for[line] = self.tie(line, current[0] if current else self.best())
            if line.question == REMOVE and self.ties[line.key].upload == own.upload.key:
                self.attempts = [attempt for attempt in self.attempts if attempt is not own]
                if not self.attempts:
                    raise ClickException(f"{line.where}: to remove the whole row, give no number.")
        if lines:
            self.apply()
        self.counted = self.best()

    def attempt(self, number: int, upload: Upload) -> Attempt:
        rules, stored = self.rules, self.rules.store.get(upload.digest)
        attempt = Attempt(rules.lab, number, upload, stored, rules.deadlines.of(self.seat, upload))
        attempt.groups = rules.store.record_failures(upload.digest, attempt.grade)
        attempt.lateness = as_on_gradescope(
            attempt.lateness, upload, attempt.grade.total, rules.lab, self.course
        )
        return attempt

    def nothing(self) -> Attempt:
        """Return the attempt of someone who has no upload. Only a line gives them a row."""
        lab = self.rules.lab
        grade = replace(ungraded(lab, "", say("Nothing was handed in.")), statuses=[])
        return Attempt(lab, 1, Upload(), StoredGrade(grade, basis_of(lab)), Lateness(0))

    def tie(self, line: Override, current: Attempt) -> Attempt:
        """Return the line's upload: the one that it names, or that it was first read with."""
        tie = self.ties.get(line.key)
        if tie and tie.upload in self.by_key:
            return self.by_key[tie.upload]
        if tie and not (tie.upload or tie.is_format_2 or line.question == LATE):
            return self.nothing()  # a 0 for handing in nothing is not for work that came later
        if line.number or line.tag:
            named = [
                a for a in self.by_key.values() if line.number == a.number or line.tag == a.tag
            ]
        elif line.question == LATE:
            named = [a for a in self.attempts if a.lateness.days is None] or self.attempts
        else:
            named = [current]
        if not (named or tie):
            upload = line.number or f"@{line.tag}"
            raise ClickException(f"{line.where}: {line.who} has no upload {upload}.")
        attempt = (named or [current])[-1]
        self.ties.setdefault(line.key, Tie(attempt.upload.key, line.points))
        return attempt

    def covers(self, line: Override, attempt: Attempt) -> bool:
        own = self.written_for[line]
        if line.question == LATE:
            return own is attempt
        return line.question in self.rules.points and attempt.answer(line) == own.answer(line)

    def apply(self) -> None:
        scored = [line for line in self.written_for if line.score is not None]
        for attempt in self.attempts:
            own = {line: self.lines[line] for line in scored if self.covers(line, attempt)}
            attempt.apply(dict.fromkeys(self.failure_lines(attempt, True), FOR_A_FAILURE) | own)
        for later, earlier in zip(self.attempts[::-1], self.attempts[-2::-1]):
            days, before = later.lateness.days, earlier.lateness.days
            is_ordered = earlier.upload.platform == later.upload.platform and days is not None
            if is_ordered and (before is None or before > (days or 0)):
                earlier.lateness = Lateness(days, earlier.lateness.due)  # it cannot be later

    def failure_lines(self, attempt: Attempt, scored: bool) -> list[Override]:
        """Return the lines for the attempt's groups of failures: those with a score, or without."""
        known, found = self.rules.store.index.failures, []
        wrong = {p.name: (m, p) for m in attempt.grade.marks for p in m.parts if not p.is_right}
        for group, function in known.get(attempt.upload.digest, {}).items():
            for line in self.rules.failure_lines.get(group, ()) if function in wrong else ():
                mark, part = wrong[function]
                if line.question != mark.id or line.function not in ("", function):
                    raise ClickException(f"{line.where}: {group} is a failure of {function}.")
                tie = self.ties.setdefault(line.key, Tie("", line.points))
                if tie.is_format_2 and line.score is not None and mark.parts[1:]:
                    # Its score was the question's, less whatever the other functions lost.
                    written = f"{line.score - mark.points + part.points:.9f}"
                    line = replace(line, function=function, written=written)
                found += [line] if (line.score is not None) == scored else []
        return found

    def worth(self, attempt: Attempt) -> float:
        """Return its mark if what is still to mark got full points, since it might."""
        points = sum((self.rules.points | attempt.scores).values())
        return self.course.final_mark(self.rules.lab, points, attempt.lateness.days or 0)

    def best(self) -> Attempt:
        """Return the latest upload with any work or, under a late penalty, the one worth most."""
        attempts = [attempt for attempt in self.attempts if attempt.holds_work] or self.attempts
        if not self.course.late_percent_per_day:
            return attempts[-1]
        standing = {
            (a.upload.platform, a.lateness.days) if a.upload.platform in KEEPS_ONE else a: a
            for a in attempts
        }
        return max(standing.values(), key=lambda attempt: (self.worth(attempt), attempt.number))

    def mark(self, attempt: Attempt) -> float | None:
        """Return its final mark, or None while a question has none."""
        is_absent = not attempt.upload.digest
        # A comment alone must not import a 0 for someone who handed in nothing.
        if attempt.disputes or is_absent and attempt.in_force.keys() <= {LATE}:
            return None
        if is_absent:
            attempt.scores = dict.fromkeys(self.rules.points, 0.0) | attempt.scores
        return self.worth(attempt) if len(attempt.scores) == len(self.rules.points) else None

    def is_stale(self, line: Override) -> bool:
        """True if the line may no longer do what was meant, as its upload or points changed."""
        counted, tie, own = self.counted, self.ties.get(line.key), self.written_for.get(line)
        is_named = line.number or line.tag
        if line in counted.in_force.get(line.target, ()):
            if tie and abs(tie.points - line.points) > 1e-6:
                return True
            if tie and own and tie.upload != own.upload.key:
                return True
            if own is not counted and counted.answer(line) is None:  # a report, which is not read
                return True
        if is_named or not own or line.score is None or line.question == REMOVE:
            return False
        if line.question == LATE:
            later = [attempt for attempt in self.attempts if attempt.number > own.number]
            return any(a.lateness.days != 0 and LATE not in a.in_force for a in later)
        if line.target not in counted.in_force:
            return not counted.disputes
        # It lowers its own upload and would raise another, which it may have been meant for.
        others = [a.scores.get(line.question, 0) for a in self.attempts if not self.covers(line, a)]
        is_rival = self.course.late_percent_per_day and not line.function
        return bool(is_rival and others) and min(others) < line.score < own.earned_in(line.question)

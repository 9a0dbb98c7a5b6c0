"""One owner's uploads: which of them each line of overrides marks, and which one counts."""

from dataclasses import replace

from click import ClickException

from ..checks.language import say
from ..grading.grades import ungraded
from ..platforms.student import Upload
from .attempts import Attempt
from .changes import last_row
from .lateness import Lateness, as_on_gradescope, lateness_of
from .overrides import FOR_A_FAILURE, LATE, REMOVE, Override
from .owners import Owner
from .roster import Roster
from .settings import Settings
from .store import Origin, StoredGrade, basis_of, oldest_first

KEEPS_ONE = ("Canvas", "Moodle", "")
"""Where a new upload takes the place of the last one."""


class History:
    """`attempts` are the uploads, oldest first, and `counted` is the one that gives the mark."""

    def __init__(self, owner: Owner, roster: Roster, settings: Settings) -> None:
        self.owner, self.roster, self.settings = owner, roster, settings
        self.lab, self.course, self.store = settings.lab, settings.course, settings.store
        self.origins, self.points = self.store.index.origins, self.lab.points_by_question
        sharing = owner.group if owner.is_pooled else [owner]
        self.uploader = {upload: each for each in sharing for upload in each.student.uploads}
        uploads = oldest_first([*self.uploader])
        self.attempts = [self.attempt(n, upload) for n, upload in enumerate(uploads, start=1)]
        self.attempts = self.attempts or [self.nothing()]
        self.by_key = {attempt.upload.key: attempt for attempt in self.attempts}
        """Every attempt, even one that a line removes."""
        self.written_for: dict[Override, Attempt] = {}
        self.apply_lines()
        for line in sorted(owner.lines, key=lambda line: line.question != REMOVE):
            own = self.written_for[line] = self.attempt_of(line)
            if line.question == REMOVE and self.origins[line.key].upload == own.upload.key:
                self.attempts = [attempt for attempt in self.attempts if attempt is not own]
                if not self.attempts:
                    raise ClickException(f"{line.where}: to remove the whole row, give no number.")
        if owner.lines:
            self.apply_lines()
        self.counted = self.best()

    def attempt(self, number: int, upload: Upload) -> Attempt:
        lateness = lateness_of(upload, self.owner, self.course, self.roster.has_times)
        attempt = Attempt(self.lab, number, upload, self.store.get(upload.digest), lateness)
        attempt.groups = self.store.record_failures(upload.digest, attempt.grade)
        if upload.score:
            attempt.lateness = as_on_gradescope(lateness, upload, attempt.grade, self.settings)
        return attempt

    def nothing(self) -> Attempt:
        """Return the attempt of someone who has no upload. Only a line gives them a row."""
        grade = replace(ungraded(self.lab, "", say("Nothing was handed in.")), statuses=[])
        return Attempt(self.lab, 1, Upload(), StoredGrade(grade, basis_of(self.lab)), Lateness(0))

    def attempt_of(self, line: Override) -> Attempt:
        """Return the upload that the line is for, and remember it if the line is new."""
        origin = self.origins.get(line.key)
        if origin and origin.upload in self.by_key:
            return self.by_key[origin.upload]
        if origin and not origin.upload and line.question != LATE:
            return self.nothing()  # a 0 for handing in nothing is not for work that came later
        if line.number or line.tag:
            fits = [a for a in self.by_key.values() if line.number == a.number or line.tag == a.tag]
            if not (fits or origin):
                upload = line.number or f"@{line.tag}"
                raise ClickException(f"{line.where}: {line.who} has no upload {upload}.")
        elif line.question == LATE:
            fits = [a for a in self.attempts if a.lateness.days is None] or self.attempts
        else:  # it was written with the last run's pages in view
            shown = last_row(self.owner, self.store.index)
            fits = [a for a in self.attempts if shown and a.upload.key == shown.upload]
        attempt = fits[-1] if fits else self.best()
        self.origins.setdefault(line.key, Origin(attempt.upload.key, line.points))
        return attempt

    def covers(self, line: Override, attempt: Attempt) -> bool:
        """True if the line was written for this upload, or for one with the same answer."""
        own = self.written_for[line]
        if line.question == LATE:
            return own is attempt
        return line.question in self.points and attempt.answer(line) == own.answer(line)

    def apply_lines(self) -> None:
        for attempt in self.attempts:
            lines = dict.fromkeys(self.failure_lines(attempt), FOR_A_FAILURE)
            lines |= {x: self.owner.lines[x] for x in self.written_for if self.covers(x, attempt)}
            attempt.apply({line: scope for line, scope in lines.items() if line.score is not None})
        # An upload is never more days late than the one after it.
        for later, earlier in zip(self.attempts[::-1], self.attempts[-2::-1]):
            days, before = later.lateness.days, earlier.lateness.days
            is_ordered = earlier.upload.platform == later.upload.platform
            if is_ordered and days is not None and (before is None or before > days):
                earlier.lateness = Lateness(days, earlier.lateness.due)

    def failure_lines(self, attempt: Attempt) -> list[Override]:
        """Return the lines that name a group of identical failures which the attempt is in."""
        wrong = {p.name: (m, p) for m in attempt.grade.marks for p in m.parts if not p.is_right}
        found = []
        for group, function in self.store.index.failures.get(attempt.upload.digest, {}).items():
            for line in self.settings.failure_lines.get(group, ()) if function in wrong else ():
                mark, part = wrong[function]
                if line.question != mark.id or line.function not in ("", function):
                    raise ClickException(f"{line.where}: {group} is a failure of {function}.")
                origin = self.origins.setdefault(line.key, Origin("", line.points))
                if origin.is_format_2 and line.score is not None and mark.parts[1:]:
                    # Its score was the question's, less whatever the other functions lost.
                    written = f"{line.score - mark.points + part.points:.9f}"
                    line = replace(line, function=function, written=written)
                found.append(line)
        return found

    def worth(self, attempt: Attempt) -> float:
        """Return its mark if what is still to mark got full points, since it might."""
        points = sum((self.points | attempt.scores).values())
        return self.lab.final_mark(points, attempt.lateness.days or 0)

    def best(self) -> Attempt:
        """Return the latest upload with any work or, under a late penalty, the one worth most."""
        attempts = [attempt for attempt in self.attempts if attempt.holds_work] or self.attempts
        if not self.course.late_percent_per_day:
            return attempts[-1]
        standing: dict[object, Attempt] = {}
        for attempt in attempts:  # it may replace one of the same student's that is just as late
            upload = attempt.upload
            place = self.uploader.get(upload), upload.platform, attempt.lateness.days
            standing[place if upload.platform in KEEPS_ONE else attempt] = attempt
        return max(standing.values(), key=lambda attempt: (self.worth(attempt), attempt.number))

    def mark(self, attempt: Attempt) -> float | None:
        """Return its final mark, or None while a question has none."""
        is_absent = not attempt.upload.digest
        # A comment alone must not import a 0 for someone who handed in nothing.
        if attempt.disputes or is_absent and attempt.in_force.keys() <= {LATE}:
            return None
        if is_absent:
            attempt.scores = dict.fromkeys(self.points, 0.0) | attempt.scores
        return self.worth(attempt) if len(attempt.scores) == len(self.points) else None

    def is_stale(self, line: Override) -> bool:
        """True if the line may no longer do what was meant, as its upload or points changed."""
        counted, own = self.counted, self.written_for.get(line)
        if line in counted.in_force.get(line.target, ()) and (origin := self.origins.get(line.key)):
            has_moved = origin.has_moved or own and origin.upload != own.upload.key
            # A report is not read, so nothing says that this upload's is the one that was marked.
            is_unread = own is not counted and counted.answer(line) is None
            if has_moved or is_unread or abs(origin.points - line.points) > 1e-6:
                return True
        if line.number or line.tag or not own or line.score is None or line.question == REMOVE:
            return False
        if line.question == LATE:
            later = [attempt for attempt in self.attempts if attempt.number > own.number]
            return any(a.lateness.days != 0 and LATE not in a.in_force for a in later)
        if line.target not in counted.in_force:
            return not counted.disputes
        # It lowers its own upload and would raise another, which it may have been meant for.
        others = [a.scores.get(line.question, 0) for a in self.attempts if not self.covers(line, a)]
        if line.function or not (others and self.course.late_percent_per_day):
            return False
        return min(others) < line.score < own.earned_in(line.question)

"""Every row of the class: the stored grades, under the course file, the export and overrides."""

from collections.abc import Iterator

from click import ClickException

from ..checks.language import Message, say
from ..grading.grades import FAULT
from ..lab.people import folded
from ..platforms.exports import Person
from ..platforms.names import words
from .changes import record_changes
from .describing import row_of
from .groups import add_claims, add_lines, add_listed_groups
from .history import History
from .lateness import add_extensions, notices_on_times, record_times
from .roster import Roster
from .rows import Row
from .settings import Settings
from .store import basis_of

TEST_STUDENTS = (["student", "test"], ["etudiant", "test"])


def listed(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" (+{len(names) - most})" if len(names) > most else "")


def roster_of(settings: Settings) -> Roster:
    """Return the roster, with the course's groups and extensions. A wrong name is refused."""
    roster = Roster(settings.store.index.students, settings.export, settings.lab, settings.lines)
    add_listed_groups(roster, settings.course)
    add_extensions(roster, settings.course)
    return roster


class Results:
    """All that the pages and the gradebook are made from. It runs no student's code."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.store, self.lines = settings, settings.store, settings.lines
        course, index = settings.course, self.store.index
        self.out_of = settings.lab.full_mark
        self.roster = roster = roster_of(settings)
        self.platforms = ", ".join(roster.platforms)
        record_times(roster)
        self.claims = add_claims(roster, self.store, course.group_size)
        """Each partner whom an upload names, and what came of it."""
        settings.notices += notices_on_times(roster, course)
        add_lines(roster, settings)
        rows = {}
        for owner in sorted(roster.owners, key=lambda owner: folded(owner.student.submission)):
            if owner.has_a_row:
                rows[owner] = row_of(History(owner, roster, settings))
        self.rows: list[Row] = [*rows.values()]
        self.graded = sum(row.total is not None or FAULT not in row.statuses for row in self.rows)
        self.marks: dict[Person, float] = {}
        """Each person's cell of gradebook.csv."""
        for person, owner in roster.owner_of.items():
            row = rows.get(owner) or rows.get(owner.team or owner)
            if row and row.total is not None and not person.locked:
                self.marks[person] = person.scaled(row.total, self.out_of)
        self.changes = record_changes(rows, {p.label: m for p, m in self.marks.items()}, index)
        """Each mark that this run changed, and why."""
        # A line that is deleted and typed again is a new line.
        keys = {line.key for line in self.lines} | {x.key for owner in rows for x in owner.lines}
        index.origins = {key: origin for key, origin in index.origins.items() if key in keys}
        settings.notices += self.notices()

    @property
    def missing(self) -> list[str]:
        """Those who handed in nothing, and whom nothing else has given a mark."""
        return [
            person.label
            for person, owner in self.roster.owner_of.items()
            if not any(each.sources for each in owner.group) and person not in self.marks
            if person not in self.roster.uncertain and words(person.name) not in TEST_STUDENTS
        ]

    def notices(self) -> Iterator[Message]:
        """Yield what staff should read at once."""
        basis, rows = basis_of(self.settings.lab), self.rows
        if removed := listed([student.submission for student in self.roster.removed], 100):
            yield say("Left out, as overrides.csv asks: {names}.", names=removed)
        if older := sum(row.basis != basis for row in rows):
            yield say(
                "Grades made with another version of the grader, the lab or the allowed imports: "
                "{count}. They stand until you grade those uploads again.",
                count=older,
            )
        unknown = [row for row in rows if "late" in row.statuses and row.days_late is None]
        if late := [*dict.fromkeys(row.address.rpartition(" @")[0] for row in unknown)]:
            yield say(
                "The days late are unknown, so nothing was taken from: {names}. Give each one's "
                "days (0 if on time) in overrides.csv, as in: {first},late,2,",
                names=listed(late),
                first=late[0],
            )
        failures = self.store.index.failures
        ever = {group for groups in failures.values() for group in groups}
        now = {group for row in rows for group in failures.get(row.digest, ())}
        for group, lines in self.settings.failure_lines.items():
            if group not in ever:
                raise ClickException(f"{lines[-1].where}: {group!r} matches nobody.")
            if group not in now:  # its members handed in again, which is no slip of the user's
                yield say(
                    "Nobody is in {group} any more, so its override does nothing.", group=group
                )

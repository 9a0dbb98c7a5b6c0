"""Every row of the class: the stored grades, under the course file, the export and overrides."""

from click import ClickException

from ..checks.language import N_, Message, say
from ..lab.people import folded, given_name_first
from ..platforms.exports import Person
from ..platforms.names import words
from .attempts import FOR_ONE_MEMBER
from .changes import GONE, IMPORTED, cause_of, change
from .describing import row_of
from .groups import add_claims, add_listed_groups, lines_by_seat
from .lateness import Deadlines, record_times
from .overrides import Override
from .roll import Roll, Seat
from .rows import Row
from .settings import Settings
from .store import Published, Store, basis_of, digest, oldest_first
from .tally import Rules, Tally

TEST_STUDENTS = (["student", "test"], ["etudiant", "test"])
OLDER_GRADES = N_(
    "Grades made with another version of the grader, the lab or the allowed imports: "
    "{count}. They stand until you grade those uploads again."
)
DAYS_UNKNOWN = N_(
    "The days late are unknown, so nothing was taken from: {names}. Give each one's "
    "days (0 if on time) in overrides.csv, as in: {first},late,2,"
)
EMPTY_GROUP = N_("Nobody is in {group} any more, so its override does nothing.")


def listed(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" (+{len(names) - most})" if len(names) > most else "")


def check_names(settings: Settings, store: Store, lines: list[Override]) -> None:
    """Refuse a name that fits nobody or several, before the long part of a run."""
    roll = Roll(store.index.students, settings.export, settings.lab, lines)
    add_listed_groups(roll, settings.course)
    Deadlines(settings.course, roll, [])
    lines_by_seat(roll, lines, store.index.ties)


class Results:
    """All that the pages and the gradebook are made from. It runs no student's code."""

    def __init__(self, settings: Settings, store: Store, lines: list[Override]) -> None:
        self.settings, self.store, self.lines = settings, store, lines
        lab, course, index = settings.lab, settings.course, store.index
        self.out_of = course.full_mark(lab)
        self.platforms = ", ".join(sorted({each.platform for each in index.students} - {""}))
        self.roll = roll = Roll(index.students, settings.export, lab, lines)
        record_times(roll)
        self.in_groups = add_listed_groups(roll, course)
        self.claims = add_claims(roll, self.partners_typed(), self.in_groups, course.group_size)
        """Each partner whom an upload names, and what came of it."""
        self.changes: list[Message] = []
        """Each mark that this run changed, and why."""
        self.by_seat: dict[Seat, Row] = {}
        changed = self.add_rows([line for line in lines if line.question not in lab.given])
        self.rows = [*self.by_seat.values()]
        self.marks = self.to_import(changed)
        # A first mark for a row that waited is the least surprising.
        self.changes.sort(key=lambda text: isinstance(text.values["before"], Message))
        self.review()

    def partners_typed(self) -> dict[Seat, list[str]]:
        """Return the partners' cell of each seat's latest upload that has one filled in."""
        typed = {}
        for seat in self.roll.seats if self.settings.course.group_size > 1 else ():
            for upload in oldest_first(seat.student.uploads):
                grade = self.store.get(upload.digest).grade
                if grade.partners or not grade.statuses:
                    typed[seat] = grade.partners
        return typed

    def add_rows(self, lines: list[Override]) -> set[Seat]:
        """Work out every row, and return the seats whose mark changed."""
        settings, index, changed = self.settings, self.store.index, set()
        own_lines = lines_by_seat(self.roll, lines, index.ties)
        deadlines = Deadlines(settings.course, self.roll, settings.notices)
        rules = Rules(settings.lab, settings.course, self.store, deadlines, lines)
        earlier, index.published = index.published, {}
        for seat in sorted(self.roll.seats, key=lambda seat: folded(seat.student.submission)):
            if not has_a_row(seat, own_lines[seat], seat in self.in_groups):
                continue
            # Its row may have had the name of any of its entries, or of someone with no upload.
            names = [each.submission for each in [seat.student, *seat.sources]]
            names += seat.person.ids[:1] if seat.person else []
            before = [earlier.pop(name) for name in names if name in earlier]
            tally = Tally(rules, seat, own_lines[seat], shown=before[0].upload if before else "")
            row = self.by_seat[seat] = row_of(tally, settings.lang)
            by_hand = digest(sorted((name, mark.score) for name, mark in row.by_hand.items()))
            now = Published(row.total, tally.counted.upload.key, row.days_late, by_hand, row.basis)
            index.published[names[0]] = now
            if before and before[0].total != now.total:
                name = given_name_first(row.name)
                name = names[0] if name in names[0] else f"{names[0]} ({name})"
                self.changes += change(name, before[0].total, now.total, cause_of(before[0], now))
                changed.add(seat)
        for name, was in earlier.items():
            self.changes += change(name, was.total, None, GONE)
        keys = {line.key for each in [self.lines, *own_lines.values()] for line in each}
        index.ties = {key: tie for key, tie in index.ties.items() if key in keys}
        return changed

    def to_import(self, changed: set[Seat]) -> dict[Person, float]:
        """Return each person's cell of gradebook.csv, and list those that changed on their own."""
        marks, index = {}, self.store.index
        earlier, index.imported = index.imported, {}
        for person, seat in self.roll.seat_of.items():
            seat = seat if seat in self.by_seat else seat.team or seat
            row = self.by_seat.get(seat)
            if row and row.total is not None and not person.locked:
                marks[person] = index.imported[person.label] = person.scaled(row.total, self.out_of)
            if seat in changed:
                earlier.pop(person.label, None)
        for name, mark in earlier.items():
            self.changes += change(name, mark, index.imported.get(name), IMPORTED)
        return marks

    @property
    def missing(self) -> list[str]:
        """Those who handed in nothing, and whom nothing else has given a mark."""
        return [
            person.label
            for person, seat in self.roll.seat_of.items()
            if not any(each.sources for each in seat.group) and person not in self.marks
            if person not in self.roll.uncertain and words(person.name) not in TEST_STUDENTS
        ]

    def review(self) -> None:
        """Add the notices that staff should read at once."""
        basis, rows, notices = basis_of(self.settings.lab), self.rows, self.settings.notices
        if removed := listed([student.submission for student in self.roll.removed], 100):
            notices.append(say("Left out, as overrides.csv asks: {names}.", names=removed))
        if older := sum(row.basis != basis for row in rows):
            notices.append(say(OLDER_GRADES, count=older))
        late = [r.student.submission for r in rows if "late" in r.statuses and r.days_late is None]
        if late:
            notices.append(say(DAYS_UNKNOWN, names=listed(late), first=late[0]))
        failures = self.store.index.failures
        ever = {group for groups in failures.values() for group in groups}
        now = {group for row in rows for group in failures.get(row.digest, ())}
        for group, line in {line.failure: line for line in self.lines if line.failure}.items():
            if group not in ever:
                raise ClickException(f"{line.where}: {group!r} matches nobody.")
            if group not in now:  # its members handed in again, which is no slip of the user's
                notices.append(say(EMPTY_GROUP, group=group))


def has_a_row(seat: Seat, lines: dict[Override, int], is_listed: bool) -> bool:
    """True if it has any work or line. A team's member needs something that sets them apart."""
    if seat.team and not is_listed:
        return bool(seat.sources) or FOR_ONE_MEMBER in lines.values()
    return bool(lines) or any(each.sources for each in seat.group)

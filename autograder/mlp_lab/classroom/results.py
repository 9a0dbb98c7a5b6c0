"""Every row of the class: the stored grades, under the course file, the export and overrides."""

from collections import defaultdict

from click import ClickException

from ..checks.language import N_, Message, say
from ..lab.people import folded
from ..platforms.exports import Person
from ..platforms.names import words
from .attempts import FOR_ONE_MEMBER, FOR_THE_UPLOAD
from .describing import row_of
from .groups import add_claims, add_listed_groups
from .lateness import Deadlines, record_times
from .overrides import FAILURE_GROUP, Override
from .roll import Roll, Seat, is_about_a_row
from .rows import Row
from .settings import Settings
from .store import Published, Store, basis_of, digest, oldest_first
from .tally import Rules, Tally

TEST_STUDENTS = (["student", "test"], ["etudiant", "test"])
CAUSES = {
    "upload": N_("another upload counts"),
    "by_hand": N_("the overrides changed"),
    "days_late": N_("the days late changed"),
    "basis": N_("it was graded again"),
}


def listed(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" (+{len(names) - most})" if len(names) > most else "")


def check_names(settings: Settings, store: Store, lines: list[Override]) -> None:
    """Refuse a name that fits nobody or several, before the long part of a run."""
    roll = Roll(store.index.students, settings.export, settings.lab, lines)
    add_listed_groups(roll, settings.course)
    Deadlines(settings.course, roll, [])
    lines_by_seat(roll, lines)


def lines_by_seat(roll: Roll, lines: list[Override]) -> list[tuple[Seat, Override]]:
    """Return the lines that name a student, each with whom it names."""
    return [
        roll.named_by(line)
        for line in lines
        if not (is_about_a_row(line) or FAILURE_GROUP.fullmatch(line.who.lower()))
    ]


class Results:
    def __init__(self, settings: Settings, store: Store, lines: list[Override]) -> None:
        self.settings, self.store, self.notices = settings, store, settings.notices
        self.lines = lines
        lines = [line for line in lines if line.question not in settings.lab.given]
        lab, course, index = settings.lab, settings.course, store.index
        self.out_of = course.full_mark(lab)
        self.platforms = ", ".join(sorted({each.platform for each in index.students} - {""}))
        self.roll = roll = Roll(index.students, settings.export, lab, lines)
        record_times(roll)
        in_groups = add_listed_groups(roll, course)
        self.claims = add_claims(roll, self.partners_typed(), in_groups, course.group_size)
        """Each partner whom an upload names, and what came of it."""
        failure_lines = defaultdict(list)
        for line in (line for line in lines if FAILURE_GROUP.fullmatch(line.who.lower())):
            failure_lines[line.who.lower()].append(line)
        rules = Rules(lab, course, store, Deadlines(course, roll, self.notices), failure_lines)
        own_lines = self.spread(lines_by_seat(roll, lines))
        self.changes: list[Message] = []
        """Each mark that this run changed, and why."""
        self.changed: set[Seat] = set()
        self.rows: list[Row] = []
        self.totals: dict[Seat, float | None] = {}
        earlier, index.published = index.published, {}
        # A team's members have rows of their own only if something sets them apart.
        in_teams = {member for seat in roll.seats for member in seat.members}
        self.own_rows = {
            seat
            for seat in roll.seats
            if seat.sources
            or FOR_ONE_MEMBER in own_lines[seat].values()
            or (seat not in in_teams and (own_lines[seat] or any(s.sources for s in seat.group)))
        }
        for seat in sorted(
            self.own_rows, key=lambda s: (folded(s.student.submission), s.student.submission)
        ):
            self.add_row(rules, seat, own_lines[seat], earlier)
        gone = N_("the row is gone")
        self.changes += [on_change(name, was.total, None, gone) for name, was in earlier.items()]
        self.marks = self.to_import()
        keys = {line.key for each in [self.lines, *own_lines.values()] for line in each}
        index.ties = {key: tie for key, tie in index.ties.items() if key in keys}
        self.review(failure_lines)

    def partners_typed(self) -> dict[Seat, list[str]]:
        """Return the partners' cell of each seat's latest upload that has one filled in."""
        typed = {}
        for seat in self.roll.seats if self.settings.course.group_size > 1 else ():
            for upload in oldest_first(seat.student.uploads):
                grade = self.store.get(upload.digest).grade
                if grade.partners or not grade.statuses:
                    typed[seat] = grade.partners
        return typed

    def spread(self, named: list[tuple[Seat, Override]]) -> dict[Seat, dict[Override, int]]:
        """Return each seat's lines. A line is for a group if it names the group's own upload."""
        lines: dict[Seat, dict[Override, int]] = defaultdict(dict)
        for seat, line in named:
            tie = self.store.index.ties.get(line.key)
            is_in_team = any(seat in each.members for each in seat.group)
            holds_the_work = seat.is_pooled and seat.sources and line.question
            is_earlier = is_in_team and tie and tie.is_format_2
            is_shared = any(
                [line.scope == "group", line.tag, seat.members, holds_the_work, is_earlier]
            )
            if seat.group[1:] and (line.scope == "alone" or not is_shared):
                lines[seat][line] = FOR_ONE_MEMBER
            else:
                for each in seat.group if seat.is_pooled else same_upload(seat, line):
                    lines[each][line] = FOR_THE_UPLOAD
        return lines

    def add_row(
        self, rules: Rules, seat: Seat, lines: dict[Override, int], earlier: dict[str, Published]
    ) -> None:
        names = [each.submission for each in [seat.student, *seat.sources]]
        names += [seat.person.ids[0]] if seat.person else []
        before = [earlier.pop(name) for name in names if name in earlier]
        tally = Tally(rules, seat, lines, shown=before[0].upload if before else "")
        row = row_of(tally)
        row.language = self.settings.lang or row.grade.language or "en"
        self.rows.append(row)
        self.totals[seat] = row.total
        by_hand = digest(sorted((name, mark.score) for name, mark in row.by_hand.items()))
        now = Published(row.total, tally.counted.upload.key, row.days_late, by_hand, row.basis)
        self.store.index.published[names[0]] = now
        if before and before[0].total != now.total:
            self.changes.append(
                on_change(names[0], before[0].total, now.total, cause(before[0], now))
            )
            self.changed |= {seat, *(each for each in seat.members if each not in self.own_rows)}

    def to_import(self) -> dict[Person, float]:
        """Return each person's cell of gradebook.csv, and list those that change on their own."""
        totals = {m: total for seat, total in self.totals.items() for m in seat.members}
        marks = {
            seat.person: seat.person.scaled(total, self.out_of)
            for seat, total in (totals | self.totals).items()
            if seat.person and total is not None and not seat.person.locked
        }
        index, seats = self.store.index, self.roll.seat_of.items()
        earlier, index.imported = index.imported, {p.label: mark for p, mark in marks.items()}
        told = {p.label for p, seat in seats if seat in self.changed}
        for name in sorted(earlier.keys() - told):
            if earlier[name] != (now := index.imported.get(name)):
                self.changes.append(on_change(name, earlier[name], now, N_("in gradebook.csv")))
        return marks

    @property
    def missing(self) -> list[str]:
        """Those who handed in nothing, and whom nothing else has given a mark."""
        return [
            person.label
            for person, seat in self.roll.seat_of.items()
            if not any(each.sources for each in seat.group) and self.totals.get(seat) is None
            if person not in self.roll.uncertain and words(person.name) not in TEST_STUDENTS
        ]

    def review(self, failure_lines: dict[str, list[Override]]) -> None:
        """Add the notices that staff should read at once."""
        basis, rows = basis_of(self.settings.lab), self.rows
        if removed := [student.submission for student in self.roll.removed]:
            names = listed(removed, 100)
            self.notices.append(say("Left out, as overrides.csv asks: {names}.", names=names))
        if older := sum(row.basis != basis for row in rows):
            notice = say(
                "Grades made with another version of the grader, the lab or the allowed imports: "
                "{count}. They stand until you grade those uploads again.",
                count=older,
            )
            self.notices.append(notice)
        if late := [
            r.student.submission for r in rows if "late" in r.statuses and r.days_late is None
        ]:
            notice = say(
                "The days late are unknown, so nothing was taken from: {names}. Give each one's "
                "days (0 if on time) in overrides.csv, as in: {first},late,2,",
                names=listed(late),
                first=late[0],
            )
            self.notices.append(notice)
        failures = self.store.index.failures
        ever = {group for groups in failures.values() for group in groups}
        now = {group for row in rows for group in failures.get(row.digest, ())}
        for group, lines in failure_lines.items():
            if group not in ever:
                raise ClickException(f"{lines[0].where}: {group!r} matches nobody.")
            if group not in now:  # its members handed in again, which is no slip of the user's
                notice = say(
                    "Nobody is in {group} any more, so its override does nothing.", group=group
                )
                self.notices.append(notice)


def same_upload(seat: Seat, line: Override) -> list[Seat]:
    """Return the members of a platform's group who have the upload that the line names."""
    return [
        each
        for each in seat.group
        if each is seat or any(upload.key.startswith(line.tag) for upload in each.student.uploads)
    ]


def cause(before: Published, now: Published) -> str:
    if before.by_hand is None:  # format 2 kept no more than the upload
        is_same = before.upload in (None, now.upload)
        return N_("the course file or the overrides changed") if is_same else CAUSES["upload"]
    causes = [text for key, text in CAUSES.items() if getattr(before, key) != getattr(now, key)]
    return causes[0] if causes else N_("the course file changed")


def on_change(name: str, before: float | None, now: float | None, cause: str) -> Message:
    marks = [say("no mark") if mark is None else mark for mark in (before, now)]
    template = N_("{name}: {before} → {now} ({cause})")
    return say(template, name=name, before=marks[0], now=marks[1], cause=say(cause))

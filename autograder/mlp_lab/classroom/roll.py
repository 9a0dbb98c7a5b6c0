"""Who is in the class: the stored students, matched to the export and to each other."""

import difflib
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime

from click import ClickException

from ..checks.language import Message, say
from ..lab.lab import Lab
from ..lab.people import Directory
from ..platforms.exports import Export, Person
from ..platforms.matching import Matcher
from ..platforms.names import Names, is_section_code
from ..platforms.student import Student
from .overrides import REMOVE, Override
from .store import unique_name


@dataclass(eq=False)
class Seat:
    """One person of the class, or the entry of a team that the platform lists once."""

    student: Student
    """A copy, with the uploads of all its `sources`."""
    sources: list[Student] = field(default_factory=list)
    """The stored students that are this one: their platform's entry, and any sent by email."""
    person: Person | None = None
    members: list["Seat"] = field(default_factory=list)
    """For a team's entry: those who get its mark."""
    team: "Seat | None" = None
    """For a member of such a team: its entry."""
    group: list["Seat"] = field(default_factory=list)
    """All who work together, this one included. They hold one same list."""
    is_pooled: bool = False
    """Whether the group's uploads are everyone's. Otherwise the platform gave each a copy."""
    is_claimed: bool = False
    """Whether only a partner's upload says that they are in the group."""
    extension: datetime | None = None

    def __post_init__(self) -> None:
        self.group = [self]

    def flag(self, status: str, reason: Message) -> None:
        if status in self.student.flags:
            self.student.notes.append(self.student.flags[status])
        self.student.flags[status] = reason


def unite(seats: list[Seat], is_pooled: bool) -> None:
    group = [*dict.fromkeys(member for seat in seats for member in seat.group)]
    for seat in group:
        seat.group, seat.is_pooled = group, is_pooled or seat.is_pooled


class Roll:
    def __init__(
        self, students: list[Student], export: Export | None, lab: Lab, lines: list[Override]
    ) -> None:
        """Of the `lines`, it applies those that give a row an id or remove it."""
        self.export, self.names, self.matcher = export, Names(lab), Matcher(export, Names(lab))
        self.seats: list[Seat] = []
        self.directory = Directory[Seat]()
        self.by_submission: dict[str, Seat] = {}
        self.taken: set[str] = set()
        for student in students:
            unique_name(student.submission, self.taken)
        self.seat_of: dict[Person, Seat] = {}
        self.uncertain: set[Person] = set()
        """Those who may have handed in, under a name that fits others too."""
        self.given, self.removed = self.read_lines(students, lines)
        students = [student for student in students if student not in self.removed]
        self.seat_platforms([student for student in students if student.platform])
        self.has_platform = any(seat.sources for seat in self.seats)
        self.plain: dict[str, list[Seat]] = defaultdict(list)
        self.namesakes = Counter(self.owner(s) for s in students if "unplaced" in s.flags)
        for student in (student for student in students if not student.platform):
            self.seat_plain(student)

    def read_lines(
        self, students: list[Student], lines: list[Override]
    ) -> tuple[dict[Student, Person], list[Student]]:
        """Return the owner of each row that a line gives an id, and the rows that lines remove."""
        given: dict[Student, Person] = {}
        removed, directory = [], Directory[Student]()
        exact = {student.submission: [student] for student in students}
        lines = [line for line in lines if line.is_about_a_row]
        for student in students if lines else ():
            directory.add(student, *student.names)
        for line in lines:
            found = exact.get(line.cell) or directory.find(line.cell)
            if len(found) != 1:
                problem = f"{line.cell!r} is not the `submission` of one row with an upload"
                raise ClickException(f"{line.where}: {problem}.")
            owners = self.matcher.ids.find(line.written)
            if line.question == REMOVE:
                removed += found
            elif len(owners) != 1:
                problem = f"{line.written!r} is not the id of one student in the --gradebook"
                raise ClickException(f"{line.where}: {problem}.")
            elif given.setdefault(found[0], owners[0]) is not owners[0]:
                raise ClickException(f"{line.where}: another line gives {line.cell} another id.")
        return given, removed

    def add(self, name: str, person: Person | None = None) -> Seat:
        """Return a new seat for someone who has no upload of their own so far."""
        student = Student(unique_name(person.ids[0] if person else name, self.taken))
        student.identity = {"name": name, "platform_id": person.id if person else ""}
        self.seats.append(seat := Seat(student))
        self.identify(seat, person)
        return seat

    def attach(self, student: Student, seat: Seat | None = None) -> Seat:
        """Return the seat with this stored student added. The first one names the row."""
        if seat is None:
            self.seats.append(seat := Seat(Student("")))
        if not seat.sources:
            identity = seat.student.identity | student.identity
            seat.student = replace(student, identity=identity, uploads=[], flags={}, notes=[])
        seat.sources.append(student)
        seat.student.uploads += student.uploads
        seat.student.notes += student.notes
        seat.student.flags |= student.flags
        if "unplaced" in student.flags and not self.is_namesake(student):
            del seat.student.flags["unplaced"]
        self.by_submission[student.submission] = seat
        self.directory.add(seat, *student.names)
        return seat

    def identify(self, seat: Seat, person: Person | None) -> None:
        """Record who the seat is in the export, and index it under all its names."""
        if person:
            seat.person, self.seat_of[person] = person, seat
            self.matcher.complete(seat.student.identity, [person])
            self.directory.add(seat, person.email.partition("@")[0], *person.ids)
        self.by_submission[seat.student.submission] = seat
        self.directory.add(seat, *seat.student.names)

    def seat_platforms(self, students: list[Student]) -> None:
        teams, claims, listed = {}, defaultdict(list), defaultdict(list)
        for student in students:
            seat = self.attach(student)
            if student in self.given:
                claims[self.given[student]].append(seat)
            elif (members := self.matcher.team_of(seat.student)) is not None:
                teams[seat] = members
            elif self.export and len(found := self.matcher.candidates(student)) == 1:
                claims[found[0]].append(seat)
            elif self.export:
                self.unplaced(seat, found)
        for person, seats in claims.items():
            for seat in seats if seats[1:] else ():
                self.unplaced(seat, [person])
            if len(seats) == 1:
                self.identify(seats[0], person)
                if self.matcher.platform == "Moodle" and person.groups:
                    seats[0].student.group = person.groups[0]
        for person in self.export.people if self.export else ():
            if person not in self.seat_of:
                self.add(person.name, person)
        for seat, members in teams.items():
            seat.members = [
                self.seat_of[m] if isinstance(m, Person) else self.add(m) for m in members
            ]
            unite([seat, *seat.members], is_pooled=True)
            for member in seat.members:
                member.team = seat
        for seat in self.seats:
            if seat.student.group and seat not in teams:
                listed[seat.student.platform, seat.student.group].append(seat)
        for seats in listed.values():
            unite(seats, is_pooled=False)

    def owner(self, student: Student) -> str:
        return self.names.who(entry_name(student)) or entry_name(student)

    def is_namesake(self, student: Student) -> bool:
        """True if it came beside another entry of its name, and no line has settled that."""
        has_twin = "unplaced" in student.flags and self.namesakes[self.owner(student)] > 1
        return has_twin and student not in self.given

    def seat_plain(self, student: Student) -> None:
        """Add work that no platform named to its owner's seat, or else to one of its own."""
        label, owner = entry_name(student), self.owner(student)
        if student in self.given:
            found = [self.seat_of[self.given[student]]]
        else:
            # A plain entry is nobody's real name: `ann 2` need not be `ann`.
            found = self.names.found_in(label, self.directory)
            found = [s for s in found if s.person or s.student.platform] or self.plain[owner]
            found = [seat for seat in found if not is_of_another_section(student, seat)]
        if len(found) == 1 and not self.is_namesake(student):
            seat = self.attach(student, found[0])
        else:
            seat = self.attach(student)
            if found or self.export or self.has_platform:
                self.unplaced(seat, [each.person for each in found if each.person])
        self.plain[owner] += [] if seat in self.plain[owner] else [seat]

    def unplaced(self, seat: Seat, candidates: list[Person]) -> None:
        self.uncertain.update(candidates)
        seat.student.identity.pop("Identifier", None)
        names, row = "; ".join(person.label for person in candidates), seat.student.submission
        if candidates:
            reason = say(
                "No mark is imported, as other rows or people have this name: {names}. Once you "
                "know whose it is, add to overrides.csv: {row},id,ID,",
                names=names,
                row=row,
            )
        elif self.export:
            reason = say(
                "Nobody in the export matches this row, so no mark is imported. Check that the "
                "export is this assignment's, or give the student's id in overrides.csv: "
                "{row},id,ID,",
                row=row,
            )
        else:
            reason = say("It is not sure who {row} is from. Name it after its owner.", row=row)
        seat.flag("unplaced", reason)

    def find(self, who: str, where: str) -> Seat | None:
        """Return the one whom this name or id means. It never chooses between namesakes."""
        found = self.directory.find(who)
        exact = self.by_submission.get(who)
        if exact or len(found) < 2:
            return exact or (found[0] if found else None)
        rows = [seat.student.submission for seat in found]
        raise ClickException(f"{where}: {who!r} could be any of {rows}. Write one of these.")

    def named_by(self, line: Override) -> tuple[Seat, Override]:
        """Return whom the line names, and the line. `Team #2` may be a name, with no number."""
        if line.cell != line.who and line.cell in self.by_submission:
            line = replace(line, who=line.cell, number=None, tag="", scope="")
        if seat := self.find(line.who, line.where):
            return seat, line
        nearest = difflib.get_close_matches(line.who, self.by_submission, n=1, cutoff=0.8)
        guess = f" Is it {nearest[0]!r}?" if nearest else ""
        raise ClickException(
            f"{line.where}: {line.who!r} matches nobody.{guess} Write a `submission` of "
            "grades.csv or, for someone who handed in nothing, their id in the --gradebook."
        )


def entry_name(student: Student) -> str:
    """Return the name of a plain entry, less its folder."""
    return student.key.partition("/")[2].rstrip("~")


def is_of_another_section(student: Student, seat: Seat) -> bool:
    """True of `B02/ann.py` beside `B01/ann.py`, unless the export has only one Ann."""
    folders = {each.identity.get("folder", "") for each in (student, seat.student)}
    return not seat.person and len(folders) > 1 and all(map(is_section_code, folders))

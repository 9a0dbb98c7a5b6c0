"""Who is in the class: the stored students, matched to the export and to each other."""

import difflib
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from click import ClickException

from ..checks.language import say
from ..lab.lab import Lab
from ..lab.people import Directory
from ..platforms.exports import Export, Person
from ..platforms.matching import Matcher
from ..platforms.names import Names, is_section_code
from ..platforms.student import Student
from .overrides import REMOVE, Override
from .owners import Owner, unite
from .store import on_disk, unique_name


class Roster:
    """Every owner of the class, whether or not they handed anything in."""

    def __init__(
        self, students: list[Student], export: Export | None, lab: Lab, lines: list[Override]
    ) -> None:
        """Of the `lines`, it applies those that give a row an id or remove it."""
        self.export, self.names, self.matcher = export, Names(lab), Matcher(export, Names(lab))
        self.owners: list[Owner] = []
        self.directory = Directory[Owner]()
        self.by_submission: dict[str, Owner] = {}
        self.taken = {on_disk(student.submission) for student in students}
        self.owner_of: dict[Person, Owner] = {}
        self.uncertain: set[Person] = set()
        """Those who may have handed in, under a name that fits others too."""
        self.given, self.removed = self.read_lines(students, lines)
        students = [student for student in students if student not in self.removed]
        self.add_from_platforms([student for student in students if student.platform])
        self.platforms = sorted({student.platform for student in students} - {""})
        self.plain: dict[str, list[Owner]] = defaultdict(list)
        """By the words that may name a person: the owners of the plain entries that have them."""
        self.namesakes = Counter(self.who(s) for s in students if "unplaced" in s.flags)
        for student in (student for student in students if not student.platform):
            self.add_plain(student)

    @cached_property
    def has_times(self) -> bool:
        """True if a platform says which uploads are late. Canvas does, though it gives no times."""
        uploads = (upload for owner in self.owners for upload in owner.student.uploads)
        return "Canvas" in self.platforms or any(upload.time for upload in uploads)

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
            people = self.matcher.ids.find(line.written)
            if line.question == REMOVE:
                removed += found
            elif len(people) != 1:
                problem = f"{line.written!r} is not the id of one student in the --gradebook"
                raise ClickException(f"{line.where}: {problem}.")
            elif given.setdefault(found[0], people[0]) is not people[0]:
                raise ClickException(f"{line.where}: another line gives {line.cell} another id.")
        return given, removed

    def add(self, name: str, person: Person | None = None) -> Owner:
        """Return a new owner for someone who has no upload of their own so far."""
        student = Student(unique_name(person.ids[0] if person else name, self.taken))
        student.identity = {"name": name, "platform_id": person.id if person else ""}
        self.owners.append(owner := Owner(student))
        self.identify(owner, person)
        return owner

    def attach(self, student: Student, owner: Owner | None = None) -> Owner:
        """Return the owner with this stored student added. The first one names the row."""
        if owner is None:
            self.owners.append(owner := Owner(Student("")))
        if not owner.sources:
            identity = owner.student.identity | student.identity
            owner.student = replace(student, identity=identity, uploads=[], flags={}, notes=[])
        owner.sources.append(student)
        owner.student.uploads += student.uploads
        owner.student.notes += student.notes
        owner.student.flags |= student.flags
        if "unplaced" in student.flags and not self.is_namesake(student):
            del owner.student.flags["unplaced"]
        self.by_submission[student.submission] = owner
        self.directory.add(owner, *student.names)
        return owner

    def identify(self, owner: Owner, person: Person | None) -> None:
        """Record who the owner is in the export, and index it under all its names."""
        if person:
            owner.person, self.owner_of[person] = person, owner
            self.matcher.complete(owner.student.identity, [person])
            self.directory.add(owner, person.email.partition("@")[0], *person.ids)
        self.by_submission[owner.student.submission] = owner
        self.directory.add(owner, *owner.student.names)

    def add_from_platforms(self, students: list[Student]) -> None:
        """Add the platforms' entries, matched to the export's people, then the rest of those."""
        teams, matches = {}, defaultdict(list)
        for student in students:
            owner = self.attach(student)
            if student in self.given:
                matches[self.given[student]].append(owner)
            elif (members := self.matcher.team_of(owner.student)) is not None:
                teams[owner] = members
            elif self.export and len(found := self.matcher.candidates(student)) == 1:
                matches[found[0]].append(owner)
            elif self.export:
                self.flag_unplaced(owner, found)
        for person, owners in matches.items():
            for owner in owners if owners[1:] else ():
                self.flag_unplaced(owner, [person])
            if len(owners) == 1:
                self.identify(owners[0], person)
                if self.matcher.platform == "Moodle" and person.groups:
                    owners[0].student.group = person.groups[0]
        for person in self.export.people if self.export else ():
            if person not in self.owner_of:
                self.add(person.name, person)
        self.add_platforms_groups(teams)

    def add_platforms_groups(self, teams: dict[Owner, list[Person] | list[str]]) -> None:
        """Unite each team that has one entry with its members, and the entries of each group."""
        listed = defaultdict(list)
        for owner, members in teams.items():
            owner.members = [
                self.owner_of[m] if isinstance(m, Person) else self.add(m) for m in members
            ]
            unite([owner, *owner.members], is_pooled=True)
            for member in owner.members:
                member.team = owner
        for owner in self.owners:
            if owner.student.group and owner not in teams:
                listed[owner.student.platform, owner.student.group].append(owner)
        for owners in listed.values():
            unite(owners, is_pooled=False)

    def who(self, student: Student) -> str:
        """Return the words of a plain entry's name that may name a person."""
        return self.names.who(entry_name(student)) or entry_name(student)

    def is_namesake(self, student: Student) -> bool:
        """True if it came beside another entry of its name, and no line has settled that."""
        is_doubled = "unplaced" in student.flags and self.namesakes[self.who(student)] > 1
        return is_doubled and student not in self.given

    def add_plain(self, student: Student) -> None:
        """Add work that no platform named to the owner whom it is named after, or to a new one."""
        label, who = entry_name(student), self.who(student)
        if student in self.given:
            found = [self.owner_of[self.given[student]]]
        else:
            # A plain entry is nobody's real name: `ann 2` need not be `ann`.
            found = self.names.found_in(label, self.directory)
            found = [s for s in found if s.person or s.student.platform] or self.plain[who]
            found = [owner for owner in found if not is_of_another_section(student, owner)]
        if len(found) == 1 and not self.is_namesake(student):
            owner = self.attach(student, found[0])
        else:
            owner = self.attach(student)
            if found or self.export or self.platforms:
                self.flag_unplaced(owner, [each.person for each in found if each.person])
        self.plain[who] += [] if owner in self.plain[who] else [owner]

    def flag_unplaced(self, owner: Owner, candidates: list[Person]) -> None:
        self.uncertain.update(candidates)
        owner.student.identity.pop("Identifier", None)
        names, row = "; ".join(person.label for person in candidates), owner.student.submission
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
        owner.flag("unplaced", reason)

    def find(self, who: str, where: str) -> Owner | None:
        """Return the one whom this name or id means. It never chooses between namesakes."""
        found = self.directory.find(who)
        if who in self.by_submission or len(found) < 2:
            return self.by_submission.get(who) or next(iter(found), None)
        rows = [owner.student.submission for owner in found]
        raise ClickException(f"{where}: {who!r} could be any of {rows}. Write one of these.")

    def named_by(self, line: Override) -> tuple[Owner, Override]:
        """Return whom the line names, and the line. `Team #2` may be a name, with no number."""
        if line.cell != line.who and line.cell in self.by_submission:
            line = replace(line, who=line.cell, number=None, tag="", scope="")
        if owner := self.find(line.who, line.where):
            return owner, line
        nearest = difflib.get_close_matches(line.who, self.by_submission, n=1, cutoff=0.8)
        guess = f" Is it {nearest[0]!r}?" if nearest else ""
        raise ClickException(
            f"{line.where}: {line.who!r} matches nobody.{guess} Write a `submission` of "
            "grades.csv or, for someone who handed in nothing, their id in the --gradebook."
        )


def entry_name(student: Student) -> str:
    """Return the name of a plain entry, less its folder."""
    return student.key.partition("/")[2].rstrip("~")


def is_of_another_section(student: Student, owner: Owner) -> bool:
    """True of `B02/ann.py` beside `B01/ann.py`, unless the export has only one Ann."""
    folders = {each.identity.get("folder", "") for each in (student, owner.student)}
    return not owner.person and len(folders) > 1 and all(map(is_section_code, folders))

"""Find each student of a download in the platform's export, and never guess."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..checks.language import say
from ..lab.paths import BUILT_IN
from .exports import Export, Member, as_id
from .keys import on_disk, safe
from .names import COMMON, joined, spellings, words
from .student import BY_HAND, Student

TEST_STUDENTS = (["student", "test"], ["etudiant", "test"])


@dataclass
class Roster:
    export: Export
    students: list[Student]
    """With what the export adds to each: ids, members, times and doubts."""
    missing: list[Member]
    """Those who handed in nothing."""
    rows: dict[str, list[Member]]
    """By submission: who gets its mark."""

    def absent(self) -> list[Student]:
        """A row for each of those who handed in nothing, in case an override marks them."""
        students, taken = [], set(map(on_disk, self.rows))
        for member in self.missing:
            student = Student(safe(member.ids[0]), [], identity={"platform_id": member.id})
            while on_disk(student.submission) in taken:
                student.submission += "~"
            taken.add(on_disk(student.submission))
            complete(student, [member], self.export.platform)
            self.rows[student.submission] = [member]
            students.append(student)
        return students

    def filled(self, marks: Mapping[str, float | None], out_of: float) -> bytes:
        """The file to import. A submission whose mark is None keeps the grade that it has."""
        scaled = {
            member: mark * (member.maximum or out_of) / out_of
            for submission, mark in marks.items()
            for member in self.rows.get(submission, ())
            if mark is not None and not member.locked
        }
        return self.export.filled(scaled)


class Index:
    def __init__(self, export: Export) -> None:
        self.platform = export.platform
        self.common = COMMON | {word for lab in BUILT_IN for word in words(lab)}
        self.by_number = {member.id: member for member in export.members if member.id}
        self.by_id: dict[str, list[Member]] = defaultdict(list)
        self.by_name: dict[str, list[Member]] = defaultdict(list)
        self.by_group: dict[str, list[Member]] = defaultdict(list)
        for member in export.members:
            ids = [member.student_id, member.login, member.email, member.email.partition("@")[0]]
            for id in set(map(as_id, ids)) - {""}:
                self.by_id[id].append(member)
            for spelling in spellings(member.name):
                self.by_name[spelling].append(member)
            for group in {joined(group) for group in member.groups}:
                self.by_group[group].append(member)

    def group_of(self, student: Student) -> list[Member]:
        """Its members, if the entry is a group's and the export names them."""
        name = student.identity.get("name", student.submission)
        if self.platform == "Brightspace":
            # Any text in its export might be a group's name, so the entry must look like a group.
            name, member = name.partition(" - ")[::2]
            if not (student.group or member):
                return []
        return self.by_group.get(joined(name), [])

    def candidates(self, student: Student) -> list[Member]:
        """Whom it could be from: by the platform's number, else by another id, else by name."""
        identity = student.identity
        name = identity.get("name", student.submission)
        if student.platform == self.platform and self.by_number:
            member = self.by_number.get(identity["platform_id"])
            # On Moodle the number may be a group's, and then the participant is someone else.
            if member and (self.platform == "Canvas" or may_be_named(member, name)):
                return [member]
            return []
        for id in (identity.get("student_id", ""), identity.get("email", "")):
            if found := self.by_id.get(as_id(id)):
                return found
        return self.named_in(name)

    def named_in(self, label: str) -> list[Member]:
        """Those whose name or id is in the label, as in `lab1_ann_lee` or `alee042 Ann Lee`."""
        pieces = {label, *re.split(r"[\s_()]+", label), *re.split(r"[\W_]+", label)}
        with_id = {m: piece for piece in sorted(pieces) for m in self.by_id.get(as_id(piece), ())}
        # A course's code, as in CSI4506, is no part of a name.
        neutral = self.common | {*re.findall(r"\b([a-z]{3}) \d{4}\b", " ".join(words(label)))}
        named = []
        for run, others in runs(words(label)):
            for member in self.by_name.get(run, ()):
                # Another word could be part of the name: Marie Anne Roy is not Anne Roy.
                ids = words(" ".join(member.ids))
                if all(word in ids or word in neutral or word.isdecimal() for word in others):
                    named.append(member)
            if named and not others:
                break
        # A login such as `ann` may be a namesake's first name, and 1 the number of a lab.
        sure = [m for m, id in with_id.items() if id == label or re.search(r"\d", id[3:])]
        both = [m for m in named if m in with_id and not is_in_name(with_id[m], m)]
        return [*dict.fromkeys(both or sure + named)]


def is_in_name(id: str, member: Member) -> bool:
    return any(joined(id) in spelling for spelling in spellings(member.name))


def runs(parts: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each run of words, the longest first, with the words that it leaves out."""
    for length in range(len(parts), 0, -1):
        for start in range(len(parts) - length + 1):
            yield "".join(parts[start : start + length]), parts[:start] + parts[start + length :]


def may_be_named(member: Member, name: str) -> bool:
    """Moodle drops apostrophes, hides names for blind marking, and may put the group's first."""
    found = [word in joined(name) for word in words(member.name)]
    return name == "Participant" or all(found) or (any(found) and not member.groups)


def is_for_group(student: Student, member: Member) -> bool:
    """Canvas lists a group under the group's name, with the id of one member."""
    name = joined(student.identity["name"])
    return not any(word in name for word in words(member.name))


def join(
    students: Sequence[Student], export: Export, owners: Mapping[str, Member] | None = None
) -> Roster:
    """`owners` are those that staff have given to rows, by submission."""
    index = Index(export)
    roster = Roster(export, [], [], {})
    claims: dict[Member, list[Student]] = defaultdict(list)
    seen: set[Member] = set()
    for original in students:
        student = replace(original, identity={**original.identity}, doubts={**original.doubts})
        roster.students.append(student)
        if owners and student.submission in owners:
            members = [owners[student.submission]]
            student.doubts.pop("namesake", None)
            student.doubts.pop("unplaced", None)
        else:
            members = members_of(student, index, seen)
        roster.rows[student.submission] = members
        for member in members:
            claims[member].append(student)
    for member, rivals in claims.items():
        for student in rivals if len(rivals) > 1 else ():
            roster.rows[student.submission].remove(member)
            student.doubts["namesake"] = say(
                "These rows all match {name} in the export, so none is imported: {rows}. In "
                "overrides.csv, give each its own `id`, or `remove` those that should not count.",
                name=member.label,
                rows="; ".join(rival.submission for rival in rivals),
            )
    for student in roster.students:
        if members := roster.rows[student.submission]:
            complete(student, members, export.platform)
    roster.missing = [
        member
        for member in export.members
        if member not in seen and member not in claims and words(member.name) not in TEST_STUDENTS
    ]
    return roster


def members_of(student: Student, index: Index, seen: set[Member]) -> list[Member]:
    """Who gets its mark. Namesakes get none, and are added to `seen`: one of them did hand in."""
    if group := index.group_of(student):
        student.group = student.group or student.submission
        return [*group]
    if "members" in student.identity:
        student.doubts["group"] = say(
            "The export does not say who is in this group, so only those who handed in get its "
            "mark. Export it with the groups, or enter the others by hand."
        )
        found = [index.named_in(name) for name in student.identity["members"].split("; ")]
        return [*dict.fromkeys(same[0] for same in found if len(same) == 1)]
    candidates = index.candidates(student)
    if len(candidates) == 1:
        if student.platform == index.platform == "Canvas" and is_for_group(student, candidates[0]):
            student.group = student.identity["name"]
            student.doubts["group"] = say(
                "Canvas names one member of this group, who gets its mark. After the import, "
                "check that the others have it too."
            )
        return [*candidates]
    seen.update(candidates)
    if candidates:
        student.doubts["namesake"] = say(
            "No mark is imported, as this could be any of: {names}. Once you know whose it is, "
            "add to overrides.csv: {row},id,ID,",
            names="; ".join(member.label for member in candidates),
            row=student.submission,
        )
    else:
        student.identity.pop("Identifier", None)
        student.doubts["not_in_export"] = say(
            "Nobody in the export matches this row, so no mark is imported. Check that the export "
            "is this assignment's, or give the student's id in overrides.csv: {row},id,ID,",
            row=student.submission,
        )
    return []


def complete(student: Student, members: list[Member], platform: str) -> None:
    """Add what only the export knows."""
    first, identity = members[0], student.identity
    if len(members) > 1 or student.group in (identity.get("name"), student.submission):
        identity["members"] = "; ".join(member.name or member.ids[0] for member in members)
    else:
        identity["name"] = first.name or identity.get("name", "")
        identity["student_id"] = identity.get("student_id") or first.student_id
        identity["email"] = identity.get("email") or first.email
        identity["username"] = first.login
    if platform == "Moodle":
        identity["Identifier"] = "; ".join(f"Participant {member.id}" for member in members)
    if platform == student.platform == "Moodle":
        current = [upload for upload in student.uploads if upload.id != BY_HAND][-1:]
        student.uploads = [
            replace(upload, time=first.time, late=first.late) if upload in current else upload
            for upload in student.uploads
        ]
        student.extension = max((m.extension for m in members if m.extension), default=None)
    if first.draft and student.uploads:
        student.doubts["draft"] = say(
            "This is a draft, which was never submitted. Decide whether its mark should count."
        )
    if any(member.locked for member in members):
        student.doubts["locked"] = say(
            "The export has this grade as excused, unassigned or locked, so it is left as it is."
        )

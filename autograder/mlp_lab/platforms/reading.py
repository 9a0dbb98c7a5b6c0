"""Read a class: the way in to this folder."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from click import ClickException

from ..checks.language import N_, Message, say
from ..intake.archives import READ_ERRORS
from ..lab.lab import Lab
from ..lab.people import Directory
from . import downloads, plain
from .exports import Export
from .gradescope import from_metadata
from .layouts import Item, matched
from .names import Names
from .sections import Sections
from .student import Student
from .tree import Node

LIKE_CANVAS = say(
    "The names look like Canvas's but their numbers do not, so each entry has its own "
    "row. If this is a Canvas download, pass --platform canvas."
)
NAMELESS = N_(
    "{file} names no student, so the next file of that name will replace it. Name "
    "each upload after its owner."
)


@dataclass
class Download:
    students: list[Student] = field(default_factory=list)
    sections: set[str] = field(default_factory=set)
    """The names of the folders that held students, here and in earlier runs."""
    notices: list[Message] = field(default_factory=list)
    """For the staff to read: what got no row, or was not read as they may expect."""


def read_class(
    path: Path,
    lab: Lab,
    scratch: Path,
    *,
    platform: str | None = None,
    earlier: Download | None = None,
    export: Export | None = None,
) -> Download:
    """Return the students of a download. `scratch` must last until their uploads are read."""
    earlier, people = earlier or Download(), Directory[object]()
    for student in earlier.students:
        people.add(student, *student.names)
    for person in export.people if export else ():
        people.add(person, person.name, *person.ids)
    asked = platform.lower() if platform else None
    sections = Sections(asked, earlier.students, people, opened={*earlier.sections}, notices=[])
    top = top_of(
        Node(path.name or path.resolve().name, path.resolve(), Names(lab), scratch), sections
    )
    by_platform: dict[str, list[Item]] = defaultdict(list)
    plain_entries = []
    for folder, found, items, others in sections.walk(top):
        if found == "Gradescope":
            listed = from_metadata(folder)
            placed = {item.node for item in listed}
            others += [item.node for item in items if item.node not in placed]
            items = listed
        by_platform[found] += items
        plain_entries.append(others)
        if not asked and 2 * sum(bool(matched(n, "Canvas")) for n in others) > len(folder.children):
            sections.notices.append(LIKE_CANVAS)
    keys = [student.key for student in earlier.students if student.platform == "Blackboard"]
    downloads.set_usernames(by_platform["Blackboard"], keys, people)
    students = []
    for found, items in by_platform.items():
        students += downloads.students_of(found, items, lab.module)
    if asked not in (None, "none") and not students:
        raise ClickException(f"Nothing in {path} is named as in a download from {platform}.")
    students += plain.students_of(plain_entries, sections)
    if not students:
        raise ClickException(f"{path} holds no submission.")
    return Download(students, sections.opened, sections.notices)


def top_of(given: Node, sections: Sections) -> Node:
    """Return the class. One student's file, folder or archive is a class of one."""
    try:
        given.children = given.opened()
    except READ_ERRORS as error:
        if given.is_archive or given.is_folder or not given.functions:
            raise ClickException(
                f"{given.path} is not a folder, a whole zip or tar ({error}), or a file with the "
                "lab's functions. If it is a download, download it again."
            ) from None
    else:
        if not sections.is_one_upload(given):
            return given
    if not given.who:
        sections.notices.append(say(NAMELESS, file=given.name))
    above = Node("", given.path.parent, given.names, given.scratch)
    above.children = [above.child(given.name, given.path)]
    return above

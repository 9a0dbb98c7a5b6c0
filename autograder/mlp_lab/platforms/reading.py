"""Read a class: the way in to this folder."""

from collections import Counter, defaultdict
from dataclasses import dataclass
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
    students: list[Student]
    sections: set[str]
    """The names of the folders that held students, here and in earlier runs."""
    notices: list[Message]
    """For the staff to read: what got no row, or was not read as they may expect."""


def read_class(
    path: Path,
    lab: Lab,
    scratch: Path,
    platform: str | None = None,
    earlier: Download | None = None,
    export: Export | None = None,
) -> Download:
    """Return the students of a download. `scratch` must last until their uploads are read."""
    earlier, people = earlier or Download([], set(), []), Directory[object]()
    for student in earlier.students:
        people.add(student, *student.names)
    for person in export.people if export else ():
        people.add(person, person.name, *person.ids)
    asked = platform.lower() if platform else None
    sections = Sections(Names(lab), asked, earlier.students, people, {*earlier.sections})
    named: dict[str, list[Item]] = defaultdict(list)
    levels = []
    for folder, found, items, others in sections.walk(top_of(path, scratch, sections)):
        if found == "Gradescope":
            listed = from_metadata(folder)
            placed = {item.node for item in listed}
            others += [item.node for item in items if item.node not in placed]
            items = listed
        named[found] += items
        levels.append(others)
        if not asked and 2 * sum(bool(matched(n, "Canvas")) for n in others) > len(folder.children):
            sections.notices.append(LIKE_CANVAS)
    students = []
    for found, items in named.items():
        keys = [student.key for student in earlier.students if student.platform == found]
        students += downloads.students_of(found, items, lab.module, keys)
    if asked not in (None, "none") and not students:
        raise ClickException(f"Nothing in {path} is named as in a download from {platform}.")
    students += plain.students_of(levels, sections)
    if not students:
        raise ClickException(f"{path} holds no submission.")
    return Download(students, sections.opened, sections.notices)


def top_of(path: Path, scratch: Path, sections: Sections) -> Node:
    """Return the class. One student's file, folder or archive is a class of one."""
    above = Node("", path.resolve().parent, scratch)
    above.children = [alone := above.child(path.name or path.resolve().name, path.resolve())]
    top, names = Node(alone.name, path.resolve(), scratch), sections.names
    try:
        top.children = top.opened()
    except READ_ERRORS as error:
        if not top.is_archive and not top.is_folder and sections.functions_in(top):
            sections.notices += [] if names.owner(top.stem) else [say(NAMELESS, file=top.name)]
            return above
        raise ClickException(
            f"{path} is not a folder, a whole zip or tar ({error}), or a file with the lab's "
            "functions. If it is a download, download it again."
        ) from None
    if sections.is_someones(top) or sections.recogniser.download_among([alone])[0]:
        return above
    platform, items = sections.recogniser.download_among(top.children)
    is_unexpected = (
        len(items) == 1 and sections.known and platform not in sections.recogniser.earlier
    )
    if platform and not is_unexpected or sections.downloads(top.children):
        return top
    if owners := len(sections.owners(top)):
        return above if owners == 1 and names.is_full_name(top.stem) else top
    copies = Counter(name for node in top.children for name in sections.functions_in(node))
    is_one_upload = max(copies.values(), default=0) == 1
    return above if is_one_upload and (names.owner(top.stem) or top.children[1:]) else top

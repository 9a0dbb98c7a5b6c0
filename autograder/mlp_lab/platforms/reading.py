"""Read a class: the way in to this folder."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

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
from .sections import MANY, Sections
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
    top = Node(normalize("NFC", path.name or path.resolve().name), path.resolve(), scratch)
    try:
        top.children = top.opened()
    except READ_ERRORS as error:
        if top.is_archive or top.is_folder or not sections.functions_in(top):
            raise ClickException(
                f"{path} is not a folder, a whole zip or tar ({error}), or a file with the lab's "
                "functions. If it is a download, download it again."
            ) from None
    else:
        if not is_one_upload(top, sections):
            return top
    if not sections.names.owner(top.stem):
        sections.notices.append(say(NAMELESS, file=top.name))
    above = Node("", path.resolve().parent, scratch)
    above.children = [above.child(top.name, top.path)]
    return above


def is_one_upload(top: Node, sections: Sections) -> bool:
    """True if the folder or archive that was given as the class is one student's."""
    names, recogniser = sections.names, sections.recogniser
    platform, items = recogniser.download_among(top.children)
    if len({item.id for item in items}) > 1:
        return False
    owners = len(sections.owners(top))
    if owners < MANY and (sections.is_someones(top) or recogniser.download_among([top])[0]):
        return True
    is_expected = platform in recogniser.earlier or platform and not sections.known
    if is_expected or sections.downloads(top.children):
        return False
    if owners:
        return owners == 1 and names.is_full_name(top.stem)
    copies = Counter(name for node in top.children for name in sections.functions_in(node))
    is_one_copy = max(copies.values(), default=0) == 1
    return is_one_copy and bool(names.owner(top.stem) or top.children[1:])

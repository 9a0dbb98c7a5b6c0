"""Work out who is in a class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..checks.language import Message, say
from ..lab.lab import Lab
from . import downloads, plain
from .gradescope import from_metadata
from .keys import Earlier, make_unique, namesake
from .layouts import LAYOUTS, METADATA, Recogniser, matched
from .levels import Levels
from .student import Student
from .survey import Survey
from .tree import Node, class_of_one, open_class


@dataclass
class Download:
    students: list[Student]
    notices: list[Message]
    """For the staff to read: what got no row, or was not read as they may expect."""


def read_class(
    path: Path,
    lab: Lab,
    scratch: Path,
    platform: str | None = None,
    known: Iterable[Student] = (),
) -> Download:
    """`scratch` must last until the uploads are read. `known` are the students of earlier runs."""
    known, survey = list(known), Survey(lab)
    asked = platform.lower() if platform else None
    recogniser = Recogniser(survey, asked, frozenset(student.platform for student in known))
    levels = Levels(survey, recogniser, known)
    nodes = students_entries(path, scratch, levels)
    students, rest = from_platforms(nodes, recogniser, lab)
    if asked not in (None, "none") and not students:
        raise ClickException(f"Nothing in {path} is named as in a download from {platform}.")
    others, ignored = plain.students_of(rest, levels)
    if not students and not others:
        raise ClickException(f"{path} holds no submission.")
    for student in others if students else ():
        student.doubts["unplaced"] = say(
            "The download does not say who {name} is from. Find its owner.", name=student.submission
        )
    notices = levels.notices + [
        say("{file} holds no work and names no student, so it has no row.", file=node.name)
        for node in ignored
    ]
    if not asked and 2 * sum(bool(matched(node, "Canvas")) for node in rest) > len(nodes):
        notices.append(
            say(
                "The names look like Canvas's but their numbers do not, so each entry has its own "
                "row. If this is a Canvas download, pass --platform canvas."
            )
        )
    flag_namesakes(students)
    students += others
    earlier = Earlier(known, survey)
    earlier.rejoin(students)
    notices += earlier.notices
    make_unique(students)
    return Download(sorted(students, key=lambda student: student.submission), notices)


def students_entries(path: Path, scratch: Path, levels: Levels) -> list[Node]:
    """One student's file, folder or archive is a class of one, which is named after it."""
    survey, (alone,) = levels.survey, class_of_one(path, scratch).children
    try:
        root = open_class(path, scratch)
    except ClickException:
        if alone.is_archive or not survey.copies(alone):
            raise
        if not survey.owner(alone.stem):
            notice = say(
                "{file} names no student, so the next file of that name will replace it. Name "
                "each upload after its owner.",
                file=alone.name,
            )
            levels.notices.append(notice)
        return [alone]
    nodes = [*levels.students_in(root)]
    working = (node for node in nodes if survey.copies(node))
    is_nobodys = not any(survey.owner(node.stem) or Recogniser.fits_any(node) for node in working)
    if is_nobodys and survey.owner(alone.stem) and len(survey.rivals(nodes)) == 1:
        return [alone]
    return nodes


def from_platforms(
    nodes: list[Node], recogniser: Recogniser, lab: Lab
) -> tuple[list[Student], list[Node]]:
    """The students whom a platform names, and the entries that are left."""
    students, placed = [], set()
    for platform, items in recogniser.items_among(nodes).items():
        if platform == "Gradescope":
            files = [node for node in nodes if node.name == METADATA]
            if not files:
                raise ClickException(f"The export has no {METADATA}, which names the students.")
            items = [item for file in files for item in from_metadata(file)]
        students += downloads.students_of(platform, items, lab.module)
        placed |= {item.node for item in items}
        placed |= {node for node in nodes if node.name in LAYOUTS[platform].get("ignore", ())}
    return students, [node for node in nodes if node not in placed]


def flag_namesakes(students: list[Student]) -> None:
    """Brightspace's import takes none of the ids in its download, so names must tell."""
    names = Counter(s.identity["name"] for s in students if s.platform == "Brightspace")
    for student in students:
        if names[student.identity["name"]] > 1:
            student.doubts["namesake"] = namesake(student.identity["name"])

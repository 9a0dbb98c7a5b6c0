"""Tell a platform's entries by their names. The platform's part of a name is read from the left."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime

from .names import COURSE_CODE, is_section_code, without_extension
from .student import Student
from .tree import SEVERAL, Node

METADATA = "submission_metadata.yml"
# Canvas keeps the lower-case letters and the marks of any script.
CANVAS = r"(?P<name>[a-z0-9_\x80-\U0010ffff]+?)(?P<late>_LATE|_late)?"
BRIGHTSPACE = r"(?P<id>\d+-\d+) - (?P<name>.+?)"
# Tried in order on an entry's whole name. Each group is a field of `Item`.
LAYOUTS = {
    "Gradescope": [r"submission_(?P<id>\d+)"],
    "Moodle": [r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(?P<joint>_)?(?P<file>.*)"],
    "Brightspace": [
        BRIGHTSPACE + r" - (?P<date>((?! - ).)*\d{4}((?! - ).)*)( - (?P<file>.+))?",
        BRIGHTSPACE + r" - (?P<date>.*?)( - (?P<file>.+))?",
    ],
    "Blackboard": [
        r"(?P<id>.+?_.+?)_(?i:attempt|tentative)_(?P<date>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)"
    ],
    "Canvas": [
        r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})_((?P<attachment>\d+)_)?(?P<file>.+)",
        # A group's name may end in a number, as in group_7.
        CANVAS
        + r"(?<!group)(?<!groupe)(?<!team)_(?P<id>\d{3,})_(?P<attachment>\d{3,})_(?P<file>.+)",
        CANVAS + r"_(?P<id>\d+)_(?P<attachment>\d{3,})_(?P<file>.+)",
        CANVAS + r"_(?P<id>\d+)_(?P<file>(text|link)\.html)",
    ],
}
OWN_FILES = {"Gradescope": [METADATA, "submission_metadata.csv"], "Brightspace": ["index.html"]}
MAX_GROUP = 4


@dataclass(slots=True)
class Item:
    """An entry of a download, and what the platform says of it."""

    node: Node
    name: str = ""
    id: str = ""
    file: str = ""
    """The student's own name for it, where the entry is not a folder."""
    attachment: str = ""
    """Canvas's number for the file, which grows with each upload."""
    date: str = ""
    late: str = ""
    joint: str = "/"
    """What Moodle puts before a file's name."""
    student_id: str = ""
    email: str = ""
    due: datetime | None = None
    score: float | None = None


def matched(node: Node, platform: str) -> Item | None:
    """Return what the node's name says, if it fits one of the platform's patterns."""
    for pattern in LAYOUTS[platform]:
        if match := re.fullmatch(pattern, node.name):
            fields: dict = {key: text for key, text in match.groupdict().items() if text}
            return Item(node, **fields)
    return None


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return [*groups.values()]


@dataclass
class Recogniser:
    """Tells which platform, if any, named a folder's entries."""

    asked: str | None
    """The platform that the user named, which needs no proof. `none` rules them all out."""
    known: list[Student]
    """The students of earlier runs."""

    def __post_init__(self) -> None:
        self.earlier = {student.platform for student in self.known} - {""}
        self.codes_are_students = any(is_section_code(each.submission) for each in self.known)
        # In a class whose plain names fit Canvas's, one more such name proves nothing.
        plain = (student.submission for student in self.known if not student.platform)
        self.fewest = 2 if any(re.fullmatch(LAYOUTS["Canvas"][2], name) for name in plain) else 1

    def download_among(self, nodes: list[Node]) -> tuple[str, list[Item]]:
        """Return the one platform that named these entries, and those that it named.

        It is the one that fits most of them or, in a tie, whose own part of the names ends first.
        """
        if self.asked in (None, "gradescope") and any(node.name == METADATA for node in nodes):
            return "Gradescope", [item for n in nodes if (item := matched(n, "Gradescope"))]
        found: list[tuple[str, list[Item]]] = [("", [])]
        for platform in (each for each in LAYOUTS if self.asked in (None, each.lower())):
            items = [item for node in nodes if (item := matched(node, platform))]
            if items and (self.asked or self.is_confirmed(platform, items, len(nodes))):
                found.append((platform, items))
        return max(found, key=lambda each: (len(each[1]), sum(len(i.file) for i in each[1])))

    def is_confirmed(self, platform: str, items: list[Item], entries: int) -> bool:
        """False of names that fit by chance, as `2026-10 - Lab 1 - Ann.py` fits Brightspace's."""
        users = grouped(items, lambda item: item.id)
        if platform == "Brightspace":
            timed = [item for item in items if re.search(r"\d{4}\D.*\d\d", item.date)]
            people = {item.name.partition(" - ")[0] for item in items}
            is_timed = 2 * len(timed) >= len(items) or platform in self.earlier
            return is_timed and len(people) <= MAX_GROUP * len(users)
        if platform != "Canvas":
            is_one_among_many = len(users) == 1 and 2 * len(items) < entries
            # Only its metadata proves Gradescope.
            return platform != "Gradescope" and (platform in self.earlier or not is_one_among_many)
        if platform in self.earlier:
            return any(len({item.name for item in theirs}) == 1 for theirs in users)
        likely = sum(map(is_canvas_user, users))
        # The members of a group share an attachment's number only with its content.
        shared = [same for same in grouped(items, lambda i: i.attachment or i.node) if same[1:]]
        return (
            likely >= self.fewest
            and 2 * likely >= len(users)
            and 2 * len(items) >= entries
            and all(i.node.checksums() == same[0].node.checksums() for same in shared for i in same)
        )


def is_canvas_user(items: list[Item]) -> bool:
    """False of `csi_4506_300123_lab1.py`, whose user would be a course's number."""
    if COURSE_CODE.fullmatch(f"{items[0].name}_{items[0].id}"):
        return False
    if len({item.name for item in items}) > 1 or len({item.file for item in items}) < len(items):
        return False
    named = [item for item in items if item.node.names.who(without_extension(item.file))]
    return len(named) < SEVERAL or sum(bool(item.node.functions) for item in named) < SEVERAL

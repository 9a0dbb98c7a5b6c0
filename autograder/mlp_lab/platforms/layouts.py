"""Tell a platform's entries by their names, where the ids in those names bear it out."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .names import without_extension
from .survey import Survey
from .tree import Node

LAYOUTS: dict[str, dict[str, Any]] = yaml.safe_load(
    Path(__file__).with_name("layouts.yaml").read_bytes()
)
METADATA = "submission_metadata.yml"
COURSE_CODE = re.compile(r"[a-z]{2,4}_\d{3,4}")
# Past these, one id is likelier to be a course's or a term's than a student's or a group's.
MAX_COPIES, MAX_GROUP = 3, 4


@dataclass(slots=True)
class Item:
    """An entry of a download, and what the platform says of it."""

    node: Node
    name: str = ""
    id: str = ""
    file: str = ""
    attachment: str = ""
    date: str = ""
    late: str = ""
    joint: str = "/"
    """What Moodle puts before a file's name."""
    student_id: str = ""
    email: str = ""


def matched(node: Node, platform: str) -> Item | None:
    for pattern in LAYOUTS[platform]["patterns"]:
        if match := re.fullmatch(pattern, node.name):
            return Item(node, **{key: text for key, text in match.groupdict().items() if text})
    return None


def grouped(items: list[Item], attribute: str) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[getattr(item, attribute)].append(item)
    return groups


@dataclass
class Recogniser:
    survey: Survey
    asked: str | None = None
    """The platform that the user named, which needs no proof. `none` rules them all out."""
    earlier: frozenset[str] = frozenset()
    """The platforms of earlier runs, with "" for plain names."""

    @staticmethod
    def fits_any(node: Node) -> bool:
        return any(matched(node, platform) for platform in LAYOUTS)

    def entries_among(self, nodes: list[Node]) -> set[Node]:
        found = self.items_among(nodes)
        own = {name for platform in found for name in LAYOUTS[platform].get("ignore", ())}
        entries = {item.node for items in found.values() for item in items}
        return entries | {node for node in nodes if node.name in own}

    def items_among(self, nodes: list[Node]) -> dict[str, list[Item]]:
        """By platform, since the sections of one class may come from different ones."""
        found = {}
        for platform in LAYOUTS:
            if self.asked not in (None, platform.lower()):
                continue
            items = [item for node in nodes if (item := matched(node, platform))]
            signed = platform == "Gradescope" and any(node.name == METADATA for node in nodes)
            if not (self.asked or signed):
                items = self.borne_out(platform, items, len(nodes))
            if items or signed:
                found[platform] = items
                taken = {item.node for item in items}
                nodes = [node for node in nodes if node not in taken]
        return found

    def borne_out(self, platform: str, items: list[Item], entries: int) -> list[Item]:
        if platform == "Canvas":
            return self.from_canvas(items, entries)
        if platform == "Brightspace":
            return from_brightspace(items, platform in self.earlier)
        # Only its metadata proves Gradescope, and nobody types the others' names by chance.
        return [] if platform == "Gradescope" else items

    def from_canvas(self, items: list[Item], entries: int) -> list[Item]:
        """`csi_4506_300123_lab1.py` fits the pattern too, with a course's number as its user."""
        users = [theirs for theirs in grouped(items, "id").values() if is_one_user(theirs)]
        items = [item for theirs in users for item in theirs]
        if "Canvas" in self.earlier:
            return items
        likely = [theirs for theirs in users if self.is_one_upload(theirs)]
        shared = grouped([item for item in items if item.attachment], "attachment").values()
        proven = (
            len(likely) > (1 if self.earlier else 0)
            and 2 * len(likely) >= len(users)
            and 2 * len(items) >= entries
            and all(map(is_one_file, shared))
        )
        return items if proven else []

    def is_one_upload(self, items: list[Item]) -> bool:
        if is_course(items[0]) or repeats(items) > 1:
            return False
        if len(items) == 1:
            return True
        rivals = set(self.survey.rivals([item.node for item in items]))
        files = [without_extension(item.file) for item in items if item.node in rivals]
        owners = {self.survey.owner(file) for file in files} - {""}
        return len(files) <= MAX_COPIES and len(owners) < 2


def is_course(item: Item) -> bool:
    return bool(COURSE_CODE.fullmatch(f"{item.name}_{item.id}"))


def repeats(items: list[Item]) -> int:
    """Canvas never gives two files one name, though two downloads may share a folder."""
    return max(Counter((item.node.parent, item.file) for item in items).values())


def is_one_user(items: list[Item]) -> bool:
    most = 1 if is_course(items[0]) else MAX_COPIES
    return len({item.name for item in items}) == 1 and repeats(items) <= most


def is_one_file(items: list[Item]) -> bool:
    """The members of a Canvas group share an attachment's number only with its content."""
    if len(items) == 1:
        return True
    if any(item.node.is_folder or item.file != items[0].file for item in items):
        return False
    return len({item.node.checksum() for item in items}) == 1


def from_brightspace(items: list[Item], expected: bool) -> list[Item]:
    """`2026-10 - Lab 1 - Ann.py` fits the pattern too, but has no time and shares its id."""
    timed = [item for item in items if re.search(r"\d{4}\D.*\d\d", item.date)]
    if not expected and 2 * len(timed) < len(items):
        return []
    people = {item.name.partition(" - ")[0] for item in items}
    return items if len(people) <= MAX_GROUP * len(grouped(items, "id")) else []

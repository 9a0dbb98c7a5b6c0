"""Read a course platform's download, by the layouts in layouts.yaml."""

import base64
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from unicodedata import normalize

import yaml
from click import ClickException

from ...lab.places import BUILT_IN
from ...selfcheck.outcome import printable
from .student import Student, on_its_own
from .tree import Node

LAYOUTS: dict[str, dict[str, Any]] = yaml.safe_load(
    Path(__file__).with_name("layouts.yaml").read_bytes()
)


@dataclass
class Item:
    """An entry of a download, and what the platform says of it."""

    node: Node
    name: str = ""
    id: str = ""
    file: str = ""
    order: str = ""
    date: str | None = None
    student_id: str = ""
    email: str = ""

    @property
    def person(self) -> tuple[str, ...]:
        return (
            (self.email or self.student_id,)
            if self.email or self.student_id
            else (self.name, self.id)
        )


def matched(node: Node, layout: dict[str, Any]) -> Item | None:
    for pattern in layout["patterns"]:
        if match := re.fullmatch(pattern, normalize("NFC", node.name)):
            groups: dict[str, Any] = {k: v for k, v in match.groupdict().items() if v is not None}
            return Item(node, **groups)
    return None


def platform_of(nodes: list[Node]) -> str | None:
    """The platform whose layout fits at least half of the entries."""
    for platform, layout in LAYOUTS.items():
        own = [node for node in nodes if node.name not in layout.get("ignore", ())]
        signed = any(node.name == layout.get("metadata") for node in nodes)
        items = [item for node in own if (item := matched(node, layout))]
        # No two files of a download share an upload number, as lab_1_2026_*.py would.
        fitting = len(items) * (len({item.order or item.node.name for item in items}) == len(items))
        if signed or "metadata" not in layout and fitting and 2 * fitting >= len(own):
            return platform
    return None


class TextLoader(yaml.CBaseLoader):
    """Keeps every value as text, so that an id keeps its leading zeros."""


TextLoader.add_constructor(
    "!binary", lambda loader, node: base64.b64decode(node.value).decode("utf-8", "replace")
)


def from_metadata(file: Node, nodes: list[Node]) -> list[Item]:
    """One item for each member of each submission, even one whose files are missing."""
    text = re.sub(rb"(?m)^(\.\.\.|---)\s*$", b"", file.read())
    present = {node.name: node for node in nodes}
    items = []
    try:
        for key, record in (yaml.load(text, TextLoader) or {}).items():
            node = present.get(key) or Node(key, file.path, inside={})
            for person in record.get(":submitters") or ():
                values = (person.get(field, "") for field in (":name", ":sid", ":email"))
                name, sid, email = ("" if value in ("~", "null") else value for value in values)
                date, id = record.get(":created_at", ""), key.removeprefix("submission_")
                items.append(Item(node, name, id, date=date, student_id=sid, email=email))
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        message = f"{file.name} is damaged; download the class again. ({printable(str(error))})"
        raise ClickException(message) from None
    return items


def moment(date: str) -> datetime | None:
    import dateparser  # slow to import, and only some downloads have dates

    if not re.search(r"[^\W\d]{3}|^\d{4}-", date):
        return None  # 01-02-2026 could be either of two days
    date = re.sub(r"(?<=\d{4}) (?:à )?(\d\d?) ?[h_]? ?(\d\d)(?= ?[APap]|$)", r" \1:\2", date)
    settings = {"STRICT_PARSING": True, "TIMEZONE": "UTC", "RETURN_AS_TIMEZONE_AWARE": True}
    return dateparser.parse(date, languages=["en", "fr"], settings=settings)


def names_a_lab(item: Item) -> bool:
    """Whether it holds a file named after a lab, or a zip that may."""
    names = [node.name for node in item.node.children()] if item.node.is_folder else [item.file]
    return any(
        name.lower().startswith(tuple([folder.name for folder in BUILT_IN.values()]))
        or name.endswith(".zip")
        for name in names
    )


def latest(items: list[Item], student: Student) -> list[Item]:
    moments = {item.date: moment(item.date) for item in items if item.date is not None}
    if undated := [date for date, when in moments.items() if when is None]:
        student.doubts["undated"] = (
            f"The date {undated[0]!r} cannot be read, so all of this student's uploads were "
            "searched and the fullest attempt was graded."
        )
        return items
    if len(moments) < 2:
        return items
    last = max(moments, key=lambda date: moments[date] or datetime.min)
    student.notes.append(f"The latest of {len(moments)} uploads was graded ({last}).")
    kept = [item for item in items if item.date == last]
    if any(map(names_a_lab, items)) and not any(map(names_a_lab, kept)):
        student.doubts["partial"] = "An earlier upload has the lab's file, and the latest does not."
    return kept


def last_copies(items: list[Item], suffix: str, student: Student) -> list[Item]:
    """Give each file back its own name, and keep only the last copy of each."""
    copies = defaultdict(list)
    for item in sorted(items, key=lambda item: int(item.order or 0)):
        copies[re.sub(suffix, "", item.file)].append(item)
    kept = []
    for file, same in copies.items():
        if (
            len(same) > 1
            and same[0].file != file
            and Path(file).stem.lower() not in [folder.name for folder in BUILT_IN.values()]
        ):
            kept += same  # part-1.py and part-2.py are two files
        else:
            kept.append(replace(same[-1], file=file))
            student.notes += [f"{old.file} was replaced by a later copy." for old in same[:-1]]
    return kept


def student_of(items: list[Item], layout: dict[str, Any]) -> Student:
    student = Student("", [])
    items = latest(items, student)
    if suffix := layout.get("copy_suffix"):
        items = last_copies(items, suffix, student)
    last = items[-1]
    for number, item in enumerate(items, start=1):
        apart = f"upload {number}/" if "undated" in student.doubts and len(items) > 1 else ""
        name = "" if item.node.is_folder else item.file or item.node.name
        student.entries += item.node.entries((apart + name).rstrip("/"))
    student.submission = f"{last.name}_{last.student_id or last.id}"
    student.identity = {
        "name": last.name,
        "platform_id": last.id,
        "student_id": last.student_id,
        "email": last.email,
    } | {title: form.format(id=last.id) for title, form in layout.get("columns", {}).items()}
    return student


def from_download(nodes: list[Node], layout: dict[str, Any]) -> list[Student]:
    if metadata := [node for node in nodes if node.name == layout.get("metadata")]:
        items = from_metadata(metadata[0], nodes)
    else:
        items = [item for node in nodes if (item := matched(node, layout))]
    people = defaultdict(list)
    for item in items:
        people[item.person].append(item)
    students = [student_of(theirs, layout) for theirs in people.values()]
    names = Counter(student.identity["name"] for student in students)
    for student in students:
        matched_by_name = not (layout.get("columns") or metadata)
        if matched_by_name and names[student.identity["name"]] > 1:
            student.doubts["namesake"] = "Another row has the same name, under another number."
    placed = {item.node.name for item in items} | set(layout.get("ignore", ()))
    for node in nodes:
        if node.name not in placed:
            students.append(on_its_own(node))
            students[-1].doubts["unplaced"] = f"The download does not say who {node.name} is from."
    return students

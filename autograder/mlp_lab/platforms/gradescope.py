"""Read who each submission of a Gradescope export is from."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import yaml
from click import ClickException

from ..checks.outcome import printable
from .dates import moment
from .layouts import METADATA, Item
from .spreadsheet import as_number
from .tree import Node

DOCUMENT_MARK = re.compile(rb"^(\.\.\.|---)\s*$", re.MULTILINE)
ENDS = (yaml.CollectionEndEvent, yaml.DocumentEndEvent, yaml.StreamEndEvent)
# Dropped as they are read: loading them whole takes gigabytes for a large class.
LARGE = ("tests", ":history")


def built(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str | None, Any]) -> Any:
    """Return the value that `event` starts. All is text, so that an id keeps its leading zeros."""
    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor, "")
    if isinstance(event, yaml.ScalarEvent):
        value = event.value
        if event.tag == "!binary":
            value = base64.b64decode(value).decode("utf-8", "replace")
    else:
        inner = takewhile(lambda each: not isinstance(each, ENDS), events)
        value = [built(each, events, anchors) for each in inner]
        if isinstance(event, yaml.MappingStartEvent):
            value = {key: v for key, v in zip(value[::2], value[1::2]) if key not in LARGE}
    anchors[getattr(event, "anchor", None)] = value
    return value


def records_in(text: bytes) -> dict[str, Any]:
    events = yaml.parse(DOCUMENT_MARK.sub(b"", text), yaml.CBaseLoader)
    documents = built(next(events), events, {})
    return documents[0][0] if documents else {}


def inside(value: Any, *keys: str) -> str:
    """Return `value[key][key]...` as text, or "" if it is not there."""
    for key in keys:
        value = value.get(key, "") if isinstance(value, dict) else ""
    return str(value)


def from_metadata(folder: Node) -> list[Item]:
    """Return one item for each member of each submission, even one whose files are missing."""
    present, items = {node.name: node for node in folder.children}, []
    if METADATA not in present:
        raise ClickException(f"The export has no {METADATA}, which names the students.")
    try:
        for key, record in records_in(present[METADATA].path.read_bytes()).items():
            node = present.get(key) or folder.child(key, {})
            item = Item(
                node, id=key.removeprefix("submission_"), date=record.get(":created_at", "")
            )
            item.score = as_number(record.get(":score", ""))
            # Our autograder leaves the student's own due date there: the export has no other.
            item.due = moment(inside(record, ":results", "extra_data", "due"))
            for person in record.get(":submitters") or ():
                values = (person.get(field, "") for field in (":name", ":sid", ":email"))
                name, sid, email = ("" if value in ("~", "null") else value for value in values)
                items.append(replace(item, name=name, student_id=sid, email=email))
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        message = f"{METADATA} is damaged; download the class again. ({printable(str(error))})"
        raise ClickException(message) from None
    return items

"""Read who each submission of a Gradescope export is from."""

import base64
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import yaml
from click import ClickException

from ..checks.outcome import printable
from .layouts import Item
from .tree import Node

DOCUMENT_MARK = re.compile(rb"^(\.\.\.|---)\s*$", re.MULTILINE)
ENDS = (yaml.CollectionEndEvent, yaml.DocumentEndEvent, yaml.StreamEndEvent)
# Dropped as they are read: loading them whole takes gigabytes for a large class.
LARGE = (":results", ":history")


def built(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str | None, Any]) -> Any:
    """The value that `event` starts. All is text, so that an id keeps its leading zeros."""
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


def from_metadata(file: Node) -> list[Item]:
    """One item for each member of each submission, even one whose files are missing."""
    with file.open() as opened:
        text = opened.read()
    folder = file.parent or file
    present = {node.name: node for node in folder.children}
    items = []
    try:
        for key, record in records_in(text).items():
            node = present.get(key) or Node(key, file.path, file.scratch, folder, inside={})
            for person in record.get(":submitters") or ():
                values = (person.get(field, "") for field in (":name", ":sid", ":email"))
                name, sid, email = ("" if value in ("~", "null") else value for value in values)
                date, id = record.get(":created_at", ""), key.removeprefix("submission_")
                items.append(Item(node, name, id, date=date, student_id=sid, email=email))
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        message = f"{file.name} is damaged; download the class again. ({printable(str(error))})"
        raise ClickException(message) from None
    return items

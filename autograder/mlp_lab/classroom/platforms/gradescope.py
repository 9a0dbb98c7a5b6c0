"""Read who each submission of a Gradescope export is from."""

import base64
import re

import yaml
from click import ClickException

from ...selfcheck.outcome import printable
from .layouts import Item
from .tree import Node

DOCUMENT_MARK = re.compile(rb"^(\.\.\.|---)\s*$", re.MULTILINE)


class TextLoader(yaml.CBaseLoader):
    """Keeps every value as text, so that an id keeps its leading zeros."""


TextLoader.add_constructor(
    "!binary", lambda loader, node: base64.b64decode(node.value).decode("utf-8", "replace")
)


def from_metadata(file: Node) -> list[Item]:
    """One item for each member of each submission, even one whose files are missing."""
    with file.open() as opened:
        text = DOCUMENT_MARK.sub(b"", opened.read())
    folder = file.parent or file
    present = {node.name: node for node in folder.children}
    items = []
    try:
        for key, record in (yaml.load(text, TextLoader) or {}).items():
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

"""A member of the class, and the files that are theirs."""

from dataclasses import dataclass, field
from pathlib import Path

from ...intake.files import Entry
from .tree import Node


@dataclass
class Student:
    """One row of the gradebook."""

    submission: str
    """Unique in the class, and fit to name a folder."""
    entries: list[Entry]
    identity: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    """By status: why a human should look."""
    notes: list[str] = field(default_factory=list)


def on_its_own(node: Node) -> Student:
    if node.is_folder:
        return Student(node.name, node.entries(""))
    return Student(Path(node.name).stem, node.entries(node.name))

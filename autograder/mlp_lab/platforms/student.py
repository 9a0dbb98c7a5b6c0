"""A member of the class, and what they handed in."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from ..checks.feedback import Block
from ..checks.language import Message
from ..grading.grades import Excerpt, Grade, Mark, PartMark
from ..intake.files import Entry

BY_HAND = "by hand"
"""The id of an upload that joined a platform's row from elsewhere, as by email."""


@dataclass(slots=True)
class Upload:
    """The files that a student handed in at one time."""

    entries: list[Entry]
    """Not stored: they can be read only while the class is open."""
    id: str = ""
    """Tells it from the student's other uploads, and is the same in every download."""
    time: datetime | None = None
    """It has no zone where the platform gives none."""
    late: bool = False
    """Whether the platform itself marks it as late."""


@dataclass(slots=True)
class Student:
    """One row of grades.csv: a person or, where the download names no members, a group."""

    submission: str
    """Unique in the class, the same in every download, and fit to name a folder."""
    uploads: list[Upload]
    """Oldest first. There is none for someone who is only in the export."""
    platform: str = ""
    identity: dict[str, str] = field(default_factory=dict)
    """Columns of grades.csv: `name`, `platform_id`, `student_id`, `email` and a platform's own."""
    group: str = ""
    """The same for all the rows of one group."""
    feedback: str = ""
    """The name that their entry needs in feedback.zip, if they can have one."""
    doubts: dict[str, Message] = field(default_factory=dict)
    """By status: why a human should look, and what to do."""
    notes: list[Message] = field(default_factory=list)
    extension: datetime | None = None
    """Their own due date, if the export gives one."""

    def to_data(self) -> dict[str, Any]:
        data = {each.name: getattr(self, each.name) for each in fields(self)}
        data["extension"] = as_text(self.extension)
        data["uploads"] = [
            {"id": upload.id, "time": as_text(upload.time), "late": upload.late}
            for upload in self.uploads
        ]
        return to_data(data)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Student":
        content = from_data(data)
        content["extension"] = as_time(content["extension"])
        content["uploads"] = [
            Upload([], upload["id"], as_time(upload["time"]), upload["late"])
            for upload in content["uploads"]
        ]
        return cls(**content)


def as_text(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


STORED = {kind.__name__: kind for kind in (Grade, Mark, PartMark, Excerpt, Message, Block)}


def to_data(value: Any) -> Any:
    """A grade, or any piece of one, in JSON's types."""
    if isinstance(value, Block):
        return {"is": "Block", "kind": value.kind, "text": to_data(value.text)}
    if type(value).__name__ in STORED:
        content = {each.name: to_data(getattr(value, each.name)) for each in fields(value)}
        return {"is": type(value).__name__, **content}
    if isinstance(value, dict):
        return {key: to_data(item) for key, item in value.items()}
    return [to_data(item) for item in value] if isinstance(value, list | tuple) else value


def from_data(data: Any) -> Any:
    if isinstance(data, dict):
        content = {key: from_data(item) for key, item in data.items() if key != "is"}
        return STORED[data["is"]](**content) if "is" in data else content
    return [from_data(item) for item in data] if isinstance(data, list) else data

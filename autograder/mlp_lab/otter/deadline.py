"""How late an upload to Gradescope is, from its submission_metadata.json."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from ..lab.course import Course, days_begun
from ..lab.people import plain_name, spellings


def as_time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))  # Python 3.10 reads no Z


def due_for(user: dict[str, Any], metadata: dict[str, Any], course: Course) -> datetime | None:
    """The date that Gradescope shows this student, or their extension if that is later."""
    assignments = [user.get("assignment") or {}, metadata.get("assignment") or {}]
    shown = [as_time(each["due_date"]) for each in assignments if each.get("due_date")]
    names = {plain_name(str(user.get(key) or "")) for key in ("name", "email", "id", "sid")}
    dues = [due for who, due in course.extensions.items() if spellings(who) & names]
    return max(filter(None, [shown[0] if shown else course.due, *dues]), default=None)


def days_late(path: Path, course: Course) -> int:
    """By the upload's own time, since a regrade runs later. A group has its latest due date."""
    if not (course.late_percent_per_day and path.exists() and path.stat().st_size):
        return 0  # `otter grade` leaves the file empty
    try:
        metadata = json.loads(path.read_bytes())
        dues = [due_for(user, metadata, course) for user in metadata.get("users") or [{}]]
        due = max(filter(None, dues), default=None)
        return days_begun(as_time(metadata["created_at"]) - due) if due else 0
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"No late penalty is taken, as {path.name} cannot be read: {error!r}")
        return 0

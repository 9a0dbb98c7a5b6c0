"""How late an upload to Gradescope is, from its submission_metadata.json."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from ..lab.course import Course
from ..lab.people import Directory


def as_time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))  # Python 3.10 reads no Z


def shown_due(metadata: dict[str, Any]) -> list[datetime]:
    """Return the due date that Gradescope shows each member, with any extension given there."""
    common = (metadata.get("assignment") or {}).get("due_date")
    users = metadata.get("users") or [{}]
    dates = [(user.get("assignment") or {}).get("due_date") or common for user in users]
    return [as_time(date) for date in dates if date]


def lateness(path: Path, course: Course) -> tuple[int, str]:
    """Return the days late, by the upload's own time, and the due date that Gradescope shows."""
    if not (path.exists() and path.stat().st_size):
        return 0, ""  # `otter grade` leaves the file empty
    try:
        metadata, members = json.loads(path.read_bytes()), Directory[bool]()
        for user in metadata.get("users") or ():
            members.add(True, *(str(user.get(key) or "") for key in ("name", "email", "id", "sid")))
        extensions = [date for who, date in course.extensions.items() if members.find(who)]
        shown = shown_due(metadata)
        due, days = course.deadline(shown, extensions), 0
        if due and course.late_percent_per_day:
            days = course.days_late(as_time(metadata["created_at"]), due)
        return days, max(shown).isoformat() if shown else ""
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"No late penalty is taken, as {path.name} cannot be read: {error!r}")
        return 0, ""

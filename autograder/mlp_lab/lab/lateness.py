"""The one rule for time, on Gradescope and in a class alike."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone

from .course import Course


def in_zone(time: datetime, course: Course, due: datetime | None) -> datetime:
    """Give a time with no zone the course's `timezone` or, without one, the deadline's offset."""
    offset = due.tzinfo if due and due.tzinfo else timezone.utc
    return time.replace(tzinfo=time.tzinfo or course.timezone or offset)


def due_date(
    course: Course, shown: Iterable[datetime], extensions: Iterable[datetime]
) -> datetime | None:
    """Return the deadline of a student, or of a group.

    The dates that the platform has `shown` them replace the course's. The latest date counts.
    """
    dates = [*(list(shown) or filter(None, [course.due])), *extensions]
    return max((in_zone(date, course, course.due) for date in dates), default=None)


def days_late(course: Course, time: datetime, due: datetime) -> int:
    """Return how many periods of 24 hours have begun since the deadline."""
    seconds = in_zone(time, course, due).timestamp() - due.timestamp()
    return max(0, math.ceil(seconds / timedelta(days=1).total_seconds()))

"""A course's own settings, from course.toml: its title, weights, deadline and extra imports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

from ..checks.language import Message, say
from .credit import DEFAULT_CREDIT, LEVELS, NOTHING, RIGHT


@dataclass(frozen=True)
class Course:
    """The settings of course.toml. With no file, each is the lab's own."""

    title: dict[str, str] = field(default_factory=dict)
    """By language."""
    due: datetime | None = None
    timezone: str = ""
    late_percent_per_day: float = 0
    out_of: float | None = None
    imports: Sequence[str] = ()
    points: dict[str, float] = field(default_factory=dict)
    written: dict[str, float] = field(default_factory=dict)
    """The points of each question that is marked by hand."""
    credit: dict[str, float] = field(default_factory=dict)
    group_size: int = 1
    groups: Sequence[list[str | int]] = ()
    extensions: dict[str, datetime] = field(default_factory=dict)
    """By a student's name or id."""
    text: str = field(default="", compare=False, repr=False)
    """The file itself, for autograder.zip to carry."""

    @property
    def shares(self) -> dict[str, float]:
        """The share of its points that a function keeps at each level, from the lowest."""
        table = {NOTHING: 0.0, RIGHT: 1.0} | DEFAULT_CREDIT | self.credit
        return {level: table[level] for level in LEVELS}

    def in_zone(self, time: datetime, due: datetime | None) -> datetime:
        """Give a time with no zone the course's `timezone` or, without one, the offset of `due`."""
        zone = ZoneInfo(self.timezone) if self.timezone else due and due.tzinfo
        return time.replace(tzinfo=time.tzinfo or zone or timezone.utc)

    def deadline(self, shown: list[datetime], extensions: list[datetime]) -> datetime | None:
        """Return a student's or a group's deadline: the latest of their due dates and extensions.

        The due dates that a platform has `shown` them replace the course's.
        """
        dates = [*(shown or filter(None, [self.due])), *extensions]
        return max((self.in_zone(date, self.due) for date in dates), default=None)

    def days_late(self, time: datetime, due: datetime) -> int:
        """Return how many periods of 24 hours have begun since the deadline."""
        seconds = self.in_zone(time, due).timestamp() - due.timestamp()
        return max(0, math.ceil(seconds / (24 * 3600)))

    def penalty(self, days: int) -> float:
        """Return the percentage of the mark that is taken."""
        return min(100.0, float(days * self.late_percent_per_day))

    def on_lateness(self, days: int) -> Message:
        """Return a sentence that gives no score away, so that Gradescope can show it at once."""
        return say(
            "Handed in late (days begun: {days}), which costs {percent}% of the mark.",
            days=days,
            percent=self.penalty(days),
        )

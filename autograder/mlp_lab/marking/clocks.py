"""The time that one upload's searches may take."""

from dataclasses import dataclass, field

SEARCH_SECONDS, WEIGHING_SECONDS = 15, 5
"""For a whole upload. Counts bound the work: these are for code that is slow on purpose."""


@dataclass
class Clock:
    left: float


@dataclass
class Clocks:
    """Two, so that a search that runs out of time cannot cost an attempt its credit."""

    searching: Clock = field(default_factory=lambda: Clock(SEARCH_SECONDS))
    weighing: Clock = field(default_factory=lambda: Clock(WEIGHING_SECONDS))

"""The time that one upload's searches may take."""

from dataclasses import dataclass

from ..sandbox.client import Sandbox

SEARCH_SECONDS, WEIGHING_SECONDS = 15, 5
"""For a whole upload. Counts bound the work: these are for code that is slow on purpose."""
UPLOAD_SECONDS = 40
"""An upload that has used this much is only checked, so that the slowest ends within 3 minutes."""


@dataclass
class Clock:
    left: float


class Clocks:
    """Two, so that a search that runs out of time cannot cost an attempt its credit."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.searching, self.weighing = Clock(SEARCH_SECONDS), Clock(WEIGHING_SECONDS)
        self.sandbox, self.deadline = sandbox, sandbox.cpu_seconds + UPLOAD_SECONDS

    @property
    def upload_left(self) -> float:
        return self.deadline - self.sandbox.cpu_seconds

    def keep_within_deadline(self) -> None:
        for clock in (self.searching, self.weighing):
            clock.left = min(clock.left, self.upload_left)

"""What a search finds out about a wrong definition."""

from dataclasses import dataclass, field

from ..checks.model import Mistake
from ..checks.naming import Finding
from ..intake.places import Place


@dataclass
class Fault:
    places: list[Place]
    """Where an edit mends it. With two, either will do."""
    is_missing: bool = False
    """Whether the edit adds a statement."""


@dataclass
class Stage:
    """Some edits, and what is still wrong after them."""

    finding: Finding
    faults: list[Fault] = field(default_factory=list)
    count: int = 0
    """How many faults those edits count as."""
    diff: str = ""
    earns: bool = True
    """False where the edits would be the answer itself."""
    borrows: bool = False
    """Whether an edit took a piece of a right solution."""
    steps: float = 0
    """The share of the reference's steps that the code reaches."""


@dataclass
class Repair:
    stages: list[Stage]
    """From the code as it was handed in to the furthest that the search got."""
    undone: list[Mistake] = field(default_factory=list)
    """The known mistakes that the edits of a fix undo."""
    holds_several_answers: bool = False
    departure: Place | None = None
    """The line where the student's values leave the reference's, if that is sure."""

    @property
    def fix(self) -> Stage | None:
        return None if self.stages[-1].finding.is_wrong else self.stages[-1]

"""Someone in a download, and what they handed in."""

from dataclasses import dataclass, field
from datetime import datetime

from ..checks.language import Message
from ..intake.files import Entry


@dataclass(slots=True, eq=False)
class Upload:
    """The files that a student handed in at one time."""

    entries: list[Entry] = field(default_factory=list)
    """Not stored: they can be read only while the class is open."""
    platform: str = ""
    id: str = ""
    """The platform's date for it or, on Canvas, the number of its last file."""
    time: datetime | None = None
    """It has no zone where the platform gives none."""
    late: bool = False
    """Whether the platform itself marks it as late."""
    due: datetime | None = None
    """The due date that Gradescope showed this student."""
    score: float | None = None
    """The mark that Gradescope gave it."""
    is_inactive: bool = False
    """Whether Gradescope's last export has an older one of theirs, or this one as others'."""
    digest: str = ""
    """Of its content. It names the stored grade."""
    key: str = ""
    """What a line of overrides is tied to."""
    run: int = 0
    """Counts up with each run that brings new uploads."""


@dataclass(slots=True, eq=False)
class Student:
    """A person or, where the download names no members, a group."""

    submission: str
    """The name of their row: unique in the class, and fit to name a folder."""
    uploads: list[Upload] = field(default_factory=list)
    platform: str = ""
    key: str = ""
    """What the next download from this platform will know them by."""
    identity: dict[str, str] = field(default_factory=dict)
    """Columns of grades.csv: `name`, `platform_id`, `student_id`, `email` and a platform's own."""
    group: str = ""
    """The same for all whom the platform lists as one group."""
    feedback: str = ""
    """The name that their entry needs in feedback.zip, if they can have one."""
    flags: dict[str, Message] = field(default_factory=dict)
    """By status: why a human should look, and what to do."""
    notes: list[Message] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.identity.get("name") or self.submission

    @property
    def names(self) -> list[str]:
        """Every name and id that staff may call them by."""
        ids = [self.identity.get(title, "") for title in ("student_id", "email", "username")]
        # Brightspace's id is the student's number, then the assignment's.
        number = self.identity.get("platform_id", "")
        return [self.submission, self.name, number, number.partition("-")[0], *ids]

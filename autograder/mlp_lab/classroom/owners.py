"""Whom a row belongs to, and who works with them."""

from dataclasses import dataclass, field
from datetime import datetime

from ..checks.language import Message
from ..platforms.exports import Person
from ..platforms.student import Student
from .overrides import FOR_ONE_MEMBER, Override


@dataclass(eq=False)
class Owner:
    """One person of the class, or a team that the platform lists once."""

    student: Student
    """A copy, with the uploads of all its `sources`."""
    sources: list[Student] = field(default_factory=list)
    """The stored students that are this one: their platform's entry, and any sent by email."""
    person: Person | None = None
    members: list["Owner"] = field(default_factory=list)
    """For a team's entry: those who get its mark."""
    team: "Owner | None" = None
    """For a member of such a team: its entry."""
    group: list["Owner"] = field(default_factory=list)
    """All who work together, this one included. They hold one same list."""
    is_pooled: bool = False
    """Whether the group's uploads are everyone's. Otherwise the platform gave each a copy."""
    is_claimed: bool = False
    """Whether only a partner's upload says that they are in the group."""
    is_listed: bool = False
    """Whether the course file's `groups` names them."""
    extension: datetime | None = None
    lines: dict[Override, int] = field(default_factory=dict)
    """Their overrides, each with whom it is for: one member, or all who share the upload."""

    def __post_init__(self) -> None:
        self.group = [self]

    @property
    def people(self) -> list[Person]:
        """Their row of the export or, for a team, its members'."""
        return [each.person for each in [self, *self.members] if each.person]

    @property
    def has_a_row(self) -> bool:
        """True if they have any work or line. A team's member needs something of their own."""
        if self.team and not self.is_listed:
            return bool(self.sources) or FOR_ONE_MEMBER in self.lines.values()
        return bool(self.lines) or any(each.sources for each in self.group)

    def flag(self, status: str, reason: Message) -> None:
        if status in self.student.flags:
            self.student.notes.append(self.student.flags[status])
        self.student.flags[status] = reason


def unite(owners: list[Owner], is_pooled: bool) -> None:
    """Make one group of the groups that these are in."""
    group = [*dict.fromkeys(member for owner in owners for member in owner.group)]
    for owner in group:
        owner.group, owner.is_pooled = group, is_pooled or owner.is_pooled

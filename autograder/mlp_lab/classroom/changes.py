"""List the marks that a run changes, and why."""

from ..checks.language import N_, Message, say
from .store import Published

CAUSES = {
    "upload": N_("another upload counts"),
    "by_hand": N_("the overrides changed"),
    "days_late": N_("the days late changed"),
    "basis": N_("it was graded again"),
}
GONE, IMPORTED = N_("the row is gone"), N_("in gradebook.csv")


def cause_of(before: Published, now: Published) -> str:
    if before.by_hand is None:  # format 2 kept no more than the upload
        is_same = before.upload in (None, now.upload)
        return N_("the course file or the overrides changed") if is_same else CAUSES["upload"]
    causes = [text for key, text in CAUSES.items() if getattr(before, key) != getattr(now, key)]
    return causes[0] if causes else N_("the course file changed")


def change(name: str, before: float | None, now: float | None, cause: str) -> list[Message]:
    """Return the sentence that tells of this change, or none if the mark is the same."""
    old, new = (say("no mark") if mark is None else mark for mark in (before, now))
    text = say(
        "{name}: {before} → {now} ({cause})", name=name, before=old, now=new, cause=say(cause)
    )
    return [] if before == now else [text]

"""List the marks that a run changes, and why."""

from ..checks.language import N_, Message, say
from ..lab.people import given_name_first
from .owners import Owner
from .rows import Row
from .store import Index, LastRow, digest

CAUSES = {
    "upload": N_("another upload counts"),
    "by_hand": N_("the overrides changed"),
    "days_late": N_("the days late changed"),
    "basis": N_("it was graded again"),
}
GONE = N_("the row is gone")
IMPORTED = N_("in gradebook.csv: the export changed, or the row that is theirs")


def last_names(owner: Owner) -> list[str]:
    """Return what the last run may have called the row: any of its entries, or the person's id."""
    names = [each.submission for each in [owner.student, *owner.sources]]
    return names + (owner.person.ids[:1] if owner.person else [])


def last_row(owner: Owner, index: Index) -> LastRow | None:
    return next((index.rows[name] for name in last_names(owner) if name in index.rows), None)


def cause_of(before: LastRow, now: LastRow) -> str:
    if before.by_hand is None:  # format 2 kept no more than the upload
        is_same = before.upload in (None, now.upload)
        return N_("the course file or the overrides changed") if is_same else CAUSES["upload"]
    causes = [text for key, text in CAUSES.items() if getattr(before, key) != getattr(now, key)]
    return causes[0] if causes else N_("the course file changed")


def record_changes(
    rows: dict[Owner, Row], imported: dict[str, float], index: Index
) -> list[Message]:
    """Store the rows and the cells of gradebook.csv, and return each change in words."""
    changes: list[tuple[str, float | None, float | None, str]] = []
    stored = {}
    for owner, row in rows.items():
        scores = sorted((name, mark.score) for name, mark in row.by_hand.items())
        by_hand = digest(scores, "disputed" in row.statuses)
        submission, name = row.student.submission, given_name_first(row.name)
        now = stored[submission] = LastRow(row.total, row.key, row.days_late, by_hand, row.basis)
        label = submission if name in submission else f"{submission} ({name})"
        before = last_row(owner, index)
        if index.rows and not (before or owner.sources or owner.team) and row.team:
            changes.append((label, None, now.total, N_("they are now in a group")))
        elif before and before.total != now.total:
            changes.append((label, before.total, now.total, cause_of(before, now)))
            for each in [owner, *(member for member in owner.members if member not in rows)]:
                index.imported.pop(each.person.label if each.person else "", None)  # said once
    kept = {name for owner in rows for name in last_names(owner)}
    changes += [
        (name, was.total, None, GONE) for name, was in index.rows.items() if name not in kept
    ]
    changes += [(name, was, imported.get(name), IMPORTED) for name, was in index.imported.items()]
    index.rows, index.imported = stored, imported
    changes.sort(key=lambda change: change[1] is None)  # a first mark is the least surprising
    return [change_message(*change) for change in changes if change[1] != change[2]]


def change_message(name: str, before: float | None, now: float | None, cause: str) -> Message:
    old, new = (say("no mark") if mark is None else mark for mark in (before, now))
    return say(
        "{name}: {before} → {now} ({cause})", name=name, before=old, now=new, cause=say(cause)
    )

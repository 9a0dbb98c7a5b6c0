"""Who works together, by the course file or by their uploads, and whom each line is for."""

import re
from collections import defaultdict

from click import ClickException

from ..checks.language import N_, Message, say
from ..lab.course import Course
from ..lab.people import given_name_first
from .overrides import FOR_ONE_MEMBER, FOR_THE_UPLOAD, LATE
from .owners import Owner, unite
from .roster import Roster
from .settings import Settings
from .store import Store, oldest_first

SEPARATORS = re.compile(r"[;&/]| (?:and|et) ")
OUTCOMES = {
    "granted": N_("{row} names {partner}, who gets its mark."),
    "agreed": N_("{row} names {partner}, who is already in its group, or handed in the same work."),
    "unknown": N_("{row} names “{partner}”, which is not one student of the export."),
    "own": N_("{row} names {partner}, who has an upload of their own and keeps its mark."),
    "listed": N_("{row} names {partner}, but the staff or the platform group them otherwise."),
    "contested": N_("{row} names {partner}, as another upload does, so neither gives them a mark."),
    "too_many": N_("{row} names {partner}, but has more partners than `group_size` allows."),
}


def add_listed_groups(roster: Roster, course: Course) -> None:
    """Unite the members of each of the course's `groups`."""
    for names in course.groups:
        members = []
        for who in map(str, names):
            owner = roster.find(who, "The course file's groups")
            if owner is None and roster.export:
                raise ClickException(f"The course file's groups: {who!r} is not in the export.")
            if owner and owner.is_listed:
                raise ClickException(f"The course file's groups: {who!r} is listed twice.")
            members.append(owner or roster.add(who))
            members[-1].is_listed = True
        unite(members, is_pooled=True)
        for owner in (owner for member in members for owner in member.group):
            owner.student.flags.pop("group", None)


def add_lines(roster: Roster, settings: Settings) -> None:
    """Give each line of overrides to the one whom it names or, if it is shared, to their group."""
    removed = {student.submission for student in roster.removed}
    for line in settings.lines:
        is_void = line.question in settings.lab.given or line.tag and line.who in removed
        if line.is_about_a_row or line.failure or is_void:
            continue
        owner, line = roster.named_by(line)
        origin = settings.store.index.origins.get(line.key)
        # A group has one deadline, and a score for the member who handed in is for its upload.
        is_about_the_upload = line.question == LATE or owner.sources and line.question
        was_shared = owner.team and origin and origin.is_format_2
        is_shared = (
            line.tag or owner.members or owner.is_pooled and is_about_the_upload or was_shared
        )
        if owner.group[1:] and (line.scope == "alone" or not (line.scope or is_shared)):
            owner.lines[line] = FOR_ONE_MEMBER
            continue
        for each in owner.group:
            has_it = any(upload.key.startswith(line.tag) for upload in each.student.uploads)
            if each is owner or owner.is_pooled or has_it:
                each.lines[line] = FOR_THE_UPLOAD


def partners_in(lines: list[str], roster: Roster) -> list[Owner | str]:
    """Return the person of the export that each line names or, failing that, its text."""

    def person(text: str) -> Owner | str:
        found = roster.names.found_in(text, roster.matcher.everyone)
        return roster.owner_of[found[0]] if len(found) == 1 else text.strip()

    partners = []
    for piece in (piece for line in lines for piece in SEPARATORS.split(line)):
        several = [*map(person, piece.split(","))]
        is_a_list = all(isinstance(each, Owner) for each in several)
        # `Ann Lee, 0301` is one person twice. `Ann Lee, 0302` is a slip, and not two people.
        is_a_list &= len({bool(re.search(r"[^\W\d]", each)) for each in piece.split(",")}) == 1
        partners += several if is_a_list else [person(piece)]
    return [partner for partner in dict.fromkeys(partners) if partner]


def claims_of(owner: Owner, roster: Roster, store: Store) -> list[Owner | str]:
    """Return the partners in the owner's latest upload that holds any work or names any."""
    grades = [store.get(upload.digest).grade for upload in oldest_first(owner.student.uploads)]
    typed = [grade.partners for grade in grades if grade.partners or not grade.statuses]
    return [
        each
        for each in partners_in(typed[-1] if typed else [], roster)
        if each is not owner
        if isinstance(each, Owner) or roster.names.found_in(each, roster.directory) != [owner]
    ]


def add_claims(roster: Roster, store: Store, size: int) -> list[Message]:
    """Give each upload's mark to the partners whom it alone names. Returns what came of each.

    A claim never changes the mark or the deadline of anyone who has an upload.
    """
    claims = {owner: claims_of(owner, roster, store) for owner in roster.owners if size > 1}
    claimants = defaultdict(list)
    for owner, partners in claims.items():
        for partner in () if owner.is_listed else partners:
            claimants[partner].append(owner)

    def outcome(owner: Owner, partner: Owner | str) -> str:
        if isinstance(partner, str):
            return "unknown"
        own, theirs = ([u.digest for u in each.student.uploads] for each in (owner, partner))
        if partner in owner.group or own[-1:] == theirs[-1:] and owner in claims.get(partner, ()):
            return "agreed"
        conflicts = {
            "own": theirs or partner.person in roster.uncertain,
            "listed": any(each.is_listed or each.group[1:] for each in (owner, partner)),
            "contested": claimants[partner][1:],
            "too_many": sum(isinstance(each, Owner) for each in claims[owner]) >= size,
        }
        return next((name for name, holds in conflicts.items() if holds), "granted")

    outcomes = {(owner, each): outcome(owner, each) for owner in claims for each in claims[owner]}
    for (owner, partner), name in outcomes.items():
        if name == "granted" and isinstance(partner, Owner):
            partner.is_claimed = True
            unite([owner, partner], is_pooled=True)
    report = []
    for (owner, partner), name in outcomes.items():
        label = partner if isinstance(partner, str) else given_name_first(partner.student.name)
        report.append(say(OUTCOMES[name], row=owner.student.submission, partner=label))
        # Listing the group settles a claim, unless that leaves the partner out with no word.
        is_left_out = isinstance(partner, Owner) and not (partner.is_listed or partner.has_a_row)
        if name not in ("granted", "agreed") and (is_left_out or not owner.is_listed):
            owner.flag("group", report[-1])
    return report

"""Who works together, by the course file or by their uploads, and whom each line is for."""

import re
from collections import defaultdict

from click import ClickException

from ..checks.language import N_, Message, say
from ..lab.course import Course
from ..lab.people import given_name_first
from .attempts import FOR_ONE_MEMBER, FOR_THE_UPLOAD
from .overrides import Override
from .roll import Roll, Seat, unite
from .store import Tie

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


def add_listed_groups(roll: Roll, course: Course) -> set[Seat]:
    """Unite the members of each of the course's `groups`, and return them all."""
    listed: set[Seat] = set()
    for names in course.groups:
        seats = []
        for who in map(str, names):
            seat = roll.find(who, "The course file's groups")
            if seat is None and roll.export:
                raise ClickException(f"The course file's groups: {who!r} is not in the export.")
            if seat in listed:
                raise ClickException(f"The course file's groups: {who!r} is listed twice.")
            seats.append(seat or roll.add(who))
            listed.add(seats[-1])
        unite(seats, is_pooled=True)
    for seat in (seat for member in listed for seat in member.group):
        seat.student.flags.pop("group", None)
    return listed


def lines_by_seat(
    roll: Roll, lines: list[Override], ties: dict[str, Tie]
) -> dict[Seat, dict[Override, int]]:
    """Return each seat's lines, with whom each is for: one member, or all who share the upload."""
    found: dict[Seat, dict[Override, int]] = defaultdict(dict)
    removed = {student.submission for student in roll.removed}
    lines = [x for x in lines if not (x.is_about_a_row or x.failure or x.who in removed and x.tag)]
    for seat, line in map(roll.named_by, lines):
        names_the_work = (
            line.tag or seat.members or seat.is_pooled and seat.sources and line.question
        )
        is_of_format_2 = seat.team and line.key in ties and ties[line.key].is_format_2
        is_shared = line.scope == "group" or not line.scope and (names_the_work or is_of_format_2)
        if seat.group[1:] and not is_shared:
            found[seat][line] = FOR_ONE_MEMBER
            continue
        for each in seat.group:
            has_it = any(upload.key.startswith(line.tag) for upload in each.student.uploads)
            if each is seat or seat.is_pooled or has_it:
                found[each][line] = FOR_THE_UPLOAD
    return found


def partners_in(lines: list[str], roll: Roll) -> list[Seat | str]:
    """Return the person of the export that each line names or, failing that, its text."""

    def person(text: str) -> Seat | str:
        found = roll.names.found_in(text, roll.matcher.everyone)
        return roll.seat_of[found[0]] if len(found) == 1 else text.strip()

    partners = []
    for piece in (piece for line in lines for piece in SEPARATORS.split(line)):
        several = [*map(person, piece.split(","))]
        is_a_list = all(isinstance(each, Seat) for each in several)
        # `Ann Lee, 0301` is one person twice. `Ann Lee, 0302` is a slip, and not two people.
        is_a_list &= len({bool(re.search(r"[^\W\d]", each)) for each in piece.split(",")}) == 1
        partners += several if is_a_list else [person(piece)]
    return [partner for partner in dict.fromkeys(partners) if partner]


def add_claims(
    roll: Roll, typed: dict[Seat, list[str]], listed: set[Seat], size: int
) -> list[Message]:
    """Give each upload's mark to the partners whom it alone names. Returns what came of each.

    A claim never changes the mark or the deadline of anyone who has an upload.
    """
    claims = {
        seat: [each for each in partners_in(lines, roll) if not is_itself(each, seat, roll)]
        for seat, lines in typed.items()
    }
    claimants = defaultdict(list)
    for seat, partners in claims.items():
        for partner in partners:
            claimants[partner].append(seat)

    def outcome(seat: Seat, partner: Seat | str) -> str:
        if isinstance(partner, str):
            return "unknown"
        own, theirs = ([u.digest for u in each.student.uploads] for each in (seat, partner))
        if partner in seat.group or own[-1:] == theirs[-1:] and seat in claims.get(partner, ()):
            return "agreed"
        conflicts = {
            "own": theirs or partner.person in roll.uncertain,
            "listed": any(each in listed or each.group[1:] for each in (seat, partner)),
            "contested": claimants[partner][1:],
            "too_many": sum(isinstance(each, Seat) for each in claims[seat]) >= size,
        }
        return next((name for name, holds in conflicts.items() if holds), "granted")

    report = []
    for seat, partner, name in [(s, p, outcome(s, p)) for s in claims for p in claims[s]]:
        label = partner if isinstance(partner, str) else given_name_first(partner.student.name)
        report.append(say(OUTCOMES[name], row=seat.student.submission, partner=label))
        if name == "granted" and isinstance(partner, Seat):
            partner.is_claimed = True
            unite([seat, partner], is_pooled=True)
        elif name != "agreed":
            seat.flag("group", report[-1])
    return report


def is_itself(partner: Seat | str, seat: Seat, roll: Roll) -> bool:
    if isinstance(partner, str):
        return roll.names.found_in(partner, roll.directory) == [seat]
    return partner is seat

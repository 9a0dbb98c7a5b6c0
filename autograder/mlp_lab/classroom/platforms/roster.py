"""Work out who is in a class, and give each student a name that lasts from run to run."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from click import ClickException
from pathvalidate import sanitize_filename

from ...lab.lab import Lab
from ...selfcheck.language import Message, say
from ...selfcheck.outcome import printable
from . import downloads, plain
from .gradescope import from_metadata
from .layouts import LAYOUTS, METADATA, Recogniser, matched
from .levels import Levels
from .names import words
from .student import Student
from .survey import Survey
from .tree import Node, open_class

PLATFORMS = [*sorted(platform.lower() for platform in LAYOUTS), "none"]


@dataclass
class Download:
    students: list[Student]
    ignored: list[Message]
    """For the staff to read: what got no row, or was not read as they may expect."""


def read_class(
    path: Path,
    lab: Lab,
    scratch: Path,
    platform: str | None = None,
    known: Iterable[Student] = (),
) -> Download:
    """`scratch` must last until the uploads are read. `known` are the students of earlier runs."""
    known, survey = list(known), Survey(lab)
    asked = platform.lower() if platform else None
    recogniser = Recogniser(survey, asked, frozenset(student.platform for student in known))
    keys = {student.submission for student in known if survey.owner(student.submission)}
    levels = Levels(survey, recogniser, keys)
    nodes = [*levels.students_in(open_class(path, scratch))]
    students, rest = from_platforms(nodes, recogniser, lab)
    if asked not in (None, "none") and not students:
        raise ClickException(f"Nothing in {path} is named as in a download from {platform}.")
    others, ignored = plain.students_of(rest, levels)
    if not students and not others:
        raise ClickException(f"{path} holds no submission.")
    for student in others if students else ():
        student.doubts["unplaced"] = say(
            "The download does not say who {name} is from. Find its owner.", name=student.submission
        )
    notices = [
        say("{file} holds no work and names no student, so it has no row.", file=node.name)
        for node in ignored
    ]
    if not asked and 2 * sum(bool(matched(node, "Canvas")) for node in rest) > len(nodes):
        notices.append(
            say(
                "The names look like Canvas's but their numbers do not, so each entry has its own "
                "row. If this is a Canvas download, pass --platform canvas."
            )
        )
    flag_namesakes(students)
    students += others
    rejoin(students, known, survey)
    make_unique(students)
    return Download(sorted(students, key=lambda student: student.submission), notices)


def from_platforms(
    nodes: list[Node], recogniser: Recogniser, lab: Lab
) -> tuple[list[Student], list[Node]]:
    """The students whom a platform names, and the entries that are left."""
    students, placed = [], set()
    for platform, items in recogniser.items_among(nodes).items():
        if platform == "Gradescope":
            files = [node for node in nodes if node.name == METADATA]
            if not files:
                raise ClickException(f"The export has no {METADATA}, which names the students.")
            items = [item for file in files for item in from_metadata(file)]
        students += downloads.students_of(platform, items, lab.module)
        placed |= {item.node for item in items}
        placed |= {node for node in nodes if node.name in LAYOUTS[platform].get("ignore", ())}
    return students, [node for node in nodes if node not in placed]


def flag_namesakes(students: list[Student]) -> None:
    """Brightspace's import takes none of the ids in its download, so names must tell."""
    names = Counter(s.identity["name"] for s in students if s.platform == "Brightspace")
    for student in students:
        if names[student.identity["name"]] > 1:
            student.doubts["namesake"] = say(
                "Several entries are named {name}. Check whose each row is.",
                name=student.identity["name"],
            )


def lasting_id(student: Student) -> tuple[str, str] | None:
    """What stays the same when a student's name changes, or another member hands in."""
    identity = student.identity
    if student.platform == "Gradescope":
        id = identity.get("email", "").lower() or identity.get("student_id")
    elif student.platform == "Canvas" and student.group == identity["name"]:
        id = student.group
    else:
        id = identity.get("platform_id")
    return (student.platform, id) if id else None


def rejoin(students: list[Student], known: list[Student], survey: Survey) -> None:
    """Give each student the row that an earlier run gave them."""
    by_id = {lasting_id(old): old for old in known}
    by_key = {old.submission: old for old in known}
    by_name = defaultdict(list)
    for old in known:
        if old.platform:
            labels = [old.identity.get(title, "") for title in ("name", "student_id", "email")]
            labels += [old.submission, old.identity.get("platform_id", "")]
            for label in {"".join(words(label)) for label in labels} - {""}:
                by_name[label].append(old)
    for student in students:
        if student.platform:
            if (id := lasting_id(student)) and id in by_id:
                student.submission = by_id[id].submission
        elif (key := with_folder(student)) in by_key:
            student.submission = key
        elif len(same := by_name[survey.owner(student.submission).replace(" ", "")]) == 1:
            old = same[0]
            student.notes.append(
                say("{name} was taken for this student's.", name=student.submission)
            )
            student.submission, student.platform = old.submission, old.platform
            student.identity, student.group, student.feedback = (
                old.identity,
                old.group,
                old.feedback,
            )
            student.doubts.pop("unplaced", None)


def with_folder(student: Student) -> str:
    """The name of a row whose entry has a namesake in another section."""
    folder = student.identity.get("folder", "").rpartition("/")[2]
    return safe(f"{student.submission} ({folder})" if folder else student.submission)


def safe(name: str) -> str:
    name = sanitize_filename(printable(name), "_", max_len=150)
    return name if name.strip(".") else "_"


def folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def make_unique(students: list[Student]) -> None:
    """No two names may be the same, even on a disk that ignores case and accents' encoding."""
    by_name = defaultdict(list)
    for student in students:
        student.submission = safe(student.submission)
        by_name[folded(student.submission)].append(student)
    taken = {name for name, same in by_name.items() if len(same) == 1}
    for same in by_name.values():
        apart = len({student.identity.get("folder") for student in same}) > 1
        number = 1
        for student in same if len(same) > 1 else ():
            student.doubts.setdefault(
                "namesake",
                say(
                    "Several entries are named {name}. Check whose each row is.",
                    name=student.submission,
                ),
            )
            base = student.submission = with_folder(student) if apart else student.submission
            while folded(student.submission) in taken:
                number += 1
                student.submission = f"{base}~{number}"
            taken.add(folded(student.submission))

"""Turn the entries of a platform's download into students and their uploads."""

import re
from collections import Counter
from dataclasses import replace
from os.path import commonprefix
from pathlib import PurePath

from ..checks.language import say
from ..lab.people import Directory
from .dates import moment
from .feedback import feedback_name
from .layouts import Item, grouped
from .names import is_group
from .student import Student, Upload

# What Canvas adds to the name of a file that is handed in again.
COPY_SUFFIX = re.compile(r"-(\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)?$)")


def lasting_id(platform: str, name: str, id: str, email: str = "", student_id: str = "") -> str:
    """Return what stays the same when a name changes, or another member of a group hands in."""
    if platform == "Canvas" and is_group(name):
        return name
    if platform == "Gradescope":
        return email.lower() or student_id or name
    return (id.partition("-")[0] if platform == "Brightspace" else id) or name


def set_usernames(items: list[Item], known: list[str], people: Directory) -> None:
    """Cut the assignment's title off each of Blackboard's ids. Either part may hold a `_`.

    Blackboard's receipts start with `Name: Ann Lee (username)`. Without them the title is all
    that the ids share, or less if that leaves the names of more `people`.
    """
    ids = [*{*(item.id for item in items), *(key for key in known if "_" in key)}]
    receipts = [item.node.start(500).decode(errors="replace") for item in items if not item.file]
    stated = {found[1] for text in receipts if (found := re.match(r".*\((\S+)\)", text))}
    titles = [ids[0][: cut.end()] for cut in re.finditer("_", commonprefix(ids))]

    def evidence(title: str) -> tuple[int, int, int]:
        usernames = [id.removeprefix(title) for id in ids]
        in_receipts = len(stated.intersection(usernames))
        in_class = sum(bool(people.find(name)) for name in usernames) if ids[1:] else 0
        return in_receipts, in_class, len(title) if ids[1:] and not in_class else -len(title)

    title = max(titles, key=evidence, default="")
    for item in items:
        item.name = item.id.removeprefix(title) if title else item.id.partition("_")[2]


def students_of(platform: str, items: list[Item], module: str) -> list[Student]:
    """Return a student for each id."""

    def person(item: Item) -> str:
        return lasting_id(platform, item.name, item.id, item.email, item.student_id)

    students, shared = [], []
    for theirs in grouped(items, person):
        attempts = attempts_in(theirs)
        students.append(student_of(platform, attempts, module))
        students[-1].key = person(theirs[0])
        shared.append(attempts[-1][0].attachment if platform == "Canvas" else attempts[-1][0].id)
    # Gradescope lists a submission, and Canvas an attachment, once for each member of a group.
    members = Counter(shared)
    for student, id in zip(students, shared):
        if id and members[id] > 1:
            student.group = id
    if platform == "Moodle" and not any(map(may_be_group, items)):
        for student in students:
            student.identity["Identifier"] = f"Participant {student.key}"
    return students


def may_be_group(item: Item) -> bool:
    """True if its number on Moodle may be a group's: the same number can be a participant's."""
    one_word = " " not in item.name and item.name != "Participant"
    return not item.id or is_group(item.name) or one_word


def attempts_in(items: list[Item]) -> list[list[Item]]:
    """Return one student's entries by upload, oldest first."""

    def age(attempt: list[Item]) -> tuple[float, int]:
        time = moment(attempt[-1].date)
        return time.timestamp() if time else 0, int(attempt[-1].attachment or 0)

    items = sorted(items, key=lambda item: int(item.attachment or 0))
    return sorted(grouped(items, lambda item: (item.date, item.id, item.node.parents)), key=age)


def student_of(platform: str, attempts: list[list[Item]], module: str) -> Student:
    last = attempts[-1][-1]
    names = [*dict.fromkeys(attempt[-1].name for attempt in attempts)]
    student, name = Student("", platform=platform), last.name
    id = name if platform == "Blackboard" else last.id
    if platform == "Brightspace" and (len(names) > 1 or " - " in name or is_group(name)):
        name = student.group = names[0].partition(" - ")[0]
        student.identity["members"] = "; ".join(each.rpartition(" - ")[2] for each in names)
    elif platform == "Canvas" and is_group(name):
        student.group = name
    number = last.student_id or id
    student.submission = f"{name}_{number}" if number and number != name else name
    student.identity |= {"name": name, "platform_id": id, "student_id": last.student_id}
    student.identity["email"] = last.email
    if platform == "Canvas":
        student.identity["ID"] = id
        attempts = [last_copies(attempt, module, student) for attempt in attempts]
    # Canvas shows feedback under the name of one of the files, and the lab's own is the clearest.
    files = sorted(attempts[-1], key=lambda item: not item.file.lower().startswith(module))
    student.feedback = feedback_name(platform, files)
    if platform in ("Canvas", "Moodle") and not student.feedback:
        student.notes.append(say("feedback.zip cannot reach this upload: send the page by hand."))
    student.uploads = [upload_of(platform, attempt) for attempt in attempts]
    for date in (each[-1].date for each in attempts if each[-1].date and not moment(each[-1].date)):
        student.flags["ambiguous"] = say(
            "The date “{date}” cannot be read. Check on the platform when the work came.", date=date
        )
    return student


def upload_of(platform: str, items: list[Item]) -> Upload:
    names = ["" if item.node.is_folder else item.file or item.node.name for item in items]
    last = max(items, key=lambda item: int(item.attachment or 0))
    return Upload(
        entries=[entry for item, name in zip(items, names) for entry in item.node.entries(name)],
        platform=platform,
        id=last.date or last.attachment,
        time=moment(last.date),
        late=any(item.late for item in items),
        due=last.due,
        score=last.score,
    )


def last_copies(items: list[Item], module: str, student: Student) -> list[Item]:
    """Give each file on Canvas back its own name, and keep only the last copy of each."""
    kept = []
    for same in grouped(items, lambda item: COPY_SUFFIX.sub("", item.file)):
        file = COPY_SUFFIX.sub("", same[0].file)
        if len(same) > 1 and same[0].file != file and PurePath(file).stem.lower() != module:
            kept += same  # part-1.py and part-2.py are two files
        else:
            kept.append(replace(same[-1], file=file))
            for old in same[:-1]:
                student.notes.append(say("{file} was replaced by a later copy.", file=old.file))
    return kept

"""Turn the entries of a platform's download into students and their uploads."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath

from ..checks.language import say
from .dates import moment
from .feedback import feedback_name
from .layouts import Item, grouped
from .names import is_group
from .student import Student, Upload

# What Canvas adds to the name of a file that is handed in again.
COPY_SUFFIX = re.compile(r"-(\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)?$)")


def students_of(platform: str, items: list[Item], module: str) -> list[Student]:
    people = defaultdict(list)
    for item in items:
        people[person(platform, item)].append(item)
    # Gradescope lists a submission, and Canvas an attachment, once for each member of a group.
    link = "attachment" if platform == "Canvas" else "id"
    members = {
        value: len({person(platform, item) for item in same})
        for value, same in grouped(items, link).items()
    }
    students = []
    for theirs in people.values():
        attempts = attempts_in(theirs)
        student = student_of(platform, attempts, module)
        value = getattr(attempts[-1][0], link)
        if value and members[value] > 1:
            student.group = value
        students.append(student)
    if platform == "Moodle" and not any(map(may_be_group, items)):
        for student in students:
            student.identity["Identifier"] = f"Participant {student.identity['platform_id']}"
    return students


def person(platform: str, item: Item) -> str:
    """A group is one, whichever of its members hands in."""
    if platform == "Canvas" and is_group(item.name):
        return item.name
    return item.email.lower() or item.student_id or item.id or item.name


def may_be_group(item: Item) -> bool:
    """Moodle numbers groups as it does participants, and the same number can be both."""
    one_word = " " not in item.name and item.name != "Participant"
    return not item.id or is_group(item.name) or one_word


def attempts_in(items: list[Item]) -> list[list[Item]]:
    """One student's entries by upload, oldest first."""
    attempts = defaultdict(list)
    for item in sorted(items, key=lambda item: int(item.attachment or 0)):
        attempts[item.date, item.id, item.node.parent].append(item)

    def age(attempt: list[Item]) -> tuple[float, int]:
        time = moment(attempt[-1].date) or datetime(2000, 1, 1)
        return time.timestamp(), int(attempt[-1].attachment or 0)

    # The same upload may be in two downloads.
    distinct = {
        (same[-1].date or same[-1].attachment or same[-1].node, same[-1].id): same
        for same in attempts.values()
    }
    return sorted(distinct.values(), key=age)


def student_of(platform: str, attempts: list[list[Item]], module: str) -> Student:
    last = attempts[-1][-1]
    names = [*dict.fromkeys(attempt[-1].name for attempt in attempts)]
    student = Student("", [], platform)
    name = last.name
    if platform == "Brightspace" and (len(names) > 1 or is_group(name.partition(" - ")[0])):
        name = student.group = names[0].partition(" - ")[0]
        student.identity["members"] = "; ".join(each.rpartition(" - ")[2] for each in names)
    elif platform == "Canvas" and is_group(name):
        student.group = name
    id = last.student_id or last.id
    student.submission = f"{name}_{id}" if id and id != name else name
    student.identity |= {
        "name": name,
        "platform_id": last.id,
        "student_id": last.student_id,
        "email": last.email,
    }
    if platform == "Canvas":
        student.identity["ID"] = last.id
        attempts = [last_copies(attempt, module, student) for attempt in attempts]
    # Canvas shows feedback under the name of one of the files, and the lab's own is the clearest.
    files = sorted(attempts[-1], key=lambda item: not item.file.lower().startswith(module))
    student.feedback = feedback_name(platform, files)
    if platform in ("Canvas", "Moodle") and not student.feedback:
        student.notes.append(say("feedback.zip cannot reach this upload: send the page by hand."))
    student.uploads = [upload_of(attempt) for attempt in attempts]
    if not last.date:  # only the current work has a lasting place
        for number, upload in enumerate(student.uploads[:-1], start=1):
            upload.id = str(number)
    dates = [attempt[-1].date for attempt in attempts]
    if unread := [date for date in dates if date and not moment(date)]:
        student.doubts["undated"] = say(
            "The date “{date}” cannot be read. Check on the platform when the work came.",
            date=unread[0],
        )
    elif len(attempts) > 1 and not (last.date or last.attachment):
        student.doubts["undated"] = say(
            "This student is in several downloads, which have no dates. Keep only the latest."
        )
    return student


def upload_of(items: list[Item]) -> Upload:
    entries = [
        entry
        for item in items
        for entry in item.node.entries("" if item.node.is_folder else item.file or item.node.name)
    ]
    date = items[-1].date
    return Upload(entries, date, moment(date), any(item.late for item in items))


def last_copies(items: list[Item], module: str, student: Student) -> list[Item]:
    """Give each file back its own name, and keep only the last copy of each."""
    copies = defaultdict(list)
    for item in items:
        copies[COPY_SUFFIX.sub("", item.file)].append(item)
    kept = []
    for file, same in copies.items():
        if len(same) > 1 and same[0].file != file and PurePath(file).stem.lower() != module:
            kept += same  # part-1.py and part-2.py are two files
        else:
            kept.append(replace(same[-1], file=file))
            for old in same[:-1]:
                student.notes.append(say("{file} was replaced by a later copy.", file=old.file))
    return kept

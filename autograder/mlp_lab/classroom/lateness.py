"""When each upload came and was due, as far as the platform tells."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from ..checks.language import Message, say
from ..grading.grades import Grade
from ..lab.course import Course
from ..platforms.student import Upload
from .owners import Owner
from .roster import Roster
from .settings import Settings
from .store import oldest_first


@dataclass
class Lateness:
    days: int | None
    """None if it may be late, by an unknown amount."""
    due: datetime | None = None
    warning: Message | None = None
    """Why the days may be wrong."""


def lateness_of(upload: Upload, owner: Owner, course: Course, has_times: bool) -> Lateness:
    """Return how late the upload is for the owner's group. A claim lends no extension."""
    members = [each for each in owner.group if not each.is_claimed]
    people = [each.person for each in members if each.person]
    granted = [each.extension for each in members if each.extension]
    extensions = granted + [person.extension for person in people if person.extension]
    shown = [*filter(None, [upload.due, *(person.due for person in people)])]
    due = course.deadline(shown, extensions)
    # Moodle says whether an upload is late, but only of the one whose time it gives.
    says = [p.late for p in people if upload.platform == "Moodle" and p.time == upload.time]
    if not (upload.time and due):
        # Work that came by email could escape a penalty that others pay.
        is_unknown = has_times and not upload.time and upload.platform != "Canvas"
        is_late = upload.late or any(says) or is_unknown and course.late_percent_per_day
        return Lateness(None if is_late else 0, due)
    for unread in filter(None, (person.unread for person in people)):
        return Lateness(None, None, say("The date “{date}” cannot be read.", date=unread))
    days, ours, warning = course.days_late(upload.time, due), course.deadline([], extensions), None
    is_stricter = ours and days > course.days_late(upload.time, ours)
    partners = [each for each in owner.group if each.is_claimed]
    if is_stricter or says and not granted and all(late == (not days) for late in says):
        warning = say("The platform and the course file disagree on whether this is late.")
    elif days and any(each.extension or each.person and each.person.extension for each in partners):
        warning = say("A partner has an extension, which counts once `groups` lists them.")
    return Lateness(days, due, warning)


def as_on_gradescope(late: Lateness, upload: Upload, grade: Grade, settings: Settings) -> Lateness:
    """Return the lateness, less any days that the score on Gradescope shows were excused.

    An extension shows nowhere else, unless the autograder left the student's due date.
    """
    course, lab, score = settings.course, settings.lab, upload.score
    if not (late.days and score and course.late_percent_per_day) or upload.due:
        return late
    marks = [lab.final_mark(grade.total, days) for days in range(min(late.days, 99) + 1)]
    if score <= marks[-1] + 0.01:
        return late
    days = next((days for days, mark in enumerate(marks) if abs(mark - score) < 0.011), late.days)
    warning = say("Gradescope gave {score}, as if it had an extension.", score=score)
    return Lateness(days, late.due, warning)


def record_times(roster: Roster) -> None:
    """Store each time of Moodle's worksheet with the one upload that it was given for."""
    for owner in roster.owners:
        uploads = oldest_first([u for u in owner.student.uploads if u.platform == "Moodle"])
        person = next(iter(owner.people), None)
        times = [upload.time for upload in uploads if upload.time]
        if not (uploads and person and person.time) or person.time in times:
            continue
        if not uploads[-1].time:
            uploads[-1].time = person.time
        elif person.time > max(times):
            reason = say(
                "The worksheet shows a later upload than any here. Download it. If it is one of "
                "these again, check that this is the one that counts."
            )
            owner.flag("ambiguous", reason)


def add_extensions(roster: Roster, course: Course) -> None:
    for who, due in course.extensions.items():
        if owner := roster.find(who, "The course file's extensions"):
            owner.extension = max(due, owner.extension or due)


def notices_on_times(roster: Roster, course: Course) -> Iterator[Message]:
    """Yield why the course's deadlines or penalty may not do what the staff expect."""
    for who in course.extensions:
        if not roster.find(who, ""):  # no error, since they may not have handed in yet
            yield say("The extension for {who} matches no upload so far.", who=repr(who))
    shown = [course.deadline([person.due], []) for person in roster.owner_of if person.due]
    if shown and course.due and course.due not in shown:
        yield say("The worksheet's due dates count, and none is the course file's.")
    if course.late_percent_per_day and not course.due:
        yield say("The course file has a late penalty, but no `due`.")
    elif course.late_percent_per_day and not roster.has_times:
        yield say(
            "No upload has a known time, so no late penalty is taken but for the days in "
            "overrides.csv."
        )
        if "Moodle" in roster.platforms and roster.matcher.platform == "Moodle":
            yield say(
                "The worksheet gives no time that can be read in “Last modified (submission)”."
            )
        elif "Moodle" in roster.platforms:
            yield say("Moodle's times are in its grading worksheet: pass it with --gradebook.")

"""When each upload came and was due, as far as the platform tells."""

from dataclasses import dataclass
from datetime import datetime

from ..checks.language import Message, say
from ..lab.course import Course
from ..lab.lab import Lab
from ..platforms.exports import Person
from ..platforms.student import Upload
from .roll import Roll, Seat
from .store import oldest_first

NO_TIMES = say(
    "No upload has a known time, so no late penalty is taken but for the days in overrides.csv."
)
NO_WORKSHEET = say("Moodle's times are in its grading worksheet: pass it with --gradebook.")
NO_COLUMN = say("The worksheet gives no time that can be read in “Last modified (submission)”.")


@dataclass
class Lateness:
    days: int | None
    """None if it may be late, by an unknown amount."""
    due: datetime | None = None
    doubt: Message | None = None
    """Why the days may be wrong."""


def person_of(seat: Seat) -> Person | None:
    return seat.person or next((member.person for member in seat.members), None)


def as_on_gradescope(
    lateness: Lateness, upload: Upload, points: float, lab: Lab, course: Course
) -> Lateness:
    """Return the lateness, less any days that the score on Gradescope shows were excused.

    An extension shows nowhere else, unless the autograder left the student's due date.
    """
    if not (lateness.days and upload.score and course.late_percent_per_day) or upload.due:
        return lateness
    marks = [course.final_mark(lab, points, days) for days in range(min(lateness.days, 99) + 1)]
    if upload.score <= marks[-1] + 0.01:
        return lateness
    fewer = [days for days, mark in enumerate(marks) if abs(mark - upload.score) < 0.011]
    doubt = say("Gradescope gave {score}, as if it had an extension.", score=upload.score)
    return Lateness(fewer[0] if fewer else lateness.days, lateness.due, doubt)


def record_times(roll: Roll) -> None:
    """Store each time of Moodle's worksheet with the one upload that it was given for."""
    for seat in roll.seats:
        uploads = oldest_first([u for u in seat.student.uploads if u.platform == "Moodle"])
        person, times = person_of(seat), [upload.time for upload in uploads if upload.time]
        if not (uploads and person and person.time) or person.time in times:
            continue
        if not uploads[-1].time:
            uploads[-1].time = person.time
        elif person.time > max(times):
            reason = say("The worksheet shows a later upload than any here. Download it.")
            seat.flag("ambiguous", reason)


class Deadlines:
    def __init__(self, course: Course, roll: Roll, notices: list[Message]) -> None:
        self.course = course
        for who, due in course.extensions.items():
            if seat := roll.find(who, "The course file's extensions"):
                seat.extension = max(due, seat.extension or due)
            else:  # no error, since they may not have handed in yet
                notices.append(
                    say("The extension for {who} matches no upload so far.", who=repr(who))
                )
        uploads = [upload for seat in roll.seats for upload in seat.student.uploads]
        # Canvas gives no times, but marks each late upload.
        self.platform_tells = any(u.time or u.platform == "Canvas" for u in uploads)
        shown = [course.deadline([p.due], []) for p in roll.seat_of if p.due]
        if shown and course.due and course.due not in shown:
            notices.append(say("The worksheet's due dates count, and none is the course file's."))
        if course.late_percent_per_day and not course.due:
            notices.append(say("The course file has a late penalty, but no `due`."))
        elif course.late_percent_per_day and not self.platform_tells:
            notices.append(NO_TIMES)
            if any(upload.platform == "Moodle" for upload in uploads):
                notices.append(NO_COLUMN if roll.matcher.platform == "Moodle" else NO_WORKSHEET)

    def of(self, seat: Seat, upload: Upload) -> Lateness:
        """Return how late the upload is for this seat's group. A claim lends no extension."""
        course, seats = self.course, [each for each in seat.group if not each.is_claimed]
        people = [each.person for each in seats if each.person]
        shown = [*filter(None, [upload.due, *(person.due for person in people)])]
        granted = [*filter(None, [each.extension for each in seats])]
        extensions = [*granted, *filter(None, [person.extension for person in people])]
        due = course.deadline(shown, extensions)
        # Moodle's status is about the upload whose time it gives.
        says = [p.late for p in people if upload.platform == "Moodle" and p.time == upload.time]
        if not (upload.time and due):
            # Work that came by email could escape a penalty that others pay.
            is_unknown = self.platform_tells and not upload.time and upload.platform != "Canvas"
            is_late = upload.late or any(says) or is_unknown and course.late_percent_per_day
            return Lateness(None if is_late else 0, due)
        for unread in filter(None, (person.unread for person in people)):
            return Lateness(None, None, say("The date “{date}” cannot be read.", date=unread))
        days, ours = course.days_late(upload.time, due), course.deadline([], extensions)
        is_stricter = ours and days > course.days_late(upload.time, ours)
        if is_stricter or says and not granted and all(late == (not days) for late in says):
            doubt = say("The platform and the course file disagree on whether this is late.")
            return Lateness(days, due, doubt)
        claimed = [each for each in seat.group if each.is_claimed]
        if days and any(
            each.extension or each.person and each.person.extension for each in claimed
        ):
            doubt = say("A partner has an extension, which counts once `groups` lists them.")
            return Lateness(days, due, doubt)
        return Lateness(days, due)

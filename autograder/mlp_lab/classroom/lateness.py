"""How late an upload is, as far as the platform tells."""

from datetime import datetime

from ..checks.language import Message, say
from ..lab.course import Course, days_begun
from ..platforms.student import BY_HAND, Student, Upload
from .people import People

NO_TIMES = say(
    "No upload has a known time, so no late penalty is taken but for the days in overrides.csv."
)
NO_WORKSHEET = say("Moodle's times are in its grading worksheet: pass it with --gradebook.")


class Deadlines:
    def __init__(self, course: Course, people: People) -> None:
        self.course = course
        self.extensions: dict[str, datetime] = {}
        """By group or submission: one member's extension is the whole group's."""
        self.notices: list[Message] = []
        for who, due in course.extensions.items():
            students = people.find(who, "The course file's extensions")
            for student in students:
                key = student.group or student.submission
                self.extensions[key] = max(due, self.extensions.get(key, due))
            if not students:  # no error, since they may not have handed in yet
                unused = say("The extension for {who} matches no upload so far.", who=repr(who))
                self.notices.append(unused)
        students = [student for student in people.students.values() if student.uploads]
        # Canvas gives no times, but marks each late upload.
        self.platform_tells = any(
            student.platform == "Canvas" or any(upload.time for upload in student.uploads)
            for student in students
        )
        if course.late_percent_per_day and not course.due:
            self.notices.append(say("The course file has a late penalty, but no `due`."))
        elif course.late_percent_per_day and not self.platform_tells:
            self.notices.append(NO_TIMES)
            if any(student.platform == "Moodle" for student in students):
                self.notices.append(NO_WORKSHEET)

    def is_unvouched(self, student: Student, upload: Upload) -> bool:
        """Whether it could escape a penalty that others pay, as work sent by email could."""
        is_canvas = student.platform == "Canvas" and upload.id != BY_HAND
        return bool(self.course.late_percent_per_day) and self.platform_tells and not is_canvas

    def days_late(self, student: Student, upload: Upload) -> int | None:
        """None if it may be late, by an unknown amount."""
        extension = self.extensions.get(student.group or student.submission)
        dues = [due for due in (self.course.due, extension, student.extension) if due]
        if not upload.time and self.is_unvouched(student, upload):
            return None
        if not (dues and upload.time):
            return None if upload.late else 0
        time, *dues = (t.replace(tzinfo=t.tzinfo or dues[0].tzinfo) for t in [upload.time, *dues])
        if (time.tzinfo is None) != (dues[0].tzinfo is None):
            return None if upload.late else 0
        return days_begun(time - max(dues))

"""How late an upload is, as far as the platform tells."""

from datetime import datetime

from ..lab.course import Course, days_begun
from ..selfcheck.language import Message, say
from .people import People
from .platforms.student import Student, Upload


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
        if course.late_percent_per_day:
            self.notice_unknown_times([*people.students.values()])

    def notice_unknown_times(self, students: list[Student]) -> None:
        # Canvas gives no times, but marks each late upload.
        untimed = [s for s in students if s.platform != "Canvas" and not s.uploads[-1].time]
        if not self.course.due:
            self.notices.append(say("The course file has a late penalty, but no `due`."))
        elif untimed:
            notice = say(
                "Uploads with no known time, and so no late penalty: {count}. "
                "Moodle's times are in its grading worksheet.",
                count=len(untimed),
            )
            self.notices.append(notice)

    def days_late(self, student: Student, upload: Upload) -> int | None:
        """None if it is late by an unknown amount."""
        extension = self.extensions.get(student.group or student.submission)
        dues = [due for due in (self.course.due, extension, student.extension) if due]
        if not (dues and upload.time):
            return None if upload.late else 0
        time, *dues = (t.replace(tzinfo=t.tzinfo or dues[0].tzinfo) for t in [upload.time, *dues])
        if (time.tzinfo is None) != (dues[0].tzinfo is None):
            return None if upload.late else 0
        return days_begun(time - max(dues))

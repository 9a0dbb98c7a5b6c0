"""Find the rows that a name or an id means."""

from collections import defaultdict
from collections.abc import Iterable

from click import ClickException

from ..lab.people import plain_name, spellings
from ..platforms.student import Student


class People:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.submission: student for student in students}
        self.known_as: dict[str, list[str]] = defaultdict(list)
        for submission, student in self.students.items():
            members = student.identity.get("members", "").split("; ")
            # Brightspace's id is the student's number, then the assignment's.
            number = student.identity.get("platform_id", "").partition("-")[0]
            for name in [submission, number, *student.identity.values(), *members]:
                self.known_as[plain_name(name)].append(submission)

    def find(self, who: str, where: str) -> list[Student]:
        """Nobody, one student, or the rows of one group. It never chooses between namesakes."""
        if who in self.students:
            return [self.students[who]]
        names = sorted({name for each in spellings(who) for name in self.known_as.get(each, ())})
        students = [self.students[name] for name in names]
        if len({student.group or student.submission for student in students}) > 1:
            raise ClickException(f"{where}: {who!r} could be any of {names}. Write one of these.")
        return students

"""Give each student a `submission` that is theirs alone, and that lasts from run to run."""

from collections import defaultdict
from unicodedata import normalize

from pathvalidate import sanitize_filename

from ..checks.language import Message, say
from ..checks.outcome import printable
from .names import is_section_code, joined, spellings
from .student import BY_HAND, Student
from .survey import Survey


def namesake(name: str) -> Message:
    return say("Several entries are named {name}. Check whose each row is.", name=name)


def safe(name: str) -> str:
    name = sanitize_filename(printable(name), "_", max_len=150)
    return name if name.strip(".") else "_"


def on_disk(name: str) -> str:
    """The same for two names that a disk may take for one, by case or accents' encoding."""
    return normalize("NFC", name).casefold()


def with_folder(student: Student) -> str:
    """The name of a row whose entry has a namesake in another section."""
    folder = student.identity.get("folder")
    return safe(f"{student.submission} ({folder})" if folder else student.submission)


def lasting_id(student: Student) -> tuple[str, str] | None:
    """What stays the same when a student's name changes, or another member hands in."""
    identity = student.identity
    if student.platform == "Gradescope":
        id = identity.get("email", "").lower() or identity.get("student_id")
    elif student.platform == "Canvas" and student.group == identity.get("name"):
        id = student.group
    else:
        id = identity.get("platform_id")
    return (student.platform, id) if id else None


class Earlier:
    """The rows of earlier runs."""

    def __init__(self, known: list[Student], survey: Survey) -> None:
        self.survey = survey
        self.notices: list[Message] = []
        self.by_key = {old.submission: old for old in known}
        self.by_id = {id: old for old in known if (id := lasting_id(old))}
        self.by_label: dict[str, list[Student]] = defaultdict(list)
        self.by_name: dict[str, list[Student]] = defaultdict(list)
        for old in known:
            key = old.submission.removesuffix(f" ({old.identity.get('folder')})")
            ids = [old.identity.get(title, "") for title in ("platform_id", "student_id", "email")]
            for label in {survey.owner(text) for text in [key, *ids]} - {""}:
                self.by_label[label].append(old)
            self.by_name[joined(old.identity.get("name", ""))].append(old)

    def rejoin(self, students: list[Student]) -> None:
        """Give each student the row that an earlier run gave them."""
        for student in students:
            if (id := lasting_id(student)) and id in self.by_id:
                student.submission = self.by_id[id].submission
            elif not student.platform and self.has_namesake_elsewhere(student):
                student.doubts["namesake"] = namesake(student.submission)
                student.submission = with_folder(student)
        taken = {safe(student.submission) for student in students}
        for student in students:
            if not student.platform and "namesake" not in student.doubts:
                self.rejoin_by_name(student, taken)

    def rejoin_by_name(self, student: Student, taken: set[str]) -> None:
        if old := self.by_key.get(safe(student.submission)):
            if old.platform:
                take_over(student, old)
            return
        owner = self.survey.owner(student.submission)
        named = [old for name in spellings(owner) for old in self.by_name[name]]
        same = [*{old.submission: old for old in self.by_label[owner] + named}.values()]
        if len(same) == 1 and same[0].submission not in taken:
            notice = say(
                "{name} was added to the row {row}, which has the same name or id.",
                name=student.submission,
                row=same[0].submission,
            )
            self.notices.append(notice)
            student.notes.append(notice)
            take_over(student, same[0])
            taken.add(student.submission)
        elif same:
            student.doubts["namesake"] = namesake(student.submission)

    def has_namesake_elsewhere(self, student: Student) -> bool:
        """`B02/ann.py` is not `B01/ann.py`, though `late/ann.py` may be."""
        key = safe(student.submission)
        if key != with_folder(student) and with_folder(student) in self.by_key:
            return True
        old = self.by_key.get(key, student)
        folders = {each.identity.get("folder", "") for each in (student, old)}
        return len(folders) > 1 and all(map(is_section_code, folders))


def take_over(student: Student, old: Student) -> None:
    """Work that came under another name, as it does by email, joins its owner's row."""
    student.submission, student.platform = old.submission, old.platform
    student.identity, student.group, student.feedback = old.identity, old.group, old.feedback
    student.doubts.pop("unplaced", None)
    if old.platform:  # the platform's own upload stays, and its next download undoes nothing
        student.uploads[-1].id = BY_HAND


def make_unique(students: list[Student]) -> None:
    by_name = defaultdict(list)
    for student in students:
        student.submission = safe(student.submission)
        by_name[on_disk(student.submission)].append(student)
    taken = {name for name, same in by_name.items() if len(same) == 1}
    for same in by_name.values():
        if len(same) == 1:
            continue
        apart, number = len({student.identity.get("folder") for student in same}) > 1, 1
        for student in same:
            student.doubts.setdefault("namesake", namesake(student.submission))
            base = student.submission = with_folder(student) if apart else student.submission
            while on_disk(student.submission) in taken:
                number += 1
                student.submission = f"{base}~{number}"
            taken.add(on_disk(student.submission))

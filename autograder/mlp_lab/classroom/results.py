"""The stored class, under the course file, the export and overrides.csv."""

from click import ClickException

from ..checks.language import N_, say
from ..lab.people import folded
from ..platforms.exports import Export, Member
from ..platforms.matching import join
from ..platforms.student import Student
from .lateness import Deadlines
from .overrides import GROUP, ID, LATE, REMOVE, Override, by_owner, read_overrides
from .people import People
from .rows import Row
from .settings import Settings
from .store import Store, basis_of
from .tally import Tally

# These statuses may mean a wrong mark, so the summary names their rows.
ADVICE = {
    "late": N_(
        "The days late are unknown, so nothing was taken from: {names}. Give each one's "
        "days (0 if on time) in overrides.csv, as in: {first},late,2,"
    ),
    "which_upload": N_(
        "An override may be meant for another upload of: {names}. Write the upload's "
        "number after the name in overrides.csv, as in: {first} #1"
    ),
}


def listed(names: list[str], most: int = 10) -> str:
    return "; ".join(names[:most]) + (f" (+{len(names) - most})" if len(names) > most else "")


class Results:
    """It reads overrides.csv at once, so that a slip there stops a run before the long part."""

    def __init__(self, settings: Settings, store: Store, export: Export | None) -> None:
        self.settings, self.store = settings, store
        lab, course = settings.lab, settings.course
        self.out_of = course.full_mark(lab)
        self.rows: list[Row] = []
        lines = read_overrides(store.output.folder / "overrides.csv", lab)
        self.notice_idle(lines)
        # These lines say who the rows are, so they come before the export is matched.
        first = [x for x in lines if x.question == ID or x.question == REMOVE and not x.upload]
        students, ids = self.placed(first, export)
        self.roster = join(students, export, ids) if export else None
        absent = self.roster.absent() if self.roster else []
        students = self.roster.students if self.roster else students
        people = People(students + absent)
        self.overrides = by_owner([line for line in lines if line not in first], people)
        marked = [student for student in absent if student.submission in self.overrides]
        self.students = sorted(students + marked, key=lambda student: folded(student.submission))
        self.platforms = ", ".join(sorted({s.platform for s in students if s.platform}))
        deadlines = Deadlines(course, people)
        settings.notices += deadlines.notices
        self.tally = Tally(lab, course, store, deadlines, self.overrides)
        keys = {line.key for theirs in self.overrides.values() for line in theirs}
        store.ties = {key: tie for key, tie in store.ties.items() if key in keys}

    def notice_idle(self, lines: list[Override]) -> None:
        for line in (line for line in lines if line.written):
            if line.question in self.settings.lab.given:
                reason = say("the course file drops {question}", question=line.question)
            elif line.question == LATE and not self.settings.course.late_percent_per_day:
                reason = say("the course file has no late penalty")
            else:
                continue
            notice = say("{where} changes no mark, as {reason}.", where=line.where, reason=reason)
            self.settings.notices.append(notice)

    def placed(
        self, lines: list[Override], export: Export | None
    ) -> tuple[list[Student], dict[str, Member]]:
        """The students whom no line removes, and the owner of each row that a line gives an id."""
        owners, removed = {}, []
        for submission, theirs in by_owner(lines, People(self.store.students)).items():
            for line in theirs:
                if submission not in self.store.records:
                    raise ClickException(f"{line.where}: {line.who} is not a student's row.")
                if line.question == REMOVE:
                    removed.append(submission)
                    continue
                members = export.with_id(line.written) if export else []
                if len(members) != 1:
                    problem = f"{line.written!r} is not the id of one student in the --gradebook"
                    raise ClickException(f"{line.where}: {problem}.")
                owners[submission] = members[0]
        if removed:
            notice = say("Left out, as overrides.csv asks: {names}.", names=listed(removed, 100))
            self.settings.notices.append(notice)
        return [s for s in self.store.students if s.submission not in removed], owners

    @property
    def missing(self) -> list[str]:
        """Those who handed in nothing, and whom no override has given a mark."""
        if not self.roster:
            return []
        marked = [row.student.submission for row in self.rows if row.total is not None]
        members = {member for submission in marked for member in self.roster.rows[submission]}
        return [member.label for member in self.roster.missing if member not in members]

    def review(self) -> None:
        """Once the rows are known, say what staff should hear of at once."""
        self.check_groups()
        notices, basis = self.settings.notices, basis_of(self.settings.lab)
        if older := sum(row.basis != basis for row in self.rows):
            notice = say(
                "Grades made with another version of the grader, the lab or the allowed imports: "
                "{count}. They stand until you grade those uploads again.",
                count=older,
            )
            notices.append(notice)
        for status, advice in ADVICE.items():
            if names := [row.student.submission for row in self.rows if status in row.statuses]:
                notices.append(say(advice, names=listed(names), first=names[0]))

    def check_groups(self) -> None:
        """A group that has emptied, as its members handed in again, is no slip of the user's."""
        current = {group for row in self.rows for group in row.groups}
        self.store.groups |= current
        for who, lines in self.overrides.items():
            if not GROUP.fullmatch(who) or who in current or who in self.store.records:
                continue
            if who not in self.store.groups:
                raise ClickException(f"{lines[0].where}: {who!r} matches nobody.")
            notice = say("Nobody is in {group} any more, so its override does nothing.", group=who)
            self.settings.notices.append(notice)

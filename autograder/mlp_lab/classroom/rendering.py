"""Make the output folder's files from the store, one student at a time."""

import json
from collections.abc import Iterator
from dataclasses import replace

from click import ClickException

from ..lab.catalogue import activate
from ..lab.names import folded
from ..marking.grades import Grade
from ..marking.transcript import as_transcript
from ..otter.results import gradescope
from ..selfcheck.feedback import Block, as_text
from ..selfcheck.language import say
from .gradebook import write_grades
from .lateness import Deadlines
from .overrides import GROUP, read_overrides
from .pages import feedback_page
from .people import People
from .platforms.exports import Export
from .platforms.feedback import write_feedback_zip
from .platforms.matching import join
from .platforms.student import Student
from .report import write_report
from .rows import Row
from .settings import Settings
from .store import Store, basis_of, digest, version
from .tally import Tally


class Results:
    """The stored class, under the course file, the export and overrides.csv."""

    def __init__(self, settings: Settings, store: Store, export: Export | None) -> None:
        self.settings, self.store = settings, store
        lab, course = settings.lab, settings.course
        self.roster = join(store.students, export) if export else None
        students = self.roster.students if self.roster else store.students
        self.students = sorted(students, key=lambda student: folded(student.submission))
        self.missing = self.roster.missing if self.roster else []
        self.platforms = ", ".join(sorted({s.platform for s in students if s.platform}))
        self.out_of = course.final_mark(lab, lab.points)
        people = People(students)
        deadlines = Deadlines(course, people)
        settings.notices += deadlines.notices
        self.overrides = read_overrides(store.output.folder / "overrides.csv", lab, people)
        self.tally = Tally(lab, course, store, deadlines, self.overrides)
        self.rows: list[Row] = []


def render(results: Results) -> None:
    settings, output = results.settings, results.store.output
    pages = each_students_pages(results)
    if any(student.feedback for student in results.students):
        write_feedback_zip(output.new("feedback.zip"), pages)
        if left_out := [s.submission for s in results.students if not s.feedback]:
            names = ", ".join(left_out)
            notice = say("Not in feedback.zip, so send their pages by hand: {names}.", names=names)
            settings.notices.append(notice)
    else:
        list(pages)  # it yields nothing, but writes the pages
    check_groups(results)
    basis = basis_of(settings.lab)
    if older := sum(row.basis != basis for row in results.rows):
        notice = say(
            "Grades made with another version of the grader, the lab or the allowed imports: "
            "{count}. They stand until you grade those uploads again.",
            count=older,
        )
        settings.notices.append(notice)
    activate(settings.report_lang, settings.lab)
    write_grades(output.new("grades.csv"), settings.lab, settings.course, results.rows)
    if results.roster:
        marks = {row.student.submission: row.total for row in results.rows}
        output.new("gradebook.csv").write_bytes(results.roster.filled(marks, results.out_of))
    missing = [" · ".join(filter(None, [m.name, *m.ids])) for m in results.missing]
    write_report(output.new("report.html"), settings, results.rows, missing, results.platforms)


def each_students_pages(results: Results) -> Iterator[tuple[Student, str, str]]:
    """Work out every row. Yields the page and the text of those who go in feedback.zip."""
    settings, store = results.settings, results.store
    shared = digest(version(), settings.lab.fingerprint, settings.course.text, settings.report_lang)
    for student in results.students:
        row, grade = results.tally.result(student)
        row.language = settings.lang or grade.language or "en"
        results.rows.append(row)
        record, stamp = store.records[student.submission], digest(shared, row)
        page, *_others = names = files_of(student)
        is_whole = all((store.output.folder / name).exists() for name in names)
        if stamp != record.stamp or not is_whole:
            write_pages(results, row, grade)
            record.stamp = stamp
        if student.feedback:
            activate(row.language, settings.lab)
            html = store.output.current(page).read_text(encoding="utf-8")
            yield student, html, in_plain_text(results, row, grade)


def files_of(student: Student) -> list[str]:
    name = student.submission
    return [f"feedback/{name}/feedback.html", f"feedback/{name}/results.json", f"staff/{name}.html"]


def headline(results: Results, row: Row) -> list[Block]:
    texts = [*row.remarks]
    if row.total is not None:
        texts.insert(0, results.settings.course.on_mark(results.settings.lab, row.total))
    return [Block("text", text) for text in texts]


def in_plain_text(results: Results, row: Row, grade: Grade) -> str:
    details = as_transcript(grade) if grade.marks else as_text(grade.notes)
    return f"{as_text(headline(results, row))}\n\n{details}".strip()


def write_pages(results: Results, row: Row, grade: Grade) -> None:
    settings = results.settings
    page, data, staff_page = map(results.store.output.new, files_of(row.student))
    activate(row.language, settings.lab)
    page.write_text(feedback_page(settings, row, grade), encoding="utf-8")
    remarks = [Block("text", remark) for remark in row.remarks]
    content = gradescope(replace(grade, notes=[*remarks, *grade.notes]), practice=False)
    data.write_text(json.dumps(content | {"score": row.total}, indent=1), encoding="utf-8")
    activate(settings.report_lang, settings.lab)
    staff_page.write_text(feedback_page(settings, row, grade, for_staff=True), encoding="utf-8")


def check_groups(results: Results) -> None:
    """A group that has since emptied, as its members handed in again, is no slip of the user's."""
    current = {group for row in results.rows for group in row.groups}
    results.store.groups |= current
    for who, lines in results.overrides.items():
        if not GROUP.fullmatch(who) or who in current or who in results.store.records:
            continue
        if who not in results.store.groups:
            raise ClickException(f"{lines[0].where}: {who!r} matches nobody.")
        notice = say("Nobody is in {group} any more, so its override does nothing.", group=who)
        results.settings.notices.append(notice)

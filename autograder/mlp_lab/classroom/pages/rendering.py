"""Make the output folder's files from the store, one student at a time."""

import json
from collections.abc import Iterator
from dataclasses import replace

from ...checks.feedback import Block, as_text
from ...checks.language import say
from ...grading.grades import Grade
from ...grading.transcript import as_transcript
from ...lab.catalogue import activate
from ...otter.results import gradescope
from ...platforms.feedback import write_feedback_zip
from ...platforms.student import Student
from ..gradebook import write_grades
from ..results import Results, listed
from ..rows import Row
from ..store import digest, version
from .feedback import feedback_page
from .report import write_report


def render(results: Results) -> None:
    settings, output = results.settings, results.store.output
    write_feedback(results)
    current = {name for row in results.rows for name in files_of(row.student.submission)}
    pages = [name for name in output.written if name.startswith(("feedback/", "staff/"))]
    output.discard(*(name for name in pages if name not in current))
    activate(settings.report_lang, settings.lab)
    write_grades(output.new("grades.csv"), settings.lab, settings.course, results.rows)
    if export := settings.export:
        output.new("gradebook.csv").write_bytes(export.filled(results.marks, results.out_of))
    write_report(output.new("report.html"), results)


def write_feedback(results: Results) -> None:
    output, pages = results.store.output, each_students_pages(results)
    left_out = [row.student.submission for row in results.rows if not row.student.feedback]
    if len(left_out) == len(results.rows):
        list(pages)  # it yields nothing, but writes the pages
        output.discard("feedback.zip")
        return
    write_feedback_zip(output.new("feedback.zip"), pages)
    if left_out:
        names = listed(left_out, 100)
        notice = say("Not in feedback.zip, so send their pages by hand: {names}.", names=names)
        results.settings.notices.append(notice)


def each_students_pages(results: Results) -> Iterator[tuple[Student, str, str]]:
    """Write the pages that changed, and yield the page and text of those in feedback.zip."""
    settings, store = results.settings, results.store
    shared = digest(version(), settings.lab.fingerprint, settings.course.text, settings.report_lang)
    earlier, store.index.stamps = store.index.stamps, {}
    for row in results.rows:
        student, grade = row.student, row.grade
        # The grade is long, and follows from the rest.
        stamp = digest(shared, replace(row, grade=Grade([], [], [])))
        store.index.stamps[student.submission] = stamp
        page, *_others = names = files_of(student.submission)
        is_whole = all((store.output.folder / name).exists() for name in names)
        if stamp != earlier.get(student.submission) or not is_whole:
            write_pages(results, row, grade)
        if student.feedback:
            activate(row.language, settings.lab)
            html = store.output.current(page).read_text(encoding="utf-8")
            yield student, html, in_plain_text(results, row, grade)


def files_of(name: str) -> list[str]:
    return [f"feedback/{name}/feedback.html", f"feedback/{name}/results.json", f"staff/{name}.html"]


def headline(results: Results, row: Row) -> list[Block]:
    texts = [*row.remarks, *row.uploads]
    if row.total is not None:
        texts.insert(0, results.settings.course.on_mark(results.settings.lab, row.total))
    return [Block("text", text) for text in texts]


def in_plain_text(results: Results, row: Row, grade: Grade) -> str:
    details = as_transcript(grade) if grade.marks else as_text(grade.notes)
    return f"{as_text(headline(results, row))}\n\n{details}".strip()


def write_pages(results: Results, row: Row, grade: Grade) -> None:
    settings = results.settings
    page, data, staff_page = map(results.store.output.new, files_of(row.student.submission))
    activate(row.language, settings.lab)
    page.write_text(feedback_page(settings, row, grade), encoding="utf-8")
    remarks = [Block("text", remark) for remark in [*row.remarks, *row.uploads]]
    content = gradescope(replace(grade, notes=[*remarks, *grade.notes]), practice=False)
    data.write_text(json.dumps(content | {"score": row.total}), encoding="utf-8")
    activate(settings.report_lang, settings.lab)
    staff_page.write_text(feedback_page(settings, row, grade, for_staff=True), encoding="utf-8")

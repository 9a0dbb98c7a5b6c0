"""Write the output folder's files from the rows."""

import json
from collections.abc import Iterator
from dataclasses import replace

from ...checks.feedback import Block, as_text
from ...checks.language import say
from ...grading.grades import Grade
from ...grading.transcript import as_transcript, on_mark
from ...lab.catalogue import activate
from ...otter.results import gradescope
from ...platforms.feedback import feedback_zip
from ..gradebook import write_grades
from ..results import Results, listed
from ..rows import Row
from ..store import digest, version
from .marking import write_marking_page
from .report import write_report
from .templating import write_page


def render(results: Results) -> None:
    """Write the feedback, feedback.zip, both CSV files, the report and the marking page."""
    settings, output = results.settings, results.store.output
    write_changed_feedback(results)
    # A platform returns feedback only to whoever uploaded, so a group's goes to that member.
    reached = {row.team or row.address for row in results.rows if row.student.feedback}
    left_out = [r.student.submission for r in results.rows if (r.team or r.address) not in reached]
    if not reached:
        output.discard("feedback.zip")
    else:
        output.new("feedback.zip").write_bytes(feedback_zip(feedback_to_upload(results)))
        if left_out:
            names = listed(left_out, 100)
            notice = say("Not in feedback.zip, so send their pages by hand: {names}.", names=names)
            settings.notices.append(notice)
    activate(settings.report_lang, settings.lab)
    write_grades(output.new("grades.csv"), settings.lab, results.rows)
    if export := settings.export:
        output.new("gradebook.csv").write_bytes(export.filled(results.marks))
    write_report(output.new("report.html"), results)
    write_marking_page(output.new("marking.html"), results)


def feedback_files(row: Row) -> list[str]:
    return [f"feedback/{row.student.submission}/{n}" for n in ("feedback.html", "results.json")]


def remark_blocks(row: Row) -> list[Block]:
    return [Block("text", remark) for remark in [*row.remarks, *row.uploads]]


def write_changed_feedback(results: Results) -> None:
    """Write the feedback of each row that has changed, and discard that of rows which are gone."""
    lab, output, index = results.settings.lab, results.store.output, results.store.index
    shared = digest(version(), lab.fingerprint, results.settings.course.text)
    earlier, index.stamps = index.stamps, {}
    for row in results.rows:
        # The grade is long, and follows from the rest.
        stamp = digest(shared, replace(row, grade=Grade([], [], [])))
        index.stamps[row.student.submission] = stamp
        is_whole = all((output.folder / name).exists() for name in feedback_files(row))
        if stamp != earlier.get(row.student.submission) or not is_whole:
            activate(row.language, lab)
            page, data = map(output.new, feedback_files(row))
            write_page(page, "feedback.html", lab, row=row, out_of=results.out_of)
            content = gradescope(replace(row.grade, notes=remark_blocks(row) + row.grade.notes))
            data.write_text(json.dumps(content | {"score": row.total}), encoding="utf-8")
    current = {name for row in results.rows for name in feedback_files(row)}
    pages = [name for name in output.written if name.startswith(("feedback/", "staff/"))]
    output.discard(*(name for name in pages if name not in current))  # format 2 had staff/


def feedback_to_upload(results: Results) -> Iterator[tuple[str, str, str]]:
    """Yield the name of each entry of feedback.zip, with its feedback as HTML and as text."""
    lab = results.settings.lab
    first_rows = {row.student.feedback: row for row in results.rows[::-1] if row.student.feedback}
    for name, row in reversed(first_rows.items()):
        activate(row.language, lab)
        mark = [] if row.total is None else [Block("text", on_mark(lab, row.total))]
        details = as_transcript(row.grade) if row.grade.marks else as_text(row.grade.notes)
        html = results.store.output.current(feedback_files(row)[0]).read_text(encoding="utf-8")
        yield name, html, f"{as_text(mark + remark_blocks(row))}\n\n{details}".strip()

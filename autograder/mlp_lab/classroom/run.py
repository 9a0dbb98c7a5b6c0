"""The whole of `mlp-lab grade`."""

import json
from collections import Counter
from contextlib import closing
from pathlib import Path

from click import ClickException

from ..lab.lab import Lab
from ..otter import results as otter_results
from ..sandbox.confine import Confinement
from .gradebook import Row, grades_csv, row_of
from .output import writing_to
from .pages import feedback_page, report
from .platforms.roster import read_class
from .pool import grade_all


def grade_class(
    lab: Lab, source: Path, out: Path, lang: str, confinement: Confinement, jobs: int | None = None
) -> str:
    """Write the gradebook, the feedback and the report, and return a summary."""
    if out.resolve().is_relative_to(source.resolve()):
        raise ClickException(f"{out} is inside the class, where it would count as a student.")
    platform, students = read_class(source)
    rows: dict[int, Row] = {}
    with writing_to(out) as output:
        folders = [f"feedback/{student.submission}" for student in students]
        files = (f"{folder}/{n}" for folder in folders for n in ("results.json", "feedback.html"))
        output.claim("grades.csv", "report.html", *files)
        uploads = [student.entries for student in students]
        with closing(grade_all(lab, uploads, confinement, jobs)) as grades:
            for index, grade in grades:
                student, folder = students[index], folders[index]
                results = otter_results.gradescope(otter_results.grading_results(lab, grade), grade)
                output.add(f"{folder}/results.json", json.dumps(results, indent=1).encode())
                output.add(f"{folder}/feedback.html", feedback_page(lab, student, grade, lang))
                rows[index] = row_of(student, grade)
        ordered = [rows[index] for index in range(len(students))]
        output.add("report.html", report(lab, platform, ordered))
        output.add("grades.csv", grades_csv(lab, ordered))
    return summary(lab, platform, ordered, out)


def summary(lab: Lab, platform: str | None, rows: list[Row], out: Path) -> str:
    totals = [row.total for row in rows if row.total is not None]
    origin = f" from {platform}" if platform else ""
    lines = [f"Graded {len(totals)} of {len(rows)} submissions{origin} for {lab.name}."]
    if totals:
        lines[0] += (
            f" Mean {sum(totals) / len(totals):.1f}; {totals.count(lab.points)} with full marks."
        )
    if statuses := Counter(status for row in rows for status in row.statuses):
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"To look at, first in the report: {counts}.")
    places = {"Gradebook": "grades.csv", "Feedback": "feedback", "Report": "report.html"}
    return "\n".join([*lines, *(f"{title + ':':11}{out / name}" for title, name in places.items())])

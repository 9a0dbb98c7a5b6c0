"""grades.csv: one row for each student."""

import csv
from pathlib import Path

from ..grading.grades import status_of
from ..lab.lab import Lab
from ..platforms.spreadsheet import as_cell
from .rows import Row

IDENTITY = ("name", "platform_id", "student_id", "email")
RESULT = ("total", "status", "diagnoses", "notes", "lines", "unexplained")
WORKING = ("points", "submitted", "days_late", "late_penalty", "overridden", "language", "group")


def as_figure(number: float | None) -> str:
    return "" if number is None else f"{round(number, 4):.10g}"


def write_grades(path: Path, lab: Lab, rows: list[Row]) -> None:
    titles = [title for row in rows for title in row.student.identity]
    identity = [*dict.fromkeys([*IDENTITY, *titles])]
    questions = [*lab.points_by_question]
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
        writer = csv.writer(file)
        writer.writerow(["submission", *identity, *questions, *RESULT, *WORKING])
        for row in rows:
            cells = [
                row.student.submission,
                *(row.student.identity.get(title, "") for title in identity),
                *(as_figure(row.scores.get(id)) for id in questions),
                as_figure(row.total),
                status_of(row.statuses),
                " ".join(row.grade.diagnoses),
                " | ".join(row.notes_in_words()),
                " ".join(line for mark in row.grade.marks for line in mark.lines),
                " ".join(p.name for p in row.grade.parts if p.is_unexplained),
                as_figure(row.points),
                row.time,
                "late" if row.days_late is None else str(row.days_late or ""),
                as_figure(lab.course.penalty(row.days_late or 0) or None),
                " ".join(row.regraded),
                row.language,
                "; ".join(row.members),
            ]
            writer.writerow(map(as_cell, cells))

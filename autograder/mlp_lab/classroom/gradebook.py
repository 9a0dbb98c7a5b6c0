"""One row for each student, and grades.csv."""

import csv
import io
from dataclasses import dataclass

from ..lab.lab import Lab
from ..marking.grades import FAULT, Grade, status_of
from ..selfcheck.feedback import as_text
from ..selfcheck.outcome import printable
from .platforms.student import Student

IDENTITY = ("name", "platform_id", "student_id", "email")


@dataclass(slots=True)
class Row:
    submission: str
    identity: dict[str, str]
    scores: dict[str, float]
    """By question. Empty where the grader failed: that is no zero."""
    statuses: list[str]
    diagnoses: list[str]
    notes: str

    @property
    def total(self) -> float | None:
        return sum(self.scores.values()) if self.scores else None


def row_of(student: Student, grade: Grade) -> Row:
    notes = [*student.doubts.values(), *student.notes]
    if grade.statuses or grade.has_other_attempts:
        notes += [f"{p.name}: {p.stopped}" for m in grade.marks for p in m.parts if p.stopped]
        notes += [as_text(grade.notes), grade.fault.strip().rpartition("\n")[2]]
    return Row(
        student.submission,
        student.identity,
        {} if FAULT in grade.statuses else {mark.id: mark.score for mark in grade.marks},
        [*grade.statuses, *student.doubts],
        grade.diagnoses,
        printable(" | ".join(filter(None, "\n".join(notes).split("\n"))), 1000),
    )


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run, even one that splits cells at semicolons."""
    pieces = printable(text, 1000).split(";")
    return ";".join("'" * piece.lstrip(' "').startswith(tuple("=+-@")) + piece for piece in pieces)


def grades_csv(lab: Lab, rows: list[Row]) -> bytes:
    identity = [*dict.fromkeys([*IDENTITY, *(title for row in rows for title in row.identity)])]
    questions = [question.id for question in lab.questions]
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["submission", *identity, *questions, "total", "status", "diagnoses", "notes"])
    for row in rows:
        who = [row.submission, *(row.identity.get(title, "") for title in identity)]
        scores = [
            "" if n is None else f"{n:g}" for n in [*map(row.scores.get, questions), row.total]
        ]
        status = status_of(row.statuses)
        writer.writerow(
            [*map(as_cell, who), *scores, status, " ".join(row.diagnoses), as_cell(row.notes)]
        )
    return file.getvalue().encode("utf-8-sig")  # the mark makes Excel read accents right

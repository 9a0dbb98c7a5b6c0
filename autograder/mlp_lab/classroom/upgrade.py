"""Fill the store from a folder of format 1, which has the pages and grades.csv but no store."""

import re
from pathlib import Path
from typing import Any

from ..checks.feedback import Block
from ..checks.language import say
from ..grading.grades import Grade, Mark, PartMark
from ..platforms.spreadsheet import as_cell, read_table
from ..platforms.student import Student, Upload
from .gradebook import IDENTITY
from .store import FORMAT_1, Store, StoredGrade, digest


def found(pattern: str, page: Path) -> str:
    match = page.exists() and re.search(pattern, page.read_text(encoding="utf-8"))
    return match[1] if match else ""


def grade_from(results: dict[str, Any], language: str) -> Grade:
    """It knows each question's share and words, but not its functions: one part stands for all."""
    marks = []
    for test in results["tests"]:
        share = test["score"] / test["max_score"]
        part = PartMark(test["name"], "nothing", earlier_share=share)
        if share < 1:
            part.blocks = [Block("text", test["output"])]
        marks.append(Mark(test["name"], test["max_score"], [part], score=test["score"]))
    extra = results["extra_data"]
    marks[0].parts.append(PartMark("", "right", diagnoses=extra["diagnoses"]))
    statuses = [status for status in extra["status"].split() if status != "ok"]
    notes = [Block("text", results.get("output", ""))]
    return Grade(marks, notes, statuses, language=language or None, fault=extra["fault"])


def upgrade(store: Store) -> None:
    folder = store.output.folder
    table = read_table(folder / "grades.csv", lambda row: "submission" in row, "`submission`")
    rows = {row[0]: dict(zip(table.header, row)) for row in table.rows.values()}
    platform = found(r"from a (\w+) download", folder / "report.html")
    store.settings["name"] = found(r"<title>(\S+) ·", folder / "report.html")
    for name in store.output.written:
        if not name.endswith("/results.json"):
            continue
        page = (folder / name).with_name("feedback.html")
        store.settings["name"] = store.settings["name"] or found(r"<title>(\S+) ·", page)
        grade = grade_from(store.read(name), found(r'<html lang="(\w+)"', page))
        student = Student(page.parent.name, [Upload([])], identity=dict.fromkeys(IDENTITY, ""))
        if row := rows.get(as_cell(student.submission).strip()):
            titles = table.header[1 : table.header.index(grade.marks[0].id)]
            student.identity = {title: row[title] for title in titles}
            student.platform = platform if row["platform_id"] else ""
            notes = say("{notes}", notes=row["notes"])
            doubts = [s for s in row["status"].split() if s not in ("ok", *grade.statuses)]
            student.doubts = dict.fromkeys(doubts, notes)
            student.notes = [notes]
        unknown = FORMAT_1 + digest(student.submission)
        store.put(unknown, StoredGrade(grade, basis=""))
        store.add(student, [unknown])

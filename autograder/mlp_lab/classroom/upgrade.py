"""Fill the store from a folder of format 2, or of format 1, which has only pages and grades.csv."""

import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import tomli

from ..checks.feedback import Block
from ..checks.language import say
from ..grading.grades import Grade, Mark, PartMark
from ..lab.credit import NOTHING, ONE_FAULT, RIGHT, THREE_FAULTS
from ..lab.lab import Lab
from ..lab.text import decoded
from ..platforms.downloads import lasting_id
from ..platforms.exports import read_export
from ..platforms.spreadsheet import as_cell, read_table
from ..platforms.student import Student, Upload
from .gradebook import IDENTITY
from .lateness import record_times
from .output import Output
from .overrides import read_overrides
from .roll import Roll
from .settings import signs_of
from .store import FORMAT_1, INDEX, RECORDS, Index, Published, Store, StoredGrade, Tie, digest

LEVELS = {1: RIGHT, 0.75: ONE_FAULT, 0.5: THREE_FAULTS, 0: NOTHING}
STATUSES = dict.fromkeys(["several_works", "split", "undated"], "ambiguous")


def revived(record: dict[str, Any]) -> Any:
    """Return a record of format 2 as ours. Marks and their parts stay data for now."""
    kind = record.pop("is", None)
    return RECORDS[kind](**record) if kind in ("Message", "Block", "Excerpt") else record


def found(pattern: str, page: Path) -> str:
    match = page.exists() and re.search(pattern, page.read_text(encoding="utf-8"))
    return match[1] if match else ""


class Upgrade:
    """`store` can be used once `finish` has been given the lab that its settings name."""

    def __init__(self, output: Output) -> None:
        self.output, self.folder = output, output.folder
        self.grades: dict[str, Any] = {}
        """By digest: a grade of format 2, or the name of its file."""
        old = self.read(INDEX) if INDEX in output.written else self.from_format_1()
        index = Index(old["settings"], [*map(student_of, old["students"].values())])
        index.sections = sorted({each.identity.get("folder", "") for each in index.students} - {""})
        index.failures[""] = dict.fromkeys(old.get("groups", ()), "")
        for key, (upload, points) in old.get("ties", {}).items():
            index.ties[key] = Tie("" if upload == digest("", "") else upload, float(points), True)
        for path in (Path(name) for name in output.written if name.endswith("/results.json")):
            counted = old["students"].get(path.parent.name, {}).get("counted", "")
            with suppress(OSError, ValueError, KeyError):  # the pages may have been deleted
                total = json.loads((self.folder / path).read_bytes())["score"]
                index.published[path.parent.name] = Published(total, counted or None)
        course, export = (self.folder / "store" / name for name in ("course", "gradebook"))
        title = tomli.loads(decoded(course.read_bytes())).get("title") if course.exists() else None
        column = index.settings.pop("column", None)
        self.export = read_export(export, column) if export.exists() else None
        index.settings |= signs_of(
            title if isinstance(title, dict) else {"en": title or ""}, self.export
        )
        self.store = Store(output, index)

    def read(self, name: str) -> Any:
        with self.output.reading(name) as content:
            return json.loads(content, object_hook=revived)

    def finish(self, lab: Lab) -> None:
        index = self.store.index
        for name in (name for name in self.output.written if name.startswith("store/grades/")):
            self.grades[Path(name).stem] = name
        for key, old in self.grades.items():
            old = self.read(old) if isinstance(old, str) else old
            marks = [mark_of(mark, lab) for mark in old["grade"].pop("marks")]
            stored = StoredGrade(Grade(marks, **old.pop("grade")), **old)
            self.store.put(key, stored)
            self.store.record_failures(key, stored.grade)
        held = {upload.digest for student in index.students for upload in student.uploads}
        index.replaced = sorted(self.grades.keys() - held)
        for line in (line for line in read_overrides(self.folder, lab, []) if line.failure):
            index.ties[line.key] = Tie("", line.points, line.file == "overrides.csv")
        # Format 2 stored no time of Moodle's, and this run may bring another worksheet.
        record_times(Roll(index.students, self.export, lab, []))

    def from_format_1(self) -> dict[str, Any]:
        """Return the index that format 2 would have had, and set `grades` likewise."""
        report = self.folder / "report.html"
        table = read_table(self.folder / "grades.csv", lambda r: "submission" in r, "`submission`")
        rows = {row[0]: dict(zip(table.header, row)) for row in table.rows.values()}
        platform, lab = found(r"from a (\w+) download", report), found(r"<title>(\S+) ·", report)
        students = {}
        for name in (name for name in self.output.written if name.endswith("/results.json")):
            page, results = (self.folder / name).with_name("feedback.html"), self.read(name)
            lab, submission = lab or found(r"<title>(\S+) ·", page), page.parent.name
            grade = grade_of_format_1(results, found(r'<html lang="(\w+)"', page))
            student: dict[str, Any] = {
                "submission": submission,
                "identity": dict.fromkeys(IDENTITY, ""),
            }
            if row := rows.get(as_cell(submission).strip()):
                titles = table.header[1 : table.header.index(results["tests"][0]["name"])]
                notes = say("{notes}", notes=row["notes"])
                flags = [s for s in row["status"].split() if s not in ("ok", *grade["statuses"])]
                student |= {"identity": {title: row[title] for title in titles}, "notes": [notes]}
                student |= {"platform": platform * bool(row["platform_id"])}
                student |= {"doubts": dict.fromkeys(flags, notes)}
            student["uploads"] = [{"id": "", "time": None, "late": False}]
            self.grades[key := FORMAT_1 + digest(submission)] = {"grade": grade, "basis": ""}
            students[submission] = {"student": student, "digests": [key]}
        return {"settings": {"name": lab}, "students": students}


def grade_of_format_1(results: dict[str, Any], language: str) -> dict[str, Any]:
    """Return the grade in format 2, where one part stands for all of a question's functions."""
    extra = results["extra_data"]
    marks: list[dict[str, Any]] = []
    for test in results["tests"]:
        share = test["score"] / test["max_score"]
        blocks = [Block("text", test["output"])] if share < 1 else []
        part = {"name": test["name"], "kept": share, "blocks": blocks}
        marks.append({"id": test["name"], "points": test["max_score"], "parts": [part]})
    marks[0]["parts"].append({"name": "", "kept": 1, "diagnoses": extra["diagnoses"]})
    return {
        "marks": marks,
        "notes": [Block("text", results.get("output", ""))],
        "statuses": [status for status in extra["status"].split() if status != "ok"],
        "language": language or None,
        "fault": extra["fault"],
    }


def mark_of(old: dict[str, Any], lab: Lab) -> Mark:
    parts, functions = (
        old["parts"],
        [p for q in lab.questions if q.id == old["id"] for p in q.parts],
    )
    names = {part["name"] for part in parts}
    if names - {""} == {old["id"]} and names != {function.name for function in functions}:
        # Format 1 knew only the question's share, which each of its functions now has.
        diagnoses = parts[-1].get("diagnoses", [])
        others = [{"name": each.name, "kept": parts[0]["kept"]} for each in functions]
        parts = [parts[0] | first | {"diagnoses": diagnoses} for first in others[:1]] + others[1:]
    quizzes, converted = [function.name for function in functions if function.is_quiz], []
    for part in parts:
        kept, is_explained = part.pop("kept"), part.pop("explained", True)
        # Otter's cases would price a quiz by its questions.
        level = None if part["name"] in quizzes and kept < 1 else LEVELS.get(kept)
        part |= {"level": level or NOTHING, "earlier_share": 0 if level else kept}
        converted.append(PartMark(**part, is_estimate=kept < 1 and not is_explained))
    return Mark(old["id"], old["points"], converted, old.get("stand_ins", []))


def student_of(record: dict[str, Any]) -> Student:
    old = record["student"]
    student = Student(old["submission"], platform=old.get("platform", ""), identity=old["identity"])
    student.group, student.feedback = old.get("group", ""), old.get("feedback", "")
    student.notes, identity = old.get("notes", []), student.identity
    ids = [identity.get(title, "") for title in ("name", "platform_id", "email", "student_id")]
    folder = identity.get("folder", "")
    name = re.sub(r"~\d+$", "~", student.submission.removesuffix(f" ({folder})"))
    student.key = lasting_id(student.platform, *ids) if student.platform else f"{folder}/{name}"
    statuses = STATUSES | {"late": "late"} | ({} if student.platform else {"namesake": "unplaced"})
    student.flags = {statuses[s]: why for s, why in old.get("doubts", {}).items() if s in statuses}
    attachment = re.search(r"_(\d+)_feedback\.", student.feedback)
    for run, (upload, content) in enumerate(zip(old["uploads"], record["digests"]), start=1):
        time = datetime.fromisoformat(upload["time"]) if upload["time"] else None
        # Format 2 also numbered undated uploads, and called those that came by email "by hand".
        id, is_emailed = upload["id"] if time else "", upload["id"] == "by hand"
        if attachment and student.platform == "Canvas" and not upload["id"]:
            id = attachment[1]
        new = Upload([], "" if is_emailed else student.platform, id, time, upload["late"])
        new.digest, new.key, new.run = content, digest(upload["id"], content), run
        student.uploads.append(new)
    return student

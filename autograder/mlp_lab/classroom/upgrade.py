"""Fill the store from a folder of format 2, or of format 1, which has only pages and grades.csv."""

import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import tomli
from click import ClickException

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
from .overrides import LATE, REMOVE
from .roster import Roster
from .settings import Options, Settings, identity_of
from .store import FORMAT_1, INDEX, RECORDS, Index, LastRow, Origin, Store, StoredGrade, digest

LEVELS = {1: RIGHT, 0.75: ONE_FAULT, 0.5: THREE_FAULTS, 0: NOTHING}
STATUSES = dict.fromkeys(["several_works", "split", "undated"], "ambiguous")
Json = dict[str, Any]


def upgraded(output: Output, options: Options) -> Settings:
    """Return the settings of an older folder, with a store that holds all that the folder did."""
    old = read_old(output, INDEX) if INDEX in output.written else as_format_2(output)
    index = index_of(old, output)
    # The copies of the last run tell whether this run's files are the same lab's.
    course, gradebook = (output.folder / "store" / name for name in ("course", "gradebook"))
    title = tomli.loads(decoded(course.read_bytes())).get("title") if course.exists() else None
    column = index.settings.pop("column", None)
    export = read_export(gradebook, column) if gradebook.exists() else None
    index.settings |= identity_of(title if isinstance(title, dict) else {"en": title or ""}, export)
    settings = Settings(options, store := Store(output, index))
    files = {Path(name).stem: name for name in output.written if name.startswith("store/grades/")}
    for key in old.get("grades", files):
        record = read_old(output, files[key]) if key in files else old["grades"][key]
        marks = [mark_of(mark, settings.lab) for mark in record["grade"].pop("marks")]
        store.put(key, stored := StoredGrade(Grade(marks, **record.pop("grade")), **record))
        store.record_failures(key, stored.grade)
    index.replaced = sorted(files.keys() - {u.digest for s in index.students for u in s.uploads})
    record_times(roster := Roster(index.students, export, settings.lab, []))  # format 2 stored none
    keep_lines_in_place(settings, roster, old)
    return settings


def read_old(output: Output, name: str) -> Any:
    """Return a file of format 2. Its marks and their parts stay plain data."""

    def revived(record: Json) -> Any:
        kind = record.pop("is", None)
        return RECORDS[kind](**record) if kind in ("Message", "Block", "Excerpt") else record

    with output.reading(name) as content:
        return json.loads(content, object_hook=revived)


def index_of(old: Json, output: Output) -> Index:
    index = Index(old["settings"], [*map(upgraded_student, old["students"].values())])
    index.sections = sorted({each.identity.get("folder", "") for each in index.students} - {""})
    index.failures[""] = dict.fromkeys(old.get("groups", ()), "")
    for key, (upload, points) in old.get("ties", {}).items():
        index.origins[key] = Origin("" if upload == digest("", "") else upload, float(points), True)
    for path in (Path(name) for name in output.written if name.endswith("/results.json")):
        counted = old["students"].get(path.parent.name, {}).get("counted")
        with suppress(OSError, ValueError, KeyError):  # the pages may have been deleted
            total = json.loads((output.folder / path).read_bytes())["score"]
            index.rows[path.parent.name] = LastRow(total, counted or None)
    return index


def keep_lines_in_place(settings: Settings, roster: Roster, old: Json) -> None:
    """Fix each line to the upload that it marked in format 2, even if its own is given again."""
    origins = settings.store.index.origins
    for line in settings.lines:
        if line.failure:
            origins[line.key] = Origin("", line.points, is_format_2=line.file == "overrides.csv")
        elif (origin := origins.get(line.key)) and line.question != REMOVE:
            with suppress(ClickException):  # the run says so later, if it still names nobody
                owner, line = roster.named_by(line)
                student = (owner.team or owner).student
                keys = [upload.key for upload in student.uploads]
                if keys and origin.upload not in keys:
                    named = keys[: line.number] if line.number or line.question == LATE else []
                    counted = old["students"][student.submission].get("counted") or keys[-1]
                    origin.upload, origin.has_moved = named[-1] if named else counted, True


def found(pattern: str, page: Path) -> str:
    match = page.exists() and re.search(pattern, page.read_text(encoding="utf-8"))
    return match[1] if match else ""


def as_format_2(output: Output) -> Json:
    """Return the index that format 2 would have had for a folder of format 1, with its grades."""
    report = output.folder / "report.html"
    table = read_table(output.folder / "grades.csv", lambda r: "submission" in r, "`submission`")
    rows = {row[0]: dict(zip(table.header, row)) for row in table.rows.values()}
    platform, lab = found(r"from a (\w+) download", report), found(r"<title>(\S+) ·", report)
    students, grades = {}, {}
    for name in (name for name in output.written if name.endswith("/results.json")):
        page, results = (output.folder / name).with_name("feedback.html"), read_old(output, name)
        lab, submission = lab or found(r"<title>(\S+) ·", page), page.parent.name
        grade = grade_of_format_1(results, found(r'<html lang="(\w+)"', page))
        student: Json = {"submission": submission, "identity": dict.fromkeys(IDENTITY, "")}
        if row := rows.get(as_cell(submission).strip()):
            titles = table.header[1 : table.header.index(results["tests"][0]["name"])]
            notes = say("{notes}", notes=row["notes"])
            flags = [s for s in row["status"].split() if s not in ("ok", *grade["statuses"])]
            student |= {"identity": {title: row[title] for title in titles}, "notes": [notes]}
            student |= {"platform": platform if row["platform_id"] else ""}
            student |= {"doubts": dict.fromkeys(flags, notes)}
        student["uploads"] = [{"id": "", "time": None, "late": False}]
        grades[key := FORMAT_1 + digest(submission)] = {"grade": grade, "basis": ""}
        students[submission] = {"student": student, "digests": [key]}
    return {"settings": {"name": lab}, "students": students, "grades": grades}


def grade_of_format_1(results: Json, language: str) -> Json:
    """Return the grade in format 2, where one part stands for all of a question's functions."""
    extra = results["extra_data"]
    marks: list[Json] = []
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


def mark_of(old: Json, lab: Lab) -> Mark:
    """Return a mark of format 2, with a level of credit in place of each function's share."""
    functions = [p for q in lab.questions if q.id == old["id"] for p in q.parts]
    parts, names = old["parts"], {part["name"] for part in old["parts"]}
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


def upgraded_student(record: Json) -> Student:
    """Return a student of format 2, with the key by which the next download will know them."""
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
        new = Upload(id=id, time=time, late=upload["late"], digest=content, run=run)
        new.platform = "" if is_emailed else student.platform
        new.key = digest(upload["id"], content)
        student.uploads.append(new)
    return student

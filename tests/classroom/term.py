"""A course's folder, whose uploads say what grade they get, so that no code has to run."""

import csv
import html
import json
import re

from click.testing import CliRunner
from helpers import RIGHT, gradebook, write
from mlp_lab.checks.feedback import Block
from mlp_lab.checks.language import say
from mlp_lab.classroom import pool
from mlp_lab.cli import main
from mlp_lab.grading.grades import IS_ESTIMATE, Excerpt, Grade, Mark, PartMark, faulted, ungraded

FIX = "- return the_wrong_thing\n+ return the_secret_fix"
LEVELS = {1: "right", 0.75: "one_fault", 0.5: "three_faults", 0.25: "start", 0: "nothing"}
EXPORT = (
    "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:100>,"
    "End-of-Line Indicator\n#0301,Lee,Ann,,#\n#0302,Roy,Bob,,#\n#0303,Wu,Cy,55,#\n"
)
POLICY = "due = 2027-02-12T23:59:00-05:00\nlate_percent_per_day = 10\n"


def work(source=RIGHT, **grade):
    """Each keyword is a function's name and the share that it keeps, or one of the options that
    `made_up` reads."""
    return f"{source}\n# {json.dumps(grade)}"


def made_up(lab, text):
    wanted = json.loads(text.rpartition("\n# ")[2])
    marks = []
    for question in lab.questions:
        parts = [made_up_part(part, wanted) for part in question.parts]
        marks.append(Mark(question.id, question.points, parts))
    notes = [Block("text", say("Graded: {files}", files="work.py"))]
    grade = Grade(marks, notes, wanted.get("statuses", []), language=wanted.get("language"))
    grade.partners, grade.answers = wanted.get("partners", []), wanted.get("answers", {})
    return grade


def made_up_part(part, wanted):
    lines = wanted.get("code") or [f"def {part.short_name}():", "    return the_wrong_thing"]
    excerpt = Excerpt("work.py", wanted.get("cell"), 56, lines)
    mark = PartMark(part.name, LEVELS[wanted.get(part.short_name, 1)], code=[excerpt])
    if not mark.is_right:
        mark.blocks = [Block("text", "It gave 3, not 4.")]
        mark.failed, mark.diagnoses = wanted.get("failed", []), wanted.get("diagnoses", [])
        mark.signature = wanted.get("unexplained", "")
        mark.is_estimate = bool(mark.signature)
        mark.blocks += [Block("text", IS_ESTIMATE)] * mark.is_estimate
        if not mark.is_estimate:
            mark.fix, excerpt.faulty = FIX, [57]
    return mark


class Term:
    def __init__(self, folder, monkeypatch):
        self.folder, self.out = folder, folder / "out"
        self.ran, self.classes, self.broken = 0, 0, False
        monkeypatch.chdir(folder)
        monkeypatch.setattr(pool, "grade_all", self.grade_all)

    def grade_all(self, lab, uploads, confinement, jobs):
        for index, upload in uploads:
            self.ran += 1
            code = [text for name, text in upload.code.items() if not name.endswith(".txt")]
            if self.broken:
                yield index, faulted(lab, "MemoryError")
            elif not any(code):
                yield index, ungraded(lab, "no_work", "There is no code.")
            else:
                yield index, made_up(lab, code[0].decode())

    def grade(self, uploads=None, *options, ok=True):
        """Runs `mlp-lab grade` in this process, and returns what it printed."""
        self.classes += 1
        self.ran = 0
        source = [str(write(self.folder / f"class{self.classes}", uploads))] if uploads else []
        result = CliRunner().invoke(
            main, ["grade", *source, "--out", str(self.out), *options], catch_exceptions=False
        )
        assert (result.exit_code == 0) == ok, result.output
        return result.output

    def course(self, text):
        write(self.folder, {"course.toml": text})
        return "--course", "course.toml"

    def export(self, text):
        write(self.folder, {"export.csv": text})
        return "--gradebook", "export.csv"

    def override(self, *lines, file="overrides.csv"):
        write(self.out, {file: "\n".join(["submission,question,score,comment", *lines])})

    def result(self, name="Ann Lee"):
        """The total and the status of the one row whose name or submission has these words."""
        (row,) = [
            row
            for row in gradebook(self.out).values()
            if set(name.split()) <= set(re.findall(r"[^\W_]+", row["name"] or row["submission"]))
        ]
        return row["total"], row["status"]

    def imported(self):
        """The cell of each id in a Brightspace gradebook.csv."""
        return {row[0]: row[1] for row in self.table("gradebook.csv")[1:]}

    def column(self, title):
        return {submission: row[title] for submission, row in gradebook(self.out).items()}

    def by_name(self, title):
        return {row["name"]: row[title] for row in gradebook(self.out).values()}

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return [*csv.reader(file)]

    def text(self, name):
        """What a reader sees of a page."""
        body = (self.out / name).read_text(encoding="utf-8").partition("<body>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())

    def page(self, submission):
        return self.text(f"feedback/{submission}/feedback.html")

    def index(self):
        return json.loads((self.out / "store/class.json").read_bytes())

    def files(self):
        return files_in(self.out)


def failure_groups(term):
    """The id of each group of failures, in the order of their first members."""
    return [*dict.fromkeys(id for groups in term.index()["failures"].values() for id in groups)]


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def brightspace(number, name, when):
    return f"{number}-62001 - {name} - {when}/naive_mlp.py"

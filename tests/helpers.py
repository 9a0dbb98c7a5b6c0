"""What several test files share."""

import csv
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from mlp_lab.grading.transcript import as_transcript
from mlp_lab.lab.course import Course
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
RIGHT = load("naive-mlp").solution
# Runs the rest of the command line as on a kernel that has no Landlock.
WITHOUT_LANDLOCK = [
    sys.executable,
    "-c",
    "import errno, os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
    "f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load(); os.execvp(sys.argv[1], sys.argv[1:])",
]


@cache
def with_few_cases(name):
    """A lab that is quick to grade, for tests of whether code runs at all."""

    def shortened(part):
        checks = [replace(check, cases=check.cases[:1]) for check in part.checks]
        return replace(part, checks=checks, known=[])

    lab = load(name)
    questions = [replace(q, parts=[*map(shortened, q.parts)]) for q in lab.questions]
    return replace(lab, questions=questions)


def with_reference_in(folder):
    """The quick lab, with its reference in a folder that is closed to other users."""
    lab, name = with_few_cases("naive-mlp"), "solution/naive_mlp.py"
    write(folder / "closed", {name: lab.solution}).chmod(0o700)
    return replace(lab, files=lab.files | {name: folder / "closed" / name})


def dropping(lab, *ids):
    return lab.under(Course(points=dict.fromkeys(ids, 0)))


def naive(**edits):
    return edited(RIGHT, edits)


def starting(function, statement):
    """The reference, with `statement` as the first line of `function`."""
    first = {"sigmoid": "return 1 /", "forward": "signal = X", "train": "for epoch in"}[function]
    return naive(**{function: {first: f"{statement}\n{first}"}})


def run(*command, ok=True, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


def mlp_lab(*arguments, **options):
    return run(BIN / "mlp-lab", *arguments, **options)


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def unzip(archive, folder):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder


def gradebook(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file)}


def results(out, submission):
    return json.loads((out / "feedback" / submission / "results.json").read_text())


def lost(grade):
    assert not grade.fault, grade.fault
    return {mark.id: mark.points - mark.score for mark in grade.marks if mark.score < mark.points}


def words(grade):
    return as_transcript(grade)

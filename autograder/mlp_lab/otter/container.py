"""Grade the one upload in Otter's folder layout: on Gradescope, `otter grade` and `otter run`."""

import json
import os
import traceback
from contextlib import closing
from pathlib import Path

from ..checks.feedback import Block
from ..grading.grades import Grade, faulted
from ..grading.grading import grade
from ..grading.scoring import run_tests
from ..grading.transcript import on_written
from ..intake.files import Entry
from ..lab.catalogue import activate
from ..lab.course_file import read_course
from ..lab.loading import load_folder
from ..sandbox.client import Sandbox
from ..sandbox.confine import Confinement, has_landlock
from . import results
from .deadline import lateness

PLUGIN = "mlp_lab.otter.plugin.Plugin"
SUPPORT_FOLDER = "mlp_lab_grader"
"""The zip's `files/` holds only this, which holds the package, the lab and the course file."""
NO_LANDLOCK = (
    "This machine cannot confine students' code: that needs Linux with Landlock, and libseccomp. "
    "Use Gradescope, `otter grade`, or `mlp-lab grade --container docker`."
)


class Autograder:
    """An autograder.zip, unpacked in `source`."""

    def __init__(self, source: Path) -> None:
        config = json.loads((source / "otter_config.json").read_bytes())
        self.settings, self.tests = config["plugins"][0][PLUGIN], source / "tests"
        support = source / "files" / SUPPORT_FOLDER
        lab = load_folder(support / "lab" / self.settings["lab"], is_built=True)
        course = support / "course.toml"
        self.lab = lab.under(read_course(course, lab)) if course.exists() else lab

    def grade(self, entries: list[Entry], fallback: Confinement | None) -> Grade:
        """Grade the upload. Without Landlock, confine it by `fallback`, or report a fault."""
        confinement = Confinement.LANDLOCK if has_landlock() else fallback
        if confinement is None:
            return faulted(self.lab, NO_LANDLOCK)
        try:
            with closing(Sandbox(confinement, self.lab.imports)) as sandbox:
                return grade(entries, self.lab, sandbox, public=True)
        except OSError:
            return faulted(self.lab, traceback.format_exc())

    def otter_results(self, grade: Grade) -> bytes:
        """Return Otter's results, from the zip's own test files, and set the student's language."""
        activate(self.settings["lang"] or grade.language or "en", self.lab)
        files = run_tests(self.lab, grade, self.tests)
        grade.marks = [mark for mark in grade.marks if mark.id not in self.lab.given]
        counted = [file for file in files if file.name not in self.lab.given]
        return results.pickled(counted, grade)


def hide_from_other_users(root: Path) -> None:
    # The metadata holds earlier results, hidden ones included.
    for name in ("source", "results", "submission", "submission_metadata.json"):
        if (root / name).exists():
            os.chown(root / name, 0, 0)
            (root / name).chmod(0o700)


def main(root: Path) -> None:
    is_root = os.geteuid() == 0
    if is_root:
        hide_from_other_users(root)
    autograder = Autograder(root / "source")
    lab, course = autograder.lab, autograder.lab.course
    fallback = Confinement.OTHER_USER if is_root else None
    result = autograder.grade([Entry("", root / "submission")], fallback)
    days, due = lateness(root / "submission_metadata.json", course)
    if lab.course.written:
        result.notes.append(Block("text", on_written(lab)))
    if days:
        result.notes.insert(0, Block("text", course.on_lateness(days)))
    otters = autograder.otter_results(result)
    data = results.gradescope(result, autograder.settings["practice"])
    data["score"] = lab.final_mark(result.total, days)
    data["extra_data"]["due"] = due  # for `grade`, since Gradescope's export has no due date
    if result.fault:
        print(result.fault)
    (root / "results/results.pkl").write_bytes(otters)
    partial = root / "results/results.partial"
    partial.write_text(json.dumps(data, indent=1))
    partial.replace(root / "results/results.json")

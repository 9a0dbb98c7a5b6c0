"""Otter's results for a grade whose questions a course may have dropped."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..lab.lab import Lab
from ..marking.grades import Grade
from ..selfcheck.feedback import as_text
from ..selfcheck.model import Part, Question
from . import results
from .results import test_files, test_source

__all__ = ["test_files", "test_source"]


def run_tests(lab: Lab, grade: Grade, tests_folder: Path | None = None) -> list[Any]:
    return [*map(results.run_test_file, lab.questions, grade.marks)]


def otter_results(files: list[Any], grade: Grade) -> Any:
    otters = test_files().GradingResults(files)
    otters.set_output(as_text(grade.notes))
    return otters


def gradescope(grade: Grade, practice: bool) -> dict[str, Any]:
    files = [
        results.run_test_file(Question(m.id, [Part(m.id, m.points, [])]), replace(m))
        for m in grade.marks
    ]
    return results.gradescope(otter_results(files, grade), grade, practice)

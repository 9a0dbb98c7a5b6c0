"""Otter's test cases, which turn each part's marking into points, partial credit included."""

import copy
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.model import Part, Question
from ..lab.lab import Lab
from .grades import Grade

PRIVATE_NAME = "otter_test_files_alone"
HEADER = 'from otter.test_files import test_case\n\nOK_FORMAT = False\nname = "{id}"\n'
CASE = """

@test_case(name="{title}", points={points!r}, hidden=True)
def {function}(marks):
{body}
"""
QUARTERS = ("is a real attempt", "is half right", "is at most a slip from right")


def cases_of(part: Part) -> Iterator[tuple[str, list[str]]]:
    """The title and the assertions of each of a part's cases. They have equal shares."""
    mark = f'marks["{part.name}"]'
    titles: list[str] = [*QUARTERS]
    if part.is_quiz:
        count = next(len(check.cases) for check in part.checks if check.kind == "quiz")
        titles = [f"has {right} right" for right in range(1, count)]
    for number, title in enumerate(titles, start=1):
        yield title, [f"round({mark}.kept * {len(titles) + 1}, 6) >= {number}"]
    passed = [f'"{check.name}" not in {mark}.failed' for check in part.checks]
    yield "passes every check", [*passed, f"{mark}.kept == 1"]


def test_source(question: Question) -> str:
    """The question's Otter test file."""
    text = HEADER.format(id=question.id)
    for index, part in enumerate(question.parts):
        cases = [*cases_of(part)]
        for title, assertions in cases:
            text += CASE.format(
                title=f"{part.name} {title}",
                points=part.points / len(cases),
                function=f"test_{index}_{title.replace(' ', '_')}",
                body="\n".join(f"    assert {assertion}" for assertion in assertions),
            )
    return text


@cache
def exception_test() -> ModuleType:
    """Otter's module for these test files, loaded alone and under a name of our own.

    `import otter` takes longer than grading does, for exporters that are never used here.
    """
    spec = importlib.util.find_spec("otter")
    if not (spec and spec.submodule_search_locations):
        raise ModuleNotFoundError("otter-grader is not installed")
    package = sys.modules[PRIVATE_NAME] = ModuleType(PRIVATE_NAME)
    package.__path__ = [str(Path(spec.submodule_search_locations[0], "test_files"))]
    return importlib.import_module(f"{PRIVATE_NAME}.exception_test")


@cache
def test_file(source: str, path: str) -> Any:
    module = exception_test()
    ours = source.replace("from otter.test_files import", f"from {module.__name__} import")
    return module.ExceptionTestFile.from_string(ours, path)


def run_tests(lab: Lab, grade: Grade, folder: Path | None = None) -> list[Any]:
    """Give each question the score of its test file: the one in `folder`, if that is given."""
    marks = {part.name: part for mark in grade.marks for part in mark.parts}
    files = []
    for question, mark in zip(lab.questions, grade.marks):
        path = f"tests/{question.id}.py"
        source = (folder / f"{question.id}.py").read_text() if folder else test_source(question)
        file = copy.copy(test_file(source, path))
        file.run({"marks": marks})
        mark.score = round(file.score, 9)
        files.append(file)
    return files

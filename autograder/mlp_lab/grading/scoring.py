"""Otter's test cases, which turn each function's level into points on every route."""

import copy
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..checks.model import Part, Question
from ..lab.credit import LEVELS, ONE_FAULT, RIGHT
from ..lab.lab import Lab
from .grades import Grade

PRIVATE_NAME = "otter_test_files_alone"
HEADER = 'from otter.test_files import test_case\n\nOK_FORMAT = False\nname = "{id}"\n'
CASE = """

@test_case(name={title!r}, points={points!r}, hidden=True)
def test_{number}(marks):
{body}
"""


class Verdict(NamedTuple):
    """What Otter's cases see of one function."""

    level: str
    failed: tuple[str, ...]

    def reaches(self, level: str) -> bool:
        return LEVELS.index(self.level) >= LEVELS.index(level)


def otter_cases(part: Part, shares: dict[str, float]) -> Iterator[tuple[str, float, list[str]]]:
    """Yield the title, points and assertions of each case: one for each step of the credit table.

    A quiz has two steps for each of its questions.
    """
    mark, below = f'marks["{part.name}"]', 0.0
    questions = [c.label for check in part.checks if check.kind == "quiz" for c in check.cases]
    for level in (ONE_FAULT, RIGHT) if questions else LEVELS[1:]:
        points, below = part.points * (shares[level] - below), shares[level]
        reached = f'{mark}.reaches("{level}")'
        for question in questions:
            is_right = f"{question!r} not in {mark}.failed"
            yield f"has {question} right, at {level}", points / len(questions), [reached, is_right]
        if not questions and level == RIGHT:
            passed = [f'"{check.name}" not in {mark}.failed' for check in part.checks]
            yield "passes every check", points, [reached, *passed]
        elif not questions:
            yield f"reaches {level}", points, [reached]


@lru_cache(100)
def test_source(question: Question, lab: Lab) -> str:
    """Return the question's Otter test file."""
    text = HEADER.format(id=question.id)
    cases = [
        (part, *case) for part in question.parts for case in otter_cases(part, lab.course.shares)
    ]
    for number, (part, title, points, assertions) in enumerate(cases, start=1):
        body = "\n".join(f"    assert {assertion}" for assertion in assertions)
        title, points = f"{part.name} {title}", round(points, 12)
        text += CASE.format(title=title, points=points, number=number, body=body)
    return text


@cache
def exception_test() -> ModuleType:
    """Return Otter's module for these test files, loaded alone and under a name of our own.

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


@lru_cache(1000)
def run_file(source: str, path: str, verdicts: tuple[tuple[str, Verdict], ...]) -> Any:
    """Return the test file once it has run. Students with the same verdicts share one."""
    file = copy.copy(test_file(source, path))
    file.run({"marks": dict(verdicts)})
    return file


def run_tests(lab: Lab, grade: Grade, folder: Path | None = None) -> list[Any]:
    """Set the points and the score of each question and function, and return the test files.

    `grade` may be a stored one, made under other points or credit, but must have the lab's
    functions. With `folder`, the test files are read from there.
    """
    questions, files = {question.id: question for question in lab.questions}, []
    for mark in grade.marks:
        question = questions[mark.id]
        source = (folder / f"{mark.id}.py").read_text() if folder else test_source(question, lab)
        verdicts = tuple((p.name, Verdict(p.level, tuple(p.failed))) for p in mark.parts)
        files.append(run_file(source, f"tests/{mark.id}.py", verdicts))
        passed = [result.test_case for result in files[-1].test_case_results if result.passed]
        points = {part.name: part.points for part in question.parts}
        for part in mark.parts:
            earned = sum(case.points for case in passed if case.name.startswith(f"{part.name} "))
            part.points = points[part.name]
            part.score = round(earned + part.points * part.earlier_share, 9)
        mark.points = question.points
        mark.score = round(sum(part.score for part in mark.parts), 9)
    return files

"""Scores as Otter's test files and `GradingResults`, which are not all public in Otter."""

import importlib.util
import sys
from functools import cache
from types import SimpleNamespace
from typing import Any

from ..lab.lab import Lab
from ..marking.grades import Grade, Mark
from ..marking.transcript import feedback_on
from ..selfcheck.feedback import as_text
from ..selfcheck.language import _
from ..selfcheck.model import Question

HEADER = 'from otter.test_files import test_case\n\nOK_FORMAT = False\nname = "{id}"\n'
CASE = """

@test_case(name="{name}", points={points}, hidden=True)
def test_{short_name}(earned):
    assert earned["{name}"] == {points}
"""


@cache
def test_files() -> Any:
    """`otter.test_files`, without the exporters and pandas that take most of `import otter`."""
    if "otter" not in sys.modules and (spec := importlib.util.find_spec("otter")):
        # The package, with its __init__ not run. Its submodules import as usual.
        sys.modules["otter"] = importlib.util.module_from_spec(spec)
    return importlib.import_module("otter.test_files")


def test_source(question: Question) -> str:
    """The question's Otter test file: one case for each part."""
    cases = (
        CASE.format(name=p.name, short_name=p.short_name, points=p.points) for p in question.parts
    )
    return HEADER.format(id=question.id) + "".join(cases)


def run_test_file(question: Question, mark: Mark) -> Any:
    file = test_files().ExceptionTestFile.from_string(
        test_source(question), f"tests/{question.id}.py"
    )
    file.run({"earned": {p.name: p.points * m.kept for p, m in zip(question.parts, mark.parts)}})
    file.update_score(mark.score)  # a case passes or fails whole; this adds the partial credit
    feedback = as_text(feedback_on(mark))
    for result in file.test_case_results:
        if not result.passed:
            result.message, feedback = feedback, ""
    return file


def grading_results(lab: Lab, grade: Grade) -> Any:
    results = test_files().GradingResults([*map(run_test_file, lab.questions, grade.marks)])
    results.set_output(as_text(grade.notes))
    return results


def gradescope(results: Any, grade: Grade, practice: bool = False) -> dict[str, Any]:
    """The content of results.json. Outside practice, scores wait until grades are published."""
    config = SimpleNamespace(
        show_hidden=True,
        show_all_public=False,
        force_public_test_summary=bool(grade.public),
        warn_missing_pdf=False,
        show_stdout=False,
        points_possible=None,
        score_threshold=None,
    )
    data = results.to_gradescope_dict(config)
    texts = {mark.id: as_text(feedback_on(mark)) for mark in grade.marks}
    for test in data["tests"]:
        if test["name"] not in texts:
            later = _(
                "More checks will count. You will see them, and your score, "
                "once grades are published."
            )
            text = as_text(grade.public) + ("" if practice else f"\n\n{later}")
            status = "passed" if grade.public_passed else "failed"
            test.update(name=_("Public checks"), output=text, status=status)
        else:
            test.update(output=texts[test["name"]], **{"visibility": "visible"} if practice else {})
        test["output_format"] = "text"
    return data | {
        "score": results.total,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status, "diagnoses": grade.diagnoses, "fault": grade.fault},
    }

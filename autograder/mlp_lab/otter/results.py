"""A grade as Otter hands it on: Gradescope's results.json, and Otter's own results.pkl."""

import copy
import io
import pickle
import pkgutil
from typing import Any

from ..checks.feedback import as_text
from ..checks.language import _
from ..grading.grades import Grade
from ..grading.scoring import PRIVATE_NAME
from ..grading.transcript import feedback_on


class GradingResults:
    """Unpickled, this is Otter's class of that name, which is slow to import."""

    def __init__(self, files: list[Any], attributes: dict[str, Any]) -> None:
        self.files, self.attributes = files, attributes

    def __reduce__(self) -> tuple:
        return GradingResults, (self.files,), self.attributes


class OtterPickler(pickle.Pickler):
    """Names each class as Otter does: `otter grade` reads the file on a host with Otter alone."""

    def reducer_override(self, value: Any) -> Any:
        if value is GradingResults:
            return pkgutil.resolve_name, ("otter.test_files:GradingResults",)
        if isinstance(value, type) and value.__module__.startswith(PRIVATE_NAME):
            module = value.__module__.replace(PRIVATE_NAME, "otter.test_files")
            return pkgutil.resolve_name, (f"{module}:{value.__name__}",)
        return NotImplemented


def pickled(files: list[Any], grade: Grade) -> bytes:
    """Return the content of results.pkl, from the test files that `run_tests` ran."""
    files = [*map(copy.copy, files)]  # other grades may share them
    for file, mark in zip(files, grade.marks):
        feedback = as_text(feedback_on(mark))
        file.test_case_results = [*map(copy.copy, file.test_case_results)]
        for result in file.test_case_results:
            if not result.passed:  # the first failed case says it all
                result.message, feedback = feedback, ""
    results = GradingResults(files, {"output": as_text(grade.notes)})
    if grade.fault:
        results = GradingResults([], {"_catastrophic_error": RuntimeError(grade.fault)})
    content = io.BytesIO()
    OtterPickler(content).dump(results)
    return content.getvalue()


def gradescope(grade: Grade, practice: bool = False) -> dict[str, Any]:
    """Return results.json. Outside practice, scores wait until grades are published."""
    tests: list[dict[str, Any]] = [
        {
            "name": mark.id,
            "score": round(mark.score, 5),
            "max_score": round(mark.points, 5),
            "visibility": "visible" if practice else "after_published",
            "output": as_text(feedback_on(mark) or grade.notes),
        }
        for mark in grade.marks
    ]
    if grade.public:
        text = as_text(grade.public)
        if not practice:
            text += "\n\n" + _(
                "More checks will count. You will see them, and your score, "
                "once grades are published."
            )
        status = "passed" if grade.public_passed else "failed"
        public = {"name": _("Public checks"), "visibility": "visible", "status": status}
        tests.insert(0, public | {"output": text})
    return {
        "tests": [test | {"output_format": "text"} for test in tests],
        "output": as_text(grade.notes),
        "score": round(grade.total, 5),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status, "diagnoses": grade.diagnoses, "fault": grade.fault},
    }

"""Otter's `grader`, with results that read as feedback rather than as a test's traceback."""

import sys
from typing import Any

import otter
from otter.test_files import GradingResults

from .feedback import as_html, as_text
from .language import _
from .local import SHARED, handout


class Notebook(otter.Notebook):
    def __init__(self) -> None:
        self.ids = [question.id for question in handout().questions]
        super().__init__()

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Any:
        if question not in self.ids:
            raise ValueError(_("The questions are: {ids}").format(ids=", ".join(self.ids)))
        env = sys._getframe(1).f_globals if global_env is None else global_env
        self_check = handout().self_check(env)
        result = super().check(question, env | {SHARED: self_check})
        blocks = self_check.report(question)[1]
        result.test_case_results[0].message = as_text(blocks)
        result.summary = lambda public_only=False: as_text(blocks)
        result._repr_html_ = lambda: as_html(blocks)
        return result

    def check_all(self) -> Any:
        env = sys._getframe(1).f_globals
        env = env | {SHARED: handout().self_check(env)}
        files = [self.check(question, env) for question in self.ids]
        results = GradingResults(files)
        results._repr_html_ = lambda: "".join(file._repr_html_() for file in files)  # type: ignore[attr-defined]
        return results

    def ready(self, *questions: str) -> bool:
        """Whether these questions and their prerequisites pass. If not, say what is left to do."""
        self_check = handout().self_check(sys._getframe(1).f_globals)
        needed = {id for asked in questions for id in (*self_check.questions[asked].needs, asked)}
        left = [id for id in self.ids if id in needed and not self_check.report(id)[0]]
        if left:
            print(_("Still to do before this cell can run: {ids}").format(ids=", ".join(left)))
        return not left

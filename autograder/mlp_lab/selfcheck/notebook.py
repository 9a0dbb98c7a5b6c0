"""Otter's `grader`, with results that read as feedback rather than as a test's traceback."""

import io
import sys
from typing import Any

import otter
from otter.test_files import GradingResults

from ..checks.feedback import Block, as_html, as_text
from ..checks.language import _
from .local import PLAIN_MARKS, SHARED, handout
from .session import interruptible
from .sources import Namespace


class Notebook(otter.Notebook):
    def __init__(self) -> None:
        self.ids = [question.id for question in handout().questions]
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors=PLAIN_MARKS)
        super().__init__()

    def result(self, question: str, report: tuple[bool, list[Block]]) -> Any:
        result, blocks = super().check(question, {SHARED: report}), report[1]
        result.test_case_results[0].message = as_text(blocks)
        result.summary = lambda public_only=False: as_text(blocks)
        result._repr_html_ = lambda: as_html(blocks)
        return result

    def check(self, question: str, global_env: Namespace | None = None) -> Any:
        if question not in self.ids:
            raise ValueError(_("The questions are: {ids}").format(ids=", ".join(self.ids)))
        namespace = sys._getframe(1).f_globals if global_env is None else global_env
        with interruptible():
            return self.result(question, handout().self_check(namespace).report(question))

    def check_all(self) -> Any:
        with interruptible():
            self_check = handout().self_check(sys._getframe(1).f_globals)
            files = [self.result(id, self_check.report(id)) for id in self.ids]
        results = GradingResults(files)
        results._repr_html_ = lambda: "".join(file._repr_html_() for file in files)  # type: ignore[attr-defined]
        return results

    def ready(self, *questions: str) -> bool:
        """Whether these questions pass, or are given. If not, say what is left to do."""
        with interruptible():
            self_check = handout().self_check(sys._getframe(1).f_globals)
            left = [id for id in questions if self_check.wrong([id])]
        if left:
            print(
                _("First finish {ids}. The self-checks say what is left to do.").format(
                    ids=", ".join(left)
                )
            )
        return not left

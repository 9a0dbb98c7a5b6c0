"""Otter's `grader`, with results that read as feedback rather than as a test's traceback."""

import io
import sys
from typing import Any

import otter
from IPython.core.getipython import get_ipython
from otter.test_files import GradingResults

from ..checks.feedback import as_html, as_text
from ..checks.language import _, say
from .hints import hint_on
from .local import PLAIN_MARKS, SHARED, handout, in_handout_folder
from .sources import FOLDER, Namespace


def show_hint(result: Any) -> None:
    """Print a hint under the error of any cell, if there is one to give."""
    error = result and (result.error_before_exec or result.error_in_exec)
    if error and (hint := hint_on(error, result.info.raw_cell)):
        print(hint)


class Notebook(otter.Notebook):
    def __init__(self) -> None:
        self.ids = [question.id for question in handout().questions]
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors=PLAIN_MARKS)
        if str(FOLDER) not in sys.path:  # the handout's modules are still found after %cd
            sys.path.insert(0, str(FOLDER))
        if shell := get_ipython():
            shell.events.register("post_run_cell", show_hint)
        with in_handout_folder():
            super().__init__()

    def results(self, ids: list[str], namespace: Namespace) -> list[Any]:
        """Return Otter's result for each question, made to show our report."""
        results = []
        for id, (passed, blocks) in handout().reports(namespace, ids).items():
            with in_handout_folder():
                result = super().check(id, {SHARED: (passed, blocks)})
            text, page = as_text(blocks), as_html(blocks)
            result.test_case_results[0].message = text
            result.summary = lambda public_only=False, text=text: text
            result._repr_html_ = lambda page=page: page
            results.append(result)
        return results

    def check(self, question: str, global_env: Namespace | None = None) -> Any:
        if question not in self.ids:
            raise ValueError(_("The questions are: {ids}").format(ids=", ".join(self.ids)))
        namespace = sys._getframe(1).f_globals if global_env is None else global_env
        return self.results([question], namespace)[0]

    def check_all(self) -> Any:
        files = self.results(self.ids, sys._getframe(1).f_globals)
        results = GradingResults(files)
        results._repr_html_ = lambda: "".join(file._repr_html_() for file in files)  # type: ignore[attr-defined]
        return results

    def ready(self, *questions: str) -> bool:
        """True if these questions pass, or are given. If not, say what is left to do."""
        asked = [id for id in questions if id in self.ids]
        reports = handout().reports(sys._getframe(1).f_globals, asked)
        if left := ", ".join(id for id, (passed, _blocks) in reports.items() if not passed):
            print(say("First finish {ids}. The self-checks say what is left to do.", ids=left))
        return not left

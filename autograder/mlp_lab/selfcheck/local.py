"""The self-checks as a handout runs them: in the student's own Python, on stored and live cases."""

import ast
import codecs
import importlib
import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import Phase

from ..checks import language, storing
from ..checks.compare import how_wrong
from ..checks.feedback import Block, as_text
from ..checks.model import Case, Check
from ..checks.outcome import Outcome
from .review import SelfCheck
from .runner import Runner
from .sources import FOLDER, PACKAGE, Namespace
from .stopping import interruptible

SHARED = "_self_check"
"""Under this name, Otter's test of a question may be handed the report already made."""
PLAIN_MARKS = "plain-marks"
"""An encoding's error handler, for terminals that have no tick or cross."""
REPEATABLE = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=True,
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
)
LIVE = hypothesis.settings(REPEATABLE, max_examples=15, phases=[Phase.generate, Phase.shrink])


def plain_marks(error: Any) -> tuple[str, int]:
    """Return plain text for the characters that could not be encoded, and where to go on."""
    spelt = {"✓": "[ok]", "✗": "[x]", "…": "...", "—": "-"}
    return "".join(spelt.get(c, "?") for c in error.object[error.start : error.end]), error.end


codecs.register_error(PLAIN_MARKS, plain_marks)


@contextmanager
def in_handout_folder() -> Iterator[None]:
    """Work where Otter's tests and the lab's data files are, wherever the student has moved to."""
    before = Path.cwd()
    os.chdir(FOLDER)
    try:
        yield
    finally:
        os.chdir(before)


class PropertyFailed(Exception):
    """Tells Hypothesis that a property does not hold."""


class Handout:
    """The questions, cases and translations that `mlp-lab build` stored beside this file."""

    def __init__(self) -> None:
        data = storing.loads((PACKAGE / "stored.json").read_bytes())
        language.use(data["lang"], data["translations"])
        self.module, self.skeleton = data["module"], data["skeleton"]
        self.questions, self.mistakes = data["questions"], data["mistakes"]
        self.imports, self.folders = data["imports"], data["folders"]
        self.stubs = {name: ast.parse(text).body[0] for name, text in data["stubs"].items()}

    @cached_property
    def properties(self) -> ModuleType:
        """Import the lab's properties. The skeleton supplies the graded names that they use."""
        skeleton = ModuleType(self.module)
        exec(self.skeleton, vars(skeleton))
        before = hypothesis.settings()
        hypothesis.settings.register_profile("selfcheck", LIVE)
        hypothesis.settings.load_profile("selfcheck")
        theirs, sys.modules[self.module] = sys.modules.get(self.module), skeleton
        try:
            return importlib.import_module(".properties", __package__)
        finally:
            hypothesis.settings.register_profile("selfcheck", before)
            del sys.modules[self.module]
            if theirs:
                sys.modules[self.module] = theirs

    def search(self, check: Check, run: Callable[[Check, Case], Outcome]) -> dict[Case, Outcome]:
        """Return the smallest input that Hypothesis finds to break a property, if there is one."""
        if not check.live:
            return {}
        test = getattr(self.properties, check.name).function
        found: dict[Case, Outcome] = {}

        def attempt(function: None = None, **inputs: Any) -> None:
            case = Case(inputs)
            outcome = run(check, case)
            if how_wrong(check, case, outcome):
                found.clear()
                found[case] = outcome
                raise PropertyFailed

        replaced = patch.object(test.hypothesis, "inner_test", attempt)
        with replaced, suppress(PropertyFailed, hypothesis.errors.Flaky), warnings.catch_warnings():
            # Its warnings are about Hypothesis or the lab, and a student can do nothing about them.
            warnings.simplefilter("ignore", hypothesis.errors.HypothesisWarning)
            test(**dict.fromkeys(inspect.signature(test).parameters))
        return found

    def reports(self, namespace: Namespace, ids: list[str]) -> dict[str, tuple[bool, list[Block]]]:
        """Return, for each of these questions, whether it passes and what to tell the student."""
        runner = Runner(self, namespace)
        self_check = SelfCheck(self.questions, runner.examine, runner.explain, runner.runs)
        graded = {part.name for question in self.questions for part in question.parts}
        with interruptible(), in_handout_folder(), runner.imports.in_force(graded):
            return {id: self_check.report(id) for id in ids}


@cache
def handout() -> Handout:
    return Handout()


def assert_passes(question: str, env: Namespace) -> None:
    """Raise the report on a question unless it passes. Each Otter test of a handout does this."""
    passed, blocks = env.get(SHARED) or handout().reports(env, [question])[question]
    if not passed:
        raise AssertionError(as_text(blocks))

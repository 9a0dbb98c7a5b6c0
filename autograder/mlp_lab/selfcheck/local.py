"""The self-checks as a handout runs them: in the student's own Python, on stored and live cases."""

import importlib
import inspect
import linecache
import sys
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import hypothesis

from . import language, storing
from .compare import Outcomes, how_wrong
from .feedback import Block, as_text, explain, failure_to_show
from .language import Message, say
from .model import Case, Check, Part
from .naming import NOT_WRITTEN, examine
from .outcome import Error, Outcome
from .probe import compiled, find, probe, quietly
from .review import SelfCheck

HOME = Path(__file__).parent
SHARED = "_self_check"
"""Under this name, an environment may carry a `SelfCheck` whose results are to be reused."""
LIVE = hypothesis.settings(
    max_examples=15,
    database=None,
    deadline=None,
    derandomize=True,
    report_multiple_bugs=False,
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    suppress_health_check=list(hypothesis.HealthCheck),
)


class Broken(Exception):
    """Tells Hypothesis that a property does not hold."""


class Handout:
    def __init__(self) -> None:
        data = storing.loads((HOME / "stored.json").read_bytes())
        language.use(data["lang"], data["translations"])
        self.module, self.skeleton = data["module"], data["skeleton"]
        self.questions, self.mistakes = data["questions"], data["mistakes"]

    @cached_property
    def properties(self) -> ModuleType:
        """The lab's properties. They import the graded names, which the skeleton supplies."""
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

    def self_check(self, env: dict[str, Any]) -> SelfCheck:
        return env.get(SHARED) or SelfCheck(self.questions, partial(self.judge, env))

    def run(self, env: dict[str, Any], part: Part, check: Check, case: Case) -> Outcome:
        others = {p.short_name for q in self.questions for p in q.parts if p is not part}
        with quietly():
            return probe(env, compiled(check.setup, check.result), case.inputs, is_own, others)

    def search(self, env: dict[str, Any], part: Part, check: Check) -> dict[Case, Outcome]:
        """The smallest input that Hypothesis finds to break a property, if there is one."""
        test = getattr(self.properties, check.name).function
        found: dict[Case, Outcome] = {}

        def attempt(function: None = None, **inputs: Any) -> None:
            case = Case(inputs)
            outcome = self.run(env, part, check, case)
            if how_wrong(check, case, outcome):
                found.clear()
                found[case] = outcome
                raise Broken

        replaced = patch.object(test.hypothesis, "inner_test", attempt)
        with replaced, suppress(Broken, hypothesis.errors.Flaky):
            test(**dict.fromkeys(inspect.signature(test).parameters))
        return found

    def outcomes(self, env: dict[str, Any], part: Part) -> Outcomes | None:
        if find(env, part.name) is None:
            return None
        return {c: {case: self.run(env, part, c, case) for case in c.cases} for c in part.checks}

    def judge(self, env: dict[str, Any], part: Part) -> list[Block]:
        outcomes = self.outcomes(env, part)
        finding = examine(part, outcomes, self.mistakes)
        if outcomes and not finding.is_wrong:
            for check in part.checks:
                if check.live:
                    outcomes[check] |= self.search(env, part, check)
            finding = examine(part, outcomes, self.mistakes)
        if not finding.is_wrong:
            return []
        blocks = explain(finding)
        if finding.wrong_results and finding.mistake is not NOT_WRITTEN:
            blocks += source_of(failure_to_show(finding.wrong_results).actual.error)
        return blocks


def is_own(file: str) -> bool:
    elsewhere = ("<check>", "<frozen", str(HOME), str(Path(inspect.__file__).parent))
    return not file.startswith(elsewhere) and "-packages" not in file


def source_of(error: Error | None) -> list[Block]:
    """The student's line that an exception came from."""
    if not error or not (text := linecache.getline(error.file, error.line).strip()):
        return []
    place: Message = say("line {line} of its cell", line=error.line)
    if Path(error.file).exists():
        place = say("{file}, line {line}", file=Path(error.file).name, line=error.line)
    return [Block("text", say("It came from {place}:", place=place)), Block("code", text)]


@cache
def handout() -> Handout:
    return Handout()


def assert_passes(question: str, env: dict[str, Any]) -> None:
    """The body of each of the handout's Otter tests."""
    passed, blocks = handout().self_check(env).report(question)
    if not passed:
        raise AssertionError(as_text(blocks))

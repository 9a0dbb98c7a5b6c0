"""The self-checks as a handout runs them: in the student's own Python, on stored and live cases."""

import importlib
import json
import linecache
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis.errors import Flaky, NoSuchExample

from . import language
from .compare import compare
from .feedback import as_text
from .language import _
from .model import Case, Check, Inputs, Key, Mistake, Part, Question
from .outcome import Outcome, decode, plain
from .probe import find, probe
from .review import SelfCheck, Verdict, review

HOME = Path(__file__).parent
STORED_FIELDS = ("rule", "code", "cost", "tolerance", "prints", "varies", "symptom", "direct")
SHARED = "_self_check"
"""Under this name, an environment may carry a `SelfCheck` whose results are to be reused."""
LIVE = hypothesis.settings(max_examples=15, database=None, deadline=None, derandomize=True)


def look_up(outcomes: dict[Case, Outcome], check: Check, case: Case) -> Outcome:
    return Outcome(plain(check.expect(**case.inputs))) if check.expect else outcomes[case]


class Handout:
    def __init__(self) -> None:
        data = json.loads((HOME / "stored.json").read_bytes())
        language.use(data["lang"], data["translations"])
        self.module: str = data["module"]
        self.properties = importlib.import_module(".public", __package__).PROPERTIES
        self.right: dict[Case, Outcome] = {}
        mistakes = {fields[0]: Mistake(*fields) for fields in data["mistakes"]}
        self.key = Key(partial(look_up, self.right), {}, mistakes, complete=False)
        self.questions = [
            Question(q["id"], [*map(self.part, q["parts"])], q["needs"]) for q in data["questions"]
        ]

    def part(self, data: dict[str, Any]) -> Part:
        checks = [
            Check(
                examples=[
                    {k: eval(v, {"np": np}) for k, v in case.items()} for case in check["cases"]
                ],
                **{field: check[field] for field in STORED_FIELDS},
            )
            for check in data["checks"]
        ]
        part = Part(data["name"], data["points"], [*checks, *self.properties.get(data["name"], ())])
        cases = [case for check in checks for case in check.cases]
        self.right.update(zip(cases, map(decode, data["right"])))
        self.key.suspects[part.short_name] = [
            (self.key.mistakes[id], partial(look_up, dict(zip(cases, map(decode, outcomes)))))
            for id, outcomes in data["suspects"]
        ]
        return part

    def self_check(self, env: dict[str, Any]) -> SelfCheck:
        return env.get(SHARED) or SelfCheck(self.questions, partial(self.judge, env))

    def judge(self, env: dict[str, Any], part: Part) -> Verdict:
        if find(env, part.name) is None:
            return review(part, None, self.key, source_line)
        others = {p.short_name for q in self.questions for p in q.parts if p is not part}

        def run(check: Check, case: Case) -> Outcome:
            return probe(env, check.code, case.inputs, is_own, others)

        def search(check: Check) -> dict[Case, Outcome]:
            """The smallest input that Hypothesis finds to break a property, if there is one."""
            found: dict[Case, Outcome] = {}

            def fails(inputs: Inputs) -> bool:
                outcome = run(check, case := Case(inputs))
                if compare(check, self.key.right(check, case), outcome) is None:
                    return False
                found.clear()
                found[case] = outcome
                return True

            with suppress(NoSuchExample, Flaky):
                hypothesis.find(
                    hypothesis.strategies.one_of(check.strategies), fails, settings=LIVE
                )
            return found

        outcomes = {c: {case: run(c, case) for case in c.fixed} for c in part.checks if c.fixed}
        if (verdict := review(part, outcomes, self.key, source_line)).lost:
            return verdict
        live = {
            check: found for check in part.checks if check.strategies and (found := search(check))
        }
        return review(part, outcomes | live, self.key, source_line) if live else verdict


def is_own(file: str) -> bool:
    elsewhere = ("<check>", "<frozen", str(HOME), str(Path(json.__file__).parents[1]))
    return not file.startswith(elsewhere) and "-packages" not in file


def source_line(file: str, line: int) -> tuple[str, str]:
    if not (text := linecache.getline(file, line).strip()):
        return "", ""
    if Path(file).exists():
        return _("{file}, line {line}").format(file=Path(file).name, line=line), text
    return _("line {line} of its cell").format(line=line), text


@cache
def handout() -> Handout:
    return Handout()


def assert_passes(question: str, env: dict[str, Any]) -> None:
    """The body of each of the handout's Otter tests."""
    passed, blocks = handout().self_check(env).report(question)
    if not passed:
        raise AssertionError(as_text(blocks))

"""Load a lab: its questions from `labs/`, and how its reference and known mistakes behave."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import yaml

from .kit import model
from .kit.model import Case, Check, Key, Mistake, Part, Question
from .kit.outcome import Outcome, plain
from .kit.probe import probe
from .solution_text import PACKAGE, Edit, edited, lab_name, solution


def execute(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {}
    exec(compile(source, "<reference>", "exec"), namespace)
    return namespace


@cache
def reference(module: str) -> dict[str, Any]:
    return execute(solution(module))


class Variant:
    """The reference with some edits. It answers each case once, when first asked."""

    def __init__(self, module: str, edits: dict[str, Edit]) -> None:
        self.module, self.edits = module, edits
        self.answers: dict[tuple[str, Case], Outcome] = {}

    @cached_property
    def source(self) -> str:
        return edited(self.module, self.edits)

    @cached_property
    def namespace(self) -> dict[str, Any]:
        return execute(self.source)

    def __call__(self, check: Check, case: Case) -> Outcome:
        if (check.code, case) not in self.answers:
            self.answers[check.code, case] = self.answer(check, case)
        return self.answers[check.code, case]

    def answer(self, check: Check, case: Case) -> Outcome:
        return probe(self.namespace, check.code, case.inputs)


class Reference(Variant):
    def answer(self, check: Check, case: Case) -> Outcome:
        if check.expect:
            return Outcome(plain(check.expect(**case.inputs)))
        outcome = super().answer(check, case)
        if outcome.error:
            raise RuntimeError(f"the reference fails the check {check.rule!r}: {outcome.error}")
        return outcome


def read_yaml(*path: str) -> dict[str, Any]:
    return yaml.load(PACKAGE.joinpath("labs", *path).read_bytes(), yaml.CSafeLoader)


@dataclass
class Lab:
    module: str

    @property
    def name(self) -> str:
        return lab_name(self.module)

    def imported(self, name: str) -> Any:
        return importlib.import_module(f"{__package__}.labs.{self.module}.{name}")

    @cached_property
    def questions(self) -> list[Question]:
        """Each part has its hidden checks, then its public properties."""
        properties = self.imported("public").PROPERTIES
        return [
            replace(q, parts=[p.with_checks(properties.get(p.name, ())) for p in q.parts])
            for q in self.imported("checks").QUESTIONS
        ]

    @property
    def parts(self) -> list[Part]:
        return [part for question in self.questions for part in question.parts]

    @property
    def checks(self) -> list[Check]:
        return [check for part in self.parts for check in part.checks]

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @cached_property
    def public_questions(self) -> list[Question]:
        """What the self-checks run: the properties, and the first cases of some checks."""

        def public(part: Part) -> Part:
            checks = [
                check if check.expect else replace(check, given=[], examples=cases)
                for check in part.checks
                if (cases := check.cases[: check.public]) or check.expect
            ]
            return replace(part, checks=checks, seconds=part.seconds / 2)

        return [replace(q, parts=[*map(public, q.parts)]) for q in self.questions]

    @cached_property
    def variations(self) -> dict[str, Any]:
        return read_yaml(self.module, "solutions.yaml")

    def right_solutions(self) -> dict[str, Variant]:
        named = {"reference": {}} | self.variations["right"] | self.variations.get("habits", {})
        return {name: Variant(self.module, edits) for name, edits in named.items()}

    @cached_property
    def mistakes(self) -> dict[str, Mistake]:
        entries = read_yaml("mistakes.yaml")
        entries |= {id: e for id, e in self.variations["wrong"].items() if id not in entries}
        return {
            id: Mistake(id, entry["name"], entry["hint"], getattr(model, entry["cost"].upper()))
            for id, entry in entries.items()
        }

    def wrong_solutions(self) -> Iterator[tuple[Mistake, str, Variant]]:
        """Each way of making each known mistake, with the definition that it is made in."""
        for id, entry in self.variations["wrong"].items():
            habits: list[dict[str, Edit]] = (
                [{}, *self.variations["habits"].values()] if entry.get("order_matters") else [{}]
            )
            for name, ways in entry.items():
                for habit in habits if isinstance(ways, list) else ():
                    for edit in ways:
                        yield self.mistakes[id], name, Variant(self.module, habit | {name: edit})

    @cached_property
    def key(self) -> Key:
        key = Key(Reference(self.module, {}), mistakes=self.mistakes)
        for mistake, name, variant in self.wrong_solutions():
            key.suspects.setdefault(name, []).append((mistake, variant))
        return key

    def prepare(self) -> None:
        """Draw every case and answer it now, so that forked workers inherit the work."""
        for check in self.checks:
            for case in check.cases:
                self.key.right(check, case)


@cache
def load(name: str) -> Lab:
    return Lab(name.replace("-", "_"))

"""Load a lab: its questions from `labs/`, and how its reference and known mistakes behave."""

import importlib
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import yaml

from ..selfcheck import model
from ..selfcheck.model import Case, Check, Key, Mistake, Part, Question
from ..selfcheck.outcome import Outcome, plain
from ..selfcheck.probe import probe
from .solution import Edit, edited, graded_names, skeleton


def execute(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {}
    exec(compile(source, "<reference>", "exec"), namespace)
    return namespace


@cache
def reference(module: str) -> dict[str, Any]:
    from .loading import load

    return execute(load(module.replace("_", "-")).solution)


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


def read_yaml(path: Path) -> dict[str, Any]:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def imported(folder: Path, name: str) -> Any:
    package = sys.modules.setdefault(f"lab_{folder.name}", ModuleType(f"lab_{folder.name}"))
    package.__path__ = [str(folder)]
    return importlib.import_module(f"lab_{folder.name}.{name}")


def questions_of(folder: Path) -> list[Question]:
    properties = imported(folder, "public").PROPERTIES
    return [
        replace(q, parts=[p.with_checks(properties.get(p.name, ())) for p in q.parts])
        for q in imported(folder, "checks").QUESTIONS
    ]


@dataclass(eq=False)
class Lab:
    name: str
    module: str
    """The name of the file that students hand in, less its extension."""
    folder: Path
    files: dict[str, Path]
    """Where each file of the lab is, by its name in the lab's folder."""
    solution: str
    questions: list[Question]
    fingerprint: str = ""
    """It changes whenever a mark could."""
    # What a course may set.
    title: dict[str, str] | None = None
    """By language."""
    due: datetime | None = None
    imports: tuple[str, ...] = ()
    """The packages that graded code may use, beside the usual ones."""
    given: tuple[str, ...] = ()
    """The ids of the dropped questions. They stay in `questions`, with no points."""

    @property
    def graded_names(self) -> list[str]:
        return graded_names(self.solution)

    @property
    def languages(self) -> list[str]:
        return ["en", *(name.removesuffix(".po") for name in self.files if name.endswith(".po"))]

    def skeleton(self, keep: Collection[str] = ()) -> str:
        return skeleton(self.solution, keep)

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
        return read_yaml(self.folder / "solutions.yaml")

    def right_solutions(self) -> dict[str, Variant]:
        named = {"reference": {}} | self.variations["right"] | self.variations.get("habits", {})
        return {name: Variant(self.solution, edits) for name, edits in named.items()}

    @cached_property
    def mistakes(self) -> dict[str, Mistake]:
        entries = read_yaml(Path(__file__).with_name("mistakes.yaml"))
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
                        yield self.mistakes[id], name, Variant(self.solution, habit | {name: edit})

    @cached_property
    def key(self) -> Key:
        key = Key(Reference(self.solution, {}), mistakes=self.mistakes)
        for mistake, name, variant in self.wrong_solutions():
            key.suspects.setdefault(name, []).append((mistake, variant))
        return key

    def prepare(self) -> None:
        """Draw every case and answer it now, so that forked workers inherit the work."""
        for check in self.checks:
            for case in check.cases:
                self.key.right(check, case)

"""A lab's other right solutions and its known mistakes: edits of the reference, in YAML."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import yaml

from ..checks.model import Cost, Mistake
from ..checks.naming import GENERAL_MISTAKES
from ..lab.errors import LabError, refuse, suggestion
from ..lab.solution import BodyEdit, definitions, edited

FILE = "solutions.yaml"
SECTIONS = ("right", "habits", "wrong")
ABOUT_A_MISTAKE = ("name", "hint", "cost", "told_by", "order_matters")


@dataclass
class WrongSolution:
    """One way of making a known mistake."""

    id: str
    definition: str
    source: str


class Variants:
    def __init__(self, files: dict[str, Path], solution: str) -> None:
        self.path, self.solution = files.get(FILE), solution
        self.slips: list[str] = []
        self.mistakes = {mistake.id: mistake for mistake in GENERAL_MISTAKES}
        self.wrong: list[WrongSolution] = []
        sections = self.read()
        self.habits = sections["habits"]
        named: dict[str, Any] = {"reference": {}} | sections["right"] | self.habits
        self.right = {name: self.source(name, edits) for name, edits in named.items()}
        for id, entry in sections["wrong"].items():
            self.add_mistake(id, entry)
        refuse(f"{self.path}: {slip}" for slip in self.slips)

    def is_own(self, id: str) -> bool:
        """Whether the lab words this mistake. The engine knows the others in any lab."""
        return self.mistakes[id] not in GENERAL_MISTAKES

    def read(self) -> dict[str, dict[str, Any]]:
        try:
            # Every value stays text, so that `True` or `1e-9` in an edit is code.
            found = self.path and yaml.load(self.path.read_bytes(), yaml.BaseLoader) or {}
            sections = {name: dict(found.pop(name, None) or {}) for name in SECTIONS}
            for entry in [entry for section in sections.values() for entry in section.values()]:
                dict(entry)
        except yaml.YAMLError as error:
            raise LabError(f"{self.path} is not valid YAML: {error}") from None
        except (TypeError, ValueError, AttributeError):
            raise LabError(f"{self.path}: each section, and each entry, must be a table.") from None
        self.slips += [f"{name!r} is not one of {', '.join(SECTIONS)}." for name in found]
        return sections

    def source(self, title: str, edits: dict[str, BodyEdit]) -> str:
        names = [name.rpartition(".")[2] for name in definitions(self.solution)]
        for name in edits.keys() - names:
            cause = f"{name!r} is neither a key that an entry takes nor a function of the lab."
            self.slips.append(f"{title}: {cause}{suggestion(name, [*names, *ABOUT_A_MISTAKE])}")
            return ""
        try:
            source = edited(self.solution, edits)
            compile(source, "<variant>", "exec")
        except (ValueError, SyntaxError, AttributeError) as error:
            self.slips.append(f"{title}: the edit does not fit the reference: {error}.")
            return ""
        return source

    def add_mistake(self, id: str, entry: dict[str, Any]) -> None:
        if id not in self.mistakes:
            self.slips += [
                f"{id}: it has no {key}." for key in ("name", "hint") if key not in entry
            ]
            if (cost := entry.get("cost", "slip")) not in get_args(Cost):
                self.slips.append(
                    f"{id}: cost is {cost!r}, not one of {', '.join(get_args(Cost))}."
                )
            name, hint, told_by = (entry.get(key, "") for key in ("name", "hint", "told_by"))
            self.mistakes[id] = Mistake(id, name, hint, cost, told_by)
        habits: list[Any] = [{}]
        if entry.get("order_matters") == "true":
            habits += self.habits.values()
        for name, ways in entry.items():
            if name in ABOUT_A_MISTAKE:
                continue
            for habit in habits:
                for edit in ways if isinstance(ways, list) else [ways]:
                    self.wrong.append(
                        WrongSolution(id, name, self.source(id, habit | {name: edit}))
                    )

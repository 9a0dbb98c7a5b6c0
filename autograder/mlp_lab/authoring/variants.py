"""Read solutions.yaml: a lab's other right solutions and known mistakes, as edits of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any, get_args

import yaml

from ..checks.model import Cost, Mistake
from ..checks.naming import GENERAL_MISTAKES
from ..lab.errors import LabError, refuse, suggestion
from ..lab.loading import text_in
from ..lab.solution import edited, full_name

FILE = "solutions.yaml"
SECTIONS = ("right", "habits", "wrong")
ABOUT_A_MISTAKE = ("name", "hint", "cost", "told_by", "order_matters")


@dataclass(eq=False)
class Variant:
    """A right solution, or one way of making a known mistake in `definition`."""

    id: str
    line: int
    source: str
    code: CodeType
    definition: str = ""


class Variants:
    """The content of solutions.yaml. Every value stays text, so that `True` or `1e-9` is code."""

    def __init__(self, files: dict[str, Path], solution: str) -> None:
        self.path, self.solution = files.get(FILE), solution
        self.errors: list[str] = []
        self.mistakes = {mistake.id: mistake for mistake in GENERAL_MISTAKES}
        try:
            root = self.path and yaml.compose(text_in(self.path), yaml.BaseLoader)
        except yaml.YAMLError as error:
            cause = str(error).replace('in "<unicode string>", ', "")
            raise LabError(f"{self.path} is not valid YAML: {cause}") from None
        sections = self.table(root)
        for name in (name for name in sections if name not in SECTIONS):
            self.report(sections[name], f"{name!r} is not one of {', '.join(SECTIONS)}.")
        right, self.habits, wrong = (self.table(sections.get(name)) for name in SECTIONS)
        entries = (right | self.habits).items()
        self.right = [self.variant(id, entry, self.table(entry)) for id, entry in entries]
        self.wrong = [way for id, entry in wrong.items() for way in self.ways(id, entry)]
        refuse(self.errors)

    def is_own(self, id: str) -> bool:
        """True if the lab words this mistake. The engine knows the others in any lab."""
        return self.mistakes[id] not in GENERAL_MISTAKES

    def report(self, node: yaml.Node, cause: str) -> None:
        self.errors.append(f"{self.path}, line {node.start_mark.line + 1}: {cause}")

    def table(self, node: Any) -> dict[str, yaml.Node]:
        """Return a table's values by key, each marked with the line of its key."""
        found: dict[str, yaml.Node] = {}
        if node and node.value and not isinstance(node, yaml.MappingNode):
            self.report(node, "this must be a table, of lines such as `key: value`.")
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if self.text(key) in found:
                self.report(key, f"{key.value!r} is given twice.")
            found[self.text(key)], value.start_mark = value, key.start_mark
        return found

    def text(self, node: yaml.Node) -> str:
        if not isinstance(node.value, str):
            self.report(node, "this must be text. Put it in quotes.")
        return str(node.value)

    def variant(self, id: str, place: yaml.Node, edits: dict[str, yaml.Node]) -> Variant:
        """Apply `edits` to the reference. One that does not fit is reported, and left out."""
        source, definition, code = self.solution, "", compile("", FILE, "exec")
        for name, node in edits.items():
            edit: Any = node.value
            if not isinstance(edit, str):
                edit = {old: self.text(new) for old, new in self.table(node).items()}
            try:
                definition = full_name(self.solution, name)
                changed = edited(source, {name: edit})
                code, source = compile(changed, "<variant>", "exec"), changed
            except LookupError as error:
                self.report(node, f"{id}: {error}{suggestion(name, ABOUT_A_MISTAKE)}")
            except (ValueError, SyntaxError) as error:
                cause = getattr(error, "msg", error)
                self.report(node, f"{id}: the edit does not fit the reference: {cause}.")
        return Variant(id, place.start_mark.line + 1, source, code, definition)

    def ways(self, id: str, node: yaml.Node) -> Iterator[Variant]:
        """Record a known mistake, and yield each way of making it."""
        entry = self.table(node)
        about = {key: self.text(entry.pop(key)) for key in ABOUT_A_MISTAKE if key in entry}
        if id not in self.mistakes:
            for key in (key for key in ("name", "hint") if key not in about):
                self.report(node, f"{id}: it has no {key}.")
            cost: Any = about.get("cost", "slip")
            if cost not in get_args(Cost):
                self.report(node, f"{id}: cost is {cost!r}, not {' or '.join(get_args(Cost))}.")
            name, hint, told_by = (about.get(key, "") for key in ("name", "hint", "told_by"))
            self.mistakes[id] = Mistake(id, name, hint, cost, told_by)
        habits = self.habits.values() if about.get("order_matters", "").lower() == "true" else ()
        for name, ways in entry.items():
            for habit in [{}, *map(self.table, habits)]:
                others = {other: edit for other, edit in habit.items() if other != name}
                for way in ways.value if isinstance(ways, yaml.SequenceNode) else [ways]:
                    yield self.variant(id, way, others | {name: way})

"""Find the student's definitions that a failure may come from."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..intake.places import Unit
from ..intake.program import Program
from ..lab.lab import Lab
from ..lab.solution import definitions
from .rewriting import FUNCTIONS, copy_of

MOST_NODES = 4000
"""Larger code is not searched."""


@dataclass(eq=False)
class Definition:
    """A function, a method, or an assignment outside any function."""

    name: str
    owner: str
    """Its class, if it is written inside one."""
    node: ast.stmt
    step: int
    unit: Unit

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [*ast.walk(self.node)]

    @cached_property
    def mentions(self) -> set[str]:
        """The outside names that it reads, and its attributes, each after a dot."""
        names = {node.id for node in self.nodes if isinstance(node, ast.Name)}
        names -= {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return names | {f".{node.attr}" for node in self.nodes if isinstance(node, ast.Attribute)}

    def is_named_by(self, names: set[str]) -> bool:
        return f".{self.name}" in names or not self.owner and self.name in names


def names_bound(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, FUNCTIONS):
        yield node.name
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if name := getattr(target, "id", None) or getattr(target, "attr", None):
            yield name


def definitions_in(program: Program) -> list[Definition]:
    found = []
    for number, step in enumerate(program.steps):
        node, unit = step.statement.node, step.statement.unit
        owner, members = (node.name, node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        found += [Definition(n, owner, m, number, unit) for m in members for n in names_bound(m)]
    return found


def behaviour(node: ast.stmt) -> list[str]:
    if not isinstance(node, FUNCTIONS):
        return [ast.dump(node)]
    body = node.body[1:] if ast.get_docstring(node) else node.body
    return [ast.dump(each) for each in [*node.args.defaults, *body]]


@lru_cache(64)
def is_as_given(definition: Definition, lab: Lab) -> bool:
    name = f"{definition.owner}.{definition.name}".lstrip(".")
    ours = definitions(lab.solution).get(name)
    if ours is None or name in lab.graded_names:
        return False
    return behaviour(ours) == behaviour(definition.node)


class Suspects:
    """What some lines lead to. Given code is not in question, nor are the `cleared` names."""

    def __init__(
        self, text: str, everything: list[Definition], lab: Lab, cleared: set[str]
    ) -> None:
        self.everything, self.lab, self.cleared = everything, lab, cleared
        # A later definition replaces an earlier one.
        self.latest = {(d.owner, d.name, isinstance(d.node, FUNCTIONS)): d for d in everything}
        names = [name for name in definitions(lab.solution) if "." in name and "__" not in name]
        self.methods = {name.partition(".")[2]: name for name in names}
        self.found = self.reached_from(text, cleared)

    def reached_from(self, text: str, cleared: Collection[str]) -> list[Definition]:
        names, found = set(re.findall(r"\.?\w+", text)), []
        waiting = [each for each in self.latest.values() if each.name not in cleared]
        lab_classes = {name.partition(".")[0] for name in self.lab.graded_names}
        if any(name.startswith(".") and name[1:] in self.methods for name in names):
            names.add(".__init__")
        while joining := [
            d for d in waiting if d.is_named_by(names) or d.owner in names - lab_classes
        ]:
            waiting = [definition for definition in waiting if definition not in joining]
            names = names.union(*(definition.mentions for definition in joining))
            found += [each for each in joining if not is_as_given(each, self.lab)]
        return found

    @property
    def can_be_searched(self) -> bool:
        return 0 < sum(len(definition.nodes) for definition in self.found) <= MOST_NODES

    @cached_property
    def untouched_methods(self) -> list[str]:
        """The lab's methods that lead to no suspect, so that no edit changes what they do."""
        reached = {name: self.reached_from(f".{short}", ()) for short, name in self.methods.items()}
        return [name for name, found in reached.items() if set(self.found).isdisjoint(found)]


def steps_with(program: Program, changed: dict[Definition, ast.stmt]) -> dict[int, ast.stmt]:
    """The top-level statements, by step, with these definitions changed."""
    steps = {}
    new = {definition.node: node for definition, node in changed.items()}
    for number in {definition.step for definition in changed}:
        top = program.steps[number].statement.node
        if isinstance(top, ast.ClassDef):
            steps[number] = copy_of(top, body=[new.get(member, member) for member in top.body])
        else:
            steps[number] = new[top]
    return steps

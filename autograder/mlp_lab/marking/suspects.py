"""Find the student's definitions that a failure may come from."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..intake.program import Program
from ..lab.lab import Lab
from ..lab.solution import definitions
from .rewriting import FUNCTIONS, copy_of


@dataclass(eq=False)
class Definition:
    """A function, a method, or an assignment outside any function."""

    name: str
    owner: str
    """Its class, if it is written inside one."""
    node: ast.stmt
    step: int
    unit: str

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [*ast.walk(self.node)]

    @property
    def mentions(self) -> set[str]:
        return {getattr(node, "id", None) or getattr(node, "attr", "") for node in self.nodes}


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


def is_as_given(definition: Definition, lab: Lab) -> bool:
    name = f"{definition.owner}.{definition.name}".lstrip(".")
    ours = definitions(lab.solution).get(name)
    given = ours is not None and name not in lab.graded_names
    return given and ours is not None and behaviour(ours) == behaviour(definition.node)


def reached_from(
    text: str, everything: list[Definition], lab: Lab, cleared: Collection[str]
) -> list[Definition]:
    """What the lines `text` lead to. Given code and the `cleared` names are not in question."""
    last: dict[tuple[str, str, bool], Definition] = {}
    for definition in everything:  # a later one replaces an earlier one
        last[definition.owner, definition.name, isinstance(definition.node, FUNCTIONS)] = definition
    names, found = set(re.findall(r"\w+", text)) | {"__init__"}, []
    waiting = [each for each in last.values() if each.name not in cleared]
    lab_classes = {name.partition(".")[0] for name in lab.graded_names}
    while joining := [d for d in waiting if d.name in names or d.owner in names - lab_classes]:
        waiting = [definition for definition in waiting if definition not in joining]
        for definition in joining:
            names |= definition.mentions
            if not is_as_given(definition, lab):
                found.append(definition)
    return found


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

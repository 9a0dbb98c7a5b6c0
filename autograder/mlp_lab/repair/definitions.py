"""Find the student's definitions that a failure may come from."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..checks.model import Part
from ..checks.naming import Finding
from ..checks.statements import FUNCTIONS, definitions_made
from ..intake.places import Place, Unit
from ..intake.program import Program
from ..intake.statements import bare_code
from ..lab.solution import definitions


@dataclass(eq=False)
class Definition:
    """A function, a method, or an assignment outside any function."""

    name: str
    owner: str
    """Its class, if it is written inside one or attached to one."""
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

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")

    def is_named_by(self, names: set[str]) -> bool:
        return f".{self.name}" in names or not self.owner and self.name in names

    def holds(self, place: Place) -> bool:
        is_within = self.node.lineno <= place.line <= (self.node.end_lineno or 0)
        return place.unit == self.unit and is_within


@lru_cache(4)
def definitions_in(program: Program) -> list[Definition]:
    """Return the definitions in force at the end: a later one replaces an earlier one."""
    found: dict[tuple[str, str, bool], Definition] = {}
    for number, step in enumerate(program.steps):
        node, unit = step.statement.node, step.statement.unit
        owner, members = (node.name, node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        for member in members:
            # `Class.method = method` defines nothing, and neither does a block that holds a def.
            for name in (name for name, made in definitions_made(member) if made is member):
                key = owner, name, isinstance(member, FUNCTIONS)
                found[key] = Definition(name, owner, member, number, unit)
        match node:  # as in a notebook, where two classes' methods may share a name
            case ast.Assign([ast.Attribute(ast.Name(owner), name)], ast.Name(function)):
                if loose := found.pop(("", function, True), None):
                    found[owner, name, True] = replace(loose, name=name, owner=owner)
    return [*found.values()]


def definition_of(part: Part, program: Program) -> Definition | None:
    """Return the student's definition of a part: a function if there is one of that name."""
    own = [each for each in definitions_in(program) if each.name == part.short_name]
    own = [each for each in own if each.full_name == part.name] or own
    return max(own[::-1], key=lambda each: isinstance(each.node, FUNCTIONS), default=None)


@lru_cache(64)
def is_as_given(definition: Definition, skeleton: str) -> bool:
    """True for a definition that the handout gave whole, and that the student left alone."""
    ours = definitions(skeleton).get(definition.full_name)
    return ours is not None and bare_code(ours) == bare_code(definition.node)


def reached_from(text: str, program: Program, cleared: Collection[str]) -> list[Definition]:
    """Return the student's own definitions that some lines lead to, but for the `cleared` names."""
    lab, names, found = program.lab, set(re.findall(r"\.?\w+", text)), []
    waiting = [each for each in definitions_in(program) if each.full_name not in cleared]
    lab_classes = {name.partition(".")[0] for name in lab.graded_names}
    graded = {part.short_name for part in lab.parts}
    if any("." + name.partition(".")[2] in names for name in definitions(lab.solution)):
        names.add(".__init__")
    while joining := [d for d in waiting if d.is_named_by(names) or d.owner in names - lab_classes]:
        waiting = [definition for definition in waiting if definition not in joining]
        names = names.union(*(definition.mentions for definition in joining))
        found += [d for d in joining if d.name in graded or not is_as_given(d, lab.solution)]
    return found


def definitions_behind(
    finding: Finding, program: Program, cleared: Collection[str]
) -> list[Definition]:
    """Return the wrong definition and the helpers that its failing checks lead to."""
    lines = {f"{failure.check.setup} {failure.check.result}" for failure in finding.failures}
    return reached_from(" ".join([finding.part.name, *lines]), program, cleared)


def untouched_methods(program: Program, edited: list[Definition]) -> list[str]:
    """Return the lab's methods that lead to none of the edited definitions."""
    names = [name for name in definitions(program.lab.solution) if "." in name and "__" not in name]
    reached = {name: reached_from(name[name.index(".") :], program, ()) for name in names}
    return [name for name in names if {*edited}.isdisjoint(reached[name])]

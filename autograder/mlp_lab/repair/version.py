"""The student's code with some edits made."""

import ast
import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..intake.places import Place
from ..intake.program import Program
from ..sandbox.running import CheckCase
from .definitions import Definition
from .patterns import copy_of
from .rewriting import Edit, position, with_edit

Code = dict[Definition, ast.stmt]


class Candidate(NamedTuple):
    """An edit, with the definition that it changes."""

    definition: Definition
    edit: Edit

    @property
    def place(self) -> Place:
        return Place(self.definition.unit, self.edit.line)

    @property
    def fault(self) -> object:
        """The same for two edits that mend one fault, such as a name that is misused twice."""
        site = self.edit.site
        if [*self.edit.replace] == [site] and isinstance(
            site, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Compare
        ):
            return ast.unparse(site), ast.unparse(self.edit.replace[site])
        return self.edit


class Result(NamedTuple):
    """How one version did on one case."""

    closeness: float
    """From 0 for an exception to 1 for passing."""
    behaviour: tuple
    """The same for two versions that gave the same outcome."""
    ticks: int
    """How many times a loop's or function's body started."""
    statements: int
    """How many statements ran."""
    lines: frozenset[int]

    @property
    def raised(self) -> bool:
        return not self.closeness

    @property
    def passed(self) -> bool:
        return self.closeness == 1


@dataclass(eq=False)
class Version:
    """The student's definitions after some edits."""

    code: Code
    edits: tuple[Candidate, ...] = ()
    untouched: Sequence[str] = ()
    """The lab's methods that lead to none of this code, so that no edit changes what they give."""
    results: dict[CheckCase, Result] = field(default_factory=dict)
    raising: set[int] = field(default_factory=set)
    """The lines that an exception on the case to mend came through."""
    order: list[CheckCase] = field(default_factory=list)
    """The sample of cases, from the one to mend."""

    @cached_property
    def faults(self) -> int:
        return sum({each.fault: each.edit.faults for each in self.edits}.values())

    def edited(self, candidate: Candidate) -> "Version":
        definition, edit = candidate
        node = with_edit(self.code[definition], edit)
        return Version(self.code | {definition: node}, (*self.edits, candidate), self.untouched)

    def without(self, left_out: Candidate) -> Code:
        """Return the code with every edit but one, so that its fault can be seen alone."""
        code = {definition: definition.node for definition in self.code}
        for definition, edit in (each for each in self.edits if each is not left_out):
            code[definition] = with_edit(code[definition], edit, key=position)
        return code

    @property
    def diff(self) -> str:
        edited = dict.fromkeys(each.definition for each in self.edits)
        return "\n".join(diff(ast.unparse(d.node), ast.unparse(self.code[d])) for d in edited)


def diff(before: str, after: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=1, lineterm="")
    return "\n".join("..." if line.startswith("@@") else line for line in [*lines][3:])


def program_with(program: Program, code: Code) -> Program:
    """Return the program with this code for some of its definitions."""
    new, steps = {definition.node: node for definition, node in code.items()}, {}
    for number in {definition.step for definition in code}:
        top = program.steps[number].statement.node
        if isinstance(top, ast.ClassDef):
            steps[number] = copy_of(top, body=[new.get(member, member) for member in top.body])
        else:
            steps[number] = new[top]
    return program.with_statements(steps)

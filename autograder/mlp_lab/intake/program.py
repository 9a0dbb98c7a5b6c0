"""From an upload to the steps that the student's process runs, with their lines for feedback."""

import ast
import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ..checks.feedback import Block
from ..checks.language import Message, say
from ..checks.outcome import Error, printable
from ..checks.statements import definitions_made
from ..lab.lab import Lab
from ..lab.solution import definitions
from . import order, remarks
from .choice import Work, short_names
from .footprints import scope_of
from .handout import language_of
from .places import Place, Unit
from .slicing import Slice
from .statements import Statement

MAIN = "__main__"


@dataclass(frozen=True)
class Problem:
    """Something of the upload that could not be run, and the names that it would have defined."""

    names: frozenset[str]
    blocks: tuple[Block, ...]
    diagnosis: str = ""


@dataclass(frozen=True)
class Step:
    module: str
    statement: Statement
    is_needed: bool = True
    """False where no graded code is seen to depend on it."""
    replaces: int | None = None
    """The first step that wrote a name which this one defines again."""

    @property
    def code(self) -> bytes:
        return self.statement.code

    @property
    def key(self) -> tuple[Unit, int, frozenset[str]]:
        """The same in an edit of the program."""
        statement = self.statement
        return statement.unit, statement.node.lineno, frozenset(statement.scope.binds)


@cache
def lab_names(solution: str) -> set[str]:
    """The reference's classes, functions and methods, graded or given."""
    return {part for name in definitions(solution) for part in name.split(".")} - {"__init__"}


class Program:
    def __init__(self, work: Work, lab: Lab, as_main: bool = False) -> None:
        self.work, self.lab = work, lab
        self.as_main = as_main or work.main.is_notebook
        self.documents = work.documents
        self.sources = {u: text for d in self.documents for u, text in d.sources.items()}
        self.broken = [error for document in self.documents for error in document.broken]
        self.notes: list[Block] = []
        self.statuses: list[str] = []
        self.has_other_attempts = bool(work.rivals)
        run: set[str] = set()
        main = [*order.spliced(work.main, work, run)]
        by_module = {
            name: [*order.spliced(document, work, run)]
            for name, document in work.modules.items()
            if name not in run or order.imports(main, name)
        }
        by_module[MAIN] = main
        self.modules = [*by_module]
        self.entry_points = [*(name for name in work.loose if name not in run), MAIN]
        self.steps = self.plan(by_module)
        for step in self.steps:
            step.statement.code  # noqa: B018 (what cannot be compiled must fail here)

    def plan(self, by_module: dict[str, list[Statement]]) -> list[Step]:
        located = []
        for module, statements in by_module.items():
            reading = order.as_run if module == MAIN and self.as_main else order.as_imported
            kept = order.runnable(reading(statements), self.lab)
            located += [(module, statement) for statement in kept]
        statements = [statement for _module, statement in located]
        graded = set(self.lab.checked_names)
        own = {*self.work.modules, *self.work.packages}
        found = Slice(statements, graded, lab_names(self.lab.solution), own)
        replaced = order.replaced(statements, self.lab)
        # Whether a cell gets as far as replacing a definition depends on all that is above it.
        last = {statements[index].cell: index for index in sorted(found.needed & replaced.keys())}
        steps: list[Step] = []
        numbers = {-1: -1}
        for index, (module, statement) in enumerate(located):
            numbers[index] = len(steps)
            decides = statement.cell and index < last.get(statement.cell, 0)
            if decides or index not in found.demos:
                first = numbers[replaced[index]] if index in replaced else None
                steps.append(Step(module, statement, index in found.needed, first))
        return steps

    def with_statements(self, nodes: dict[int, ast.stmt]) -> "Program":
        """The same program, with these statements for the steps of those indices."""
        program = copy.copy(self)
        program.steps = [*self.steps]
        for index, node in nodes.items():
            step = self.steps[index]
            program.steps[index] = replace(step, statement=step.statement.with_node(node))
        return program

    def with_source(self, unit: Unit, text: str) -> "Program":
        """The program as if that script or cell had that text."""
        return Program(self.work.with_source(unit, text), self.lab, self.as_main)

    def as_script(self) -> "Program | None":
        """The work as `python file.py` leaves it, where that may differ from importing it."""
        if self.as_main or not any("__name__" in text for text in self.work.main.sources.values()):
            return None
        script = Program(self.work, self.lab, as_main=True)
        script.notes, script.statuses = self.notes, self.statuses
        known = {step.statement for step in self.steps}
        for step in script.steps:
            asks = "__name__" in step.statement.scope.reads and isinstance(
                step.statement.node, ast.If
            )
            if step.is_needed and (asks or step.statement not in known):
                return script
        return None

    @cached_property
    def bound(self) -> set[str]:
        """Every name that the work binds, with "*" if it imports some without naming them."""
        scopes = [each.scope for document in self.documents for each in document.statements]
        return {name for scope in scopes for name in scope.binds | scope.reads & {"*"}}

    @cached_property
    def language(self) -> str | None:
        return language_of(self.documents, lab_names(self.lab.solution))

    def text_at(self, place: Place) -> str:
        """Return that line of the student's, fit to show, or "" if there is no such line."""
        lines = self.sources[place.unit].split("\n")
        return printable(lines[place.line - 1].strip()) if 0 < place.line <= len(lines) else ""

    def place_of(self, error: Error | None) -> Place | None:
        """Return the student's line that an exception came from, if it is one of theirs."""
        places = [
            Place(unit, error.line)
            for unit in self.sources
            if error and unit.filename == error.file
        ]
        return next(filter(self.text_at, places), None)

    def quoted(self, sentence: Message, place: Place) -> tuple[Block, Block]:
        return Block("text", sentence), Block("code", self.text_at(place))

    @cached_property
    def problems(self) -> list[Problem]:
        """The syntax errors."""
        problems = []
        for error in self.broken:
            place, reason = Place(error.unit, error.line), printable(error.message)
            sentence = say("Syntax error in {place}: {reason}", place=place.words, reason=reason)
            blocks = self.quoted(sentence, place)
            problems.append(Problem(error.names, blocks, "syntax-error"))
        return problems

    def skipped(self, index: int, line: int, reason: Message | str, diagnosis: str = "") -> Problem:
        """Step `index` failed or, if `line` is not 0, the statement inside it on that line did."""
        statement = self.steps[index].statement
        inner = (each for each in ast.walk(statement.node) if isinstance(each, ast.stmt))
        node = next((each for each in inner if each.lineno == line), statement.node)
        names = {name for name, _node in definitions_made(node)} | scope_of(node).binds
        if isinstance(statement.node, ast.Try):  # the rest of its body did not run either
            names |= statement.scope.binds
        if node is statement.node:
            names |= statement.actions.stores & short_names(self.lab)
        place = Place(statement.unit, node.lineno)
        sentence = say("Skipped a statement in {place}: {reason}", place=place.words, reason=reason)
        blocks = self.quoted(sentence, place)
        return Problem(frozenset(names), blocks, diagnosis)

    def remarks(self, name: str) -> list[Block]:
        """What in the layout of the work may be why that graded definition loses points."""
        statements = [step.statement for step in self.steps if step.module == MAIN]
        found = [*remarks.in_prose(name.rpartition(".")[2], self.documents)]
        found += remarks.replacements(name, statements)
        return [Block("text", message) for message in found]

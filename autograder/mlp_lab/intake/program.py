"""From an upload to the steps that the student's process runs, with their lines for feedback."""

import ast
import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ..checks.feedback import Block
from ..checks.language import Message, say
from ..checks.outcome import Error, printable
from ..checks.statements import definitions_made, names_bound
from ..lab.lab import Lab
from ..lab.solution import definitions
from . import order, remarks
from .choice import Work, short_names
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
    """A top-level statement that is to run, in one of the upload's modules."""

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
        """What identifies the step, even in an edit of the program."""
        statement = self.statement
        return statement.unit, statement.node.lineno, frozenset(statement.binds)


@cache
def lab_names(solution: str) -> set[str]:
    """Return the names of the reference's classes, functions and methods, graded or given."""
    return {part for name in definitions(solution) for part in name.split(".")} - {"__init__"}


class Program:
    """The student's work, ready to run."""

    def __init__(self, work: Work, lab: Lab, as_main: bool = False) -> None:
        self.work, self.lab = work, lab
        self.as_main = as_main or work.main.is_notebook
        self.documents = work.documents
        self.sources = {u: text for d in self.documents for u, text in d.sources.items()}
        self.broken = [error for document in self.documents for error in document.broken]
        self.notes: list[Block] = []
        self.statuses: list[str] = []
        self.has_other_attempts = bool(work.other_attempts)
        run: set[str] = set()  # the files whose statements stand in place of a `%run`
        main = [*order.spliced(work.main, work, run)]
        others = {name: [*order.spliced(file, work, run)] for name, file in work.modules.items()}
        self.steps = self.plan(others | {MAIN: main})
        self.modules = [*others, MAIN]
        self.entry_points = [*(name for name in work.graded_modules if name not in run), MAIN]
        for step in self.steps:
            step.code  # noqa: B018 (what cannot be compiled must fail here)

    def plan(self, by_module: dict[str, list[Statement]]) -> list[Step]:
        """Return a step for each statement that is to run: all but the demos."""
        steps = [
            Step(module, statement)
            for module, statements in by_module.items()
            for statement in order.runnable(statements, self.lab, self.as_main and module == MAIN)
        ]
        statements = [step.statement for step in steps]
        own = {*self.work.modules, *self.work.packages}
        found = Slice(statements, {*self.lab.checked_names}, lab_names(self.lab.solution), own)
        # A demo stays if a definition is replaced below it in its cell: it may fail before that.
        replacing = [n for n in order.replaced(statements, self.lab) if n in found.needed]
        last = {statements[n].cell: n for n in replacing if statements[n].cell}
        demos = {n for n in found.demos if n >= last.get(statements[n].cell, 0)}
        kept = [n for n in range(len(steps)) if n not in demos]
        replaced = order.replaced([statements[n] for n in kept], self.lab)
        return [
            replace(steps[n], is_needed=n in found.needed, replaces=replaced.get(position))
            for position, n in enumerate(kept)
        ]

    def with_statements(self, nodes: dict[int, ast.stmt]) -> "Program":
        """Return the program with these statements for the steps of those indices."""
        program = copy.copy(self)
        program.steps = [*self.steps]
        for index, node in nodes.items():
            step = self.steps[index]
            program.steps[index] = replace(step, statement=replace(step.statement, node=node))
        return program

    def with_source(self, unit: Unit, text: str) -> "Program":
        """Return the program as if that script or cell had that text."""
        return Program(self.work.with_source(unit, text), self.lab, self.as_main)

    def as_script(self) -> "Program | None":
        """Return the work as `python file.py` runs it, or None if importing it does the same."""
        if self.as_main or not any("__name__" in text for text in self.work.main.sources.values()):
            return None
        script = Program(self.work, self.lab, as_main=True)
        script.notes, script.statuses = self.notes, self.statuses
        known = {step.statement for step in self.steps}
        for step in script.steps:
            asks = isinstance(step.statement.node, ast.If) and "__name__" in step.statement.reads
            if step.is_needed and (asks or step.statement not in known):
                return script
        return None

    @cached_property
    def bound(self) -> set[str]:
        """Every name that the work binds, with "*" if it imports some without naming them."""
        statements = [each for document in self.documents for each in document.statements]
        return {name for each in statements for name in each.binds | each.reads & {"*"}}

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

    def quoting(self, text: Message, place: Place) -> tuple[Block, ...]:
        return Block("text", text), Block("code", self.text_at(place))

    @cached_property
    def problems(self) -> list[Problem]:
        """The syntax errors."""
        problems = []
        for error in self.broken:
            place, reason = Place(error.unit, error.line), printable(error.message)
            text = say("Syntax error in {place}: {reason}", place=place.words, reason=reason)
            problems.append(Problem(error.names, self.quoting(text, place), "syntax-error"))
        return problems

    def skipped(self, index: int, line: int, reason: Message | str, diagnosis: str = "") -> Problem:
        """Return the problem of a step that failed, or of the statement on `line` inside it."""
        statement = self.steps[index].statement
        inner = (each for each in ast.walk(statement.node) if isinstance(each, ast.stmt))
        node = next((each for each in inner if each.lineno == line), statement.node)
        names = {*dict(definitions_made(node)), *names_bound(node)}
        if isinstance(statement.node, ast.Try):  # the rest of its body did not run either
            names |= statement.binds
        if node is statement.node:
            names |= statement.actions.stores & short_names(self.lab)
        place = Place(statement.unit, node.lineno)
        text = say("Skipped a statement in {place}: {reason}", place=place.words, reason=reason)
        return Problem(frozenset(names), self.quoting(text, place), diagnosis)

    def remarks(self, name: str) -> list[Block]:
        """Return what in the layout of the work may be why that definition loses points."""
        statements = [step.statement for step in self.steps if step.module == MAIN]
        found = [*remarks.on_markdown(name.rpartition(".")[2], self.documents)]
        found += remarks.on_replaced(name, statements)
        return [Block("text", message) for message in found]

"""Compile the chosen work into what the student's process runs, and keep its lines for feedback."""

import __future__

import ast
import copy
import marshal
import warnings
from dataclasses import dataclass

from ..lab.lab import Lab
from ..selfcheck.feedback import Block
from ..selfcheck.language import _
from ..selfcheck.outcome import printable
from .choice import Work
from .documents import Statement, bindings, imported
from .slicing import Footprint, footprint, needed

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
    code: bytes


def guarded(node: ast.stmt) -> ast.stmt:
    """The statement, made to report a failure and let the next one run.

    A function whose default cannot be computed is still defined, with None for it.
    """
    wrapper = ast.parse(f"try: pass\nexcept BaseException: __failed__({node.lineno})").body[0]
    assert isinstance(wrapper, ast.Try)
    wrapper.body = [node]
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        if all(isinstance(default, ast.Constant) for default in node.args.defaults):
            return node
        retry = copy.deepcopy(node)
        retry.args.defaults = [
            d if isinstance(d, ast.Constant) else ast.copy_location(ast.Constant(None), d)
            for d in node.args.defaults
        ]
        wrapper.handlers[0].body.append(retry)
    return wrapper


def compiled(statement: Statement) -> bytes:
    node = statement.node
    if isinstance(node, ast.ClassDef):  # a member that fails must not take the class with it
        node = copy.copy(node)
        node.body = [*map(guarded, node.body)]
    elif isinstance(node, ast.FunctionDef):
        node = guarded(node)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Annotations stay unevaluated, so one that names a missing import costs nothing.
        flags = __future__.annotations.compiler_flag
        return marshal.dumps(compile(ast.Module([node], []), statement.unit, "exec", flags, True))


def needed_statements(work: Work, lab: Lab) -> dict[str, list[Statement]]:
    """By module. One joins only once a statement that is itself needed imports it."""
    documents = work.modules | {MAIN: work.main}
    own = {*documents, *work.packages}
    own |= {a for document in documents.values() for a, name in document.aliases() if name in own}
    names = {name.partition(".")[0] for name in lab.graded_names}
    located: list[tuple[str, Statement]] = []
    prints: list[Footprint] = []
    joined: list[str] = []
    joining = [*work.loose, MAIN]
    while joining:
        joined += joining
        located += [
            (name, statement) for name in joining for statement in documents[name].statements
        ]
        nodes = [statement.node for _name, statement in located]
        prints += [footprint(node, own) for node in nodes[len(prints) :]]
        kept = [located[index] for index in sorted(needed(nodes, prints, names))]
        rest = documents.keys() - set(joined)
        joining = sorted(rest and rest & imported(statement for _name, statement in kept))
    return {name: [statement for owner, statement in kept if owner == name] for name in joined}


class Program:
    def __init__(self, work: Work, lab: Lab) -> None:
        statements = needed_statements(work, lab)
        self.steps = [Step(name, s, compiled(s)) for name in statements for s in statements[name]]
        self.entry_points, self.modules = [*work.loose, MAIN], [*statements]
        self.packages = work.packages
        self.documents = [work.main, *(work.modules[name] for name in statements if name != MAIN)]
        self.sources = {unit: code for d in self.documents for unit, code in d.units.items()}
        self.notebooks = {document.name for document in self.documents if document.is_notebook}
        self.problems = [
            self.problem(_("Syntax error"), unit, e.line, e.message, e.names, "syntax-error")
            for document in self.documents
            for unit, e in document.broken
        ]

    def source_line(self, unit: str, line: int) -> tuple[str, str]:
        lines = self.sources.get(unit, "").split("\n")
        if unit not in self.sources or not 1 <= line <= len(lines):
            return "", ""
        file, _mark, cell = unit.rpartition("#")
        if file in self.notebooks:
            place = _("{file}, code cell {cell}, line {line}").format(
                file=file, cell=cell, line=line
            )
        else:
            place = _("{file}, line {line}").format(file=unit, line=line)
        return place, printable(lines[line - 1].strip())

    def problem(
        self, title: str, unit: str, line: int, reason: str, names: frozenset[str], diagnosis: str
    ) -> Problem:
        place, text = self.source_line(unit, line)
        sentence = _("{title} in {place}: {reason}").format(
            title=title, place=place, reason=printable(reason)
        )
        return Problem(names, (Block("text", sentence), Block("code", text)), diagnosis)

    def skipped(self, index: int, line: int, reason: str) -> Problem:
        """Step `index` failed or, if `line` is not 0, the member of a class on that line did."""
        statement = self.steps[index].statement
        node = statement.node
        if isinstance(node, ast.ClassDef):
            node = next((member for member in node.body if member.lineno == line), node)
        names = {name for name, _node in bindings(node)} | footprint(node, set()).writes
        diagnosis = "forbidden-import" if reason.startswith("ForbiddenImport") else ""
        title = _("Skipped a statement")
        return self.problem(title, statement.unit, node.lineno, reason, frozenset(names), diagnosis)

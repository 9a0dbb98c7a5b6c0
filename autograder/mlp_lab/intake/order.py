"""The order in which a document's statements run, and which of them may replace a definition."""

import ast
import builtins
from collections.abc import Iterator

from ..lab.lab import Lab
from .choice import Work, short_names
from .documents import Document
from .magics import RUN
from .statements import Statement

BUILTINS = {*dir(builtins)}


def spliced(document: Document, work: Work, seen: set[str]) -> Iterator[Statement]:
    """Its statements, with those of each file that it runs in their place. `seen` gains those."""
    for statement in document.statements:
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(call), [ast.Constant(str(name))])) if call == RUN:
                if name in work.modules and name not in seen:
                    seen.add(name)
                    yield from spliced(work.modules[name], work, seen)
            case _:
                yield statement


def imports(statements: list[Statement], module: str) -> bool:
    nodes = [each.node for each in statements if isinstance(each.node, ast.Import | ast.ImportFrom)]
    return any(module in (node.names[0].name, getattr(node, "module", "")) for node in nodes)


def targets(statement: Statement, classes: set[str]) -> set[str]:
    """What it defines or changes. Giving one of the lab's classes a method only adds to it."""
    actions, changed = statement.actions, set(statement.actions.stores)
    if isinstance(statement.node, ast.Expr):  # a call that is made only for its effect
        changed.update(name for name, _function in actions.calls | actions.passes)
    return {*statement.scope.binds, *statement.definitions, *changed - classes}


def classes_of(lab: Lab) -> set[str]:
    return {name.rpartition(".")[0] for name in lab.graded_names}


def runnable(statements: list[Statement], lab: Lab) -> list[Statement]:
    """A cell that could not run may add a definition, but never replaces one that did run."""
    if all(statement.could_run for statement in statements):
        return statements
    graded, classes = short_names(lab), classes_of(lab)
    taken = {name for each in statements if each.could_run for name in each.written} | BUILTINS
    return [
        each
        for each in statements
        if each.could_run
        or taken.isdisjoint(targets(each, classes))
        or (each.written & graded) - taken
    ]


def as_run(statements: list[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.as_main is not False]


def as_imported(statements: list[Statement]) -> list[Statement]:
    """Even so, `if __name__ == "__main__":` may supply a name that is otherwise missing."""
    outside = [statement for statement in statements if not statement.as_main]
    taken = {name for statement in outside for name in statement.scope.binds} | BUILTINS
    return [
        each
        for each in statements
        if not each.as_main or taken.isdisjoint(each.scope.binds | each.actions.stores)
    ]


def replaced(statements: list[Statement], lab: Lab) -> dict[int, int]:
    """For each statement that defines a name again, the first that had written it. Python is -1."""
    first = dict.fromkeys(BUILTINS, -1)
    found, classes = {}, classes_of(lab)
    for index, statement in enumerate(statements):
        names = targets(statement, classes)
        if earlier := [first[name] for name in names if name in first]:
            found[index] = min(earlier)
        for name in statement.written:
            first.setdefault(name, index)
    return found

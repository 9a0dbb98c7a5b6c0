"""Which of a document's statements run, in what order, and which replace a definition."""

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
    """Yield the statements, with those of a file in place of its `%run`. `seen` gains the file."""
    for statement in document.statements:
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(call), [ast.Constant(str(name))])) if call == RUN:
                if name in work.modules and name not in seen:
                    seen.add(name)
                    yield from spliced(work.modules[name], work, seen)
            case _:
                yield statement


def targets(statement: Statement, lab: Lab) -> set[str]:
    """Return what it defines or changes. Giving one of the lab's classes a method only adds."""
    actions, changed = statement.actions, set(statement.actions.stores)
    if isinstance(statement.node, ast.Expr):  # a call that is made only for its effect
        changed.update(name for name, _function in actions.calls | actions.passes)
    classes = {name.rpartition(".")[0] for name in lab.graded_names}
    # Two classes may each have a method of one name.
    members = () if isinstance(statement.node, ast.ClassDef) else statement.definitions
    return {*statement.binds, *members, *changed - classes}


def runnable(statements: list[Statement], lab: Lab, as_main: bool) -> list[Statement]:
    """Return the statements to run, for a script if `as_main` and otherwise for a module.

    Python would not reach those in a broken cell, or under a module's main guard. They may add a
    name, but never replace one.
    """
    statements = [each for each in statements if not (as_main and each.as_main is False)]
    reached = {each for each in statements if each.could_run and (as_main or not each.as_main)}
    taken = BUILTINS.union(*(each.written for each in reached))
    missing = short_names(lab) - taken
    return [
        each
        for each in statements
        if each in reached or taken.isdisjoint(targets(each, lab)) or each.written & missing
    ]


def replaced(statements: list[Statement], lab: Lab) -> dict[int, int]:
    """Return, for each statement that defines a name again, the first that defined it.

    Both are given by their index. That of Python's own names is -1.
    """
    first, found = dict.fromkeys(BUILTINS, -1), {}
    for index, statement in enumerate(statements):
        if earlier := [first[name] for name in targets(statement, lab) if name in first]:
            found[index] = min(earlier)
        for name in statement.written:
            first.setdefault(name, index)
    return found

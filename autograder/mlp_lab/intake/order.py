"""The order in which a document's statements run, and which of them may replace a definition."""

import ast
import builtins
from collections.abc import Iterator

from .choice import Work
from .documents import Document
from .magics import RUN
from .statements import Statement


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


def runnable(statements: list[Statement], graded: set[str]) -> list[Statement]:
    """A cell that could not run may add a definition, but never replaces one that did run."""
    if all(statement.could_run for statement in statements):
        return statements
    taken = {name for each in statements if each.could_run for name in each.written}
    return [
        each
        for each in statements
        if each.could_run
        or taken.isdisjoint([*each.scope.binds, *each.definitions])
        or (each.written & graded) - taken
    ]


def as_run(statements: list[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.as_main is not False]


def as_imported(statements: list[Statement]) -> list[Statement]:
    """Even so, `if __name__ == "__main__":` may supply a name that is otherwise missing."""
    outside = [statement for statement in statements if not statement.as_main]
    taken = {name for statement in outside for name in statement.scope.binds} | {*dir(builtins)}
    return [
        each
        for each in statements
        if not each.as_main or taken.isdisjoint(each.scope.binds | each.actions.stores)
    ]


def replaced(statements: list[Statement]) -> dict[int, int]:
    """For each statement that defines a name again, the first that had written it."""
    first: dict[str, int] = {}
    found = {}
    for index, statement in enumerate(statements):
        names = statement.scope.binds | statement.definitions.keys()
        if earlier := [first[name] for name in names if name in first]:
            found[index] = min(earlier)
        for name in statement.written:
            first.setdefault(name, index)
    return found

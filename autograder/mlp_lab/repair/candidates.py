"""The edits to try, in rounds from the likeliest to the most remote."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from . import expression_edits, statement_edits
from .evidence import Place
from .rewriting import FUNCTIONS, Edit, with_edit
from .scope import Scope
from .sieve import Sieve
from .suspects import Definition


class Round(IntEnum):
    LIKELY = 0
    PLAUSIBLE = 1
    MISSING = 2
    REMOTE = 3


MOVES = {Round.LIKELY: "beside", Round.PLAUSIBLE: "across a loop", Round.REMOTE: "along its block"}


@dataclass(eq=False)
class Candidate:
    definition: Definition
    edit: Edit

    @property
    def place(self) -> Place:
        return Place(self.definition.unit, self.edit.line)

    @property
    def changed(self) -> dict[Definition, ast.stmt]:
        return {self.definition: with_edit(self.definition.node, self.edit)}

    @property
    def diff(self) -> str:
        return diff(ast.unparse(self.definition.node), ast.unparse(self.changed[self.definition]))

    @property
    def size(self) -> int:
        """How much of the student's code it touches. Of two fixes, the smaller is the likelier."""
        site = self.edit.site
        return len([*ast.walk(site)]) if isinstance(site, ast.expr) else 3 * len(self.edit.replace)


def diff(before: str, after: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=1, lineterm="")
    return "\n".join("..." if line.startswith("@@") else line for line in [*lines][3:])


def options(site: ast.expr, scope: Scope, round: Round, raised: bool) -> Iterator[ast.expr]:
    if round is Round.LIKELY:
        yield from expression_edits.likely(site, scope)
    elif round is Round.PLAUSIBLE:
        yield from expression_edits.plausible(site, scope, raised)
    elif round is Round.REMOTE:
        yield from expression_edits.remote(site, scope)


def edits(scope: Scope, sieve: Sieve, round: Round) -> Iterator[Edit]:
    for site in scope.editable:
        raised = (scope.definition.unit, getattr(site, "lineno", 0)) in sieve.errors
        may_matter = site in sieve.reached and site not in scope.printed
        if isinstance(site, ast.expr) and (raised or may_matter):
            yield from (Edit(site, {site: new}) for new in options(site, scope, round, raised))
        elif isinstance(site, ast.stmt) and may_matter and round <= Round.PLAUSIBLE:
            yield from statement_edits.changes(site, scope, round is Round.LIKELY)
    for function in (node for node in scope.nodes if isinstance(node, FUNCTIONS)):
        if round is Round.MISSING:
            yield from statement_edits.counterparts(function, scope)
            yield from statement_edits.insertions(function, scope)
        else:
            yield from statement_edits.moves(function).get(MOVES[round], ())


def is_suspicious(candidate: Candidate, sieve: Sieve) -> bool:
    """Whether its line raised, or is run by failing cases alone."""
    only_failing = bool(sieve.innocent) and candidate.edit.site not in sieve.innocent
    return only_failing or candidate.place in sieve.errors


def batches(scopes: list[Scope], sieve: Sieve) -> Iterator[list[Candidate]]:
    for round in Round:
        found = [Candidate(s.definition, edit) for s in scopes for edit in edits(s, sieve, round)]
        if round is Round.LIKELY:
            yield found
        else:  # a large round is split, so that the suspicious lines can end it early
            yield [each for each in found if is_suspicious(each, sieve)]
            yield [each for each in found if not is_suspicious(each, sieve)]


def rivals(fix: Candidate, scope: Scope) -> list[Candidate]:
    """Other readings of a fix that adds or moves a statement: where else one may be missing."""
    added = [each for new in (fix.edit.before | fix.edit.after).values() for each in new]
    if len(added) != 1:
        return []
    (statement,), function = added, fix.definition.node
    if not fix.edit.replace:
        found = statement_edits.everywhere(statement, function)
    elif isinstance(statement, ast.Assign):
        found = statement_edits.insertions(function, scope, ast.unparse(statement.targets[0]))
    else:
        return []
    return [Candidate(fix.definition, edit) for edit in found]

"""Edits that take a piece of a right solution, with its variables matched to the student's."""

import ast
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from ..checks.model import Part, RightSolution
from .ingredients import Ingredients, family, names_in
from .merit import operations
from .moves import Gap, needs_a_loop
from .patterns import NOWHERE, NotAssignable, code, filled, template
from .progress import share_reached
from .rewriting import Edit
from .trials import Observation

OPERAND = "OPERAND"
"""In a piece that wraps an expression, the place of that expression."""
MOST_READINGS = 3


def counterparts(right: RightSolution, at_hand: Ingredients, seen: Observation) -> dict[str, list]:
    """Return, for each variable of a right solution, the student's code that gives its values."""
    theirs: dict[tuple[str, str], list[float]] = {}
    for site in (site for site in at_hand.nodes if seen.values.get(site)):
        if (
            isinstance(site, ast.Name)
            or isinstance(site, ast.Subscript)
            and not operations(site)[1:]
        ):
            key = ast.unparse(site), family(seen.kinds[site])
            theirs.setdefault(key, []).extend(seen.values[site])
    found = {ours: [code(own)] for ours, own in zip(right.parameters, at_hand.parameters)}
    for name, (kind, values) in right.variables.items():
        shares = {
            text: share_reached(values, own) + share_reached(own, values)
            for (text, own_kind), own in theirs.items()
            if own_kind == family(kind) and values
        }
        best = sorted(filter(shares.get, shares), key=lambda text: (-shares[text], len(text)))
        found[name] = [code(text) for text in best[:2]]
        if not best and name in at_hand.variables:
            found[name] = [code(name)]
    for name, text in right.formulas.items():  # a value that the student has not named
        found[name] += islice(readings(text, found), 1)
    return found


def readings(text: str, variables: dict[str, list]) -> Iterator[Any]:
    """Yield a piece in the student's words. Nothing if one of its variables has no counterpart."""
    names = [name for name in dict.fromkeys(names_in(template(text)[0])) if name in variables]
    for choice in islice(product(*(variables[name] for name in names)), MOST_READINGS):
        try:
            yield code(text, **dict(zip(names, choice)))
        except NotAssignable:
            continue


def borrowings(
    part: Part, at_hand: Ingredients, gaps: list[Gap], seen: Observation
) -> Iterator[Edit]:
    """Yield each piece in place of an expression, around one, or as a missing statement."""
    pieces: dict[tuple[str, str], Any] = {}
    for right in part.right_solutions:
        variables = counterparts(right, at_hand, seen)
        for kind, text in right.pieces:
            pieces |= {(kind, ast.unparse(piece)): piece for piece in readings(text, variables)}
    written = {ast.unparse(node) for node in operations(at_hand.node)}
    for (kind, text), piece in pieces.items():
        if kind == "statement":
            edits = as_statement(piece, at_hand, gaps)
        else:
            edits = as_expression(piece, family(kind), OPERAND in text, at_hand, gaps)
        new = sum(ast.unparse(node) not in written for node in operations(piece))
        for edit in edits:
            edit.borrowed = max(new, 1)
            yield edit


def as_statement(piece: Any, at_hand: Ingredients, gaps: list[Gap]) -> Iterator[Edit]:
    statement = piece if isinstance(piece, ast.stmt) else ast.Expr(piece, **NOWHERE)
    wanted = {"last"} if isinstance(piece, ast.Return) else {"block-end", "by-loop", "at-start"}
    for gap in gaps:
        if gap.tags & wanted and (gap.in_loop or not needs_a_loop(piece)):
            yield gap.adding([statement])
    for site, tags in at_hand.editable.items():
        is_simple = isinstance(site, ast.Assign | ast.AugAssign | ast.Expr | ast.Pass | ast.Raise)
        is_useless = (
            "raising" in tags or isinstance(site, ast.Pass) or tags >= {"discarded", "assigns"}
        )
        if is_simple and is_useless and not needs_a_loop(piece):
            yield Edit(site, {site: [statement]})


def as_expression(
    piece: ast.expr, kind: str, wraps: bool, at_hand: Ingredients, gaps: list[Gap]
) -> Iterator[Edit]:
    roles = {"result", "name", "operation"} if wraps else {"result", "tested", "iterated"}
    for site, tags in at_hand.editable.items():
        is_alike = family(at_hand.kinds.get(site, "")) == kind or "unknown" in tags and not wraps
        if isinstance(site, ast.expr) and is_alike and tags & roles:
            yield Edit(site, {site: filled(piece, {OPERAND: site}) if wraps else piece})
    for name in at_hand.parameters if wraps and gaps else ():
        if kind in map(family, at_hand.variables[name]):
            wrapped = filled(piece, {OPERAND: code(name)})
            yield gaps[0].adding([code("a = b", a=code(name), b=wrapped)])

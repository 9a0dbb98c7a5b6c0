"""Edits that take a piece of a right solution, with its variables matched to the student's."""

import ast
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from ..checks.model import Part, RightSolution
from .candidates import Editor
from .dead_code import operations
from .ingredients import Ingredients, family
from .moves import needs_a_loop
from .patterns import NOWHERE, NotAssignable, code, filled, names_in, template
from .progress import share_reached
from .rewriting import Edit
from .trials import Observation

OPERAND = "OPERAND"
"""In a piece that wraps an expression, the place of that expression."""
MOST_READINGS = 3


def counterparts(right: RightSolution, own: Ingredients, seen: Observation) -> dict[str, list]:
    """Return, for each variable of a right solution, the student's code that gives its values."""
    theirs: dict[tuple[str, str], list[float]] = {}
    for site in (site for site in own.nodes if seen.values.get(site)):
        is_plain_item = isinstance(site, ast.Subscript) and len(operations(site)) == 1
        if isinstance(site, ast.Name) or is_plain_item:
            key = ast.unparse(site), family(seen.kinds[site])
            theirs.setdefault(key, []).extend(seen.values[site])
    found = {ours: [code(name)] for ours, name in zip(right.parameters, own.parameters)}
    for name, (kind, values) in right.variables.items():
        shares = {
            text: share_reached(values, their) + share_reached(their, values)
            for (text, their_kind), their in theirs.items()
            if their_kind == family(kind) and values
        }
        best = sorted(filter(shares.get, shares), key=lambda text: (-shares[text], len(text)))
        found[name] = [code(text) for text in best[:2]]
        if not best and name in own.variables:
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


def borrowings(part: Part, editor: Editor, seen: Observation) -> Iterator[Edit]:
    """Yield each piece in place of an expression, around one, or as a missing statement."""
    pieces: dict[tuple[str, str], Any] = {}
    for right in part.right_solutions:
        variables = counterparts(right, editor.own, seen)
        for kind, text in right.pieces:
            pieces |= {(kind, ast.unparse(piece)): piece for piece in readings(text, variables)}
    written = {ast.unparse(node) for node in operations(editor.own.node)}
    for (kind, text), piece in pieces.items():
        if kind == "statement":
            edits = as_statement(piece, editor)
        else:
            edits = as_expression(piece, family(kind), OPERAND in text, editor)
        new = sum(ast.unparse(node) not in written for node in operations(piece))
        for edit in edits:
            edit.borrowed = max(new, 1)
            yield edit


def as_statement(piece: Any, editor: Editor) -> Iterator[Edit]:
    """Yield the piece in each gap that suits it, and in place of each useless statement."""
    statement = piece if isinstance(piece, ast.stmt) else ast.Expr(piece, **NOWHERE)
    wanted = {"last"} if isinstance(piece, ast.Return) else {"block-end", "by-loop", "at-start"}
    for gap in editor.gaps:
        if gap.tags & wanted and (gap.in_loop or not needs_a_loop(piece)):
            yield gap.adding([statement])
    for site, tags in editor.sites.items():
        is_simple = isinstance(site, ast.Assign | ast.AugAssign | ast.Expr | ast.Pass | ast.Raise)
        is_useless = (
            "raising" in tags or isinstance(site, ast.Pass) or tags >= {"discarded", "assigns"}
        )
        if is_simple and is_useless and not needs_a_loop(piece):
            yield Edit(site, {site: [statement]})


def as_expression(piece: ast.expr, kind: str, wraps: bool, editor: Editor) -> Iterator[Edit]:
    """Yield the piece in place of, or around, each expression with its kind of value."""
    own, gaps = editor.own, editor.gaps
    roles = {"result", "name", "operation"} if wraps else {"result", "tested", "iterated"}
    for site, tags in editor.sites.items():
        is_alike = family(own.kinds.get(site, "")) == kind or "unknown" in tags and not wraps
        if isinstance(site, ast.expr) and is_alike and tags & roles:
            yield Edit(site, {site: filled(piece, {OPERAND: site}) if wraps else piece})
    for name in own.parameters if wraps and gaps else ():
        if kind in map(family, own.variables[name]):
            wrapped = filled(piece, {OPERAND: code(name)})
            yield gaps[0].adding([code("a = b", a=code(name), b=wrapped)])

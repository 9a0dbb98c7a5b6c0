"""The gaps between a function's statements, and the edits that move statements among them."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..checks.statements import FUNCTIONS
from .patterns import copy_of
from .rewriting import LOOPS, Edit, is_site

NEAR = 3
"""How many gaps away a move is still a slip of indentation or of order."""


@dataclass(eq=False)
class Gap:
    """A place between two statements, or at an end of a block."""

    owner: ast.AST
    block: list[ast.stmt]
    index: int
    in_loop: bool

    @property
    def neighbour(self) -> ast.stmt:
        return self.block[max(self.index - 1, 0)]

    @property
    def borders_a_loop(self) -> bool:
        at_an_end = self.index in (0, len(self.block)) and isinstance(self.owner, LOOPS)
        beside = self.block[max(self.index - 1, 0) : self.index + 1]
        return at_an_end or any(isinstance(statement, LOOPS) for statement in beside)

    @property
    def tags(self) -> set[str]:
        """What edits.toml may ask of it."""
        follows, is_outermost = self.block[self.index :], isinstance(self.owner, FUNCTIONS)
        tags = {
            "at-start": is_outermost and not self.index,
            "at-end": not follows and not self.in_loop,
            "block-end": not follows or isinstance(follows[0], ast.Return),
            "before-return": follows and isinstance(follows[0], ast.Return),
            "last": not follows,
            "in-loop": self.in_loop,
            "by-loop": self.borders_a_loop,
            "after-simple": self.index and not hasattr(self.neighbour, "body"),
        }
        return {tag for tag, holds in tags.items() if holds}

    def adding(self, statements: list[ast.stmt]) -> Edit:
        edit = Edit(self.neighbour)
        (edit.after if self.index else edit.before)[self.neighbour] = statements
        return edit

    def taking(self, statements: list[ast.stmt]) -> Edit:
        """Return the edit that moves these statements here."""
        edit = self.adding(statements)
        edit.site, edit.replace = statements[0], {statement: [] for statement in statements}
        return edit


def gaps_in(owner: ast.AST, in_loop: bool = False) -> Iterator[Gap]:
    """Yield the gaps in the order of the text, but not those of a function inside the function."""
    for field in ("body", "orelse", "finalbody"):
        block = [each for each in getattr(owner, field, ()) if is_site(each, owner)]
        looping = in_loop or field == "body" and isinstance(owner, LOOPS)
        for index, statement in enumerate(block):
            yield Gap(owner, block, index, looping)
            if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                yield from gaps_in(statement, looping)
        if block:
            yield Gap(owner, block, len(block), looping)


def needs_a_loop(node: ast.AST) -> bool:
    if isinstance(node, ast.Break | ast.Continue):
        return True
    return not isinstance(node, LOOPS) and any(map(needs_a_loop, ast.iter_child_nodes(node)))


def runs_of(gaps: list[Gap]) -> Iterator[tuple[list[ast.stmt], int, int]]:
    """Yield one statement, two, or the rest of a block, with the indices of the gaps around it."""
    places = {(id(gap.block), gap.index): place for place, gap in enumerate(gaps)}
    for start, gap in enumerate(gaps):
        rest = gap.block[gap.index :]
        if rest and not isinstance(rest[0], FUNCTIONS):
            for length in sorted({1, min(2, len(rest)), len(rest)}):
                yield rest[:length], start, places[id(gap.block), gap.index + length]


def moves(gaps: list[Gap]) -> dict[str, list[Edit]]:
    """Return the moves by round: to beside their place, across a loop, or along their block."""
    found = defaultdict(list)
    for run, start, end in runs_of(gaps):
        is_simple = len(run) == 1 and not hasattr(run[0], "body")
        stays_in_loop = any(map(needs_a_loop, run))
        for place, target in enumerate(gaps):
            distance = max(start - place, place - end)
            if distance <= 0 or stays_in_loop and not target.in_loop:
                continue
            passed = gaps[place : start + 1] if place < start else gaps[end : place + 1]
            only_indents = distance <= NEAR and len({id(g.block) for g in passed}) == len(passed)
            if only_indents or distance <= NEAR and len(run) == 1:
                found["likely"].append(target.taking(run))
            elif is_simple and target.borders_a_loop:
                found["plausible"].append(target.taking(run))
            elif is_simple and target.block is gaps[start].block:
                found["remote"].append(target.taking(run))
        match run:
            case [ast.If(orelse=[]) as first, ast.If() as second]:  # an `if` that was an `elif`
                joined = copy_of(first, orelse=[second])
                found["likely"].append(Edit(second, {first: [joined], second: []}))
    return found

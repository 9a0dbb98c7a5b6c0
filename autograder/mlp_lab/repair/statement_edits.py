"""Edits of whole statements: changed, deleted, moved, or added where one is missing."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from .expression_edits import OPERATORS, binary
from .rewriting import (
    ANYWHERE,
    FUNCTIONS,
    LOOPS,
    Edit,
    code,
    copy_of,
    filled,
    is_site,
    statement_of,
)
from .scope import Scope, family, names_in

NEAR = 3
"""How many gaps away a move is still a slip of indentation or of order."""
STORE, LOAD = ast.Store(), ast.Load()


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

    def edit(self, site: ast.AST, statements: list[ast.stmt], removed: list[ast.stmt]) -> Edit:
        edit = Edit(site, {statement: [] for statement in removed})
        (edit.after if self.index else edit.before)[self.neighbour] = statements
        return edit


def gaps_in(owner: ast.AST, in_loop: bool = False) -> Iterator[Gap]:
    """In the order of the text. Functions inside the function are left to their own turn."""
    for field in ("body", "orelse", "finalbody"):
        block = [each for each in getattr(owner, field, ()) if is_site(each, owner, field)]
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


def names_read(statement: ast.stmt) -> set[str]:
    stored = {
        n.id
        for n in ast.walk(statement)
        if isinstance(n, ast.Name) and n.ctx.__class__ is ast.Store
    }
    return names_in(statement) - stored


def assign(target: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([copy_of(target, ctx=STORE)], value, **ANYWHERE)


def update(target: ast.expr, operator: ast.operator, value: ast.expr) -> ast.stmt:
    return ast.AugAssign(copy_of(target, ctx=STORE), operator, value, **ANYWHERE)


def other_forms(statement: ast.stmt) -> Iterator[ast.stmt]:
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=[first, second]) as pair]):
            yield copy_of(statement, targets=[copy_of(pair, elts=[second, first])])
        case ast.For(target=ast.Tuple(elts=[first, second]) as pair):
            yield copy_of(statement, target=copy_of(pair, elts=[second, first]))
        case ast.Assign(
            targets=[ast.Name() | ast.Subscript() | ast.Attribute() as target], value=value
        ):
            yield from (
                update(target, operator, value) for operator in (ast.Add(), ast.Sub(), ast.Mult())
            )
            yield assign(code("x[...]", x=copy_of(target, ctx=LOAD)), value)
            yield code("return x", x=value)
        case ast.AugAssign(target=target, op=operator, value=value):
            yield assign(target, value)
            yield assign(target, binary(copy_of(target, ctx=LOAD), operator, value))
            yield from (copy_of(statement, op=new()) for new in OPERATORS.get(type(operator), ()))
        case ast.Expr(
            value=ast.Compare(left=ast.Name() | ast.Subscript() as target, comparators=[value])
        ):
            yield assign(target, value)
        case ast.Expr(value=value) if not isinstance(value, ast.Yield | ast.YieldFrom):
            yield code("return x", x=value)
            operands = [*getattr(value, "args", ())[:1], getattr(value, "left", None)]
            operands.append(getattr(getattr(value, "func", None), "value", None))
            yield from (assign(each, value) for each in operands if isinstance(each, ast.Subscript))
        case ast.Continue():
            yield ast.Break(**ANYWHERE)
        case ast.Break():
            yield ast.Continue(**ANYWHERE)


def other_targets(statement: ast.stmt, scope: Scope) -> Iterator[ast.stmt]:
    """The value goes to another variable, or to one where it was lost."""
    local = [name for name in scope.variables if name in scope.assigned or "." in name]
    local += [node.arg for node in scope.nodes if isinstance(node, ast.arg) and node.arg != "self"]
    match statement:
        case (
            ast.Assign(targets=[ast.Name() | ast.Attribute()], value=value) | ast.Expr(value=value)
        ):
            kind = scope.kinds.get(value, "none")
            for target in scope.variables_like(kind) if kind != "none" else ():
                if ast.unparse(target) in local:
                    yield assign(target, value)
        case ast.AugAssign(target=ast.Name(), op=operator, value=value):
            yield from (update(code(name), operator, value) for name in scope.assigned)


def changes(statement: ast.stmt, scope: Scope, likely: bool) -> Iterator[Edit]:
    if likely:
        yield Edit(statement, {statement: []})
        if isinstance(statement, ast.If) and not statement.orelse:
            yield Edit(statement, {statement: statement.body})
    others = other_forms(statement) if likely else other_targets(statement, scope)
    yield from (Edit(statement, {statement: [other]}) for other in others)


def runs_of(gaps: list[Gap]) -> Iterator[tuple[list[ast.stmt], int, int]]:
    """One statement, two, or the rest of a block, with the places of the gaps on each side."""
    places = {(id(gap.block), gap.index): place for place, gap in enumerate(gaps)}
    for start, gap in enumerate(gaps):
        rest = gap.block[gap.index :]
        if rest and not isinstance(rest[0], FUNCTIONS):
            for length in sorted({1, min(2, len(rest)), len(rest)}):
                yield rest[:length], start, places[id(gap.block), gap.index + length]


@lru_cache(8)
def moves(function: ast.AST) -> dict[str, list[Edit]]:
    """By how far they go: "beside" their place, "across a loop", or "along its block"."""
    gaps, found = [*gaps_in(function)], defaultdict(list)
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
                found["beside"].append(target.edit(run[0], run, run))
            elif is_simple and target.borders_a_loop:
                found["across a loop"].append(target.edit(run[0], run, run))
            elif is_simple and target.block is gaps[start].block:
                found["along its block"].append(target.edit(run[0], run, run))
        match run:
            case [ast.If(orelse=[]) as first, ast.If() as second]:  # an `if` that was an `elif`
                joined = copy_of(first, orelse=[second])
                found["beside"].append(Edit(second, {first: [joined], second: []}))
    return found


def statements_on(name: str, scope: Scope, is_tested: bool) -> Iterator[tuple[bool, ast.stmt]]:
    """What could be missing for one variable. `is_tested` if it may end a `while` loop."""
    variable, kinds = code(name), {*map(family, scope.variables[name])}
    is_real = not kinds.isdisjoint(["float", "vector"])
    for other in scope.variables_like(*kinds or [None]):
        if (other_name := ast.unparse(other)) != name:
            if other_name in scope.assigned:
                yield True, assign(variable, other)
            if is_tested or is_real and other_name in scope.unread:
                yield True, update(variable, ast.Add(), other)
    if "int" in kinds:
        yield from ((True, update(variable, step, code("1"))) for step in (ast.Add(), ast.Sub()))
    if "list" in kinds:
        yield False, statement_of(code("x.reverse()", x=variable))
        for item in scope.unread if name in scope.grown else scope.assigned:
            yield True, statement_of(code("x.append(y)", x=variable, y=code(item)))
    if is_real:
        for count in [*scope.lengths, *map(code, scope.unread)]:
            yield False, assign(variable, binary(variable, ast.Div(), count))
    yield False, code("return x", x=variable)


def missing_statements(scope: Scope) -> Iterator[tuple[bool, ast.stmt]]:
    """Statements made of the function's own pieces, each with whether it belongs in a loop."""
    tested = set().union(*(names_in(n.test) for n in scope.nodes if isinstance(n, ast.While)))
    loops = [node for node in scope.nodes if isinstance(node, ast.For | ast.comprehension)]
    set_by_loops = set().union(*(names_in(loop.target) for loop in loops))
    for name in scope.assigned:
        if name not in set_by_loops or name in tested:
            yield from statements_on(name, scope, name in tested)
    yield True, ast.Break(**ANYWHERE)
    for node in scope.nodes:
        match node:
            case ast.Expr(value=ast.Call(args=[*first, last]) as call) if first:
                # The same call once more, as when a value that was changed is put back.
                for value in scope.variables_like(scope.kinds.get(last)):
                    yield True, statement_of(copy_of(call, args=[*first, value]))
            case ast.Assign(value=ast.Constant() | ast.List() | ast.Dict() | ast.Name()):  # a reset
                yield True, node


def counterparts(function: ast.AST, scope: Scope) -> Iterator[Edit]:
    """A statement again, for another attribute and a variable that nothing reads; or a clipping."""
    gaps = [*gaps_in(function)]
    for gap in (gap for gap in gaps if gap.index and not hasattr(gap.neighbour, "body")):
        for twin in scope.twins(gap.neighbour, scope.attributes):
            new = twin if isinstance(twin, ast.stmt) else statement_of(twin)
            swaps = [
                {old: code(other)} for old in sorted(names_read(new)) for other in scope.unread
            ]
            yield from (gap.edit(gap.neighbour, [filled(new, swap)], []) for swap in [{}, *swaps])
    for gap in gaps[:1]:
        for array in (code(node.arg) for node in ast.walk(function) if isinstance(node, ast.arg)):
            for bound in map(code, scope.unread):
                clipped = assign(array, code("np.clip(x, y, 1 - y)", x=array, y=bound))
                yield gap.edit(gap.neighbour, [clipped], [])


def everywhere(statement: ast.stmt, function: ast.AST) -> Iterator[Edit]:
    gaps = [gap for gap in gaps_in(function) if gap.in_loop or not needs_a_loop(statement)]
    return (gap.edit(gap.neighbour, [statement], []) for gap in gaps)


def insertions(function: ast.AST, scope: Scope, variable: str = "") -> Iterator[Edit]:
    """At the ends of blocks and beside loops, where a statement is most often forgotten."""
    if not variable:
        missing = missing_statements(scope)
    else:
        missing = statements_on(variable, scope, False) if variable in scope.assigned else iter(())
    unique = {ast.dump(new): (looping, new) for looping, new in missing}
    for gap in gaps_in(function):
        follows = gap.block[gap.index : gap.index + 1]
        at_the_end = not follows or isinstance(follows[0], ast.Return)
        if gap.neighbour in scope.kinds and not isinstance(gap.neighbour, ast.Break | ast.Return):
            for looping, new in unique.values():
                if looping:
                    wanted = gap.in_loop and (at_the_end or gap.borders_a_loop)
                else:
                    wanted = at_the_end
                if wanted:
                    yield gap.edit(gap.neighbour, [new], [])

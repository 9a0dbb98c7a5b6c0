"""Search for one small edit of the student's own code that passes every check.

Edits are tried in rounds, the likeliest first. A round is compiled once, and sifted through a few
cases. What is left is confirmed on all the cases, in a fresh process. Only counts bound the
search, so it finds the same fix on any machine.
"""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..lab.solution import definitions
from ..selfcheck.naming import Finding
from . import expression_edits, statement_edits
from .rewriting import FUNCTIONS, Edit, with_edit, with_switches
from .running import Item, call_of, items_of
from .scope import Scope
from .suspects import Definition, steps_with
from .trying import MOST_WATCHED_TICKS, Observation, Trials

MOST_NODES = 4000
"""Larger code is not searched."""
MOST_EDITS = 5000
MOST_TICKS = 1_500_000
"""Over all the edits: code that loops more gets fewer of them."""
MOST_CONFIRMATIONS = 6
MOST_LINES = 2
LIKELY, PLAUSIBLE, MISSING, REMOTE = range(4)

Place = tuple[str, int]
"""A script or cell, and a line of it."""


@dataclass
class Candidate:
    definition: Definition
    edit: Edit

    @property
    def place(self) -> Place:
        return self.definition.unit, self.edit.line

    @property
    def changed(self) -> dict[Definition, ast.stmt]:
        return {self.definition: with_edit(self.definition.node, self.edit)}

    @property
    def diff(self) -> str:
        return diff(ast.unparse(self.definition.node), ast.unparse(self.changed[self.definition]))


def diff(before: str, after: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=1, lineterm="")
    return "\n".join("..." if line.startswith("@@") else line for line in [*lines][3:])


def spread(items: list[Item], count: int) -> list[Item]:
    """The cheapest, then others from across the list."""
    by_effort = sorted(items, key=lambda item: (item[1].effort, item[1].size))
    return [*dict.fromkeys(by_effort[k * len(items) // count] for k in range(count) if items)]


def cheapest_of_each_check(items: list[Item]) -> list[Item]:
    by_check = {
        item[0]: item for item in sorted(items, key=lambda item: -item[1].effort - item[1].size)
    }
    return sorted(by_check.values(), key=items.index)


@dataclass
class Search:
    trials: Trials
    finding: Finding
    suspects: list[Definition]
    everything: list[Definition]
    cleared: set[str]
    """The graded names that are right, or that a right version stands in for."""
    fixes: list[Candidate] = field(default_factory=list)
    """Each on a line of its own."""
    near: Candidate | None = None
    """An edit that mends the first check to fail, though not everything."""
    confirmations: int = 0

    def __post_init__(self) -> None:
        failures = self.finding.wrong_results or self.finding.failures
        failing = [(failure.check, failure.case) for failure in failures]
        stopped = [item for item, f in zip(failing, failures) if f.actual.stopped]
        items = items_of(self.finding.part)
        known = items[: items.index(stopped[0])] if stopped else items
        passing = [item for item in known if item not in failing]
        self.first = spread([item for item in failing if item[0] is failing[0][0]], 3)
        others = spread(cheapest_of_each_check(failing)[1:], 2)
        self.failing = [*self.first, *others]
        self.passing = spread([item for item in passing if item[0].core] or passing, 3)
        small = [item for item in items if item[1].size]  # the others make large inputs themselves
        sieve = [*self.failing, *self.passing, *cheapest_of_each_check(small)]
        self.sieve = [*dict.fromkeys(sieve)]
        self.errors = {(e.file, e.line) for f in failures if (e := f.actual.error)}

    def observe(self) -> None:
        code = {suspect: suspect.node for suspect in self.suspects}
        seen = self.trials.watch(code, [*map(call_of, self.failing + self.passing)])
        self.observations: list[Observation] = seen
        failed, passed = seen[: len(self.failing)], seen[len(self.failing) :]
        self.kinds = {site: kind for each in seen[::-1] for site, kind in each.kinds.items()}
        # An edit cannot mend a case that never reaches it.
        self.reached = set.intersection(*(set(each.kinds) for each in failed))
        functions = [s.node for s in self.suspects if isinstance(s.node, FUNCTIONS)]
        self.reached.update(value for function in functions for value in function.args.defaults)
        self.innocent = set().union(*(each.kinds for each in passed))
        ended = [
            (o, item)
            for o, item in zip(seen, self.failing + self.passing)
            if o.ticks <= MOST_WATCHED_TICKS
        ]
        self.pace = max(
            (each.ticks / item[1].effort for each, item in ended if item[1].effort), default=0
        )

    def most_ticks(self, item: Item) -> int:
        """Ample for code that loops like the student's, or like the reference."""
        case = item[1]
        return int(case.effort * max(1, 4 * self.pace)) + (case.size or MOST_WATCHED_TICKS * 100)

    def edits_of(self, suspect: Definition, scope: Scope, round: int) -> Iterator[Edit]:
        operands = {c for n in suspect.nodes if isinstance(n, ast.BinOp) for c in (n.left, n.right)}
        for site in scope.editable:
            raised_here = (suspect.unit, getattr(site, "lineno", 0)) in self.errors
            if site not in self.reached and not (raised_here and isinstance(site, ast.expr)):
                continue
            if isinstance(site, ast.stmt):
                if round in (LIKELY, PLAUSIBLE):
                    yield from statement_edits.changes(site, scope, round == LIKELY)
            elif isinstance(site, ast.expr) and round != MISSING:
                if round == LIKELY:
                    options = expression_edits.likely(site, scope)
                elif round == PLAUSIBLE:
                    options = expression_edits.plausible(site, scope, raised_here)
                else:
                    options = expression_edits.remote(site, scope, site not in operands)
                yield from (Edit(site, {site: option}) for option in options)
        for function in (node for node in suspect.nodes if isinstance(node, FUNCTIONS)):
            if round == MISSING:
                yield from statement_edits.insertions(function, scope)
            else:
                far = {LIKELY: 0, PLAUSIBLE: 1, REMOTE: 2}[round]
                yield from (
                    edit for how_far, edit in statement_edits.moves(function) if how_far == far
                )

    def rounds(self, last: int) -> Iterator[list[Candidate]]:
        lab, part = self.trials.session.lab, self.finding.part
        reference = definitions(lab.solution)[part.name]
        scopes = {
            s: Scope(s, self.suspects, self.everything, self.kinds, reference)
            for s in self.suspects
        }
        for round in range(last + 1):
            found = [
                Candidate(s, edit) for s in scopes for edit in self.edits_of(s, scopes[s], round)
            ]
            suspicious = [each for each in found if self.is_suspicious(each)]
            others = [each for each in found if not self.is_suspicious(each)]
            yield from [suspicious + others] if round == LIKELY else [suspicious, others]

    def is_suspicious(self, candidate: Candidate) -> bool:
        """Whether its line raised, or is run by failing cases alone."""
        only_failing = bool(self.innocent) and candidate.edit.site not in self.innocent
        return only_failing or candidate.place in self.errors

    def run(self, last_round: int = REMOTE) -> None:
        if not 0 < sum(len(suspect.nodes) for suspect in self.suspects) <= MOST_NODES:
            return
        self.observe()
        left = min(MOST_EDITS, MOST_TICKS // (10 * self.observations[0].ticks + 100))
        for candidates in self.rounds(last_round):
            candidates = candidates[:left]
            left -= len(candidates)
            if candidates:
                self.sift(candidates)
            if self.fixes or self.confirmations >= MOST_CONFIRMATIONS or not left:
                return

    def sift(self, candidates: list[Candidate]) -> None:
        edits = [candidate.edit for candidate in candidates]
        owners = {candidate.definition for candidate in candidates}
        self.trials.load(
            {s: with_switches(s.node, edits if s in owners else []) for s in self.suspects}
        )
        during_calls = {n for s in owners for n in run_when_called(s.node)}
        at_load = {number for number, edit in enumerate(edits) if edit.site not in during_calls}
        alive = [*range(len(candidates))]

        def keep_passing(item: Item, slack: int = 1) -> list[int]:
            return self.trials.passing(alive, at_load, item, slack * self.most_ticks(item))

        for item in self.sieve:
            alive = keep_passing(item)
            if alive and item == self.first[-1] and not self.near:
                self.near = candidates[alive[0]]
        while alive and len(self.fixes) < MOST_LINES and self.confirmations < MOST_CONFIRMATIONS:
            candidate = candidates[alive.pop(0)]
            self.confirmations += 1
            program = self.trials.session.program
            failure = self.trials.first_failure(
                program.with_statements(steps_with(program, candidate.changed))
            )
            if failure:
                self.sieve.insert(len(self.first), (failure.check, failure.case))
                alive = keep_passing((failure.check, failure.case), slack=4)
            else:
                self.fixes.append(candidate)
                alive = [number for number in alive if candidates[number].place != candidate.place]


def run_when_called(definition: ast.stmt) -> Iterator[ast.AST]:
    """The rest, such as a table or a default value, is run only when the upload is loaded."""
    if isinstance(definition, FUNCTIONS):
        bodies: list[ast.AST] = [*definition.body]
    else:
        bodies = [node.body for node in ast.walk(definition) if isinstance(node, ast.Lambda)]
    return (node for body in bodies for node in ast.walk(body))

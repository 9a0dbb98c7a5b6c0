"""Choose the edits that got furthest, to make the versions that the next step goes on from."""

import ast
from itertools import islice
from typing import NamedTuple

from ..sandbox.running import CheckCase
from .batch import Batch
from .version import Result, Version

WIDTH = 6
"""How many versions go on to the next step."""
KEPT = (400, 150, 80, 40, 20)
"""How many edits of a version stay in the running after each case, where cases are cheap."""
CHEAP_EFFORT = 200
MANY_STATEMENTS = 300
"""Code that runs more than this before it raises is taken to be in an endless loop."""
LEAST_GAIN = 0.01
COVERAGE = 0.8
"""What running all of the student's lines is worth, where passing every case is worth 1."""


class Entrant(NamedTuple):
    """One edit of a batch, in the race to go on to the next step."""

    batch: Batch
    number: int
    handicap: float

    def results(self, items: list[CheckCase]) -> list[Result]:
        return [self.batch.results[item][self.number] for item in items]

    def merit(self, items: list[CheckCase], statements: int) -> float:
        """Return how near it got and, in code that stopped short, how many lines it reaches."""
        results, lines = self.results(items), set[int]()
        for item, result in zip(items, results):
            lines |= result.lines | (self.batch.unedited(item).lines if result.passed else set())
        nearness = sum(result.closeness for result in results) / len(items)
        before = self.batch.unedited(self.batch.version.order[0])
        stops_short = before.raised or 3 * len(before.lines) < statements
        return nearness + COVERAGE * (len(lines) / statements if stops_short else 1) - self.handicap


def distinct(entrants: list[Entrant], items: list[CheckCase]) -> list[Entrant]:
    """Return the first entrant of each behaviour."""
    found: dict[tuple, Entrant] = {}
    for entrant in entrants:
        results = entrant.results(items)
        found.setdefault(tuple((r.behaviour, r.raised and r.lines) for r in results), entrant)
    return [*found.values()]


def is_progress(before: Result, after: Result, least: float) -> bool:
    """True if an edit gains this much closeness, puts off the exception, or wakes the code."""
    if not after.raised and len(after.lines) > 3 * len(before.lines):
        return True
    if before.raised and after.raised and after.statements != before.statements:
        return after.statements > before.statements or before.statements > MANY_STATEMENTS
    return after.behaviour != before.behaviour and after.closeness >= before.closeness + least


def race(batches: list[Batch], statements: int) -> list[Entrant]:
    """Return the best edits of one version. Each case in turn is run on fewer of them."""
    order = batches[0].version.order
    before, case = batches[0].unedited(order[0]), order[0][1]
    # Floats show when they are nearer. Other values may have to get worse first.
    least = LEAST_GAIN if case.expected and "f" in case.expected.types else -1
    entrants = [
        Entrant(batch, number, batch.handicap(number))
        for batch in batches
        for number, result in sorted(batch.run([*range(len(batch.candidates))], order[0]).items())
        if is_progress(before, result, least)
    ]
    for count, item in enumerate(order, start=1):
        for batch in batches:
            batch.run([entrant.number for entrant in entrants if entrant.batch is batch], item)
        entrants.sort(key=lambda entrant: -entrant.merit(order[:count], statements))
        if count >= len(KEPT):  # those that are alike so far must not crowd out the rest
            entrants = [*dict.fromkeys(distinct(entrants, order[:count])[:WIDTH] + entrants)]
        kept = KEPT[:count][-1] * min(1, CHEAP_EFFORT / case.effort)
        del entrants[max(int(kept), 2 * WIDTH) :]
    return distinct(entrants, order)[:WIDTH]


def furthest(batches: list[Batch], most_faults: int) -> list[Version]:
    """Return the versions that the next step goes on from."""
    root, sample = batches[0].version, batches[0].version.order
    nodes = [node for definition in root.code for node in definition.nodes]
    statements = len({node.lineno for node in nodes if isinstance(node, ast.stmt)})
    entrants = []
    for version in dict.fromkeys(batch.version for batch in batches):
        entrants += race([batch for batch in batches if batch.version is version], statements)
    entrants.sort(key=lambda entrant: -entrant.merit(sample, statements))
    wrong = [e for e in distinct(entrants, sample) if not all(r.passed for r in e.results(sample))]
    children = (entrant.batch.child(entrant.number) for entrant in wrong)
    return [*islice((child for child in children if child.faults < most_faults), WIDTH)]

"""Choose the edits that got furthest, to make the versions that the next step goes on from."""

import ast
from collections import Counter
from itertools import chain, zip_longest
from typing import NamedTuple

from ..sandbox.running import CheckCase
from .batch import Batch
from .version import Result, Version

WIDTH = 6
"""How many versions go on to the next step."""
KEPT = (400, 150, 80, 40)
"""How many edits of a version stay in the running after each case, where cases are cheap."""
MANY_STATEMENTS = 300
"""Code that runs more than this before it raises is taken to be in an endless loop."""
CHEAP_EFFORT = 200
LEAST_GAIN = 0.01
LOST_LINE = 0.2
"""What an edit loses for each of the student's lines that it keeps from running."""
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
        """Return how far it got, which is less if it gets near by skipping the student's work."""
        results = self.results(items)
        lines, lost = set[int](), set[int]()
        for item, result in zip(items, results):
            before = self.batch.unedited(item).lines
            lines |= result.lines | (before if result.closeness == 1 else set())
            lost |= before if result.closeness < 1 else set()
        lost -= set().union(*(result.lines for result in results))
        is_constant = len(items) > 3 and len({result.behaviour[1:] for result in results}) == 1
        nearness = sum(result.closeness for result in results) / len(items) / (1 + is_constant)
        focus = self.batch.unedited(self.batch.version.order[0])
        stops_short = focus.raised or 3 * len(focus.lines) < statements
        coverage = COVERAGE * (len(lines) / statements if stops_short else 1)
        coverage -= LOST_LINE * len(lost)
        return nearness + coverage - self.handicap


def alternating(*lists: list) -> list:
    """Return the first item of each list, then the second of each, and so on."""
    return [item for item in chain(*zip_longest(*lists)) if item is not None]


def ranked(entrants: list[Entrant], items: list[CheckCase], statements: int) -> list[Entrant]:
    """Return the best first. After an exception, those that still raise take every other place."""
    entrants = sorted(entrants, key=lambda entrant: -entrant.merit(items, statements))
    returning, raising = list[Entrant](), list[Entrant]()
    for entrant in entrants:
        focus = entrant.batch.version.order[0]
        still_raises = entrant.batch.unedited(focus).raised and entrant.results([focus])[0].raised
        (raising if still_raises else returning).append(entrant)
    return alternating(returning, raising)


def distinct(entrants: list[Entrant], items: list[CheckCase]) -> list[Entrant]:
    """Return the first entrant of each behaviour."""
    found: dict[tuple, Entrant] = {}
    for entrant in entrants:
        results = entrant.results(items)
        found.setdefault(tuple((r.behaviour, r.raised and r.lines) for r in results), entrant)
    # A third edit of one line waits until the other lines have had their turn.
    seen: Counter[tuple] = Counter()
    turns = {}
    for entrant in found.values():
        place = entrant.batch.version, entrant.batch.candidates[entrant.number].place
        turns[entrant] = seen[place] // 2
        seen[place] += 1
    return sorted(turns, key=turns.__getitem__)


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
    before = batches[0].unedited(order[0])
    expected = order[0][1].expected
    # Floats show when they are nearer. Other values may have to get worse first.
    least = LEAST_GAIN if expected and "f" in expected.types else -1
    entrants = [
        Entrant(batch, number, batch.handicap(number))
        for batch in batches
        for number, result in batch.run([*range(len(batch.candidates))], order[0]).items()
        if is_progress(before, result, least)
    ]
    entrants.sort(key=lambda entrant: (entrant.batch.round, entrant.number))
    room = min(1, CHEAP_EFFORT / order[0][1].effort)
    for count, item in enumerate(order, start=1):
        for batch in batches:
            batch.run([entrant.number for entrant in entrants if entrant.batch is batch], item)
        kept = int(KEPT[min(count, len(KEPT)) - 1] * room / (1 + (count > len(KEPT))))
        entrants = ranked(entrants, order[:count], statements)
        if count > len(KEPT):  # those that are alike so far must not crowd out the rest
            entrants = [*dict.fromkeys(distinct(entrants, order[:count])[:WIDTH] + entrants)]
        del entrants[max(kept, 2 * WIDTH) :]
    return distinct(entrants, order)[:WIDTH]


def furthest(batches: list[Batch], most_faults: int) -> list[Version]:
    """Return the versions that the next step goes on from."""
    root, sample = batches[0].version, batches[0].version.order
    nodes = [node for definition in root.code for node in definition.nodes]
    statements = len({node.lineno for node in nodes if isinstance(node, ast.stmt)})
    entrants = []
    for version in dict.fromkeys(batch.version for batch in batches):
        entrants += race([batch for batch in batches if batch.version is version], statements)
    children = []
    for entrant in distinct(ranked(entrants, sample, statements), sample):
        is_wrong = any(result.closeness < 1 for result in entrant.results(sample))
        if is_wrong and (child := entrant.batch.child(entrant.number)).faults < most_faults:
            children.append(child)
        if len(children) == WIDTH:
            break
    return children

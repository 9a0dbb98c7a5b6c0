"""Choose the edits that got furthest, to make the versions that the next step goes on from."""

import ast
from collections import Counter
from itertools import chain, zip_longest
from typing import NamedTuple

from ..sandbox.running import CheckCase
from .batch import Batch
from .version import Result, Version

WIDTH = 6
KEPT = (400, 150, 80, 40)
"""How many edits of a version stay in the running after each case, where cases are cheap."""
MANY_STATEMENTS = 300
CHEAP_EFFORT = 200
LEAST_GAIN = 0.01
LOST_LINE = 0.2
COVERAGE = 0.8
"""What running all of the student's lines is worth, where passing every case is worth 1."""


class Entry(NamedTuple):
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
        raised = self.batch.unedited(self.batch.version.order[0]).raised
        coverage = COVERAGE * (len(lines) / statements if raised else 1) - LOST_LINE * len(lost)
        return nearness + coverage - self.handicap


def alternating(*lists: list) -> list:
    return [item for item in chain(*zip_longest(*lists)) if item is not None]


def ranked(entries: list[Entry], items: list[CheckCase], statements: int) -> list[Entry]:
    """Return the best first. After an exception, those that still raise take every other place."""
    entries = sorted(entries, key=lambda entry: -entry.merit(items, statements))
    returning, raising = list[Entry](), list[Entry]()
    for entry in entries:
        focus = entry.batch.version.order[0]
        still_raises = entry.batch.unedited(focus).raised and entry.results([focus])[0].raised
        (raising if still_raises else returning).append(entry)
    return alternating(returning, raising)


def distinct(entries: list[Entry], items: list[CheckCase]) -> list[Entry]:
    """Return the first entry of each behaviour."""
    found: dict[tuple, Entry] = {}
    for entry in entries:
        results = entry.results(items)
        found.setdefault(tuple((r.behaviour, r.raised and r.lines) for r in results), entry)
    # A third edit of one line waits until the other lines have had their turn.
    seen: Counter[tuple] = Counter()
    turns = {}
    for entry in found.values():
        place = entry.batch.version, entry.batch.candidates[entry.number].place
        turns[entry] = seen[place] // 2
        seen[place] += 1
    return sorted(turns, key=turns.__getitem__)


def is_progress(before: Result, after: Result, least: float) -> bool:
    """True if an edit gains at least this much closeness, or puts off the exception."""
    if before.raised and after.raised and after.statements != before.statements:
        return after.statements > before.statements or before.statements > MANY_STATEMENTS
    return after.behaviour != before.behaviour and after.closeness >= before.closeness + least


def race(batches: list[Batch], statements: int) -> list[Entry]:
    """Return the best edits of one version. Each case in turn is run on fewer of them."""
    order = batches[0].version.order
    before = batches[0].unedited(order[0])
    expected = order[0][1].expected
    # Floats show when they are nearer. Other values may have to get worse first.
    least = LEAST_GAIN if expected and "f" in expected.types else -1
    entries = [
        Entry(batch, number, batch.handicap(number))
        for batch in batches
        for number, result in batch.run([*range(len(batch.candidates))], order[0]).items()
        if is_progress(before, result, least)
    ]
    entries.sort(key=lambda entry: (entry.batch.round, entry.number))
    room = min(1, CHEAP_EFFORT / order[0][1].effort)
    for count, item in enumerate(order, start=1):
        for batch in batches:
            batch.run([entry.number for entry in entries if entry.batch is batch], item)
        kept = int(KEPT[min(count, len(KEPT)) - 1] * room / (1 + (count > len(KEPT))))
        entries = ranked(entries, order[:count], statements)
        if count > len(KEPT):  # those that are alike so far must not crowd out the rest
            entries = [*dict.fromkeys(distinct(entries, order[:count])[:WIDTH] + entries)]
        del entries[max(kept, 2 * WIDTH) :]
    return distinct(entries, order)[:WIDTH]


def furthest(batches: list[Batch], most_faults: int) -> list[Version]:
    """Return the versions that the next step goes on from."""
    root, sample = batches[0].version, batches[0].version.order
    nodes = [node for definition in root.code for node in definition.nodes]
    statements = len({node.lineno for node in nodes if isinstance(node, ast.stmt)})
    entries = []
    for version in dict.fromkeys(batch.version for batch in batches):
        entries += race([batch for batch in batches if batch.version is version], statements)
    children = []
    for entry in distinct(ranked(entries, sample, statements), sample):
        is_wrong = any(result.closeness < 1 for result in entry.results(sample))
        if is_wrong and (child := entry.batch.child(entry.number)).faults < most_faults:
            children.append(child)
        if len(children) == WIDTH:
            break
    return children

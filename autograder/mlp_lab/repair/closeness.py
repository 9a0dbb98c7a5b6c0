"""Say how near a wrong outcome is to the right one, so that the search can tell progress."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from ..checks.compare import how_wrong
from ..checks.model import Case, Check
from ..checks.outcome import Outcome

MOST_COMPARED = 40


def overlap(ours: Iterable, theirs: Iterable) -> float:
    """Return the share of their items that two collections have in common."""
    first, second = Counter(ours), Counter(theirs)
    total = first.total() + second.total()
    return 2 * (first & second).total() / total if total else 1


def is_simple(ratio: float) -> bool:
    """True for a ratio that a sign, or a count too many or too few, would give."""
    size = max(abs(ratio), 1 / abs(ratio))
    return size < 50 and abs(2 * size - round(2 * size)) < 1e-7


def likeness_of_number(expected: float, actual: float) -> float:
    gap = abs(actual - expected) / (abs(expected) + abs(actual) + 1e-300)
    if not gap > 1e-9:
        return 1 if math.isfinite(actual) else 0
    if expected % 1 and actual and is_simple(actual / expected):
        return 0.85 if abs(actual + expected) < 1e-9 else 0.75
    return 0.4 * (1 - gap**0.5)


def likeness(expected: Outcome, actual: Outcome) -> float:
    """Return from 0 to 1 how alike the numbers are, or the texts where there are no numbers."""
    ours: list = expected.numbers[:MOST_COMPARED].tolist() or expected.form.split("\n")
    theirs: list = actual.numbers[:MOST_COMPARED].tolist()
    if not expected.numbers.size:
        theirs = actual.form.split("\n")
    elif len(ours) == len(theirs) and (len(ours) == 1 or "f" in expected.types):
        return sum(map(likeness_of_number, ours, theirs)) / len(ours)
    in_place = sum(our == their for our, their in zip(ours, theirs)) / max(len(ours), len(theirs))
    neighbours = overlap(map(frozenset, pairwise(ours)), map(frozenset, pairwise(theirs)))
    return (overlap(ours, theirs) + in_place + neighbours) / 3


def closeness(check: Check, case: Case, actual: Outcome) -> float:
    """Return 1 for passing, less for a wrong value, and 0 for an exception."""
    how = how_wrong(check, case, actual)
    if how != "value" or not case.expected:
        return {None: 1, "changed": 0.9, "raised": 0}.get(how, 0.5)
    if actual.form == "none":
        return 0.15
    same_form = actual.form == case.expected.form
    return 0.15 + 0.1 * same_form + 0.55 * likeness(case.expected, actual)


def behaviour(actual: Outcome, near: float) -> tuple:
    """Return what two outcomes share if they differ only by rounding, or by a tuple for a list."""
    numbers = actual.numbers[:MOST_COMPARED].tolist()
    return round(near, 5), actual.form, actual.error, *(f"{number:.5g}" for number in numbers)

"""Measure how much of the idea is in a wrong function, by what it computes on the way."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from ..checks.compare import as_lists
from ..checks.model import Inputs
from ..checks.naming import Finding
from ..checks.showing import show
from ..sandbox.running import code_of
from .alternatives import idle
from .suspects import Definition
from .trying import Trials

CLOSE = 1e-9


def scales(inputs: Inputs) -> np.ndarray:
    """Averaging or halving may come at another point than in the reference, or go wrong."""
    arrays = [value for value in inputs.values() if isinstance(value, np.ndarray)]
    counts = np.unique([1, 2, *(n for array in arrays for n in (*array.shape, array.size) if n)])
    return np.unique(np.divide.outer(counts, counts))


def is_reached(step: list[float], computed: np.ndarray, factors: np.ndarray) -> bool:
    """`computed` is sorted. The values have many digits, so one match is no accident."""
    wanted = np.outer(step, factors).ravel()
    above = np.append(computed, np.inf)[np.searchsorted(computed, wanted * (1 - CLOSE))]
    return bool(np.any(above <= wanted * (1 + CLOSE)))


def steps_reached(trials: Trials, suspects: list[Definition], count_idle: bool) -> float:
    """The share of the reference's steps whose values the student's code computes too.

    Signs, order, names and layout play no part, and loops count like array operations.
    """
    part, checks = trials.part, {check.name: check for check in trials.part.checks}
    unused = set() if count_idle else set().union(*(idle(suspect.node) for suspect in suspects))
    calls = [(code_of(checks[working.check]), working.inputs) for working in part.workings]
    code = {suspect: suspect.node for suspect in suspects}
    shares = defaultdict(list)
    for working, seen in zip(part.workings, trials.watch(code, calls, True, unused.__contains__)):
        computed, factors = np.sort(seen.values), scales(working.inputs)
        reached = [is_reached(step, computed, factors) for step in working.steps]
        shares[working.check].append(fmean(reached))
    return max(map(fmean, shares.values()))


def items_listed(finding: Finding) -> float:
    """For a function that computes nothing but lists things: how far its list is the right one."""
    first = finding.part.checks[0]
    shares = []
    for failure in finding.wrong_results:
        expected, actual = failure.case.expected, failure.actual.value
        if failure.check is first and expected and isinstance(expected.value, list):
            ours = {*map(show, as_lists(expected.value))}
            theirs = {*map(show, as_lists(actual))} if isinstance(actual, list) else set()
            shares.append(len(ours & theirs) / max(len(ours | theirs), 1))
    return fmean(shares or [0])

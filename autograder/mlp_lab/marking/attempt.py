"""Measure how much of the idea is in a wrong function, by what it computes on the way."""

from statistics import fmean

import numpy as np

from ..selfcheck.model import Inputs, Step
from .alternatives import idle
from .running import code_of
from .suspects import Definition
from .trying import Trials

CLOSE = 1e-9


def scales(inputs: Inputs) -> set[float]:
    """Averaging or halving may come earlier or later than in the reference."""
    counts = {
        2,
        *(n for v in inputs.values() if isinstance(v, np.ndarray) for n in (*v.shape, v.size)),
    }
    return {1, *(factor for count in counts if count for factor in (count, 1 / count))}


def share_found(wanted: np.ndarray, computed: np.ndarray) -> float:
    """`computed` is sorted."""
    above = np.searchsorted(computed, wanted * (1 - CLOSE))
    return float(np.mean(np.append(computed, np.inf)[above] <= wanted * (1 + CLOSE)))


def is_reached(step: Step, computed: np.ndarray, factors: set[float]) -> bool:
    options = (factor * np.array(values) for values in step.values for factor in factors)
    return any(share_found(wanted, computed) >= 0.5 for wanted in options)


def steps_reached(trials: Trials, suspects: list[Definition], count_idle: bool) -> float:
    """The share of the reference's steps whose values the student's code computes too.

    Signs, order, names and layout play no part, and loops count like array operations.
    """
    part = trials.part
    if not (part.workings and suspects):
        return 0
    unused = set() if count_idle else set().union(*(idle(suspect.node) for suspect in suspects))
    calls = [(code_of(part.checks[0]), inputs) for inputs, _steps in part.workings]
    code = {suspect: suspect.node for suspect in suspects}
    seen = trials.watch(code, calls, with_values=True, unseen=unused.__contains__)
    return fmean(
        fmean(is_reached(step, np.sort(each.values), scales(inputs)) for step in steps)
        for (inputs, steps), each in zip(part.workings, seen)
    )

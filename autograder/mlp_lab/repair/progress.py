"""Measure how much of the idea is in a function that no few edits mend."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np

from ..checks.compare import how_wrong
from ..checks.model import Inputs, Part, ReferenceTrace
from ..checks.outcome import numbers_in
from ..intake.places import Place
from ..sandbox.running import CheckCase
from .dead_code import operations
from .definitions import Definition
from .patterns import words_in
from .trials import Observation

CLOSE = 1e-9


def traced_cases(part: Part) -> list[CheckCase]:
    """Return the cases on which the reference's intermediate values are stored."""
    checks = {check.name: check for check in part.checks}
    return [(checks[trace.check], trace.case) for trace in part.traces]


def shared_words(reference: ast.AST, code: Iterable[ast.AST]) -> float:
    """Return a stand-in for `steps_reached`, at most a half, where no value is compared."""
    wanted, used = words_in(reference), {word for node in code for word in words_in(node)}
    return len(used.intersection(wanted)) / max(len(wanted), 4) / 2


def factors_of(inputs: Inputs) -> np.ndarray:
    """Return what a value may be off by: averaging or halving may come elsewhere, or go wrong."""
    arrays = [value for value in inputs.values() if isinstance(value, np.ndarray)]
    counts = np.unique([1, 2, *(n for array in arrays for n in (*array.shape, array.size) if n)])
    return np.unique(np.divide.outer(counts, counts))


def share_reached(wanted: list[float], computed: list[float], factors: Any = 1) -> float:
    """Return the share of some values that were computed too, times any of the factors."""
    ordered, scaled = np.sort([*computed, np.inf]), np.outer(wanted, factors)
    low, high = np.sort([scaled * (1 - CLOSE), scaled * (1 + CLOSE)], axis=0)
    above = ordered[np.searchsorted(ordered, low).clip(max=len(computed))]
    return float(np.any(above <= high, axis=1).mean())


def steps_reached(part: Part, seen: list[Observation]) -> float:
    """Return the share of the reference's steps whose values the student's code computes too.

    Signs, order, names and layout play no part, and loops count like array operations.
    """
    shares = defaultdict(list)
    for trace, (check, case), observation in zip(part.traces, traced_cases(part), seen):
        seen_at = observation.values.items()
        computed = [v for site, values in seen_at if type(site) is not ast.Constant for v in values]
        factors = factors_of(case.inputs)
        reached = [share_reached(step, computed, factors) for step in trace.steps]
        # Floats have many digits, so one match is no accident.
        if trace.has_floats and case.expected and not how_wrong(check, case, observation.outcome):
            reached = [1]  # it got there by another way
        shares[trace.check].append(
            fmean(share > 0 if trace.has_floats else share for share in reached)
        )
    return max(map(fmean, shares.values()), default=0)


def departure(trace: ReferenceTrace, seen: Observation, own: list[Definition]) -> Place | None:
    """Return the first statement that computes something else, after the last step reached."""
    factors, left, found = factors_of(trace.case.inputs), [*trace.steps], None
    known = [*np.abs(numbers_in(trace.case.inputs)), *(v for step in trace.steps for v in step)]
    statements = [s for s in seen.kinds if isinstance(s, ast.stmt) and not hasattr(s, "body")]
    if not (seen.outcome.returned and trace.has_floats):
        return None
    for statement in statements:
        sites = [site for site in ast.walk(statement) if site in seen.values]
        computed = [value for site in sites for value in seen.values[site]]
        reached = [step for step in left if share_reached(step, computed, factors)]
        left = [step for step in left if step not in reached]
        results = [v for site in operations(statement)[:1] for v in seen.values.get(site, ())]
        values = [value for value in results if value > 0 and value % 1]
        if reached:
            found = None
        if re.fullmatch(r"\w+ = self\.\w+\(.*\)", ast.unparse(statement)):
            continue  # a method's result depends on all that came before
        if values and not found and not share_reached(values, known, factors):
            found = statement
    places = (Place(each.unit, found.lineno) for each in own if found and found in each.nodes)
    return next(places, None) if left else None

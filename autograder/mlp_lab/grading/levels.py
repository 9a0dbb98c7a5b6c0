"""Partial credit: the fraction of its points that a wrong definition keeps."""

import numpy as np

from ..checks.model import Case, Mistake, Part
from ..checks.naming import Finding
from ..checks.outcome import numbers_in
from ..repair.evidence import Evidence

NOTHING, QUARTER, HALF, THREE_QUARTERS = 0.0, 0.25, 0.5, 0.75
BY_COST = {"slip": THREE_QUARTERS, "central": HALF, "unpriced": NOTHING}
# The shares of the reference's steps from which an attempt is real, and from which it is most.
SOME_STEPS, MOST_STEPS = 0.4, 0.65


def is_telling(case: Case) -> bool:
    """False where handing an input back, or zeros, would pass: as with a step of size 0."""
    known = [0, *numbers_in(case.inputs)]
    return case.expected is None or not np.isin(case.expected.numbers, known).all()


def share_passed(finding: Finding, kind: str | None = None) -> float:
    """Of the cases of the first check, or of the first of a kind."""
    check = next(check for check in finding.part.checks if kind in (None, check.kind))
    failures = [failure for failure in finding.wrong_results if failure.check is check]
    if not finding.failures or any(failure.actual.stopped for failure in failures):
        return 0
    cases = {*filter(is_telling, check.cases)} or {*check.cases}
    return len(cases - {failure.case for failure in failures}) / len(cases)


def no_worse_than_a_slip(part: Part, failed: set[str], mistakes: dict[str, Mistake]) -> bool:
    """Doing a thing imperfectly never earns less than leaving it out, which is a known slip."""
    core = {check.name for check in part.checks if check.core}
    slips = [known.keys() for id, known in part.known if mistakes[id].cost == "slip"]
    return any(failed <= checks and core.isdisjoint(checks) for checks in slips)


def on_edge_cases(finding: Finding, mistakes: dict[str, Mistake]) -> float:
    """The central idea is right."""
    failed = {failure.check.name for failure in finding.wrong_results}
    one_thing = len(failed) <= 2 or no_worse_than_a_slip(finding.part, failed, mistakes)
    return THREE_QUARTERS if one_thing else HALF


def as_an_attempt(finding: Finding, evidence: Evidence) -> float:
    if finding.part.whole_answer:
        return NOTHING
    passed = share_passed(finding)
    if passed > 1 / 2 or evidence.near or evidence.steps >= MOST_STEPS:
        return HALF
    return QUARTER if passed > 1 / 3 or evidence.steps >= SOME_STEPS else NOTHING


def kept(finding: Finding, evidence: Evidence, mistakes: dict[str, Mistake]) -> float:
    mistake = finding.mistake
    if evidence.repaired and not evidence.earns:  # at least two things were wrong
        rest = Evidence(near=evidence.near, steps=evidence.steps)
        price = kept(evidence.repaired, rest, mistakes)
        return price * THREE_QUARTERS if finding.part.is_quiz else min(price, HALF)
    if finding.part.is_quiz and finding.failures:
        return share_passed(finding, "quiz")
    if mistake and mistake.cost == "central":
        return HALF
    if evidence.earns:
        return THREE_QUARTERS
    if not finding.failures:
        return NOTHING
    if not any(failure.check.core for failure in finding.wrong_results):
        return on_edge_cases(finding, mistakes)
    known = min((BY_COST[each.cost] for each in finding.exact), default=NOTHING)
    if mistake and not finding.exact:  # it is proved, but may not be all that is wrong
        known = (
            BY_COST[mistake.cost] if finding.part.whole_answer else min(BY_COST[mistake.cost], HALF)
        )
    return max(known, as_an_attempt(finding, evidence))

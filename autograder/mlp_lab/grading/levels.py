"""Partial credit: a wrong function's level is the count of its faults, or else an estimate."""

from typing import NamedTuple

from ..checks.model import Mistake, Part
from ..checks.naming import Finding
from ..lab.credit import ATTEMPT, BY_FAULTS, NOTHING, ONE_FAULT, RIGHT, START, THREE_FAULTS
from ..repair.result import Repair, Stage
from .hidden_cases import hidden_share, is_constant

FAULTS_BY_COST = {"slip": 1, "central": 3}
SOME_STEPS, MOST_STEPS = 0.21, 0.55
"""The shares of the reference's steps that earn `start` and `attempt`."""
SOME_CASES, MOST_CASES = 0.1, 0.3
"""The shares of the hidden cases that earn the same."""
SOME_OTHER_STEPS = 0.1
"""`SOME_STEPS` where the values are no floats: right solutions then have few in common."""
CONSTANT_STEPS = 0.35
"""A constant result earns nothing, unless this share of the steps was computed and then lost."""
PER_EDIT = 0.7
"""What is left of a share after each edit that the search made to reach it."""
SURE_GAIN = 0.15
"""The share of the failing cases that edits must mend for their lines to be shown."""


class Level(NamedTuple):
    name: str
    stage: Stage
    """The edits that it rests on."""
    is_estimate: bool = False


def known_faults(finding: Finding) -> int | None:
    """Return how many faults the checks alone prove to be all that is wrong, if they do."""
    if not finding.is_wrong or finding.failures and not finding.wrong_results:
        return int(finding.is_wrong)  # changing an argument is one fault
    proved = finding.exact or (finding.mistakes if finding.part.whole_answer else [])
    costs = [FAULTS_BY_COST.get(mistake.cost, 0) for mistake in proved]
    return max(costs) if costs and all(costs) else None


def edge_faults(finding: Finding, mistakes: dict[str, Mistake]) -> int | None:
    """Return 1 or 2 where only edge cases fail, and None otherwise.

    Doing a thing imperfectly never earns less than leaving it out, which is a known slip.
    """
    part, failed = finding.part, {failure.check.name for failure in finding.wrong_results}
    core = {check.name for check in part.checks if check.core}
    if not failed or failed & core:
        return None
    if not part.whole_answer and hidden_share(finding) < SOME_CASES:
        return None
    slips = [known.keys() for id, known in part.known if mistakes[id].cost == "slip"]
    is_within_a_slip = any(failed <= checks and core.isdisjoint(checks) for checks in slips)
    return 1 if len(failed) == 1 or is_within_a_slip else 2


def computes_floats(part: Part) -> bool:
    """True if the reference's recorded steps are floats, which seldom match by chance."""
    return bool(part.traces) and part.traces[0].has_floats


def estimate(repair: Repair) -> str:
    """Return the level that how far the code got is worth."""
    stages = [stage for stage in repair.stages if stage.earns and not stage.borrows]
    part = stages[0].finding.part
    steps = max(stage.steps * PER_EDIT**stage.count for stage in stages)
    passed = max(hidden_share(stage.finding) * PER_EDIT**stage.count for stage in stages)
    has_floats = computes_floats(part)
    some_steps = SOME_STEPS if has_floats else SOME_OTHER_STEPS
    has_lost_work = stages[0].steps and steps >= CONSTANT_STEPS
    if part.whole_answer or is_constant(stages[0].finding) and not has_lost_work:
        return NOTHING
    # Whole numbers and lists are often alike by chance, so some case must pass too.
    if steps >= MOST_STEPS and (has_floats or passed) or passed >= MOST_CASES:
        return ATTEMPT
    return START if steps >= some_steps or passed >= SOME_CASES else NOTHING


def surest_progress(repair: Repair) -> Stage:
    """Return the last stage that mends a good part of the failing cases and breaks no other."""
    first = repair.stages[0]
    failing = {failure.case for failure in first.finding.failures}
    for stage in reversed(repair.stages):
        left = {failure.case for failure in stage.finding.failures}
        is_better = left <= failing and len(left) < (1 - SURE_GAIN) * len(failing)
        if is_better and stage.earns and hidden_share(stage.finding) > hidden_share(first.finding):
            return stage
    return first


def nearest_edit(repair: Repair) -> Stage:
    """Return the edit that brings floats nearest, in code that goes wrong early. Or no edit."""
    first = repair.stages[0]
    returns = all(failure.actual.returned for failure in first.finding.failures)
    has_a_start = 0 < max(first.steps, hidden_share(first.finding)) < MOST_STEPS
    if not (returns and computes_floats(first.finding.part) and has_a_start):
        return first
    return next((s for s in repair.stages if s.count == 1 and s.earns and not s.borrows), first)


def fewest_faults(repair: Repair, mistakes: dict[str, Mistake]) -> Level | None:
    """Return the level of the lowest count: the faults that a stage mends, and those left.

    A proof beats a guess from which checks fail, and more edits beat fewer.
    """
    levels = []
    for stage in (stage for stage in repair.stages if stage.earns):
        known, edge = known_faults(stage.finding), edge_faults(stage.finding, mistakes)
        for left in known, edge:
            if left is not None and stage.count + left < len(BY_FAULTS):
                levels.append(Level(BY_FAULTS[stage.count + left], stage, left != known))
    return min(
        levels, key=lambda x: (BY_FAULTS.index(x.name), x.is_estimate, -x.stage.count), default=None
    )


def quiz_level(repair: Repair) -> Level:
    """Return whether a quiz runs, as it is or once repaired. Its answers are counted apart."""
    first, last = repair.stages[0], repair.stages[-1]
    ran_unedited = any(failure.check.kind == "quiz" for failure in first.finding.failures)
    return Level(NOTHING if last.finding.is_absent else RIGHT if ran_unedited else ONE_FAULT, last)


def level_of(repair: Repair, mistakes: dict[str, Mistake]) -> Level:
    """Return the best level that the evidence bears out."""
    first, fix = repair.stages[0], repair.fix
    if first.finding.part.is_quiz:
        return quiz_level(repair)
    if repair.holds_several_answers:
        return Level(estimate(repair), first, is_estimate=True)
    count, shown = fewest_faults(repair, mistakes), fix or surest_progress(repair)
    is_central = any(each.cost == "central" for each in first.finding.mistakes + repair.undone)
    if is_central and (count or estimate(repair) != NOTHING):
        return Level(THREE_FAULTS, shown, is_estimate=not count)
    if not count:
        shown = nearest_edit(repair) if shown is first else shown
        return Level(estimate(repair), shown, is_estimate=not fix)
    if count.stage.count and not fix:
        shown = count.stage
    return Level(count.name, shown, count.is_estimate and not (fix and fix.earns))

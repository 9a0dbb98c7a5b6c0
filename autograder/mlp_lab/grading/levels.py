"""Partial credit: a wrong function's level is the count of its faults, or else an estimate."""

from collections import defaultdict
from functools import cache
from statistics import fmean
from typing import NamedTuple

from ..checks.model import Case, Mistake
from ..checks.naming import Finding
from ..checks.outcome import Outcome, numbers_in, outcome_of
from ..lab.credit import ATTEMPT, BY_FAULTS, NOTHING, ONE_FAULT, RIGHT, START, THREE_FAULTS
from ..repair.result import Repair, Stage

FAULTS_BY_COST = {"slip": 1, "central": 3}
SOME_STEPS, MOST_STEPS = 0.21, 0.55
"""The shares of the reference's steps from which there is a start, and from which most is there."""
SOME_OTHER_STEPS = 0.1
"""Where the values are no floats, right solutions have few of them in common."""
SURE_GAIN = 0.15
CONSTANT_STEPS = 0.35
"""A constant result earns nothing, unless this much was computed and then lost."""
SINGLE = ("array ()", "list 0")
PER_EDIT = 0.8
SOME_CASES, MOST_CASES = 0.1, 0.3
"""The same, for the hidden cases that pass."""


class Level(NamedTuple):
    name: str
    stage: Stage
    """The edits that it rests on."""
    is_estimate: bool = False


@cache
def written(case: Case) -> tuple[str, bytes]:
    """Return a case's inputs as their text and their numbers."""
    return outcome_of([*case.inputs.values()]).form, numbers_in(case.inputs).tobytes()


def answer_class(case: Case, answer: Outcome) -> object:
    """Return what two answers share if one constant, or handing an input back, would give both."""
    numbers, (form, given) = answer.numbers, written(case)
    has_text = "text" in answer.form
    is_given = numbers.tobytes() in given
    if is_given and answer.form not in SINGLE and (answer.form in form or not has_text):
        return "an input"
    return frozenset(numbers) if len({*numbers}) == 1 and not has_text else (answer.form, *numbers)


def is_constant(finding: Finding) -> bool:
    """True if every ordinary input gives one same result, or is handed back."""
    first = finding.part.checks[0]
    answers = {case: case.expected for case in first.cases}
    answers |= {f.case: f.actual for f in finding.failures if f.check is first}
    if not all(answer and answer.returned and answer.form != "none" for answer in answers.values()):
        return False
    return len({answer_class(case, answer) for case, answer in answers.items() if answer}) == 1


def hidden_share(finding: Finding) -> float:
    """Return the share of the hidden cases that pass, beyond what a constant or a table would."""
    if not finding.failures or any(failure.actual.stopped for failure in finding.failures):
        return 0
    failed, classes = {failure.case for failure in finding.wrong_results}, defaultdict(list)
    checks = [check for check in finding.part.checks if check.kind == "agrees"]
    public = {written(c) for k in checks for c in k.cases[: k.public]}
    for case in (case for check in checks for case in check.cases[check.public :]):
        if case.expected and written(case) not in public:
            classes[answer_class(case, case.expected)].append(case not in failed)
    return fmean(sorted(map(fmean, classes.values()))[:-1] or [0])


def known_faults(finding: Finding) -> int | None:
    """Return how many faults the checks alone prove to be all that is wrong, if they do."""
    if not finding.is_wrong or finding.failures and not finding.wrong_results:
        return int(finding.is_wrong)  # changing an argument is one fault
    proved = finding.exact or (finding.mistakes if finding.part.whole_answer else [])
    costs = [FAULTS_BY_COST.get(mistake.cost, 0) for mistake in proved]
    return max(costs) if costs and all(costs) else None


def edge_faults(finding: Finding, mistakes: dict[str, Mistake]) -> int | None:
    """Return 1 or 2 where only edge cases fail.

    Doing a thing imperfectly never earns less than leaving it out, which is a known slip.
    """
    part, failed = finding.part, {failure.check.name for failure in finding.wrong_results}
    core = {check.name for check in part.checks if check.core}
    if (
        not failed
        or failed & core
        or not (part.whole_answer or hidden_share(finding) >= SOME_CASES)
    ):
        return None
    slips = [known.keys() for id, known in part.known if mistakes[id].cost == "slip"]
    is_within_a_slip = any(failed <= checks and core.isdisjoint(checks) for checks in slips)
    return 1 if len(failed) == 1 or is_within_a_slip else 2


def estimate(repair: Repair) -> str:
    """Return the level that how far the code got is worth."""
    stages = [stage for stage in repair.stages if stage.earns and not stage.borrows]
    part = stages[0].finding.part
    # Each edit that the search made towards it takes some of the credit.
    steps = max(stage.steps * PER_EDIT**stage.count for stage in stages)
    passed = max(hidden_share(stage.finding) * PER_EDIT**stage.count for stage in stages)
    some_steps = SOME_STEPS if part.traces and part.traces[0].has_floats else SOME_OTHER_STEPS
    if part.whole_answer or is_constant(stages[0].finding) and stages[0].steps < CONSTANT_STEPS:
        return NOTHING
    if steps >= MOST_STEPS or passed >= MOST_CASES:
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


def level_of(repair: Repair, mistakes: dict[str, Mistake]) -> Level:
    """Return the best level that the evidence bears out."""
    first, last = repair.stages[0], repair.stages[-1]
    if first.finding.part.is_quiz:  # its answers are counted apart
        runs = not last.finding.is_absent
        only_answers = any(failure.check.kind == "quiz" for failure in first.finding.failures)
        return Level(NOTHING if not runs else RIGHT if only_answers else ONE_FAULT, last)
    if repair.holds_several_answers:
        return Level(estimate(repair), first, is_estimate=True)
    counts = []
    for stage in repair.stages:
        known, edge = known_faults(stage.finding), edge_faults(stage.finding, mistakes)
        for left in (known, edge) if stage.earns else ():
            if left is not None and stage.count + left < len(BY_FAULTS):
                counts.append((stage.count + left, left != known, -stage.count, stage))
    best = min(counts, key=lambda count: count[:3], default=None)
    guess, shown = estimate(repair), last if repair.fix else surest_progress(repair)
    named = [*first.finding.mistakes, *repair.undone]
    if any(mistake.cost == "central" for mistake in named) and (best or guess != NOTHING):
        return Level(THREE_FAULTS, shown, is_estimate=not best)
    if best:
        is_proved = not best[1] or repair.fix and last.earns
        return Level(
            BY_FAULTS[best[0]],
            best[3] if best[3].count and not repair.fix else shown,
            not is_proved,
        )
    return Level(guess, shown, is_estimate=not repair.fix)

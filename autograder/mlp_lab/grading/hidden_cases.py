"""Weigh the cases that wrong code passes, so that a constant or a table gains nothing by them."""

from collections import defaultdict
from functools import cache
from itertools import starmap
from statistics import fmean

from ..checks.model import Case
from ..checks.naming import Finding
from ..checks.outcome import Outcome, numbers_in, outcome_of

ONE_VALUE = ("array ()", "list 0")
"""The forms of answer that may equal an input by chance."""


@cache
def inputs_key(case: Case) -> tuple[str, bytes]:
    """Return a case's inputs as their text and their numbers."""
    return outcome_of([*case.inputs.values()]).form, numbers_in(case.inputs).tobytes()


def answer_class(case: Case, answer: Outcome) -> object:
    """Return what two answers share if one constant, or handing an input back, would give both."""
    numbers, (form, given) = answer.numbers, inputs_key(case)
    has_text = "text" in answer.form
    is_given = numbers.tobytes() in given
    if is_given and answer.form not in ONE_VALUE and (answer.form in form or not has_text):
        return "an input"
    return frozenset(numbers) if len({*numbers}) == 1 and not has_text else (answer.form, *numbers)


def is_constant(finding: Finding) -> bool:
    """True if, in each core check, every input gives one same result or is handed back."""
    checks = [check for check in finding.part.checks if check.core and check.kind == "agrees"]
    actual = {failure.case: failure.actual for failure in finding.failures}
    varies = False
    for check in checks:
        right = {case: case.expected for case in check.cases if case.expected}
        answers = {case: actual.get(case, expected) for case, expected in right.items()}
        if not all(answer.returned and answer.form != "none" for answer in answers.values()):
            return False
        if len({*starmap(answer_class, answers.items())}) > 1:
            return False
        varies |= len({*starmap(answer_class, right.items())}) > 1
    return varies  # otherwise the right code gives one result too


def hidden_share(finding: Finding) -> float:
    """Return the share of the hidden cases that pass, beyond what a constant or a table would."""
    if not finding.failures or any(failure.actual.stopped for failure in finding.failures):
        return 0
    failed, classes = {failure.case for failure in finding.wrong_results}, defaultdict(list)
    checks = [check for check in finding.part.checks if check.kind == "agrees"]
    public = {inputs_key(c) for k in checks for c in k.cases[: k.public]}
    for case in (case for check in checks for case in check.cases[check.public :]):
        if case.expected and inputs_key(case) not in public:
            classes[answer_class(case, case.expected)].append(case not in failed)
    shares = sorted(map(fmean, classes.values()))
    # A constant passes one class of answers. Where there is no other, the check cannot tell.
    return fmean(shares[:-1] or shares or [0])

"""Decide whether an outcome is right. No student code runs here."""

import ast
from dataclasses import dataclass
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any, Literal

import numpy as np

from .model import Case, Check, Instance
from .outcome import Outcome, outcome_of

EXTRA_LINES = 3

Outcomes = dict[Check, dict[Case, Outcome]]
Wrong = Literal["raised", "lines", "value", "changed"]


@dataclass(frozen=True)
class Failure:
    check: Check
    case: Case
    actual: Outcome
    how: Wrong


def close(expected: Any, actual: Any, tolerance: Any) -> Any:
    """Return which numbers match. The tolerance is absolute, or relative above 1."""
    with np.errstate(all="ignore"):
        gap = np.abs(np.subtract(actual, expected, dtype=float))
        near = (gap <= tolerance * np.maximum(1, np.abs(expected))) & (gap < np.inf)
    return near | (actual == expected) | ((actual != actual) & (expected != expected))


@cache
def tolerances(check: Check, expected: Outcome) -> Any:
    """Return a tolerance for each of the expected numbers."""
    if isinstance(check.tolerance, int | float):
        return check.tolerance
    sizes = [outcome_of(item).numbers.size for item in expected.value]
    return np.repeat(check.tolerance, sizes)


def same_numbers(check: Check, expected: Outcome, actual: Outcome) -> bool:
    """True if the right numbers are there, whatever holds them."""
    ours, theirs = expected.numbers, actual.numbers
    if ours.size != theirs.size:
        return False
    return (
        ours.tobytes() == theirs.tobytes() or close(ours, theirs, tolerances(check, expected)).all()
    )


def lines_allowed(expected: Outcome) -> range:
    return range(expected.lines, expected.lines + EXTRA_LINES + 1) if expected.lines else range(1)


@cache
def expression(source: str) -> CodeType:
    return compile(source, "<check>", "eval")


@cache
def helpers_of(check: Check) -> dict[str, Any]:
    scope: dict[str, Any] = {"np": np}
    exec(f"{check.assertion_helpers}\n{check.symptom_helpers}", scope)
    return scope


@cache
def names_sent(check: Check) -> list[str]:
    return [node.id for node in ast.walk(ast.parse(check.result)) if isinstance(node, ast.Name)]


def as_lists(value: Any) -> Any:
    """Return a value with its tuples made into lists, since one may stand for the other."""
    return [as_lists(item) for item in value] if isinstance(value, list | tuple) else value


def variables(check: Check, case: Case, actual: Outcome) -> dict[str, Any]:
    """Return what a property's assertions see: our inputs, and the values that came back."""
    inputs = {
        name: SimpleNamespace(**value.attributes) if isinstance(value, Instance) else value
        for name, value in (case.inputs | (case.withheld or {})).items()
    }
    sent = as_lists(actual.value) if isinstance(actual.value, list) else []
    return helpers_of(check) | inputs | dict(zip(names_sent(check), sent))


def evaluated(source: str, scope: dict[str, Any]) -> Any:
    """Return an expression's value, or None if it cannot take the student's kind of value."""
    try:
        with np.errstate(all="ignore"):
            return eval(expression(source), scope)
    except Exception:
        return None


def false_assertion(check: Check, case: Case, actual: Outcome) -> str:
    scope = variables(check, case, actual)
    false = (text for text in check.assertions if not evaluated(f"bool({text})", scope))
    return next(false, "")


def how_wrong(check: Check, case: Case, actual: Outcome) -> Wrong | None:
    expected = case.expected
    if not actual.returned:
        return "raised"
    if expected is None:
        if false_assertion(check, case, actual):
            return "value"
    elif check.kind == "prints":
        if actual.lines not in lines_allowed(expected):
            return "lines"
    elif expected.form != actual.form or not same_numbers(check, expected, actual):
        return "value"
    return "changed" if actual.changed else None


def failures_in(outcomes: Outcomes) -> list[Failure]:
    """Return the failures among some outcomes, in the order of the checks."""
    return [
        Failure(check, case, actual, how)
        for check, cases in outcomes.items()
        for case, actual in cases.items()
        if (how := how_wrong(check, case, actual))
    ]

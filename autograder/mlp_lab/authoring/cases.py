"""Run checks on the lab's own solutions, in this process, and turn inputs into cases."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..checks.compare import Outcomes, false_assertion, how_wrong, names_sent
from ..checks.model import Case, Check, Inputs, Part
from ..checks.outcome import MOST_ITEMS, Outcome, outcome_of
from ..checks.probe import TAP, Flood, compiled, probe, quietly
from ..checks.showing import assignments
from ..lab.errors import LabError
from .declarations import ON_PATHS

REFERENCE = "<reference>"
SINGLE_PRECISION = 1e-5
"""A closer tolerance would fail right code that computes in float64."""
PATIENCE = 5
"""Code that takes this many times its part's time limit is taken never to end."""
FIRST_CALL_SECONDS = 2
"""Added for the reference, which may be the first to import a library."""


class NeverEnds(BaseException):
    """Some of a lab's own code ran for too long. It is no Exception, so that nothing catches it."""


@contextmanager
def must_end(what: str, seconds: float) -> Iterator[None]:
    """Raise NeverEnds, which names `what`, if the block takes far more than `seconds`."""

    def stop(*_signal: Any) -> None:
        raise NeverEnds(f"{what} never ends: it was stopped after {PATIENCE * seconds:g} s.")

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE * seconds)
    TAP.reset(())
    try:
        with quietly():
            yield
    except Flood:
        raise NeverEnds(f"{what} never stops printing.") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def execute(code: str | CodeType) -> dict[str, Any]:
    """Run a solution, and return what it defines."""
    namespace: dict[str, Any] = {"__name__": __name__, "__file__": "solution.py"}
    exec(compile(code, REFERENCE, "exec") if isinstance(code, str) else code, namespace)
    return namespace


def answer(namespace: dict[str, Any], check: Check, inputs: Inputs) -> Outcome:
    """Return what a solution gives on one input of a check."""
    return probe(namespace, compiled(check.setup, check.result), inputs)


def outcomes_of(code: str | CodeType, part: Part, title: str = "The solution") -> Outcomes:
    """Return what a solution gives on every case of a part."""
    with must_end(title, part.seconds):
        try:
            names = execute(code)
        except Exception as error:
            advice = 'Put any line that calls graded code under `if __name__ == "__main__":`.'
            raise LabError(f"{title} raises {error!r} as it is imported. {advice}") from None
        return {c: {k: answer(names, c, k.inputs) for k in c.cases} for c in part.checks}


def as_python_lines(inputs: Inputs) -> str:
    """Return the lines of Python that set the inputs."""
    return "\n".join(assignments(inputs))


def case_of(check: Check, inputs: Inputs, reference: dict[str, Any], title: str) -> Case:
    """Return a case with what the reference gives on it, or raise if it cannot be graded."""
    # What only a secret check's asserts read, such as held-out labels, stays with the grader.
    used = re.findall(r"\w+", f"{check.setup} {check.result}") if check.secret else inputs
    case = Case(
        {name: inputs[name] for name in inputs if name in used}, size=len(as_python_lines(inputs))
    )
    case.withheld = {name: inputs[name] for name in inputs if name not in used} or None

    def count_line(frame: FrameType, event: str, argument: Any) -> Any:
        case.effort += 1
        if event == "call":  # what the reference does to a whole array, students may do in a loop
            arguments = frame.f_locals.values()
            case.effort += sum(v.size for v in arguments if isinstance(v, np.ndarray))
        return count_line if frame.f_code.co_filename == REFERENCE else None

    sys.settrace(count_line)
    outcome = answer(reference, check, case.inputs)
    sys.settrace(None)
    if check.kind != "holds":
        case.expected = outcome
    if cause := why_unusable(check, case, outcome):
        shown = f" The input:\n{as_python_lines(inputs)[:1000]}" if inputs else ""
        raise LabError(f"{title} {cause}.{shown}")
    return case


def why_unusable(check: Check, case: Case, outcome: Outcome) -> str:
    """Return why a case cannot be graded, given the reference's outcome on it, or else ""."""
    if error := outcome.error:
        advice = ON_PATHS if error.type_name == "FileNotFoundError" else ""
        return f"raises {error.type_name}({error.message!r}) on the reference{advice}"
    if outcome.changed:
        return f"changes the array in its input {outcome.changed}, or the reference does"
    if other := re.search(r"(?m)^other (.*)", outcome.form):
        sent = zip(names_sent(check), outcome.value) if check.kind == "holds" else ()
        odd = (name for name, value in sent if "other" in outcome_of(value).form)
        return (
            f"cannot compare `{next(odd, check.result)}`, which holds a value of type {other[1]}. "
            "Use numbers, text, None, DataFrames, and lists, tuples, dicts and arrays of up to "
            f"{MOST_ITEMS} items"
        )
    if check.kind == "agrees" and outcome.form == "none":
        return "returns None on the reference, which tells nothing"
    is_strict = check.kind == "agrees" and np.min(check.tolerance) < SINGLE_PRECISION
    if is_strict and re.search("float(16|32)", as_python_lines(case.inputs)):
        return f"has inputs in single precision: use float64, or tolerance={SINGLE_PRECISION}"
    if how_wrong(check, case, outcome):
        return (
            f"does not hold for the reference: `{false_assertion(check, case, outcome)}` is false, "
            "or raises. An assert sees plain copies, with no methods: a DataFrame as a dict of "
            "columns, a Series as an array, and a tuple or an array of text as a list"
        )
    return ""

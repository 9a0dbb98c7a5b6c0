"""Run a part's checks in the student's process, and read what comes back with distrust."""

import base64
import builtins
import marshal
import pickle
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..checks.compare import Outcomes, how_wrong
from ..checks.language import say
from ..checks.model import Case, Check, Part
from ..checks.outcome import Error, Outcome, printable
from ..checks.probe import MOST_OUTPUT_MB, compiled
from .client import Stopped, Worker, out_of_memory
from .session import Session
from .trials import Call, Run

KNOWN_NAMES = {*dir(builtins), "generator", "AxisError", "Flood", "ForbiddenImport"}
ACTED_ON = ("NotImplementedError", "MemoryError", "Flood")

CheckCase = tuple[Check, Case]


@cache
def code_of(check: Check) -> bytes:
    return marshal.dumps(compiled(check.setup, check.result))


def call_of(item: CheckCase) -> Call:
    return code_of(item[0]), item[1].inputs


def cases_of(part: Part) -> list[CheckCase]:
    return [(check, case) for check in part.checks for case in check.cases]


@cache
def calls_of(part: Part) -> bytes:
    """Return a part's calls, pickled once for all the workers that they are sent to."""
    return pickle.dumps([*map(call_of, cases_of(part))])


def censored(form: str, item: CheckCase) -> str:
    """Remove the student's own text, which could leak the reference loaded in that process."""
    check, case = item
    ours = case.expected.form.split("\n") if case.expected else []
    rules = "\n".join([*check.assertions, check.assertion_helpers])

    def is_harmless(line: str) -> bool:
        kind, _space, rest = line.partition(" ")
        if kind == "text":
            return line in ours or repr(rest) in rules
        return rest in KNOWN_NAMES if kind == "other" else kind in ("list", "array", "none", "dict")

    return "\n".join(line if is_harmless(line) else "other object" for line in form.split("\n"))


def read_reply(data: Any, item: CheckCase, trust_text: bool) -> Outcome:
    """Undo `trials.as_reply`, on data that may be forged. The result is well typed."""
    form, types, numbers, lines, changed, error = data
    if error:
        name, message, function, file = (printable(str(text)) for text in error[:4])
        if item[0].secret:  # even its type and its line could spell out an input
            return Outcome(error=Error(name if name in ACTED_ON else "Exception", "", function))
        subject = re.findall(r"'(\w+)'", message.partition("Did you mean")[0])[-1:] or [""]
        if not trust_text:
            name, message = name if name in KNOWN_NAMES else "Exception", ""
        callers = tuple((str(file), int(line)) for file, line in error[6])
        at: Any = {"function": function, "file": file, "line": int(error[4]), "callers": callers}
        return Outcome(error=Error(name, message, subject=subject[0], **at))
    values = np.frombuffer(base64.b64decode(numbers), "<f8")
    changed = changed if changed in item[1].inputs else ""
    outcome = Outcome(str(form), str(types), values, int(lines), changed)
    if trust_text or (safe := censored(outcome.form, item)) == outcome.form:
        return outcome
    if not (how := how_wrong(*item, outcome)):  # only a failure is ever shown
        return outcome
    shown = replace(outcome, form=safe)
    return shown if how_wrong(*item, shown) == how else Outcome(error=Error("Exception"))


def outcome_from(data: Any, item: CheckCase, session: Session, worker: Worker) -> Outcome:
    try:
        outcome = read_reply(data, item, trust_text=not session.stand_ins.names)
    except Exception:  # whatever is wrong with it, the student's process wrote it
        raise worker.garbled() from None
    match outcome.error:
        case Error(type_name="MemoryError"):
            raise out_of_memory()
        case Error(type_name="Flood"):
            message = say(
                "Your code passed the limit of {limit} MB of printed output in one call.",
                limit=MOST_OUTPUT_MB,
            )
            raise Stopped(message)
    return outcome


def results(
    session: Session, part: Part, most_ticks: Sequence[int] = ()
) -> Iterator[tuple[CheckCase, Outcome]]:
    """Yield each case's outcome, up to one that passes a limit. Nothing if `part` is undefined."""
    worker, session.has_run = session.loaded(), True
    items = cases_of(part)
    item = items[0]
    try:
        worker.allow(part.seconds)
        worker.send(Run(part.name, calls_of(part), most_ticks))
        if worker.receive():
            for item in items:
                yield item, outcome_from(worker.receive(), item, session, worker)
    except Stopped as stop:
        session.close()
        session.statuses.add(stop.status)
        is_told = stop.status == "timed_out" or not item[0].secret  # an exit code can spell too
        yield item, Outcome(stopped=stop.message if is_told else say("Your code was stopped."))


def run(session: Session, part: Part) -> Outcomes | None:
    """Return the outcomes of a part's checks, or None if it is undefined."""
    outcomes: Outcomes = {}
    for (check, case), outcome in results(session, part):
        outcomes.setdefault(check, {})[case] = outcome
    if part.checks and part.checks[-1].secret:  # or the next function could repeat the inputs
        session.close()
    return outcomes or None

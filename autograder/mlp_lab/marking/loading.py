"""Run one upload's parts in the sandbox, and start afresh whenever a process is lost."""

import textwrap
from dataclasses import replace
from functools import cache
from typing import Any

from ..intake.program import Problem, Program
from ..intake.slicing import only_defines
from ..lab.lab import Lab
from ..lab.solution import definitions, text_of
from ..sandbox.client import Sandbox, Stopped, Worker
from ..sandbox.confine import MEMORY_MB
from ..sandbox.protocol import Load, Run, StandIns
from ..selfcheck.diagnose import Outcomes
from ..selfcheck.language import _
from ..selfcheck.model import Part
from ..selfcheck.outcome import Outcome, decode
from ..selfcheck.probe import MOST_OUTPUT_MB

STATEMENT_SECONDS = 1
LOAD_SECONDS = 8
"""For all the loads of one upload. Past it, only definitions and imports are run."""
MOST_PROBLEMS = 20


@cache
def given_methods(lab: Lab) -> dict[str, str]:
    source = lab.solution
    names = [name for name in definitions(source) if name not in lab.graded_names]
    return {name: textwrap.dedent(text_of(source, name)) for name in names if "." in name}


def import_rule() -> str:
    return _(
        "graded code may import only NumPy, scipy.special, the standard library "
        "and your own modules"
    )


class Session:
    def __init__(self, program: Program, lab: Lab, sandbox: Sandbox) -> None:
        self.program, self.lab, self.sandbox = program, lab, sandbox
        self.worker: Worker | None = None
        self.stand_ins = StandIns()
        self.steps = dict(enumerate(program.steps))
        self.load_seconds, self.has_run = 0.0, False
        self.problems: dict[tuple[int, int], Problem] = {}
        self.statuses: set[str] = set()

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None

    def use(self, stand_ins: StandIns) -> None:
        if stand_ins != self.stand_ins:
            self.close()
        self.stand_ins = stand_ins

    def note(self, step: int, line: int, reason: str) -> None:
        # Students see these at once, so they come only from before any check or stand-in.
        if not self.has_run and len(self.problems) < MOST_PROBLEMS:
            if reason.startswith("ForbiddenImport"):
                reason += f" ({import_rule()})"
            self.problems.setdefault((step, line), self.program.skipped(step, line, reason))

    def loaded(self) -> Worker:
        """A worker with the upload in it. A statement that stops one is left out of the next."""
        while self.worker is None:
            if self.load_seconds > LOAD_SECONDS:
                self.statuses.add("timed_out")
                hopeless = self.load_seconds > 2 * LOAD_SECONDS
                bare = {n: s for n, s in self.steps.items() if only_defines(s.statement.node)}
                self.steps = {} if hopeless else bare
            self.worker = Worker(self.sandbox)
            self.load(self.worker)
        return self.worker

    def load(self, worker: Worker) -> None:
        program, step, started = self.program, next(iter(self.steps), None), set()
        worker.send(
            Load(
                {number: (each.module, each.code) for number, each in self.steps.items()},
                program.modules,
                program.packages,
                program.entry_points,
                set(program.sources),
                self.lab.graded_names,
                given_methods(self.lab),
                self.stand_ins,
            )
        )
        try:
            while (message := worker.receive()) != []:
                match message:
                    case [int(number)] if number in self.steps and number not in started:
                        self.load_seconds += worker.spent
                        worker.allow(STATEMENT_SECONDS)
                        started.add(step := number)
                        if worker.used > LOAD_SECONDS:
                            raise Stopped(_("The file takes too long to load."), "timed_out")
                    case [int(number), int(line), str(reason)] if number in started:
                        self.note(number, line, reason)
                    case _:
                        raise worker.garbled()
            self.load_seconds += worker.spent
        except Stopped as stop:
            self.close()
            if step is None:
                raise RuntimeError("a worker failed before it ran any of the upload") from stop
            self.load_seconds += max(worker.spent, 0.2)
            self.note(step, 0, str(stop))
            del self.steps[step]

    def run(self, part: Part) -> Outcomes | None:
        """What each case gave, up to the one that passed a limit. None if `part` is undefined."""
        worker, self.has_run = self.loaded(), True
        calls = [(check, case) for check in part.checks for case in check.cases]
        outcomes: Outcomes = {}
        check, case = calls[0]
        try:
            worker.allow(part.seconds)
            worker.send(Run(part.name, [(check.code, case.inputs) for check, case in calls]))
            if not worker.receive():
                return None
            for check, case in calls:
                outcome = self.outcome(worker.receive(), worker)
                outcomes.setdefault(check, {})[case] = outcome
        except Stopped as stop:
            self.close()
            self.statuses.add(stop.status)
            outcomes.setdefault(check, {})[case] = Outcome(stopped=str(stop))
        return outcomes

    def outcome(self, data: Any, worker: Worker) -> Outcome:
        try:
            outcome = decode(data, trust_text=not self.stand_ins.names)
        except Exception:  # whatever is wrong with it, the student's process wrote it
            raise worker.garbled() from None
        error = outcome.error
        if error and error.type_name == "MemoryError":
            raise Stopped(
                _("Your code passed the memory limit of {limit} MB.").format(limit=MEMORY_MB)
            )
        if error and error.type_name == "Flood":
            message = _("Your code passed the limit of {limit} MB of printed output in one call.")
            raise Stopped(message.format(limit=MOST_OUTPUT_MB))
        if error and error.type_name == "ForbiddenImport":
            message = f"{error.message} ({import_rule()})".strip()
            return Outcome(error=replace(error, message=message))
        return outcome

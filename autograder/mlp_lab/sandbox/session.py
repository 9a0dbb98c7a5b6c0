"""Run one upload's parts in the sandbox, and start afresh whenever a process is lost."""

import re
import textwrap
from functools import cache

from ..checks.feedback import Block
from ..checks.imports import allowed
from ..checks.language import Message, say
from ..checks.outcome import printable
from ..intake.places import Unit
from ..intake.program import Problem, Program
from ..lab.lab import Lab
from ..lab.solution import definitions, text_of
from .client import Sandbox, Stopped, Worker
from .protocol import CompiledStep, Load, StandIns

STATEMENT_SECONDS = 5
BRIEF_SECONDS = 0.2
"""For a statement that no graded code is seen to depend on."""
LOAD_SECONDS = 20
"""For all the loads of one upload. Past it every statement must be brief, and past twice it, none
is run."""
IMPORT_ERRORS = ("ForbiddenImport", "ModuleNotFoundError")
MOST_PROBLEMS = 20


@cache
def given_methods(lab: Lab) -> dict[str, str]:
    """Return the source of each method that the handout gives whole."""
    source = lab.solution
    names = [name for name in definitions(source) if name not in lab.graded_names]
    return {name: textwrap.dedent(text_of(source, name)) for name in names if "." in name}


def import_rule(lab: Lab) -> Message:
    return say(
        "graded code may import only {packages}, the standard library and your own modules",
        packages=", ".join(["NumPy", "scipy.special", *lab.imports]),
    )


def libraries_of(program: Program, lab: Lab) -> list[str]:
    """Return the allowed libraries that the upload or the lab imports. They are slow to import."""
    lines = re.findall(r"(?m)^[ \t]*(?:from|import) .*", "\n".join(program.sources.values()))
    imported = {*re.findall(r"\w+", " ".join(lines))}
    theirs = [name for name in ("scipy.special", *lab.imports) if name.split(".")[0] in imported]
    code = "\n".join([lab.solution, *(check.setup for check in lab.checks)]) if lab.imports else ""
    ours = re.findall(r"(?m)^ *(?:from|import) ([\w.]+)", code)
    return [*dict.fromkeys([*theirs, *(name for name in ours if allowed(name, lab.imports))])]


class Session:
    """Keeps one upload loaded in a worker, and records which of its statements failed."""

    def __init__(self, program: Program, lab: Lab, sandbox: Sandbox) -> None:
        self.program, self.lab, self.sandbox = program, lab, sandbox
        self.worker: Worker | None = None
        self.stand_ins = StandIns()
        self.libraries = libraries_of(program, lab)
        self.reference = lab.files[f"solution/{lab.module}.py"]
        self.hung: set[tuple[Unit, int, frozenset[str]]] = set()
        """The keys of the steps that stopped a worker, and are left out of the next."""
        self.load_seconds, self.has_run = 0.0, False
        self.problems: dict[tuple[int, int], Problem] = {}
        self.refused: dict[str, str] = {}
        """For each name that a forbidden import left undefined, that import's error."""
        self.statuses: set[str] = set()

    @property
    def notes(self) -> list[Block]:
        return [block for problem in self.problems.values() for block in problem.blocks]

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None

    def with_program(self, program: Program) -> "Session":
        """Close this session, and return one for an edit of its upload, with the same stand-ins."""
        self.close()
        other = Session(program, self.lab, self.sandbox)
        other.stand_ins, other.hung = self.stand_ins, {*self.hung}
        other.load_seconds = self.load_seconds
        return other

    def use(self, stand_ins: StandIns) -> None:
        """Have the next calls run with these stand-ins, in a new process if they differ."""
        if stand_ins != self.stand_ins:
            self.close()
        self.stand_ins = stand_ins

    def note(self, step: int, line: int, reason: Message | str, diagnosis: str = "") -> None:
        # Students see these at once, so they come only from before any check or stand-in.
        is_shown = not self.has_run and len(self.problems) < MOST_PROBLEMS
        if is_shown and self.program.steps[step].is_needed:
            problem = self.program.skipped(step, line, reason, diagnosis)
            self.problems.setdefault((step, line), problem)

    def note_failure(self, step: int, line: int, error: str, message: str) -> None:
        """Note a step's exception. One that comes of a forbidden import names that import."""
        reason = printable(f"{error}: {message}")
        statement = self.program.steps[step].statement
        lacking = sorted(statement.reads & self.refused.keys()) if error == "NameError" else []
        if error in IMPORT_ERRORS or lacking:
            reason = self.refused[lacking[0]] if lacking else reason
            self.refused |= dict.fromkeys(statement.binds, reason)
            ruled = say("{reason} ({rule})", reason=reason, rule=import_rule(self.lab))
            self.note(step, line, ruled, "forbidden-import")
        else:
            self.note(step, line, reason)

    def request(self) -> Load:
        program = self.program
        steps = {
            number: CompiledStep(step.module, step.code, step.statement.cell, step.replaces)
            for number, step in enumerate(program.steps)
            if not (self.hung and step.key in self.hung)
        }
        return Load(
            steps=steps if self.load_seconds < 2 * LOAD_SECONDS else {},
            modules=program.modules,
            packages=program.work.packages,
            entry_points=program.entry_points,
            units={unit.filename for unit in program.sources},
            graded=self.lab.graded_names,
            checked_names=self.lab.checked_names,
            data_files=self.lab.data_files,
            given=given_methods(self.lab),
            stand_ins=self.stand_ins,
            imports=tuple(self.lab.imports),
            as_main=program.as_main,
            bound=program.bound,
            saved_errors=program.work.main.saved_errors,
        )

    def loaded(self) -> Worker:
        """Return a worker with the upload in it."""
        while self.worker is None:
            self.worker = Worker(self.sandbox, self.libraries, self.reference)
            self.load(self.worker)
        return self.worker

    def seconds_for(self, step: int) -> float:
        if self.load_seconds > LOAD_SECONDS:
            self.statuses.add("timed_out")
            return BRIEF_SECONDS
        return STATEMENT_SECONDS if self.program.steps[step].is_needed else BRIEF_SECONDS

    def load(self, worker: Worker) -> None:
        """Run the upload's steps. If one stops the worker, it joins `hung`."""
        request = self.request()
        step, waiting = next(iter(request.steps), None), {*request.steps}
        worker.send(request)
        try:
            while (report := worker.receive()) != ["loaded"]:
                match report:
                    case ["started", int(number)] if number in waiting:
                        self.load_seconds += worker.spent
                        waiting.remove(step := number)
                        worker.allow(self.seconds_for(step))
                        if worker.used > 2 * LOAD_SECONDS:
                            self.load_seconds += worker.used
                            raise Stopped(say("The file takes too long to load."), "timed_out")
                    case ["failed", int(n), int(line), str(error), str(text)] if n in request.steps:
                        self.note_failure(n, line, error, text)
                    case _:
                        raise worker.garbled()
            self.load_seconds += worker.spent
        except Stopped as stop:
            self.close()
            if step is None:
                raise RuntimeError("a worker failed before it ran any of the upload") from stop
            self.load_seconds += max(worker.spent, BRIEF_SECONDS)
            self.note(step, 0, stop.message)
            self.hung.add(self.program.steps[step].key)

"""The grader's side of a search: have the student's process watch or try edited code."""

import ast
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from ..checks.compare import Failure, how_wrong
from ..checks.model import Part
from ..checks.outcome import Outcome
from ..intake.program import Program
from ..sandbox.client import Stopped, Worker
from ..sandbox.running import CheckCase, call_of, outcome_from, results
from ..sandbox.session import Session
from ..sandbox.trials import Call, Rewrite, Try, Watch
from .clocks import Clock
from .rewriting import watched
from .suspects import Definition, steps_with

MOST_WATCHED_TICKS = 3000
BATCH = 1000


class Abandoned(Exception):
    """The student's process passed a limit, so the search cannot go on."""


@dataclass
class Observation:
    """Of one call."""

    kinds: dict[ast.AST, str]
    """For each site that it reached."""
    ticks: int
    values: list[float]


class Trials:
    def __init__(self, session: Session, part: Part, clock: Clock) -> None:
        self.session, self.part, self.clock = session, part, clock
        self.rewrite = Rewrite({})
        self.ready: Worker | None = None

    @contextmanager
    def timed(self, session: Session) -> Iterator[Worker]:
        if self.clock.left <= 0:
            raise Abandoned
        loading, started = session.load_seconds, time.process_time()
        worker = session.loaded()
        worker.allow(min(self.clock.left, max(self.part.seconds, 4)))
        try:
            yield worker
        except Stopped:
            session.close()
            raise Abandoned from None
        finally:
            ours = time.process_time() - started
            self.clock.left -= worker.spent + ours + session.load_seconds - loading
            session.load_seconds = loading  # our own loads must not use up the student's time

    def load(self, changed: dict[Definition, ast.stmt], untouched: Sequence[str] = ()) -> None:
        """From now on, these definitions stand in place of the student's."""
        steps = steps_with(self.session.program, changed)
        program = self.session.program.with_statements(steps)
        self.rewrite, self.ready = (
            Rewrite({n: program.steps[n].code for n in steps}, untouched),
            None,
        )

    def ask(self, request: Any, replies: int, read: Callable[[Any, Worker], Any]) -> list[Any]:
        with self.timed(self.session) as worker:
            if worker is not self.ready:
                worker.send(self.rewrite)
                self.ready = worker
            worker.send(request)
            try:
                return [read(worker.receive(), worker) for _reply in range(replies)]
            except (TypeError, ValueError, LookupError, OverflowError):
                raise worker.garbled() from None

    def watch(
        self,
        code: dict[Definition, ast.stmt],
        calls: list[Call],
        with_values: bool = False,
        unseen: Callable[[ast.AST], bool] | None = None,
    ) -> list[Observation]:
        sites: list[ast.AST] = []
        self.load({definition: watched(node, sites, unseen) for definition, node in code.items()})

        def read(reply: Any, worker: Worker) -> Observation:
            kinds, ticks, values = reply
            seen = {sites[site]: str(kind) for site, kind in kinds}
            return Observation(seen, int(ticks), [float(value) for value in values])

        return self.ask(
            Watch(self.part.name, calls, MOST_WATCHED_TICKS, with_values), len(calls), read
        )

    def passing(
        self, edits: list[int], at_load: set[int], item: CheckCase, most_ticks: int
    ) -> list[int]:
        """Those of the loaded edits under which one case comes out right."""
        check, case = item
        size = case.expected.numbers.size if case.expected else None

        def read(reply: Any, worker: Worker) -> list[int]:
            outcomes = [
                (outcome_from(data, item, self.session, worker), own) for data, own in reply
            ]
            return [
                int(n)
                for outcome, own in outcomes
                if not how_wrong(check, case, outcome)
                for n in own
            ]

        right: set[int] = set()
        batch = max(1, BATCH * 40 // max(size or 40, 40))  # replies have a limit of size
        for first in range(0, len(edits), batch):
            some = edits[first : first + batch]
            right.update(
                *self.ask(
                    Try(self.part.name, call_of(item), some, at_load, most_ticks, size), 1, read
                )
            )
        return [edit for edit in edits if edit in right]

    @contextmanager
    def fresh(self, program: Program) -> Iterator[Session]:
        """A new process, with another version of the upload and the same stand-ins."""
        self.session.close()
        with closing(Session(program, self.session.lab, self.session.sandbox)) as other:
            other.use(self.session.stand_ins)
            other.hung, other.load_seconds = {*self.session.hung}, self.session.load_seconds
            yield other

    def first_failure(self, program: Program, most_ticks: Sequence[int] = ()) -> Failure | None:
        """Run all the checks on `program`, as on a submission."""
        first = self.part.checks[0]
        failure: Failure | None = Failure(
            first, first.cases[0], Outcome(), "raised"
        )  # if undefined
        with self.fresh(program) as session, self.timed(session):
            for (check, case), outcome in results(session, self.part, most_ticks):
                if how := how_wrong(check, case, outcome):
                    return Failure(check, case, outcome, how)
                failure = None
        return failure

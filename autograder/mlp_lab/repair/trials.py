"""The grader's side of a search: have the student's process watch or try edited code."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..checks.compare import Outcomes, how_wrong
from ..checks.model import Case, Inputs, Part
from ..checks.naming import Finding, examine
from ..checks.outcome import Outcome
from ..intake.program import Program
from ..sandbox.client import Stopped, Worker
from ..sandbox.running import CheckCase, call_of, cases_of, read_reply, results
from ..sandbox.session import Session
from ..sandbox.trials import Rewrite, Try, Watch
from .closeness import behaviour, closeness
from .rewriting import ticking, watched
from .time_limit import Deadline
from .version import Code, Result, program_with

MOST_NUMBERS = 40_000
"""The most numbers in one reply."""


class Abandoned(Exception):
    """The student's process passed a limit, so the search cannot go on."""


@dataclass
class Observation:
    """What one call did."""

    inputs: Inputs
    outcome: Outcome
    sites: list[Any]
    """Every site, reached or not."""
    kinds: dict[Any, str]
    """The kind of value of each site that it reached, in that order."""
    values: dict[Any, list[float]]


def ample_ticks(case: Case) -> int:
    """Return how many loops and calls are more than right code needs, in plain Python too."""
    return 4 * case.effort + 200


class Trials:
    def __init__(self, session: Session, part: Part, deadline: Deadline) -> None:
        self.session, self.part, self.deadline = session, part, deadline
        self.loaded: tuple[Worker, Rewrite] | None = None

    @contextmanager
    def timed(self, session: Session) -> Iterator[Worker]:
        """Give the session's worker, under a time limit. Raises `Abandoned` at any limit."""
        left = self.deadline.left - (session.worker.used if session.worker else 0)
        if left <= 0:
            self.deadline.was_met = True
            raise Abandoned
        loading, worker = session.load_seconds, session.loaded()
        session.load_seconds = loading  # our own loads must not use up the student's time
        worker.allow(min(left, max(self.part.seconds, 6)))
        try:
            yield worker
        except Stopped as stop:
            session.close()
            self.deadline.was_met |= stop.status == "timed_out"
            raise Abandoned from None

    def compiled(self, code: Code, untouched: Sequence[str] = ()) -> Rewrite:
        steps = program_with(self.session.program, code).steps
        return Rewrite({each.step: steps[each.step].code for each in code}, untouched)

    def ask(self, rewrite: Rewrite, request: Any, read: Callable[[Any], Any]) -> Any:
        """Have the rewritten upload answer a request. `read` may meet forged data."""
        with self.timed(self.session) as worker:
            if not self.loaded or self.loaded[0] is not worker or self.loaded[1] is not rewrite:
                worker.send(rewrite)
                self.loaded = worker, rewrite
            worker.send(request)
            reply = worker.receive()
            try:
                return read(reply)
            except (TypeError, ValueError, LookupError, OverflowError):
                raise worker.garbled() from None

    def watch(self, code: Code, cases: list[CheckCase], values: bool = False) -> list[Observation]:
        """Run some code on each case, and return the kinds (and `values`) seen at its sites."""
        sites: list[ast.AST] = []
        rewrite = self.compiled({each: watched(node, sites) for each, node in code.items()})

        def read(replies: Any) -> list[Observation]:
            return [
                Observation(
                    inputs=case[1].inputs,
                    sites=sites,
                    outcome=read_reply(data, case, trust_text=True),
                    kinds={sites[site]: str(kind) for site, kind in kinds},
                    values={sites[site]: [*map(float, each)] for site, each in seen},
                )
                for case, (data, kinds, seen) in zip(cases, replies, strict=True)
            ]

        calls = [(call_of(each), ample_ticks(each[1])) for each in cases]
        return self.ask(rewrite, Watch(self.part.name, calls, values), read)

    def attempt(
        self, rewrite: Rewrite, edits: list[int], at_load: set[int], item: CheckCase, ticks: int
    ) -> dict[int, Result]:
        """Return the result of each of these edits on one case, within a number of ticks."""
        check, case = item
        most = 2 * case.expected.numbers.size + 20 if case.expected else 500
        found: dict[int, Result] = {}
        known: dict[str, tuple[float, tuple]] = {}

        def read(groups: Any) -> None:
            for data, used, statements, lines, numbers in groups:
                if (text := str(data)) not in known:
                    outcome = read_reply(data, item, trust_text=True)
                    near = closeness(check, case, outcome)
                    known[text] = near, behaviour(outcome, near)
                result = Result(*known[text], int(used), int(statements), frozenset(lines))
                found.update(dict.fromkeys(numbers, result))

        size = max(1, MOST_NUMBERS // most)
        request = partial(Try, self.part.name, call_of(item), most_ticks=ticks, most_numbers=most)
        for first in range(0, len(edits), size):
            self.ask(rewrite, request(edits[first : first + size], at_load), read)
        if not found.keys() >= {*edits}:
            raise Abandoned
        return found

    def examine(self, program: Program, code: Code, to_first_failure: bool = False) -> Finding:
        """Run the checks on another version of the upload, in a new process."""
        program = program_with(program, {each: ticking(node) for each, node in code.items()})
        limits = [5 * ample_ticks(case) for _check, case in cases_of(self.part)]
        outcomes: Outcomes = {}
        with closing(self.session.with_program(program)) as other, self.timed(other):
            for (check, case), outcome in results(other, self.part, limits):
                outcomes.setdefault(check, {})[case] = outcome
                if to_first_failure and how_wrong(check, case, outcome):
                    break
        return examine(self.part, outcomes or None, self.session.lab.mistakes)

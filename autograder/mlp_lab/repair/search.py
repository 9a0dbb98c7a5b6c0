"""Search for one small edit of the student's own code that passes every check.

A batch of edits is compiled once, and sifted through a few cases. What is left is confirmed on all
the cases, in a fresh process. Counts bound the search, so every machine finds the same fix unless
the code is slow enough to meet a limit of clocks.py.
"""

import ast
from collections.abc import Iterator

from ..checks.naming import Finding
from ..lab.solution import definitions
from ..sandbox.running import CheckCase, items_of
from .candidates import Candidate, batches, is_suspicious, rivals
from .evidence import MOST_LINES
from .rewriting import FUNCTIONS, ticking, with_switches
from .scope import Scope
from .sieve import Sieve
from .suspects import Suspects, steps_with
from .trying import Trials

MOST_EDITS = 5000
MOST_TICKS = 150_000
"""Over all the edits: code that loops more gets fewer of them."""
MOST_CONFIRMATIONS = 6
SLACK = 5
"""How much more a fix may loop when it is confirmed than when it is sifted."""


def run_when_called(definition: ast.stmt) -> Iterator[ast.AST]:
    """The rest, such as a table or a default value, is run only when the upload is loaded."""
    if isinstance(definition, FUNCTIONS):
        bodies: list[ast.AST] = [*definition.body]
    else:
        bodies = [node.body for node in ast.walk(definition) if isinstance(node, ast.Lambda)]
    return (node for body in bodies for node in ast.walk(body))


class Search:
    def __init__(self, trials: Trials, finding: Finding, suspects: Suspects) -> None:
        self.trials, self.finding, self.suspects = trials, finding, suspects
        self.sieve = Sieve(trials, finding, suspects.found)
        reference = definitions(suspects.lab.solution)[finding.part.name]
        self.scopes = {d: Scope(d, suspects, self.sieve.kinds, reference) for d in suspects.found}
        self.when_called = {node for d in suspects.found for node in run_when_called(d.node)}
        self.fixes: list[Candidate] = []
        """Each on a line of its own."""
        self.near: Candidate | None = None
        """An edit that mends the first check to fail, though not everything."""
        self.confirmations = 0
        self.edits_left = min(MOST_EDITS, MOST_TICKS // (self.sieve.first_ticks // 10 + 1))

    @property
    def may_confirm(self) -> bool:
        return len(self.fixes) < MOST_LINES and self.confirmations < MOST_CONFIRMATIONS

    def run(self) -> None:
        for batch in batches([*self.scopes.values()], self.sieve):
            self.sift(batch[: self.edits_left])
            self.edits_left -= min(len(batch), self.edits_left)
            if self.fixes or not (self.edits_left and self.may_confirm):
                break
        if self.fixes:
            # A second reading of the first fix says more than another fix does.
            first, others = self.fixes[0], self.fixes[1:]
            del self.fixes[1:]
            self.sift(rivals(first, self.scopes[first.definition]))
            self.fixes = [*self.fixes, *others][:MOST_LINES]

    def load(self, candidates: list[Candidate]) -> bool:
        """False if an edit does not compile beside some rare construct of the student's."""
        edits, owners = [each.edit for each in candidates], {each.definition for each in candidates}
        switched = {d: with_switches(d.node, edits if d in owners else []) for d in self.scopes}
        try:
            self.trials.load(switched, self.suspects.untouched_methods)
        except (SyntaxError, ValueError, RecursionError):
            return False
        return True

    def sift(self, candidates: list[Candidate]) -> None:
        if not (candidates and self.load(candidates)):
            return
        at_load = {n for n, each in enumerate(candidates) if each.edit.site not in self.when_called}
        alive, sieve = [*range(len(candidates))], self.sieve

        def passing(item: CheckCase) -> list[int]:
            return self.trials.passing(alive, at_load, item, sieve.most_ticks(item))

        def on_new_lines() -> list[int]:
            shown = {fix.place for fix in self.fixes}
            return [number for number in alive if candidates[number].place not in shown]

        alive = on_new_lines()
        for item in sieve.items:
            alive = passing(item)
            if alive and item == sieve.first[-1] and not self.near:
                self.near = candidates[alive[0]]
        alive.sort(key=lambda n: (not is_suspicious(candidates[n], sieve), candidates[n].size))
        while alive and self.may_confirm:
            candidate = candidates[alive.pop(0)]
            if rejecting := self.confirm(candidate):
                sieve.items.insert(len(sieve.first), rejecting)
                alive = passing(rejecting)
            else:
                self.fixes.append(candidate)
                alive = on_new_lines()

    def confirm(self, candidate: Candidate) -> CheckCase | None:
        """The first case that the edited upload fails, if there is one."""
        self.confirmations += 1
        program = self.trials.session.program
        changed = {each: each.node for each in self.scopes} | candidate.changed
        guarded = {definition: ticking(node) for definition, node in changed.items()}
        edited = program.with_statements(steps_with(program, guarded))
        limits = [SLACK * self.sieve.most_ticks(item) for item in items_of(self.finding.part)]
        failure = self.trials.first_failure(edited, limits)
        return (failure.check, failure.case) if failure else None

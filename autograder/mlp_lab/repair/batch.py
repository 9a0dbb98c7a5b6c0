"""Many edits of one version, compiled once, and tried on a few cases."""

import ast
from collections import defaultdict
from functools import lru_cache

from ..checks.model import Case
from ..checks.statements import FUNCTIONS
from ..sandbox.running import CheckCase
from .dead_code import OPERATIONS
from .rewriting import with_switches
from .trials import Trials, ample_ticks
from .version import Candidate, Result, Version

UNEDITED = -1
CALL_COST = 60
"""What any call costs, in the units of `Case.effort`."""


def cost_of(case: Case, ticks: int) -> int:
    """Return a count that stands for the time that one call takes."""
    return CALL_COST + case.effort + 8 * ticks


def run_when_called(definition: ast.stmt) -> set[ast.AST]:
    """Return all but what runs when the upload is loaded, such as a table or a default value."""
    lambdas: list[ast.AST] = [n.body for n in ast.walk(definition) if isinstance(n, ast.Lambda)]
    bodies = definition.body if isinstance(definition, FUNCTIONS) else lambdas
    return {node for body in bodies for node in ast.walk(body)}


@lru_cache(10_000)
def size_of(node: ast.AST) -> int:
    """Return the number of operations in some code."""
    return isinstance(node, OPERATIONS) + sum(map(size_of, ast.iter_child_nodes(node)))


def keeps_state(definition: ast.stmt) -> bool:
    """True for an empty list or dict that outlives a call, as a global or a default value does."""
    lasting = definition.args.defaults if isinstance(definition, FUNCTIONS) else [definition]
    return any(ast.unparse(node).endswith(("[]", "{}", "set()")) for node in lasting)


class Batch:
    def __init__(
        self, trials: Trials, version: Version, candidates: list[Candidate], round: int = 0
    ) -> None:
        self.trials, self.version, self.candidates = trials, version, candidates
        self.round = round
        edits, owners = [each.edit for each in candidates], {each.definition for each in candidates}
        code = {d: with_switches(n, edits if d in owners else []) for d, n in version.code.items()}
        self.rewrite = trials.compiled(code, version.untouched)
        when_called = set().union(*(run_when_called(version.code[each]) for each in owners))
        self.at_load = {n for n, edit in enumerate(edits) if edit.site not in when_called}
        """The edits for which the upload must be loaded again."""
        if any(map(keeps_state, version.code.values())):  # one edit's state would spoil the next
            self.at_load = {UNEDITED, *range(len(edits))}
        self.results: dict[CheckCase, dict[int, Result]] = defaultdict(dict)
        self.work = 0
        """A count that stands for the time taken."""

    def unedited(self, item: CheckCase) -> Result:
        """Return the result of the version itself on one case."""
        if item not in self.version.results:
            ticks = ample_ticks(item[1])
            found = self.trials.attempt(self.rewrite, [UNEDITED], self.at_load, item, ticks)
            self.version.results[item] = found[UNEDITED]
        return self.version.results[item]

    def run(self, numbers: list[int], item: CheckCase) -> dict[int, Result]:
        """Return the results on one case, which then include those of these edits."""
        known, before = self.results[item], self.unedited(item)
        if missing := [number for number in numbers if number not in known]:
            ticks = ample_ticks(item[1])
            if not before.raised:
                ticks = min(ticks, 8 * before.ticks + item[1].effort // 3)
            elif before.ticks > ticks:  # most edits will not end either, and each costs the limit
                ticks = item[1].effort // 3 + 60
            known |= self.trials.attempt(self.rewrite, missing, self.at_load, item, ticks)
            self.work += sum(cost_of(item[1], known[n].ticks) for n in missing)
        return known

    def passing(self, numbers: list[int], items: list[CheckCase]) -> list[int]:
        """Return the numbers of the edits that pass all of these cases."""
        for item in items:
            if numbers:
                results = self.run(numbers, item)
                numbers = [number for number in numbers if results[number].passed]
        return numbers

    def handicap(self, number: int) -> float:
        """Return more for an edit that is less likely to be the natural fix: remote, or large."""
        edit = self.candidates[number].edit
        new = [*edit.replace.values(), *edit.before.values(), *edit.after.values()]
        nodes = [node for each in new for node in (each if isinstance(each, list) else [each])]
        change = sum(map(size_of, nodes)) - sum(map(size_of, edit.replace))
        if isinstance(edit.site, ast.BoolOp):  # dropping a condition beats making it always true
            change = max(change, 0)
        focus = self.version.order[0]
        is_elsewhere = self.unedited(focus).raised and edit.line not in self.version.raising
        return (
            0.05 * is_elsewhere
            + 0.03 * (self.round + (len(edit.replace) > 1 and not edit.is_move))
            + 0.015 * min(abs(change), 8)
            + 0.1 * (edit.faults - 1)
        )

    def child(self, number: int) -> Version:
        """Return the version with one of the edits made, and the results already known for it."""
        child = self.version.edited(self.candidates[number])
        child.results = {
            item: each[number] for item, each in self.results.items() if number in each
        }
        return child

"""The few cases through which edits are sifted, and what the student's code does on them."""

import ast

from ..checks.naming import Finding
from ..sandbox.running import CheckCase, call_of, items_of
from .rewriting import FUNCTIONS
from .suspects import Definition
from .trying import MOST_WATCHED_TICKS, Trials

MOST_EFFORT = 8
"""How much more work than the first a case may be, and still be worth sifting through."""


def effort_of(item: CheckCase) -> tuple[int, int]:
    return item[1].effort, item[1].size


def spread(items: list[CheckCase], count: int) -> list[CheckCase]:
    """The cheapest, then others from across the list."""
    ordered = sorted(items, key=effort_of)
    return [*dict.fromkeys(ordered[k * len(items) // count] for k in range(count) if items)]


def cheapest_of_each_check(items: list[CheckCase]) -> list[CheckCase]:
    by_check = {item[0]: item for item in sorted(items, key=effort_of, reverse=True)}
    return sorted(by_check.values(), key=items.index)


class Sieve:
    def __init__(self, trials: Trials, finding: Finding, suspects: list[Definition]) -> None:
        failures = finding.wrong_results or finding.failures
        failing = [(failure.check, failure.case) for failure in failures]
        items = items_of(finding.part)
        was_stopped = failures[-1].actual.stopped
        answered = items[: items.index(failing[-1])] if was_stopped else items
        passing = [item for item in answered if item not in failing]
        self.first = spread([item for item in failing if item[0] is failing[0][0]], 3)
        """From the first check to fail."""
        self.failing = self.first + spread(cheapest_of_each_check(failing)[1:], 2)
        self.passing = spread([item for item in passing if item[0].core] or passing, 3)
        most = MOST_EFFORT * self.first[0][1].effort
        others = [item for item in cheapest_of_each_check(items) if item[1].effort <= most]
        self.items = [*dict.fromkeys(self.first + self.passing + self.failing + others)]
        self.errors = {
            trials.session.program.place_of(f.actual.error) for f in failures if f.actual.error
        }
        """The lines that raised."""
        self.observe(trials, suspects)

    def observe(self, trials: Trials, suspects: list[Definition]) -> None:
        items = self.failing + self.passing
        seen = trials.watch({each: each.node for each in suspects}, [*map(call_of, items)])
        failed, passed = seen[: len(self.failing)], seen[len(self.failing) :]
        self.kinds = {site: kind for each in seen[::-1] for site, kind in each.kinds.items()}
        # An edit cannot mend a case that never reaches it.
        self.reached: set[ast.AST] = set.intersection(*(set(each.kinds) for each in failed))
        for suspect in suspects:
            if isinstance(suspect.node, FUNCTIONS):
                self.reached.update(suspect.node.args.defaults)
        self.innocent: set[ast.AST] = set().union(*(each.kinds for each in passed))
        ended = {i: each.ticks for i, each in zip(items, seen) if each.ticks <= MOST_WATCHED_TICKS}
        self.pace = max((ticks / item[1].effort for item, ticks in ended.items()), default=0)
        """How much the student's code loops, for the reference's effort."""
        self.first_ticks = 0 if self.errors else ended.get(self.first[0], 0)

    def most_ticks(self, item: CheckCase) -> int:
        """Ample for right code. It is tighter on the first case, which every edit is tried on."""
        ample = int(4 * item[1].effort * max(1, self.pace)) + 200
        if item == self.first[0] and self.first_ticks:
            return min(ample, 12 * self.first_ticks + 150)
        return ample

"""Search for the fewest edits of the student's own code that pass every check.

Each step tries every edit of a few versions on a sample of the cases. An edit that passes them all
is confirmed on every case, in a new process. Otherwise the edits that got furthest make the next
step's versions. Counts bound the search, so that every machine finds the same fix.
"""

import ast
from collections.abc import Iterator
from itertools import chain, product, zip_longest

from ..checks.naming import Finding
from ..lab.solution import definitions
from ..sandbox.running import CheckCase, cases_of
from .batch import Batch, cost_of
from .beam import furthest
from .borrowing import borrowings
from .candidates import Editor
from .definitions import Definition, untouched_methods
from .ingredients import Ingredients
from .merit import is_whole_answer, most_borrowed
from .progress import traced_cases
from .rules import ROUNDS
from .trials import Trials
from .version import Candidate, Version

WIDTHS = ((1, 1, 1, 1), (6, 5, 2, 2), (4, 3, 1, 1))
"""For each step and round, how many of the best versions are given it."""
WORK = (6_000_000, 2_500_000, 1_000_000)
"""The most work for the first, second and third edit, in the units of `Case.effort`."""
MOST_CONFIRMATIONS = 10
MOST_READINGS = 2
"""A single fault may be shown at two lines, where an edit of either mends it."""


def cheapest_first(items: list[CheckCase]) -> list[CheckCase]:
    return sorted(items, key=lambda item: (item[1].effort, item[1].size))


def spread(items: list[CheckCase], count: int) -> list[CheckCase]:
    """Return `count` cases at even intervals."""
    return [items[k * len(items) // count] for k in range(count) if items]


def alternating(*lists: list) -> list:
    """Return the first item of each list, then the second of each, and so on."""
    return [item for item in chain(*zip_longest(*lists)) if item is not None]


def by_turns(items: list[CheckCase]) -> list[CheckCase]:
    """Return the cases with one of each check first, then a second of each, and so on."""
    checks = dict.fromkeys(check for check, _case in items)
    return alternating(*([item for item in items if item[0] is check] for check in checks))


def sample_of(finding: Finding) -> list[CheckCase]:
    """Return a few cheap cases of each check, with some of those that fail."""
    failing = {(failure.check, failure.case) for failure in finding.failures}
    everything, sample = cheapest_first(cases_of(finding.part)), list[CheckCase]()
    most = 8 * min(case.effort for _check, case in failing)
    for check in finding.part.checks:
        own = [item for item in everything if item[0] is check]
        cheap = [item for item in own if item[1].effort <= most]
        wrong = [item for item in own if item in failing]
        count = 1 if check is not finding.part.checks[0] else 8 if most < 1200 else 4
        if not failing.intersection(sample):
            sample += wrong[:1]
        sample += spread([item for item in wrong if item in cheap], count)
        sample += spread(
            [item for item in cheap if item not in failing], count if check.core else not wrong
        )
    return [*dict.fromkeys(sample)]


def is_another_reading(first: Candidate, other: Candidate) -> bool:
    """True if `other` would put the one fault that `first` mends on another line."""
    both_move = first.edit.is_move and other.edit.is_move
    return other.place != first.place and other.edit.faults == 1 and not both_move


class Search:
    def __init__(
        self, trials: Trials, finding: Finding, in_question: list[Definition], most_faults: int
    ) -> None:
        self.trials, self.part, self.most_faults = trials, finding.part, most_faults
        self.program = trials.session.program
        code = {definition: definition.node for definition in in_question}
        self.root = Version(code, untouched=untouched_methods(self.program, in_question))
        self.reference = definitions(self.program.lab.solution)[self.part.name]
        self.given = definitions(self.program.lab.skeleton())[self.part.name]
        self.most_borrowed = most_borrowed(self.reference) - most_borrowed(self.given)
        self.sample = sample_of(finding)
        self.fixes: list[Version] = []
        """The passing versions with the fewest faults, each on a line of its own."""
        self.furthest: list[Version] = []
        """The best version of each step, after the best of those that borrow nothing."""
        self.confirmations = 0

    def run(self) -> None:
        """Fill in `fixes` and `furthest`."""
        beam = [self.root]
        for step in range(self.most_faults):
            batches: list[Batch] = []
            rounds = {version: self.rounds(version) for version in beam}
            for round, version in product(range(len(ROUNDS) + 1), beam):
                work = WORK[step] - sum(batch.work for batch in batches)
                is_due = work > 0 and version in beam[: WIDTHS[step][round]]
                if is_due and (batch := self.batch(version, round, next(rounds[version]), work)):
                    batches.append(batch)
                    self.confirm(batch)
                is_mended = bool(self.fixes) and self.fixes[0].faults <= step + 1
                if is_mended and not self.is_in_doubt:
                    return
            if is_mended or not batches or step + 1 == self.most_faults:
                return
            for version in beam:
                self.order(version)  # the sample may have grown
            beam = furthest(batches, self.most_faults)
            own = [each for each in beam if not any(c.edit.borrowed for c in each.edits)]
            self.furthest += dict.fromkeys(own[:1] + beam[:1])

    @property
    def is_in_doubt(self) -> bool:
        """True for a lone fix that moves an assignment or edits two places: one edit may do."""
        (_definition, edit), *others = (each for fix in self.fixes for each in fix.edits)
        is_indirect = isinstance(edit.site, ast.Assign) if edit.is_move else len(edit.replace) > 1
        return is_indirect and not others

    def order(self, version: Version) -> list[CheckCase]:
        """Return the sample, from the case to mend, with failing and passing cases in turn."""
        if not version.results.keys() >= {*self.sample}:
            batch = Batch(self.trials, version, [])
            for item in self.sample:
                batch.unedited(item)
        failing = [item for item in self.sample if not version.results[item].passed]
        # The case to mend is a cheap one of an early check. An exception is the plainest lead.
        usual = min(case.effort for case in self.part.checks[0].cases)
        failing.sort(key=lambda item: item[1].effort > 2 * usual)
        first = failing[0][0] if failing else None
        failing.sort(key=lambda item: not (item[0] is first and version.results[item].raised))
        passing = [item for item in self.sample if item not in failing]
        version.order = failing[:1] + alternating(by_turns(failing[1:]), by_turns(passing))
        return version.order

    def rounds(self, version: Version) -> Iterator[list[Candidate]]:
        """Yield the edits of each round, and then the pieces of right solutions."""
        seen = self.trials.watch(version.code, self.order(version)[:4])
        editors = {
            each: Editor(Ingredients(each, node, self.program, seen, self.reference))
            for each, node in version.code.items()
        }
        version.raising = {line for each in editors.values() for line in each.own.raising}
        for round in ROUNDS:
            yield [
                Candidate(d, edit) for d, editor in editors.items() for edit in editor.edits(round)
            ]
        yield [
            Candidate(definition, edit)
            for values in self.trials.watch(version.code, traced_cases(self.part)[:1], values=True)
            for definition, editor in editors.items()
            for edit in borrowings(self.part, editor, values)
            if editor.is_safe(edit)
        ]

    def batch(
        self, version: Version, round: int, candidates: list[Candidate], work: int
    ) -> Batch | None:
        """Return a batch of the candidates that there is room for. None if it does not compile."""
        most_faults = max(self.fixes[0].faults - 1, 1) if self.fixes else self.most_faults
        faults = most_faults - version.faults
        borrowed = self.most_borrowed - sum(each.edit.borrowed for each in version.edits)
        fitting = [c for c in candidates if c.edit.faults <= faults and c.edit.borrowed <= borrowed]
        focus = self.order(version)[0]
        ticks = min(version.results[focus].ticks, focus[1].effort // 3)
        del fitting[2 * work // cost_of(focus[1], ticks) :]
        try:
            return Batch(self.trials, version, fitting, round) if fitting else None
        except (SyntaxError, ValueError):  # beside some rare construct of the student's
            return None

    def confirm(self, batch: Batch) -> None:
        """Keep the edits that pass every case. A case that rejects one joins the sample."""
        candidates = batch.candidates
        alive = batch.passing([*range(len(candidates))], self.order(batch.version))
        alive.sort(key=batch.handicap)
        while alive and self.confirmations < MOST_CONFIRMATIONS:
            candidate = candidates[number := alive.pop(0)]
            singles = [fix for fix in self.fixes if fix.faults == 1]
            if any(not is_another_reading(fix.edits[0], candidate) for fix in singles):
                continue
            version = batch.child(number)
            # One small edit is worth showing even where it earns nothing, as in a gate's weights.
            is_small = len(version.edits) == 1 and not candidate.edit.borrowed
            if not is_small and is_whole_answer(self.part, self.root, version, self.given):
                continue
            self.confirmations += 1
            finding = self.trials.examine(self.program, version.code, to_first_failure=True)
            if finding.failures:
                self.sample.append((finding.failures[0].check, finding.failures[0].case))
                alive = batch.passing(alive, self.sample[-1:])
            elif not finding.is_wrong:
                self.fixes = [*singles, version]
                if version.faults > 1 or len(self.fixes) == MOST_READINGS:
                    return

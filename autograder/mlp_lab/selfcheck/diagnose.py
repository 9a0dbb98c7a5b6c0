"""Turn one function's outcomes into findings: what is wrong, its name if known, and its cost."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from .compare import Difference, compare, same_numbers
from .language import N_
from .model import ALL, CENTRAL, MOST, SLIP, Case, Check, Key, Mistake, Part, Solver
from .outcome import Outcome

NOT_WRITTEN = Mistake(
    "not-written",
    N_("This part is not written yet."),
    N_("Did you replace the stub with your code, run that cell and save the file?"),
    ALL,
)
NOT_DEFINED = Mistake(
    "not-defined",
    N_("Nothing has this name."),
    N_(
        "Are the names spelled as in the handout? If a method has its own cell, does that cell "
        "end with the unindented line that attaches it to the class, and did you run it?"
    ),
    ALL,
)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    N_("The function returns None."),
    N_("Does every path through it end in a return statement?"),
    ALL,
)
IGNORES_INPUT = Mistake(
    "ignores-input",
    N_("The result stays the same when an input that it depends on changes."),
    N_("Where does your code use the input that this rule names?"),
    ALL,
)
WRONG_FORM = Mistake(
    "wrong-form",
    N_("The numbers are right, but their type or shape is not."),
    N_("Which type and shape does the docstring ask for, and which does your last step give?"),
    SLIP,
)
GENERAL_MISTAKES = (NOT_WRITTEN, NOT_DEFINED, RETURNS_NOTHING, IGNORES_INPUT, WRONG_FORM)

Outcomes = dict[Check, dict[Case, Outcome]]


@dataclass(frozen=True)
class Failure:
    check: Check
    case: Case
    expected: Outcome
    actual: Outcome
    difference: Difference


@dataclass
class Finding:
    failures: list[Failure]
    """The smallest comes first."""
    cost: float
    mistake: Mistake | None = None


def failures_of(check: Check, outcomes: dict[Case, Outcome], right: Solver) -> list[Failure]:
    if check.varies:
        first, *others = outcomes.values()
        if first.returned and any(compare(check, first, other) for other in others):
            return []
        if not first.returned and not first.stopped:
            return []  # the first check has met this exception too, and it is no proof here
    found = [
        Failure(check, case, right(check, case), actual, difference)
        for case, actual in outcomes.items()
        if (difference := compare(check, right(check, case), actual))
    ]
    return sorted(found, key=lambda failure: (not failure.actual.stopped, failure.case.size))


def fails(solver: Solver, check: Check, cases: Iterable[Case], right: Solver) -> bool:
    """Whether a known mistake fails a check, asking it no more cases than that takes."""
    if check.varies:
        return bool(failures_of(check, {case: solver(check, case) for case in cases}, right))
    return any(compare(check, right(check, case), solver(check, case)) for case in cases)


class Diagnosis:
    """Explains the failed checks of one part, each by a known mistake or by its rule."""

    def __init__(self, part: Part, outcomes: Outcomes, key: Key) -> None:
        self.part, self.outcomes, self.key = part, outcomes, key
        found = {check: failures_of(check, outcomes[check], key.right) for check in outcomes}
        self.failed = {check: failures for check, failures in found.items() if failures}

    def findings(self) -> list[Finding]:
        """Each mistake once, and at most one failure that has no name."""
        found: dict[Mistake | None, Finding] = {}
        culprits: list[Solver] = []
        # Once a failure has no code to reproduce it, it may be behind any later one.
        understood = True
        for check, failures in self.failed.items():
            if any(self.slips(culprit, check) for culprit in culprits):
                continue
            if understood and (matches := self.recognise(check)):
                (first, culprit), *rivals = matches.items()
                # Between rivals a name would be a guess, but the cost is known all the same.
                name = None if rivals else first
                found.setdefault(name, Finding(failures, max(m.cost for m in matches), name))
                culprits.append(culprit)
                continue
            cost = self.cost(check, failures)
            if mistake := self.symptom(check, failures, alone=understood):
                found.setdefault(mistake, Finding(failures, mistake.cost, mistake))
            elif cost > fraction_lost(found.values()) or (understood and None not in found):
                found[None] = Finding(failures, cost)
            understood = False
        fatal = [finding for finding in found.values() if finding.cost == ALL]
        return fatal[:1] or [*found.values()]

    def slips(self, solver: Solver, check: Check) -> bool:
        """Whether a mistake, too, fails this check."""
        if check.expect and not self.key.complete:
            return True
        return fails(solver, check, self.outcomes[check], self.key.right)

    def disagreements(self, solver: Solver, check: Check, cases: Iterable[Case]) -> Iterable[Case]:
        mine = self.outcomes[check]
        return (case for case in cases if compare(check, solver(check, case), mine[case]))

    def recognise(self, check: Check) -> dict[Mistake, Solver]:
        """The known mistakes that the student's code could be, the closest first."""
        ranked = []
        for mistake, solver in self.key.suspects.get(self.part.short_name, ()):
            distance = None if check.expect else self.distance(solver, check)
            if distance == (0, 0) and self.key.complete:
                return {mistake: solver}  # the audit shows that no two agree on everything
            if distance is not None:
                ranked.append((distance, mistake, solver))
        best = [entry for entry in ranked if entry[0] == min(other[0] for other in ranked)]
        if best and best[0][0][0]:  # nothing fits every case, so any rival makes it a guess
            best = sorted(ranked, key=lambda entry: entry[0])
        matches: dict[Mistake, Solver] = {}
        for _distance, mistake, solver in best:
            matches.setdefault(mistake, solver)
        return matches

    def distance(self, solver: Solver, check: Check) -> tuple[int, int] | None:
        """On how many cases and printed lines a mistake differs; None if it cannot be the cause.

        To be the cause, it must give the student's very outcomes on `check`, and fail nothing
        that the student passes.
        """
        failures = self.failed[check]
        if any(self.disagreements(solver, check, [failures[0].case, *self.outcomes[check]])):
            return None
        comparable = [other for other in self.outcomes if not other.expect]
        if any(self.slips(solver, other) for other in comparable if other not in self.failed):
            return None
        failed = [other for other in comparable if other in self.failed]
        apart = {c: [*self.disagreements(solver, c, self.outcomes[c])] for c in failed}
        # Wrong values on a broad check are a fingerprint, even beside a second mistake.
        # A narrow check is not, and still less is an exception.
        by_value = any(failure.actual.returned for failure in failures)
        broad = by_value and check.cost >= CENTRAL and len(self.outcomes[check]) > 2
        if not broad and any(apart[c] and (self.slips(solver, c) or not by_value) for c in failed):
            return None
        return sum(map(len, apart.values())), self.lines_apart(solver)

    def lines_apart(self, solver: Solver) -> int:
        """Tells apart mistakes that end on the same values after different numbers of epochs."""
        printing = [(check, mine) for check, mine in self.outcomes.items() if check.prints]
        return sum(
            abs(solver(c, case).lines - mine[case].lines) for c, mine in printing for case in mine
        )

    def symptom(self, check: Check, failures: list[Failure], alone: bool) -> Mistake | None:
        """A mistake that the failures show directly. Most are proof only when they stand alone."""
        if check.quiz:
            return None
        actuals = [failure.actual for failure in failures]
        if check is self.part.checks[0] and len(failures) == len(self.outcomes[check]):
            raised = {(a.error.type_name, a.error.function) if a.error else None for a in actuals}
            if raised == {("NotImplementedError", self.part.short_name)}:
                return NOT_WRITTEN
            if all(a.returned and a.value is None for a in actuals):
                return RETURNS_NOTHING
        if not all(actual.returned for actual in actuals):
            return None
        if check.varies:
            return IGNORES_INPUT
        # A changed argument or parameter upsets the other checks that go on using it.
        alone = alone and not any(other.direct and not other.prints for other in self.failed)
        if not (alone or check.direct):
            return None
        if not check.view and all(
            same_numbers(check, self.key.right(check, f.case), f.actual) for f in failures
        ):
            return WRONG_FORM
        if not callable(check.symptom):
            return self.key.mistakes.get(check.symptom)
        mistake = self.key.mistakes.get(check.symptom(failures))
        # Saying where the mistake lies must not cost more than leaving it unnamed.
        return mistake and replace(mistake, cost=min(mistake.cost, self.cost(check, failures)))

    def cost(self, check: Check, failures: list[Failure]) -> float:
        outcomes = self.outcomes[check].values()
        share = len(failures) / len(outcomes)
        if check.quiz:
            return share
        if check is self.part.checks[0] and not any(outcome.returned for outcome in outcomes):
            return ALL
        if failures[0].actual.stopped:
            return check.cost  # the checks that could not be run cost no more
        if check.varies or share > 3 / 4:
            return check.cost
        # The more ordinary inputs it gets right, the more of the idea is there.
        return min(check.cost, CENTRAL if share > 1 / 4 else SLIP)


def fraction_lost(findings: Collection[Finding]) -> float:
    """Named mistakes add up. An unnamed failure may be one of them again, so it does not add."""
    named = sum(finding.cost for finding in findings if finding.mistake)
    return max([min(named, MOST), *(finding.cost for finding in findings)])

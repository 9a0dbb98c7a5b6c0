"""Find the faulty line of a wrong definition or, failing that, how much of it is right."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..checks.feedback import failure_to_show
from ..checks.naming import (
    NOT_WRITTEN,
    RETURNS_NOTHING,
    Finding,
    examine,
)
from ..intake.places import Place
from ..intake.program import Program
from ..sandbox.running import run
from ..sandbox.session import Session
from . import text_edits as repairs
from .alternatives import earns
from .attempt import items_listed, steps_reached
from .candidates import diff
from .clocks import Clocks
from .evidence import Evidence
from .search import Search
from .suspects import Suspects, definitions_in
from .trying import Abandoned, Trials

MOST_REPAIRS = 16
MISSPELLINGS = ("NameError", "UnboundLocalError", "AttributeError", "KeyError", "TypeError")


def text_repairs(program: Program, finding: Finding) -> Iterator[repairs.Repair]:
    """For code that does not run at all."""
    part = finding.part
    error = failure_to_show(finding.failures).actual.error if finding.failures else None
    missing = {*part.name.split("."), error.subject if error else ""}
    for broken in program.broken:
        for name in sorted(broken.names & missing)[:1]:
            text = program.sources[broken.unit]
            yield from repairs.syntax_repairs(broken.unit, text, broken.line, name)
    if finding.is_absent or error and not program.place_of(error):
        yield from repairs.definition_repairs(program, part)
    elif error and error.subject and error.type_name in MISSPELLINGS:
        yield from repairs.spelling_repairs(program, error)


class Locator:
    def __init__(
        self, session: Session, finding: Finding, cleared: set[str], clocks: Clocks
    ) -> None:
        self.finding, self.cleared = finding, cleared
        self.program, self.lab = session.program, session.lab
        self.trials = Trials(session, finding.part, clocks.searching)
        self.scales = Trials(session, finding.part, clocks.weighing)
        self.evidence = Evidence()

    def locate(self) -> Evidence:
        running = None
        with suppress(Abandoned, RecursionError):
            running = self.repair()
            if not self.evidence.places and self.finding.failures:
                self.search()
        with suppress(Abandoned, RecursionError):
            if running and not self.evidence.earns:
                self.weigh_repaired(running)
            elif self.finding.failures and not self.evidence.earns:
                self.weigh(self.scales, self.finding)
        return self.evidence

    def suspects(self, program: Program, finding: Finding) -> Suspects:
        lines = {f"{failure.check.setup} {failure.check.result}" for failure in finding.failures}
        text = " ".join([finding.part.name, *lines])
        return Suspects(text, definitions_in(program), self.lab, self.cleared)

    def repair(self) -> Program | None:
        """Try the repairs of the text. Returns one that makes the code run, if none mends it."""
        running, evidence = None, self.evidence
        for repair in islice(text_repairs(self.program, self.finding), MOST_REPAIRS):
            place = Place(repair.unit, repair.line)
            if place in evidence.places:
                continue
            program = self.program.with_source(repair.unit, repair.text)
            failure = self.trials.first_failure(program)
            if failure is None:
                evidence.places.append(place)
                evidence.fix = evidence.fix or diff(self.program.sources[repair.unit], repair.text)
                evidence.earns = True
            elif running is None and (failure.how != "raised" or not self.finding.failures):
                running = program
            # Of two spellings of a name, either may be the wrong one.
            if evidence.places and (self.program.broken or failure or evidence.places[1:]):
                break
        return running

    def search(self) -> None:
        finding, evidence = self.finding, self.evidence
        suspects = self.suspects(self.program, finding)
        is_stub = finding.mistake is NOT_WRITTEN and not self.has_more_than_a_stub()
        if is_stub or not suspects.can_be_searched:
            return
        search = Search(self.trials, finding, suspects)
        search.run()
        if search.fixes:
            first = search.fixes[0]
            evidence.places, evidence.fix = [fix.place for fix in search.fixes], first.diff
            evidence.is_missing = not first.edit.replace
            evidence.earns = earns(search, first)
        elif search.near:
            evidence.near = earns(search, search.near)

    def has_more_than_a_stub(self) -> bool:
        own = [d for d in definitions_in(self.program) if d.name == self.finding.part.short_name]
        return any(len(getattr(definition.node, "body", ())) > 2 for definition in own)

    def weigh(self, trials: Trials, finding: Finding) -> None:
        suspects = self.suspects(trials.session.program, finding)
        if not finding.part.workings:
            self.evidence.steps = items_listed(finding)
        elif finding.mistake is not NOT_WRITTEN and suspects.can_be_searched:
            count_idle = finding.mistake is RETURNS_NOTHING  # nothing is used, then
            self.evidence.steps = steps_reached(trials, suspects.found, count_idle)

    def weigh_repaired(self, program: Program) -> None:
        part = self.finding.part
        with self.scales.fresh(program) as session:
            with self.scales.timed(session):
                finding = examine(part, run(session, part), self.lab.mistakes)
            self.evidence.repaired = finding
            if finding.failures:
                self.weigh(Trials(session, part, self.scales.clock), finding)

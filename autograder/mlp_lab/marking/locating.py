"""Find the faulty line of a wrong definition or, failing that, how much of it is right."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from ..intake.program import Program
from ..selfcheck.feedback import failure_to_show
from ..selfcheck.naming import NOT_DEFINED, NOT_WRITTEN, RETURNS_NOTHING, Finding, examine
from . import repairs
from .alternatives import earns
from .attempt import steps_reached
from .running import run
from .search import LIKELY, REMOTE, Place, Search, diff
from .suspects import Definition, definitions_in, reached_from
from .trying import Abandoned, Trials

MOST_REPAIRS = 16
MISSPELLINGS = ("NameError", "UnboundLocalError", "AttributeError", "KeyError", "TypeError")


@dataclass
class Evidence:
    places: list[Place] = field(default_factory=list)
    """The lines where an edit was confirmed to make everything pass."""
    fix: str = ""
    is_missing: bool = False
    """Whether the fix adds a statement."""
    earns: bool = False
    """False too where the fix would be the whole answer, or picks among several."""
    near: bool = False
    """Whether an edit mends the first check to fail, though not everything."""
    steps: float = 0
    """The share of the reference's steps that the code reaches."""
    repaired: Finding | None = None
    """For code that does not run: what is still wrong once it does."""
    abandoned: bool = False


def text_repairs(program: Program, finding: Finding) -> Iterator[repairs.Repair]:
    """For code that does not run at all."""
    part = finding.part
    error = failure_to_show(finding.failures).actual.error if finding.failures else None
    missing = {*part.name.split("."), error.subject if error else ""}
    for broken in program.broken:
        for name in sorted(broken.names & missing)[:1]:
            text = program.sources[broken.unit]
            yield from repairs.syntax_repairs(broken.unit, text, broken.line, name)
    if finding.mistake in (NOT_DEFINED, NOT_WRITTEN) or error and error.file not in program.sources:
        yield from repairs.definition_repairs(program, part)
    elif error and error.subject and error.type_name in MISSPELLINGS:
        yield from repairs.spelling_repairs(program, error)


class Locator:
    def __init__(self, trials: Trials, finding: Finding, cleared: set[str]) -> None:
        self.trials, self.finding, self.cleared = trials, finding, cleared
        self.program, self.lab = trials.session.program, trials.session.lab
        self.evidence = Evidence()

    def locate(self) -> Evidence:
        try:
            running = self.repair()
            if not self.evidence.places and self.finding.failures:
                self.search()
            if not self.evidence.earns and running:
                self.weigh_repaired(running)
            elif not self.evidence.earns and self.finding.failures:
                self.weigh(self.trials, self.finding)
        except Abandoned:
            self.evidence.abandoned = True
        return self.evidence

    def suspects(self, everything: list[Definition], finding: Finding) -> list[Definition]:
        lines = [f"{failure.check.setup} {failure.check.result}" for failure in finding.failures]
        text = " ".join({finding.part.short_name, *lines})
        return reached_from(text, everything, self.lab, self.cleared)

    def repair(self) -> Program | None:
        """Try the repairs of the text. Returns one that makes the code run, if none mends it."""
        running = None
        for repair in islice(text_repairs(self.program, self.finding), MOST_REPAIRS):
            program = self.program.with_source(repair.unit, repair.text)
            failure = self.trials.first_failure(program)
            if failure is None:
                fix = diff(self.program.sources[repair.unit], repair.text)
                self.evidence = Evidence([(repair.unit, repair.line)], fix, earns=True)
                return None
            if running is None and (failure.how != "raised" or not self.finding.failures):
                running = program
        return running

    def search(self) -> None:
        finding, evidence = self.finding, self.evidence
        if finding.mistake is NOT_WRITTEN and not self.has_more_than_a_stub():
            return
        everything = definitions_in(self.program)
        search = Search(
            self.trials, finding, self.suspects(everything, finding), everything, self.cleared
        )
        # A known misconception is priced already, and is seldom on one line.
        is_concept = finding.mistake and finding.mistake.cost == "central" and not finding.partial
        with suppress(SyntaxError):  # the student's construct cannot take an edit beside it
            search.run(LIKELY + 1 if is_concept else REMOTE)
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
        if finding.mistake is not NOT_WRITTEN:
            suspects = self.suspects(definitions_in(trials.session.program), finding)
            self.evidence.steps = steps_reached(
                trials, suspects, finding.mistake is RETURNS_NOTHING
            )

    def weigh_repaired(self, program: Program) -> None:
        part = self.finding.part
        with self.trials.fresh(program) as session:
            with self.trials.timed(session):
                finding = examine(part, run(session, part), self.lab.mistakes)
            self.evidence.repaired = finding
            if finding.failures:
                self.weigh(Trials(session, part, self.trials.clock), finding)

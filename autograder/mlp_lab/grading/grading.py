"""Grade one upload: find the work, run each question with the stand-ins it is due, mark it."""

import traceback
from collections.abc import Iterable
from contextlib import closing
from functools import cache

from ..checks.feedback import Block
from ..checks.model import Part, Question
from ..checks.naming import Finding, examine
from ..intake.files import Entry, Refused, UploadedFiles
from ..intake.program import Program
from ..intake.reception import take_in
from ..lab.credit import RIGHT
from ..lab.lab import Lab
from ..repair.clocks import Clocks
from ..repair.evidence import Evidence, borne_out
from ..repair.suspects import definitions_in
from ..sandbox.client import Sandbox
from ..sandbox.confine import NotConfined
from ..sandbox.protocol import StandIns
from ..sandbox.running import run
from ..sandbox.session import Session
from ..selfcheck.review import SelfCheck
from . import levels as pricing
from . import reporting
from .excerpts import excerpts
from .grades import Grade, Mark, PartMark, faulted, ungraded
from .scoring import run_tests


def grade(
    entries: Iterable[Entry] | UploadedFiles,
    lab: Lab,
    sandbox: Sandbox,
    public: bool = False,
    search: bool = True,
) -> Grade:
    """With `public`, run the self-checks first. A fault of the grader is a status."""
    try:
        program, clocks = take_in(entries, lab), Clocks(sandbox)
        searches = clocks if search else None
        result = grade_program(program, lab, sandbox, public, searches)
        may_gain = result.total < lab.points and clocks.upload_left > 0
        if may_gain and (as_script := program.as_script()):
            other = grade_program(as_script, lab, sandbox, public, searches)
            return other if other.total > result.total else result
        return result
    except Refused as refusal:
        return ungraded(lab, refusal.status, *refusal.reasons)
    except NotConfined:  # no upload can be graded here
        raise
    except Exception:
        return faulted(lab, traceback.format_exc())


def grade_program(
    program: Program, lab: Lab, sandbox: Sandbox, public: bool, clocks: Clocks | None
) -> Grade:
    with closing(Session(program, lab, sandbox)) as session:
        marker = Marker(session, clocks)
        reports = marker.self_check() if public else []
        marks = marker.marks()
    result = Grade(
        marks,
        program.notes + session.notes,
        [*program.statuses, *sorted(session.statuses)],
        [block for _passed, blocks in reports for block in blocks],
        all(passed for passed, _blocks in reports),
        program.has_other_attempts,
        program.language,
    )
    run_tests(lab, result)
    return result


@cache
def right_versions(lab: Lab, names: tuple[str, ...]) -> str:
    return lab.skeleton(keep=names)


class Marker:
    """Without clocks, it does not search for fixes."""

    def __init__(self, session: Session, clocks: Clocks | None) -> None:
        self.session, self.lab, self.clocks = session, session.lab, clocks
        self.definitions = definitions_in(session.program)
        self.marked: dict[str, PartMark] = {}

    def examine(self, part: Part) -> Finding:
        return examine(part, run(self.session, part), self.lab.mistakes)

    def self_check(self) -> list[tuple[bool, list[Block]]]:
        """As in the handout: no stand-in, no hidden case, and no search."""

        def examined(part: Part) -> Finding:
            if not part.checks:  # all of them are hidden
                return Finding(part)
            if (finding := self.examine(part)).is_wrong:
                self.session.close()
            return finding

        def explained(finding: Finding) -> list[Block]:
            return reporting.wrong_mark(self.session, finding, Evidence(), 0, []).blocks

        self_check = SelfCheck(self.lab.public_questions, examined, explained)
        reports = [self_check.report(q.id) for q in self.lab.counted_questions]
        self.session.close()
        self.session.statuses.clear()
        return reports

    def marks(self) -> list[Mark]:
        # Stand-ins come last, so that no process whose words are shown runs after one.
        marks = {}
        for question in self.lab.questions:
            if all(id in marks for id in question.needs) and not self.stand_ins(question).names:
                marks[question.id] = self.mark(question)
        for question in self.lab.questions:
            if question.id not in marks:
                marks[question.id] = self.mark(question)
        return [marks[question.id] for question in self.lab.questions]

    def stand_ins(self, question: Question) -> StandIns:
        needed = [p for q in self.lab.questions if q.id in question.needs for p in q.parts]
        wrong = [part for part in needed if not self.marked[part.name].is_right]
        if not wrong:
            return StandIns()
        return StandIns(
            right_versions(self.lab, tuple(part.name for part in needed)),
            [part.name for part in wrong],
            [part.name for part in wrong if not self.marked[part.name].stopped],
            {part.name: part.mender for part in wrong if part.mender},
        )

    def mark(self, question: Question) -> Mark:
        stand_ins = self.stand_ins(question)
        self.session.use(stand_ins)
        for part in question.parts:
            self.marked[part.name] = self.mark_part(part)
        parts = [self.marked[part.name] for part in question.parts]
        return Mark(question.id, question.points, parts, stand_ins.names)

    def mark_part(self, part: Part) -> PartMark:
        session, finding = self.session, self.examine(part)
        if not finding.is_wrong:
            return PartMark(
                part.name, RIGHT, code=excerpts(session.program, part, self.definitions, [])
            )
        evidence = self.evidence(finding)
        finding = borne_out(finding, evidence)
        session.close()  # wrong code may have left the process in any state
        kept = pricing.kept(finding, evidence, self.lab.mistakes)
        return reporting.wrong_mark(session, finding, evidence, kept, self.definitions)

    def evidence(self, finding: Finding) -> Evidence:
        wrong_answers = finding.part.is_quiz and finding.failures
        if (
            not self.clocks
            or wrong_answers
            or reporting.uses_forbidden_import(self.session, finding)
        ):
            return Evidence()
        from ..repair.locating import Locator  # a right upload need not wait for the search to load

        right = [name for name, mark in self.marked.items() if mark.is_right]
        cleared = {name.rpartition(".")[2] for name in [*right, *self.session.stand_ins.names]}
        self.clocks.keep_within_deadline()
        evidence = Locator(self.session, finding, cleared, self.clocks).locate()
        if self.clocks.searching.left <= 0:
            self.session.statuses.add("timed_out")
        return evidence

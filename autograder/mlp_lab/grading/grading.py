"""Grade one upload: find the work, run each question with the stand-ins it is due, mark it."""

import traceback
from collections.abc import Iterable
from contextlib import closing
from functools import cache

from ..checks.feedback import Block
from ..checks.language import say
from ..checks.model import Part, Question
from ..checks.naming import Finding, examine, stub_mistake
from ..intake.files import Entry, Refused, UploadedFiles
from ..intake.program import Program
from ..intake.reception import take_in
from ..lab.credit import NOTHING, RIGHT
from ..lab.lab import Lab
from ..lab.solution import definitions
from ..repair.definitions import definition_of
from ..repair.result import Repair, Stage
from ..repair.time_limit import Deadline
from ..sandbox.client import Sandbox
from ..sandbox.confine import NotConfined
from ..sandbox.protocol import StandIns
from ..sandbox.running import run
from ..sandbox.session import Session
from ..selfcheck.review import SelfCheck
from . import reporting
from .excerpts import excerpts
from .grades import Grade, Mark, PartMark, faulted, ungraded
from .levels import Level, level_of
from .scoring import run_tests


def grade(
    entries: Iterable[Entry] | UploadedFiles,
    lab: Lab,
    sandbox: Sandbox,
    public: bool = False,
    search: bool = True,
) -> Grade:
    """Return the grade of one upload. A refusal, or a fault of the grader, is a status in it.

    With `public`, the self-checks run too. Without `search`, no fix is looked for.
    """
    try:
        program, deadline = take_in(entries, lab), Deadline(sandbox)
        searches = deadline if search else None
        result = grade_program(program, lab, sandbox, public, searches)
        may_gain = result.total < lab.points and deadline.left > 0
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
    program: Program, lab: Lab, sandbox: Sandbox, public: bool, deadline: Deadline | None
) -> Grade:
    with closing(Session(program, lab, sandbox)) as session:
        marker = Marker(session, deadline)
        reports = marker.self_check() if public else []
        marks = marker.marks()
    result = Grade(
        marks=marks,
        notes=program.notes + session.notes,
        statuses=[*program.statuses, *sorted(session.statuses)],
        public=[block for _passed, blocks in reports for block in blocks],
        public_passed=all(passed for passed, _blocks in reports),
        has_other_attempts=program.has_other_attempts,
        language=program.language,
    )
    run_tests(lab, result)
    if not (result.total or result.statuses or program.broken or marker.has_found_work):
        result.statuses.append("no_work")  # it is in the text, but running that defines none
    if "no_work" in result.statuses and not result.total:
        reason = say("When this code runs, every graded function is missing or still a stub.")
        result.notes.append(Block("text", reason))
    return result


@cache
def right_versions(lab: Lab, names: tuple[str, ...]) -> str:
    return lab.skeleton(keep=names)


class Marker:
    """Marks the questions of one program. With no deadline, it does not search for fixes."""

    def __init__(self, session: Session, deadline: Deadline | None) -> None:
        self.session, self.lab, self.deadline = session, session.lab, deadline
        self.marked: dict[str, PartMark] = {}
        self.has_found_work = False

    def examine(self, part: Part) -> Finding:
        finding = examine(part, run(self.session, part), self.lab.mistakes)
        if finding.failures and (own := definition_of(part, self.session.program)):
            given = definitions(self.lab.skeleton())[part.name]
            finding.mistake = stub_mistake(finding, own.node, given)
        self.has_found_work |= bool(part.points and part.checks) and not finding.is_absent
        return finding

    def self_check(self) -> list[tuple[bool, list[Block]]]:
        """Return each question's report as in the handout: no stand-in, hidden case or search."""

        def examined(part: Part) -> Finding:
            if not part.checks:  # all of them are hidden
                return Finding(part)
            if (finding := self.examine(part)).is_wrong:
                self.session.close()
            return finding

        def explained(finding: Finding) -> list[Block]:
            return self.wrong_mark(Repair([Stage(finding)]), is_public=True).blocks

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
        """Return right versions of the wrong definitions that a question builds on."""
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

    @property
    def cleared(self) -> set[str]:
        """The names of the definitions that are known to be right, or have a stand-in."""
        right = [name for name, mark in self.marked.items() if mark.is_right]
        return {*right, *self.session.stand_ins.names}

    def mark_part(self, part: Part) -> PartMark:
        session, finding = self.session, self.examine(part)
        if not finding.is_wrong:
            own = definition_of(part, session.program)
            return PartMark(part.name, RIGHT, code=excerpts(session.program, [own] if own else []))
        result = Repair([Stage(finding)])
        if self.deadline and not reporting.uses_forbidden_import(session, finding):
            from ..repair.repair import repair  # right work need not wait for the search to load

            result = repair(session, finding, self.cleared, self.deadline)
            if self.deadline.was_met:
                session.statuses.add("timed_out")
        session.close()  # wrong code may have left the process in any state
        return self.wrong_mark(result)

    def wrong_mark(self, result: Repair, is_public: bool = False) -> PartMark:
        level = (
            Level(NOTHING, result.stages[0]) if is_public else level_of(result, self.lab.mistakes)
        )
        return reporting.wrong_mark(self.session, result, level, self.cleared)

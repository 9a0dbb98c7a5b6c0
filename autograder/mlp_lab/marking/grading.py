"""Grade one upload: find the work, run each question with the stand-ins it is due, mark it."""

import inspect
import re
import traceback
from collections.abc import Iterable
from contextlib import closing
from functools import cache

from ..intake import files
from ..intake.program import Program
from ..intake.reception import take_in
from ..lab.lab import Lab
from ..sandbox.client import Sandbox
from ..sandbox.protocol import StandIns
from ..selfcheck.diagnose import NOT_DEFINED, NOT_WRITTEN
from ..selfcheck.model import Part, Question
from ..selfcheck.review import SelfCheck, Verdict, review
from .grades import Grade, Mark, PartMark, faulted, ungraded
from .loading import Session


def grade(
    entries: Iterable[files.Entry], lab: Lab, sandbox: Sandbox, public: bool = False
) -> Grade:
    """With `public`, run the self-checks first. This raises nothing: a fault is a status."""
    try:
        program = take_in(entries, lab)
        result = grade_program(program, lab, sandbox, public)
        if result.total < lab.points and (script := program.as_script()):
            other = grade_program(script, lab, sandbox, public)
            return other if other.total > result.total else result
        return result
    except files.Refused as refusal:
        return ungraded(lab, refusal.status, *refusal.reasons)
    except Exception:
        return faulted(lab, traceback.format_exc())


def grade_program(program: Program, lab: Lab, sandbox: Sandbox, public: bool) -> Grade:
    with closing(Session(program, lab, sandbox)) as session:
        return Marker(lab, session).grade(public)


@cache
def right_versions(lab: Lab, names: tuple[str, ...]) -> str:
    return lab.skeleton(keep=names)


class Marker:
    def __init__(self, lab: Lab, session: Session) -> None:
        self.lab, self.session, self.program = lab, session, session.program
        self.verdicts: dict[str, list[Verdict]] = {}

    def grade(self, public: bool) -> Grade:
        reports = []
        if public:
            self_check = SelfCheck(self.lab.public_questions, self.judge)
            reports = [self_check.report(question.id) for question in self.lab.questions]
            self.session.close()
            self.session.statuses.clear()
        # Stand-ins come last, so that no process whose words are shown runs after one.
        marks = {
            q.id: self.mark(q)
            for q in self.lab.questions
            if all(id in self.verdicts and not self.failed(id) for id in q.needs)
        }
        marks |= {q.id: self.mark(q) for q in self.lab.questions if q.id not in marks}
        return Grade(
            [marks[question.id] for question in self.lab.questions],
            self.program.notes + self.session.notes,
            self.program.statuses + sorted(self.session.statuses),
            [block for _passed, blocks in reports for block in blocks],
            all(passed for passed, _blocks in reports),
            has_other_attempts=self.program.has_other_attempts,
            language=self.program.language,
        )

    def failed(self, id: str) -> bool:
        return any(verdict.lost for verdict in self.verdicts[id])

    def stand_ins(self, question: Question) -> StandIns:
        replaced = [v for id in question.needs for v in self.verdicts[id] if v.lost]
        if not replaced:
            return StandIns()
        known = tuple(verdict.part.name for id in question.needs for verdict in self.verdicts[id])
        return StandIns(
            right_versions(self.lab, known),
            [verdict.part.name for verdict in replaced],
            [verdict.part.name for verdict in replaced if not verdict.stopped],
            {
                verdict.part.name: (
                    inspect.getsource(inspect.getmodule(mend) or mend),
                    mend.__name__,
                )
                for verdict in replaced
                if (mend := verdict.part.mend)
            },
        )

    def mark(self, question: Question) -> Mark:
        self.session.use(self.stand_ins(question))
        verdicts = self.verdicts[question.id] = [self.judge(part) for part in question.parts]
        parts = [
            PartMark(v.part.name, 1 - v.lost, v.blocks, [], v.diagnoses, stopped=v.stopped)
            for v in verdicts
        ]
        score = sum(v.part.points * (1 - v.lost) for v in verdicts)
        return Mark(question.id, question.points, parts, self.session.stand_ins.names, score)

    def judge(self, part: Part) -> Verdict:
        verdict = review(part, self.session.run(part), self.lab.key, self.program.source_line)
        if verdict.lost:
            self.session.close()  # wrong code may have left the process in any state
            self.add_causes(verdict)
            verdict.blocks += self.program.remarks(part.name)
        return verdict

    def add_causes(self, verdict: Verdict) -> None:
        """Where a definition or a name is missing because its lines could not run, say so."""
        unwritten = verdict.diagnoses in ([NOT_WRITTEN.id], [NOT_DEFINED.id])
        names = set(verdict.part.name.split(".")) if unwritten else set()
        for finding in verdict.findings:
            error = finding.failures[0].actual.error
            if error and error.type_name in ("NameError", "AttributeError"):
                names.update(
                    re.findall(r"\w+", self.program.source_line(error.file, error.line)[1])
                )
            if error and error.type_name == "ForbiddenImport":
                verdict.diagnoses.append("forbidden-import")
        problems = [*self.program.problems, *self.session.problems.values()]
        causes = [problem for problem in problems if problem.names & names][:3]
        if causes and unwritten:
            verdict.blocks, verdict.diagnoses = [], []
            # The statement may itself have failed for want of an earlier one, such as an import.
            causes += [p for p in problems if p.diagnosis == "forbidden-import" and p not in causes]
        verdict.blocks += [block for cause in causes for block in cause.blocks]
        verdict.diagnoses += [cause.diagnosis for cause in causes if cause.diagnosis]

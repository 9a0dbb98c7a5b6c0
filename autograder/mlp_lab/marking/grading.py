"""Grade one upload: find the work, run each question with the stand-ins it is due, mark it."""

import inspect
import re
import traceback
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache

from ..intake import files
from ..intake.choice import Chooser, Work, listed, short_names
from ..intake.program import Program
from ..lab.lab import Lab
from ..sandbox.client import Sandbox
from ..sandbox.protocol import StandIns
from ..selfcheck.diagnose import NOT_DEFINED, NOT_WRITTEN
from ..selfcheck.feedback import Block
from ..selfcheck.language import _
from ..selfcheck.model import Part, Question
from ..selfcheck.review import SelfCheck, Verdict, review
from .grades import Grade, Mark, PartMark, faulted, ungraded
from .loading import MOST_PROBLEMS, Session


def grade(
    entries: Iterable[files.Entry], lab: Lab, sandbox: Sandbox, public: bool = False
) -> Grade:
    """With `public`, run the self-checks first. This raises nothing: a fault is a status."""
    try:
        upload = files.read(entries)
        try:
            work = Chooser(upload, lab).choose()
            program = Program(work, lab)
        except RecursionError:
            raise files.Refused(_("The code is nested too deeply to be read.")) from None
        with closing(Session(program, lab, sandbox)) as session:
            return Marker(lab, session).grade(work, upload.problems, public)
    except files.Refused as refusal:
        advice = _("Hand in your {module}.py or {module}.ipynb.").format(module=lab.module)
        return ungraded(lab, refusal.status, f"{refusal}\n{advice}")
    except Exception:
        return faulted(lab, traceback.format_exc())


@cache
def right_versions(lab: Lab, names: tuple[str, ...]) -> str:
    return lab.skeleton(keep=names)


def which_file(work: Work, program: Program) -> list[Block]:
    names = [document.name for document in program.documents]
    lines = [_("Graded: {files}").format(files=listed(names))]
    if work.ambiguous:
        message = _(
            "The upload holds different attempts that are equally likely to be the one that you "
            "meant. Not graded: {files}. Hand in only one, or tell the course staff which it is."
        )
        lines.append(message.format(files=listed(work.rivals)))
    elif work.rivals:
        lines.append(_("Other attempts, not graded: {files}").format(files=listed(work.rivals)))
    return [Block("text", "\n".join(lines))]


class Marker:
    def __init__(self, lab: Lab, session: Session) -> None:
        self.lab, self.session, self.program = lab, session, session.program
        self.verdicts: dict[str, list[Verdict]] = {}

    def grade(self, work: Work, problems: Sequence[str], public: bool) -> Grade:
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
        notes = which_file(work, self.program)
        notes += [Block("text", text) for text in problems[:MOST_PROBLEMS]]
        for problem in [*self.program.problems[:MOST_PROBLEMS], *self.session.problems.values()]:
            notes += problem.blocks
        # A file that could not be read may have been the real work.
        doubts = {"ambiguous": work.ambiguous, "unreadable": bool(problems)}
        doubts["no_work"] = not (problems or work.written(short_names(self.lab)))
        return Grade(
            [marks[question.id] for question in self.lab.questions],
            notes,
            [status for status, holds in doubts.items() if holds] + sorted(self.session.statuses),
            [block for _passed, blocks in reports for block in blocks],
            all(passed for passed, _blocks in reports),
            has_other_attempts=bool(work.rivals),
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

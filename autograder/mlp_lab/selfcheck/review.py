"""From one part's outcomes to its verdict, and from verdicts to the self-checks' feedback."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .diagnose import NOT_DEFINED, Diagnosis, Finding, Outcomes, fraction_lost
from .feedback import Block, SourceLine, explain, named
from .language import _
from .model import ALL, Key, Part, Question


@dataclass
class Verdict:
    part: Part
    lost: float = 0
    """The fraction of the part's points."""
    blocks: list[Block] = field(default_factory=list)
    diagnoses: list[str] = field(default_factory=list)
    findings: Sequence[Finding] = ()
    stopped: str = ""
    """Why its checks were cut short, if they were."""


def review(part: Part, outcomes: Outcomes | None, key: Key, source_line: SourceLine) -> Verdict:
    """`outcomes` is None where the definition is missing."""
    if outcomes is None:
        missing = Block("text", _("{name} is not defined.").format(name=part.name))
        return Verdict(part, ALL, [missing, named(NOT_DEFINED)], [NOT_DEFINED.id])
    findings = Diagnosis(part, outcomes, key).findings()
    blocks = [block for finding in findings for block in explain(finding, source_line)]
    diagnoses = [finding.mistake.id for finding in findings if finding.mistake]
    stopped = "".join(outcome.stopped for each in outcomes.values() for outcome in each.values())
    return Verdict(part, fraction_lost(findings), blocks, diagnoses, findings, stopped)


class SelfCheck:
    """The public checks. They have no stand-ins, so a question waits for its prerequisites."""

    def __init__(self, questions: Sequence[Question], judge: Callable[[Part], Verdict]) -> None:
        self.questions = {question.id: question for question in questions}
        self.judge = judge
        self.failures: dict[str, list[Verdict]] = {}

    def failed(self, id: str) -> list[Verdict]:
        if id not in self.failures:
            self.failures[id] = [v for v in map(self.judge, self.questions[id].parts) if v.lost]
        return self.failures[id]

    def report(self, id: str) -> tuple[bool, list[Block]]:
        """Whether the question passes, and what to tell the student."""
        question = self.questions[id]
        if blocker := next(filter(self.failed, question.needs), None):
            title = _("{question}: not checked yet").format(question=id)
            advice = _(
                "Fix {prerequisite} first: these checks need it. The grader marks {question} "
                "separately, with a right {prerequisite} in place of yours."
            ).format(question=id, prerequisite=blocker)
            return False, [Block("heading", f"… {title}"), Block("text", advice)]
        if not self.failed(id):
            title = _("{question}: the public checks pass").format(question=id)
            caveat = _("Hidden checks remain. They decide this question's {points} points.")
            caveat = caveat.format(points=f"{question.points:g}")
            return True, [Block("heading", f"✓ {title}"), Block("text", caveat)]
        blocks = []
        for verdict in self.failed(id):
            title = _("{question}: {name} needs work").format(question=id, name=verdict.part.name)
            blocks += [Block("heading", f"✗ {title}"), *verdict.blocks]
        return False, blocks

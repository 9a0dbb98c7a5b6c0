"""The self-checks' report on each question, wherever the code was run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..checks.compare import Failure
from ..checks.feedback import Block
from ..checks.language import say
from ..checks.model import Part, Question
from ..checks.naming import NOT_DEFINED, Finding


def title(question: Question, part: Part) -> str:
    return part.name if part.short_name == question.id else f"{part.name} ({question.id})"


def raised_by(failure: Failure, part: Part) -> bool:
    """True if the failure is an exception from inside `part`, or for the lack of it."""
    error = failure.actual.error
    if error is None:
        return False
    return error.function == part.short_name or error.message.endswith(
        (f"'{part.short_name}'", f"'{part.short_name}' is not defined")
    )


@dataclass
class SelfCheck:
    """The public checks. Where a wrong prerequisite makes one fail, they say to fix that first."""

    questions: Sequence[Question]
    examine: Callable[[Part], Finding]
    explain: Callable[[Finding], list[Block]]
    runs: Callable[[Failure, Part], bool] = lambda failure, part: True
    """Whether a failing case runs a part. Where that cannot be seen, it may."""
    findings: dict[Part, Finding] = field(default_factory=dict)

    def wrong(self, ids: Sequence[str]) -> list[Finding]:
        """Return the wrong parts of these questions. Each is examined only once."""
        parts = [part for q in self.questions if q.id in ids for part in q.parts]
        for part in parts:
            if part not in self.findings:
                self.findings[part] = self.examine(part)
        return [self.findings[part] for part in parts if self.findings[part].is_wrong]

    def possible_causes(self, failure: Failure, prerequisites: list[Finding]) -> list[Finding]:
        """Return the wrong prerequisites that took part in a failure."""
        if proved := [each for each in prerequisites if raised_by(failure, each.part)]:
            return proved
        return [
            each for each in prerequisites if not each.is_absent and self.runs(failure, each.part)
        ]

    def on_part(self, question: Question, finding: Finding) -> list[Block]:
        """Return what to say of a wrong part, unless a prerequisite must be fixed first."""
        heading = Block("heading", say("✗ {name} needs work", name=title(question, finding.part)))
        prerequisites = [] if finding.is_absent else self.wrong(question.needs)
        causes = {each: self.possible_causes(each, prerequisites) for each in finding.failures}
        own = [failure for failure in finding.failures if not causes[failure]]
        if own or not causes:
            return [heading, *self.explain(replace(finding, failures=own))]
        first = finding.failures[0]
        for cause in causes[first]:
            # One that is wrong only on odd inputs is seldom the cause, and hides nothing.
            if raised_by(first, cause.part) or any(f.check.core for f in cause.failures):
                return self.waiting(question, finding.part, cause)
        caution = say(
            "Your {prerequisites} is wrong on some inputs. If these lines reach one of those, "
            "then that is the cause, and {name} may be right.",
            prerequisites=" / ".join(cause.part.name for cause in causes[first]),
            name=finding.part.name,
        )
        return [heading, Block("text", caution), *self.explain(finding)]

    def waiting(self, question: Question, part: Part, blocker: Finding) -> list[Block]:
        """Return the advice to fix a prerequisite first."""
        names = {"question": question.id, "name": part.name, "prerequisite": blocker.part.name}
        advice = say(
            "Fix {prerequisite} first: {name} needs it. The grader marks {question} "
            "separately, with a right {prerequisite} in place of yours.",
            **names,
        )
        heading = say("… {name} is not checked yet", name=title(question, part))
        why = self.explain(blocker) if blocker.mistake is NOT_DEFINED else []
        return [Block("heading", heading), Block("text", advice), *why]

    def report(self, id: str) -> tuple[bool, list[Block]]:
        """Return whether the question passes, and what to tell the student."""
        question = next(question for question in self.questions if question.id == id)
        if wrong := self.wrong([id]):
            return False, [block for finding in wrong for block in self.on_part(question, finding)]
        heading = say("✓ {question}: the public checks pass", question=id)
        caveat = say(
            "Hidden checks remain. They decide this question's {points} points.",
            points=float(question.points),
        )
        return True, [Block("heading", heading), Block("text", caveat)]

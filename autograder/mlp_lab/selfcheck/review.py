"""The self-checks' report on each question, wherever the code was run."""

from collections.abc import Callable, Sequence

from .feedback import Block
from .language import say
from .model import Part, Question

Judge = Callable[[Part], list[Block]]
"""What is wrong with a part, if anything is."""


class SelfCheck:
    """The public checks. They have no stand-ins, so a question waits for its prerequisites."""

    def __init__(self, questions: Sequence[Question], judge: Judge) -> None:
        self.questions = {question.id: question for question in questions}
        self.judge = judge
        self.failures: dict[str, dict[str, list[Block]]] = {}

    def failed(self, id: str) -> dict[str, list[Block]]:
        """By the name of each wrong part."""
        if id not in self.failures:
            judged = {part.name: self.judge(part) for part in self.questions[id].parts}
            self.failures[id] = {name: blocks for name, blocks in judged.items() if blocks}
        return self.failures[id]

    def report(self, id: str) -> tuple[bool, list[Block]]:
        """Whether the question passes, and what to tell the student."""
        question = self.questions[id]
        if blocker := next(filter(self.failed, question.needs), None):
            title = say("… {question}: not checked yet", question=id)
            advice = say(
                "Fix {prerequisite} first: these checks need it. The grader marks {question} "
                "separately, with a right {prerequisite} in place of yours.",
                question=id,
                prerequisite=blocker,
            )
            return False, [Block("heading", title), Block("text", advice)]
        if not self.failed(id):
            title = say("✓ {question}: the public checks pass", question=id)
            caveat = say(
                "Hidden checks remain. They decide this question's {points} points.",
                points=float(question.points),
            )
            return True, [Block("heading", title), Block("text", caveat)]
        blocks = []
        for name, feedback in self.failed(id).items():
            title = say("✗ {question}: {name} needs work", question=id, name=name)
            blocks += [Block("heading", title), *feedback]
        return False, blocks

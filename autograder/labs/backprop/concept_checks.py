"""The hidden checks of `output_layer` and the quiz. None is public: each answer is a solution."""

from typing import Any

from backprop import QUIZ, output_layer
from mlp_lab import agrees, quiz

from .properties import QUIZ_QUESTIONS, TASKS


@agrees(
    output_layer, examples=[{"task": task, "m": m} for task in TASKS for m in (3, 10)], secret=True
)
def suits_the_task(task: str, m: int) -> Any:
    """The units, the activation and the loss suit the task."""
    return output_layer(task, m)


@agrees(
    output_layer,
    examples=[{"task": task, "m": m} for task, m in zip(TASKS, (1, 2, 2, 1))],
    secret=True,
)
def any_count(task: str, m: int) -> Any:
    """m may be any count that makes sense for the task."""
    return output_layer(task, m)


@quiz("QUIZ", QUIZ_QUESTIONS)
def right_answers(question: str) -> str:
    """Each right answer earns an equal share of the quiz."""
    return str(QUIZ.get(question)).strip(" ().").lower()

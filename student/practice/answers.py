"""Instant feedback on the practice. Nothing here is graded, and nothing here raises."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from plots.drawing import decimal
from selfcheck.hints import COMMA, hint_on
from selfcheck.language import _


class Answer(NamedTuple):
    right: Any
    hint: str
    mistakes: Sequence[tuple[Any, str]] = ()
    """Wrong values that have a known cause, each with a hint of its own."""


def is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(item is None for item in value)
    return value is None


def equal(value: Any, right: Any) -> bool:
    try:
        return np.shape(value) == np.shape(right) and np.allclose(value, right, atol=1e-6)
    except (TypeError, ValueError):
        return False


def hint_for(value: Any, answer: Answer) -> str:
    # A tuple that is the right answer is itself a shape, and has a hint of its own.
    with suppress(ValueError):  # rows of unequal lengths have no shape
        if np.shape(value) != np.shape(answer.right) and not isinstance(answer.right, tuple):
            return shape_hint(value, answer.right)
    return next((hint for known, hint in answer.mistakes if equal(value, known)), answer.hint)


def shape_hint(value: Any, right: Any) -> str:
    actual, expected = np.shape(value), np.shape(right)
    if not actual:
        return _("It is a single value, and should have shape {expected}.").format(
            expected=expected
        )
    if not expected:
        text = _("Its shape is {actual}, and it should be a single number.").format(actual=actual)
    else:
        text = _("Its shape is {actual}, and should be {expected}.")
        text = text.format(actual=actual, expected=expected)
    if not isinstance(value, np.ndarray) and len(actual) == 1 and np.size(value) > np.size(right):
        text += " " + _(COMMA)
    return text


def check(given: dict[str, Any], answers: dict[str, Answer]) -> None:
    """Say how each value fares, up to the first wrong one: the later ones build on it."""
    if all(is_blank(given.get(name)) for name in answers):
        print("…", _("Not tried yet. Replace each None, and run this cell again."))
        return
    for name, answer in answers.items():
        value = given.get(name)
        if is_blank(value):
            print("…", name)
        elif equal(value, answer.right):
            print("✓", name)
        else:
            print("✗", name, "—", hint_for(value, answer))
            return


def called(function: Callable, *arguments: Any) -> tuple[bool, Any]:
    """Return whether the student's function returned, and what. Print any error and its line."""
    try:
        return True, function(*arguments)
    except NotImplementedError:
        print("…", _("This function is not written yet."))
    except Exception as error:
        print("✗", f"{type(error).__name__}: {error}")
        frames = traceback.extract_tb(error.__traceback__)[1:]
        for frame in [frame for frame in frames if "-packages" not in frame.filename][-1:]:
            print("   ", frame.line)
        if hint := hint_on(error):
            print(hint)
    return False, None


def check_function(function: Callable, arguments: list, answers: dict[str, Answer]) -> None:
    returned, values = called(function, *arguments)
    if not returned:
        return
    if isinstance(values, tuple | list) and len(values) == len(answers):
        check(dict(zip(answers, values)), answers)
    else:
        print("✗", _("The function must return {names}.").format(names=", ".join(answers)))


def check_divergence(losses: list[float], setting: str) -> bool:
    """Return whether a run diverged, and say so. `setting` is the one to lower."""
    if not np.isfinite(losses).all():
        text = _("The run diverged: at epoch {epoch}, its numbers overflowed. Lower {setting}.")
        print("✗", text.format(epoch=np.argmin(np.isfinite(losses)), setting=setting))
    elif losses[-1] > 1.2 * losses[0]:  # a slow run may drift up a little, and has not diverged
        text = _("The run diverged: the loss rose from {first} to {last}. Lower {setting}.")
        print("✗", text.format(first=decimal(losses[0]), last=decimal(losses[-1]), setting=setting))
    else:
        return False
    return True


def check_target(target: float, on_validation: float, on_test: float) -> None:
    """Print the validation accuracy, and the test accuracy only once the target is reached."""
    figures = {"target": decimal(target, 2), "accuracy": decimal(on_validation)}
    if on_validation < target:
        text = _("Validation accuracy: {accuracy}. The target is {target}: try other settings.")
        print("…", text.format(**figures))
    else:
        print("✓", _("Validation accuracy: {accuracy}. You reached {target}.").format(**figures))
        print(_("Test accuracy: {accuracy}").format(accuracy=decimal(on_test)))

"""Instant feedback on the practice. Nothing here is graded, and nothing here raises."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from plots.drawing import decimal
from selfcheck.hints import hint_on
from selfcheck.language import _


class Answer(NamedTuple):
    right: Any
    hint: str
    slips: Sequence[tuple[Any, str]] = ()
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
    if isinstance(value, np.ndarray) and value.shape != np.shape(answer.right):
        text = _("Its shape is {actual}, and should be {expected}.")
        return text.format(actual=value.shape, expected=np.shape(answer.right))
    is_listed = isinstance(value, list | tuple) and not isinstance(answer.right, tuple)
    if is_listed and np.ndim(answer.right) < 2 and len(value) != np.size(answer.right):
        text = _("Numbers expected: {expected}, given: {actual}. Python's decimal mark is a point.")
        return text.format(expected=np.size(answer.right), actual=len(value))
    return next((hint for slip, hint in answer.slips if equal(value, slip)), answer.hint)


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
    """Whether the student's function returned, and what. An error is printed with its line."""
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


def check_target(target: float, on_validation: float, on_test: float) -> None:
    """The test set stays unseen until the settings are chosen."""
    figures = {"target": decimal(target, 2), "accuracy": decimal(on_validation)}
    if on_validation < target:
        text = _("Validation accuracy: {accuracy}. The target is {target}: try other settings.")
        print("…", text.format(**figures))
    else:
        print("✓", _("Validation accuracy: {accuracy}. You reached {target}.").format(**figures))
        print(_("Test accuracy: {accuracy}").format(accuracy=decimal(on_test)))

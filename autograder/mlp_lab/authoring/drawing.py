"""Run a check as the Hypothesis test that it is, against the reference, and keep some inputs."""

import copy
import inspect
from collections import defaultdict
from collections.abc import Hashable
from typing import Any
from unittest.mock import patch

import hypothesis

from ..checks.declaring import Declaration
from ..checks.model import Inputs, Instance, Part
from ..checks.probe import find, fresh
from ..lab.errors import LabError
from ..selfcheck.local import REPEATABLE
from .cases import FIRST_CALL_SECONDS, NeverEnds, as_python_lines, execute, must_end
from .check_source import TARGET
from .declarations import PACKAGE_NAME, is_reference, plain_function, where

POOL = 100
"""How many inputs Hypothesis tries on the reference, unless a check has its own `@settings`."""


def use_repeatable_settings() -> None:
    """Seed Hypothesis. `@given` takes the settings in force, so a lab is imported after this."""
    hypothesis.settings.register_profile("drawing", REPEATABLE, max_examples=POOL)
    hypothesis.settings.load_profile("drawing")


def own_objects(value: Any) -> list[Any]:
    """Return the functions and objects in an input that exist only where the lab is imported."""
    if isinstance(value, Instance):
        return own_objects([value.args, value.kwargs, value.attributes])
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [found for item in items for found in own_objects(item)]
    home = getattr(value, "__module__", None) or ""
    return [value] if home.startswith(PACKAGE_NAME) or is_reference(home) else []


def tried_inputs(declaration: Declaration, part: Part, reference: dict[str, Any]) -> list[Inputs]:
    """Return the inputs that Hypothesis tried and no `assume` rejected, each `@example` first."""
    test, function = declaration.function, plain_function(declaration)
    left = inspect.signature(test).parameters
    if missing := [name for name in left if name != TARGET]:
        raise LabError(f"{where(function)}: @given has no strategy for {', '.join(missing)}.")
    tried: list[Inputs] = []

    def record(**arguments: Any) -> None:
        inputs = {name: value for name, value in arguments.items() if name != TARGET}
        with must_end(f"{where(function)}, on the reference,", part.seconds + FIRST_CALL_SECONDS):
            function(**arguments | fresh(inputs, reference))
        tried.append(copy.deepcopy(inputs))

    try:
        with patch.object(test.hypothesis, "inner_test", record):
            test(**dict.fromkeys(left, find(reference, part.name)))
    except NeverEnds:
        raise
    except BaseException as error:  # what pytest.raises raises is no Exception
        cause = f"{type(error).__name__}: {error}"
        example = getattr(error, "__notes__", [""])[0].replace("record(", f"{function.__name__}(")
        raise LabError(f"{where(function)} fails on the reference. {cause}\n{example}") from None
    return tried


def spaced_draws(pool: list[Inputs], count: int) -> list[Inputs]:
    """Return `count` inputs, from all through Hypothesis's run: it starts with the simplest."""
    if len(pool) <= count:
        return pool
    return [pool[(2 * k + 1) * len(pool) // (2 * count)] for k in range(count)]


def inputs_of(declaration: Declaration, part: Part, source: str) -> list[Inputs]:
    """Return a check's inputs: the examples as written, then the draws from the smallest up."""
    function = plain_function(declaration)
    names = [name for name in inspect.signature(function).parameters if name != TARGET]
    examples, drawn = [*declaration.examples], []
    if function is not declaration.function:
        tried = tried_inputs(declaration, part, execute(source))
        explicit = len(getattr(declaration.function, "hypothesis_explicit_examples", ()))
        examples += tried[:explicit]
        groups: dict[Hashable, dict[str, Inputs]] = defaultdict(dict)
        for inputs in tried[explicit:]:
            groups[declaration.cover and declaration.cover(inputs)][as_python_lines(inputs)] = (
                inputs
            )
        for group in groups.values():
            drawn += spaced_draws([*group.values()], declaration.draws)
    elif not examples and not names:
        examples = [{}]
    cases = [*examples, *drawn] or [{}]
    if missing := [name for inputs in cases for name in names if name not in inputs]:
        cause = f"nothing gives {missing[0]} a value: use @given, or put it in each example."
        raise LabError(f"{where(function)}: {cause}")
    if own := own_objects(cases):
        raise LabError(
            f"{where(function)} has an input that cannot be stored, a {type(own[0]).__name__}. "
            "Pass numbers or a name, and build the object or look the function up in the check."
        )
    drawn.sort(key=lambda inputs: len(as_python_lines(inputs)))
    return [{name: inputs[name] for name in names} for inputs in examples + drawn]

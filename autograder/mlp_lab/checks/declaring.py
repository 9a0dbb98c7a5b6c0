"""The four kinds of check. Each is a decorator on a short function whose docstring is its rule.

The options are the fields of `Declaration`. docs/author.md describes them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from .model import TOLERANCE, Inputs, Instance, Kind

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Target = Callable[..., Any] | str
Decorator = Callable[[Callable[..., Any]], "Declaration"]


@dataclass(eq=False)
class Declaration:
    """A check as its author wrote it. Making the key turns it into a `Check` for each target."""

    kind: Kind
    targets: Sequence[Target]
    function: Any
    examples: Sequence[Inputs] = ()
    draws: int = 20
    cover: Callable[[Inputs], Hashable] | None = None
    tolerance: float | Sequence[float] = TOLERANCE
    core: bool = False
    symptom: str | Callable[..., str] = ""
    public: int = 0
    secret: bool = False


def agrees(*targets: Target, **options: Any) -> Decorator:
    """Declare that the function returns the same as with the reference, to `tolerance`.

    Where it returns a tuple, `tolerance` may be a tuple too.
    """
    return partial(Declaration, "agrees", targets, **options)


def holds(*targets: Target, **options: Any) -> Decorator:
    """Declare a property: the `assert` lines that end the function are true.

    They are evaluated outside the student's process, on copies of the function's variables.
    `symptom` may also be a function of those variables that returns a mistake's id, or "".
    """
    return partial(Declaration, "holds", targets, **options)


def prints(*targets: Target, **options: Any) -> Decorator:
    """Declare that the function prints as many lines as the reference; if any, up to three more."""
    return partial(Declaration, "prints", targets, **options)


def quiz(target: str, examples: Sequence[Inputs]) -> Decorator:
    """Declare a quiz: each example is a question with an equal share. No answer is ever shown."""
    return partial(Declaration, "quiz", [target], examples=examples)


def instance(cls: type, *args: Any, **kwargs: Any) -> Instance:
    """Return an input that a check receives as `cls(*args, **kwargs)`, of the student's class."""
    return Instance(cls.__name__, args, kwargs, {})


def unpack(strategy: SearchStrategy[Inputs], *names: str) -> dict[str, Any]:
    """Split a strategy that gives a dict, as in `@given(**unpack(runs, "net", "X"))`."""
    from hypothesis.strategies import shared

    drawn_once = shared(strategy)
    return {name: drawn_once.map(itemgetter(name)) for name in names}

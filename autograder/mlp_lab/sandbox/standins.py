"""Put right prerequisites where the student defined the wrong ones."""

import copy
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from inspect import signature
from types import FunctionType
from typing import Any

import numpy as np

from ..checks.probe import find
from .protocol import StandIns


def arrays_in(value: Any) -> list[np.ndarray]:
    if isinstance(value, list | tuple):
        return [array for item in value for array in arrays_in(item)]
    return [value] if isinstance(value, np.ndarray) else []


def corrected(value: Any, correct: Callable[[np.ndarray], np.ndarray]) -> Any:
    if type(value) in (list, tuple):
        return type(value)(corrected(item, correct) for item in value)
    if isinstance(value, dict):
        return {key: corrected(item, correct) for key, item in value.items()}
    return correct(value) if isinstance(value, np.ndarray) else value


def shadowed(right: Callable, wrong: Callable, given: set[str], mend: Callable | None) -> Callable:
    """`right`, which also sets the attributes that `wrong` would, with their values put right.

    The student's next function may read those attributes, and must not pay for them again.
    """
    stores = True

    @wraps(right)
    def stand_in(self: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal stores
        if not stores:
            return right(self, *args, **kwargs)
        twin, theirs = copy.copy(self), []
        with suppress(Exception, SystemExit):
            twin = copy.deepcopy(self)
            theirs = arrays_in(wrong(twin, *copy.deepcopy(args), **copy.deepcopy(kwargs)))
        result = right(self, *args, **kwargs)
        ours = arrays_in(result)

        def correct(stored: np.ndarray) -> np.ndarray:
            pairs = list(zip(reversed(theirs), reversed(ours)))
            if same := [our for their, our in pairs if stored is their]:
                return same[0]
            if mend and (mended := mend(stored, self, theirs, ours)) is not stored:
                return mended
            return next((our for their, our in pairs if np.array_equal(stored, their)), stored)

        added = {name: value for name, value in vars(twin).items() if name not in given}
        vars(self).update(corrected(added, correct))
        stores = bool(added)
        return result

    return stand_in


def tolerant(right: Callable, wrong: Any) -> Callable:
    """`right`, but a call stays the student's if their extra parameters change its result."""
    names = [*signature(right).parameters]
    if not isinstance(wrong, FunctionType) or [*signature(wrong).parameters] == names:
        return right

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        usual = args[: len(names)]
        known = {name: value for name, value in kwargs.items() if name in names}
        if len(usual) + len(known) < len(args) + len(kwargs):
            theirs, same = wrong(*copy.deepcopy(args), **kwargs), False
            with suppress(Exception):
                same = np.allclose(theirs, wrong(*copy.deepcopy(usual), **known), equal_nan=True)
            if not same:
                return theirs
        return right(*usual, **known)

    return stand_in


def replace_aliases(space: dict[str, Any], wrong: Callable, right: Callable) -> None:
    """Under its other names too, in the module and in its classes."""
    for name, value in [*space.items()]:
        if value is wrong:
            space[name] = right
        elif isinstance(value, type):
            for member, held in [*vars(value).items()]:
                if held is wrong:
                    setattr(value, member, right)
                elif isinstance(held, staticmethod) and held.__func__ is wrong:
                    setattr(value, member, staticmethod(right))


class Binder:
    """Called after every statement, so that a table built at load captures the stand-in."""

    def __init__(self, stand_ins: StandIns) -> None:
        self.stand_ins = stand_ins
        self.right: dict[str, Any] = {"__name__": "stand_ins"}
        exec(compile(stand_ins.source, "<stand-in>", "exec"), self.right)
        self.placed: list[Callable] = []

    def bind(self, space: dict[str, Any]) -> None:
        for name in self.stand_ins.names:
            owner, _dot, member = name.rpartition(".")
            if not owner:
                put = partial(space.__setitem__, member)
            elif isinstance(space.get(owner), type):
                put = partial(setattr, space[owner], member)
            else:
                continue
            wrong = find(space, name)
            if not any(wrong is placed for placed in self.placed):
                self.placed.append(right := tolerant(self.stand_in(name, wrong), wrong))
                put(right)
                if isinstance(wrong, FunctionType):
                    replace_aliases(space, wrong, right)

    def stand_in(self, name: str, wrong: Any) -> Callable:
        owner, right = name.rpartition(".")[0], find(self.right, name)
        if not (owner and name in self.stand_ins.shadowed and callable(wrong)):
            return right
        given = set(self.right[owner].__init__.__code__.co_names)
        source, function = self.stand_ins.menders.get(name, ("", ""))
        menders: dict[str, Any] = {}
        exec(source, menders)
        return shadowed(right, wrong, given, menders.get(function))

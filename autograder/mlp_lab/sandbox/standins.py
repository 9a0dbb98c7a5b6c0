"""Put right prerequisites where the student defined the wrong ones.

Here `right` is the reference's definition, which is the stand-in, and `wrong` is the student's.
"""

import __future__

import ast
import copy
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from inspect import getattr_static, signature
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .protocol import StandIns

MODULE = "stand_ins"


def arrays_in(value: Any) -> list[np.ndarray]:
    if isinstance(value, list | tuple):
        return [array for item in value for array in arrays_in(item)]
    return [value] if isinstance(value, np.ndarray) else []


def corrected(value: Any, correct: Callable[[np.ndarray], np.ndarray]) -> Any:
    """Return `value` with `correct` applied to each array in it."""
    if type(value) in (list, tuple):
        return type(value)(corrected(item, correct) for item in value)
    if isinstance(value, dict):
        return {key: corrected(item, correct) for key, item in value.items()}
    return correct(value) if isinstance(value, np.ndarray) else value


def keeping_attributes(right: Callable, wrong: Callable, given: set[str], mend: Any) -> Callable:
    """Return `right`, made to set the attributes that `wrong` would too, with corrected values.

    The student's next function may read those attributes, and must not pay for them again.
    Those in `given` are the reference's own, and stay as `right` leaves them.
    """
    stores = True

    @wraps(right)
    def stand_in(self: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal stores
        if not stores:
            return right(self, *args, **kwargs)
        clone, theirs = None, []
        states = random.getstate(), np.random.get_state()
        with suppress(Exception, SystemExit):
            clone = copy.deepcopy(self)
            theirs = arrays_in(wrong(clone, *copy.deepcopy(args), **copy.deepcopy(kwargs)))
        random.setstate(states[0])  # `right` must draw what it would have drawn alone
        np.random.set_state(states[1])
        result = right(self, *args, **kwargs)
        ours = arrays_in(result)

        def correct(stored: np.ndarray) -> np.ndarray:
            pairs = list(zip(reversed(theirs), reversed(ours)))
            if same := [our for their, our in pairs if stored is their]:
                return same[0]
            if mend and (mended := mend(stored, self, theirs, ours)) is not stored:
                return mended
            return next((our for their, our in pairs if np.array_equal(stored, their)), stored)

        added = {k: v for k, v in getattr(clone, "__dict__", {}).items() if k not in given}
        for name, value in added.items():
            setattr(self, name, corrected(value, correct))
        stores = bool(added)
        return result

    return stand_in


def taking_extra_arguments(right: Callable, wrong: Any) -> Callable:
    """Return `right`, but leave a call to `wrong` if its extra parameters change the result."""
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
    """Replace `wrong` under its other names too, in the module and in its classes."""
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
    """Places the stand-ins after every statement, so that a table built at load captures them."""

    def __init__(self, stand_ins: StandIns) -> None:
        self.stand_ins = stand_ins
        sys.modules[MODULE] = ModuleType(MODULE)  # a dataclass looks for its module there
        self.right = vars(sys.modules[MODULE])
        self.right["__file__"] = f"{MODULE}.py"
        for statement in ast.parse(stand_ins.source).body:
            with suppress(Exception):  # such as an import for plots, or a call of a stub
                module, flags = ast.Module([statement], []), __future__.annotations.compiler_flag
                exec(compile(module, "<stand-in>", "exec", flags), self.right)
        self.classes = {
            name: value
            for name, value in self.right.items()
            if isinstance(value, type) and value.__module__ == MODULE
        }
        self.placed: list[Any] = []

    def bind(self, space: dict[str, Any]) -> None:
        # A stand-in must build the student's classes, which have their other methods.
        self.right |= {n: space[n] for n in self.classes if isinstance(space.get(n), type)}
        for name in self.stand_ins.names:
            owner, _dot, member = name.rpartition(".")
            if not owner:
                put, wrong = partial(space.__setitem__, member), space.get(member)
            elif isinstance(cls := space.get(owner), type):
                put, wrong = partial(setattr, cls, member), getattr_static(cls, member, None)
            else:
                continue
            if not any(wrong is placed for placed in self.placed):
                self.placed.append(right := self.stand_in(name, wrong))
                put(right)
                if isinstance(wrong, FunctionType):
                    replace_aliases(space, wrong, right)

    def stand_in(self, name: str, wrong: Any) -> Any:
        """Return what takes the place of `wrong`, the student's definition of `name`."""
        owner, _dot, member = name.rpartition(".")
        right = vars(self.classes[owner])[member] if owner else self.right[member]
        if not isinstance(right, FunctionType):  # a quiz, a property, a static method...
            return right
        if right.__code__.co_freevars == ("__class__",) and right.__closure__:  # it calls super()
            right.__closure__[0].cell_contents = self.right[owner]
        if owner and name in self.stand_ins.safe_to_run and callable(wrong):
            makers = [right, vars(self.classes[owner]).get("__init__", right)]
            given = {attribute for each in makers for attribute in each.__code__.co_names}
            source, function = self.stand_ins.menders.get(name, ("", ""))
            exec(source, names := dict[str, Any]())
            right = keeping_attributes(right, wrong, given, names.get(function))
        return taking_extra_arguments(right, wrong)

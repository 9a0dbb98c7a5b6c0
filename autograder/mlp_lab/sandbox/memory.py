"""Remember what the methods that no edit touches have returned.

Most of the time of trying an edit of `train` goes into `loss`, on parameters that the edit before
it has been through too. This only sifts edits: a fix is confirmed without it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..checks.probe import fresh

MOST_REMEMBERED = 5000
MOST_BYTES = 2000
PLAIN = (int, float, str, bool, type(None))


def key_of(value: Any) -> Any:
    """Return a value as a dict key. Raises TypeError if it is large, or may hide a state."""
    kind = type(value)
    if kind is np.ndarray and value.nbytes <= MOST_BYTES:
        return value.shape, value.dtype.num, value.tobytes()
    if kind is list or kind is tuple:
        return tuple([key_of(item) for item in value])
    if kind in PLAIN:
        return value
    raise TypeError(kind)


def remembering(method: Callable[..., Any]) -> Callable[..., Any]:
    """Return the method with a cache, which is given up if the method changes its object."""
    results: dict[Any, Any] = {}
    is_pure = True

    def remembered(self: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal is_pure
        # A method that takes no array is quicker than looking it up.
        if kwargs or not (is_pure and args and type(args[0]) is np.ndarray):
            return method(self, *args, **kwargs)
        try:
            key = key_of([*args, *vars(self).values()])
        except TypeError:
            return method(self, *args)
        if key in results:
            return fresh(results[key], {})
        names = len(vars(self))
        result = method(self, *args)
        is_pure = len(vars(self)) == names and key == key_of([*args, *vars(self).values()])
        if is_pure and len(results) < MOST_REMEMBERED:
            results[key] = fresh(result, {})
        return result

    return remembered

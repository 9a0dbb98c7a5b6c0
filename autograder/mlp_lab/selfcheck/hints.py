"""Explain the commonest exceptions, from the variables of the student's function."""

import linecache
import re
import traceback
from contextlib import suppress
from types import FrameType

import numpy as np

from ..checks.language import _
from .sources import is_own

MISMATCH = re.compile("matmul|not aligned|broadcast")
# Names with their attributes and indices: looking at one of these calls no function.
OPERAND = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+|\[[^][()]*\])*")


def hint_on(error: BaseException) -> str:
    """Nothing, where there is no more to say than the exception does."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if is_own(frame.f_code.co_filename)]
    if not own:
        return ""
    frame, line = own[-1]
    if isinstance(error, ValueError) and MISMATCH.search(str(error)):
        return on_shapes(frame, line)
    name = error.name if isinstance(error, NameError) else None
    if name and "self" in frame.f_locals and hasattr(frame.f_locals["self"], name):
        return _("Did you mean self.{name}?").format(name=name)
    return ""


def on_shapes(frame: FrameType, line: int) -> str:
    shapes = {}
    for operand in OPERAND.findall(linecache.getline(frame.f_code.co_filename, line)):
        with suppress(Exception):
            if isinstance(value := eval(operand, frame.f_globals, frame.f_locals), np.ndarray):
                shapes[operand] = f"{operand}: {value.shape}"
    hint = _(
        "The shapes on that line do not fit. A @ B needs as many columns in A as rows in B, "
        "and A.T swaps the two. A * B and A + B work element by element."
    )
    return "\n".join([hint, *shapes.values()])

"""Explain the commonest slips, from the student's lines and variables."""

import ast
import linecache
import re
import traceback
from contextlib import suppress
from itertools import pairwise
from types import FrameType

import numpy as np

from ..checks.language import N_, _
from .sources import is_own

# Names with their attributes and indices: looking at one of these calls no function.
OPERAND = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+|\[[^][()]*\])*")
POWER = N_("Python writes a power as a**2, and an exponential as np.exp(z). Its ^ is no power.")
COMMA = N_("Python's decimal mark is a point. A comma separates two values.")


def hint_on(error: BaseException, source: str = "") -> str:
    """Return a hint on an exception, or "". A syntax error needs the `source` that it is in."""
    words = str(error)
    is_superscript = "invalid decimal" in words and "²" in source  # as Python 3.10 puts it
    if is_superscript or re.search(r"for \^|bitwise_xor|character '²'", words):
        return _(POWER)
    if re.search("leading zeros|follows keyword", words) and re.search(r"=-?\d+,\d|0,0\d", source):
        return _(COMMA)
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if is_own(frame.f_code.co_filename)]
    if not own:
        return ""
    frame, number = own[-1]
    line = linecache.getline(frame.f_code.co_filename, number)
    if isinstance(error, ValueError) and re.search("matmul|not aligned|broadcast", words):
        return hint_on_shapes(frame, line)
    if isinstance(error, TypeError) and re.search(r"(?s)(tuple|sequence).*\b0,\d", words + line):
        return _(COMMA)
    if "__class__ cell not found" in words:
        text = _("Outside its class's cell, a method must name the class: super({name}, self).")
        return text.format(name=type(frame.f_locals.get("self")).__name__)
    # In a notebook a method is also a plain function, so that leaving out `self.` finds that one.
    found = re.search(r"name '(\w+)' is not defined|^(\w+)\(\) missing", words)
    name = found and (found[1] or found[2])
    objects = [frame.f_locals.get("self") for frame, _line in own]
    if name and f"self.{name}" not in line and any(hasattr(each, name) for each in objects):
        return _("Did you mean self.{name}?").format(name=name)
    return ""


def hint_on_shapes(frame: FrameType, line: str) -> str:
    shapes = {}
    for operand in OPERAND.findall(line):
        with suppress(Exception):
            if isinstance(value := eval(operand, frame.f_globals, frame.f_locals), np.ndarray):
                shapes[operand] = value.shape
    hint = _(
        "The shapes on that line do not fit. A @ B needs as many columns in A as rows in B. "
        "A * B and A + B work element by element."
    )
    if any(len(shape) > 1 for shape in shapes.values()):
        hint += " " + _("For a matrix, .T swaps rows and columns.")
    if sum(len(shape) == 1 for shape in shapes.values()) > 1:
        hint += " " + _(
            "For vectors, u @ v is one number, np.outer(u, v) is the table of all their products, "
            "and .T changes nothing."
        )
    return "\n".join([hint, *(f"{operand}: {shape}" for operand, shape in shapes.items())])


def hint_on_notation(*definitions: ast.AST) -> str:
    """Return a hint if the code holds `a^2` or `0,5`, which may well run without an error."""
    for node in (node for definition in definitions for node in ast.walk(definition)):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant(2)):
                return _(POWER)
            case ast.Return(ast.Tuple(items) as value) | ast.Assign(
                [ast.Name()], ast.Tuple(items) as value
            ) if items and value.col_offset == items[0].col_offset:  # it has no parentheses
                close = [(a, b) for a, b in pairwise(items) if a.end_col_offset == b.col_offset - 1]
                joined = " ".join(f"{ast.unparse(a)},{ast.unparse(b)}" for a, b in close)
                if re.search(r"(?<![\w.])\d+,\d", joined):
                    return _(COMMA)
    return ""

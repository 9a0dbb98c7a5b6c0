"""IPython's syntax: its own transformer spells it as Python, and the calls are then carried out.

Only the magics that can leave a definition matter. The others, and shell commands, give None.
"""

import ast
import re
import textwrap
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from .places import Unit
from .syntax import MOST_PARSED_CHARACTERS, Broken, Recovery, attempt

RUN = "__run__"
"""`__run__("name")` stands where the statements of the upload's file of that name go."""
# IPython is slow to import, so it is asked only about code that has one of these.
HINT = re.compile(r"^[ \t]*(?:[%!?]|>>> |In \[)|= *[%!]|\?$", re.MULTILINE)
COLAB_NOTICE = "# Commented out IPython magic to ensure Python compatibility.\n"
COLAB_CELL = re.compile(rf"(?<={COLAB_NOTICE})(?:#.*\n)*?(# %%.*\n(?:#(?: .*)?\n)*)")
COLAB_LINE = re.compile(r"^# (?=%[A-Za-z]|[ \t]+%|[ \t]*[\w.]+ *= *%[a-z])", re.MULTILINE)
PYLAB = "import numpy, numpy as np"
PYLAB_NAMES = "from numpy.fft import *; from numpy.random import *; from numpy.linalg import *"


class WrittenFile(NamedTuple):
    """A file that a cell writes."""

    name: str
    text: str
    """After as many empty lines as keep its lines' numbers."""
    appends: bool


def uncommented(text: str) -> str:
    """Restore the magics, and the cells that start with one, that Colab's export comments out."""

    def cell(match: re.Match[str]) -> str:
        header, _newline, body = re.sub(r"(?m)^# ?", "", match[1]).partition("\n")
        name, _space, options = header.removeprefix("%%").partition(" ")
        call = f"get_ipython().run_cell_magic({name!r}, {options!r}, {body!r})"
        return match[0].removesuffix(match[1]) + call + "\n" * match[1].count("\n")

    before, notice, after = COLAB_CELL.sub(cell, text + "\n").partition(COLAB_NOTICE)
    return before + notice + COLAB_LINE.sub("", after)


def as_python(text: str) -> str:
    """Return the text as IPython would run it, on its own lines."""
    if not 0 < len(HINT.findall(text)) * len(text) < MOST_PARSED_CHARACTERS:
        return textwrap.dedent(text)
    import difflib

    from IPython.core.inputtransformer2 import TransformerManager

    try:
        lines = TransformerManager().transform_cell(text).split("\n")
    except (SyntaxError, RuntimeError, ValueError, IndexError):
        return text
    # It drops the empty lines at the top, and joins the lines of a continued magic.
    old, padded = text.lstrip().split("\n"), [""] * text.count("\n", 0, -len(text.lstrip()))
    if len(lines) - 1 == len(old) - (old[-1] == ""):
        return "\n".join(padded + lines)
    for _tag, first, last, start, end in difflib.SequenceMatcher(None, old, lines).get_opcodes():
        padded += lines[start:end] + [""] * (last - first - (end - start))
    return "\n".join(padded)


def is_shell(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "get_ipython"


def arguments_of(line: str) -> list[str]:
    """Return a magic's words, less its options."""
    words = re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line)
    return [word.strip("\"'").replace("\\", "/") for word in words if not word.startswith("-")]


class Parser(ast.NodeTransformer):
    """Parses one script or cell."""

    def __init__(self, unit: Unit, text: str, most_errors: int) -> None:
        self.unit, self.lines, self.most_errors = unit, text.split("\n"), most_errors
        self.broken: list[Broken] = []
        self.written: list[WrittenFile] = []
        self.nodes = self.parse(uncommented(text) if COLAB_NOTICE in text else text)

    def parse(self, text: str) -> list[ast.stmt]:
        text = text.replace("\0", " ")
        tree = attempt(text.split("\n"))
        if isinstance(tree, SyntaxError):
            text = as_python(text)
            recovery = Recovery(self.unit, text, self.most_errors - len(self.broken))
            tree = ast.Module(recovery.statements(), [])
            self.broken += recovery.broken
        if "get_ipython" in text or "exec(" in text:
            self.visit(tree)
        return tree.body

    def inline(self, code: str, at: ast.stmt | ast.expr) -> list[ast.stmt]:
        """Return the statements of `code`, all on the line of `at`."""
        known = len(self.broken)
        nodes = self.parse(code)
        errors = self.broken[known:]
        self.broken[known:] = [replace(each, line=at.lineno, dropped=range(0)) for each in errors]
        for node in nodes:
            for inner in ast.walk(node):
                ast.copy_location(inner, at)
        return nodes

    def cell_magic(self, name: str, line: str, body: str, at: ast.stmt) -> list[ast.stmt]:
        below = "\n" * at.lineno + body
        if name in ("writefile", "file") and (names := arguments_of(line)):
            self.written.append(WrittenFile(names[0], below, "-a" in line))
        if name not in ("time", "capture", "prun"):
            return []
        is_exported = "run_cell_magic" in "".join(self.lines[at.lineno - 1 : at.lineno])
        return self.inline(body, at) if is_exported else self.parse(below)

    def line_magic(self, name: str, line: str, at: ast.stmt | ast.expr) -> list[ast.stmt]:
        if name == "time":
            return self.inline(line, at)
        if name == "run" and (names := arguments_of(line)):
            return self.inline(f"{RUN}({PurePosixPath(names[0]).stem!r})", at)
        if name == "pylab" and "--no-import-all" in line:
            return self.inline(PYLAB, at)
        if name == "pylab":
            return self.inline(f"{PYLAB}; {PYLAB_NAMES}; from numpy import *", at)
        return []

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        match node.value:
            case ast.Call(ast.Attribute(shell, method), arguments) if is_shell(shell):
                words = [str(getattr(argument, "value", "")) for argument in arguments]
            case ast.Call(
                ast.Name("exec"),
                [ast.Call(ast.Attribute(ast.Call(ast.Name("open"), [ast.Constant(path), *_])))],
            ):
                method, words = "run_line_magic", ["run", repr(path)]
            case _:
                return self.generic_visit(node)
        nodes = []
        if method == "run_cell_magic" and len(words) == 3:
            nodes = self.cell_magic(words[0], words[1], words[2], node)
        elif method in ("run_line_magic", "magic"):
            name, _space, line = " ".join(words).partition(" ")
            nodes = self.line_magic(name, line, node)
        return nodes or ast.copy_location(ast.Pass(), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(shell), [ast.Constant("time"), ast.Constant(str(line))]):
                timed = self.inline(line, node) if is_shell(shell) else []
                if timed and isinstance(timed[-1], ast.Expr):
                    return timed[-1].value
        if is_shell(node) or isinstance(node.func, ast.Attribute) and is_shell(node.func.value):
            return ast.copy_location(ast.Constant(None), node)
        return self.generic_visit(node)

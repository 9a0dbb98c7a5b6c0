"""Turn IPython's syntax into plain Python.

IPython's own transformer spells each magic as a call of `get_ipython()`. The calls that can leave
a definition are then replaced by the code that they run. The others, and shell commands, give None.
"""

import ast
import re
import textwrap
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ..checks.probe import quietly
from .places import Unit
from .syntax import MOST_PARSED_CHARACTERS, Broken, Recovery, attempt

RUN = "__run__"
"""`__run__("name")` stands where the statements of the upload's file of that name go."""
# IPython is slow to import, so it is asked only about code that has one of these.
HINT = re.compile(r"^[ \t]*(?:[%!?]|>>> |In \[)|= *[%!]|\?$", re.MULTILINE)
CONTINUED = re.compile(r"(?:^[ \t]*|= *)[%!](?:.*\\\n)+.*", re.MULTILINE)
COLAB_NOTICE = "# Commented out IPython magic to ensure Python compatibility.\n"
COLAB_CELL = re.compile(rf"(?<={COLAB_NOTICE})(?:#.*\n)*?(# %%.*\n(?:#(?: .*)?\n)*)")
COLAB_LINE = re.compile(r"^# (?=%[A-Za-z]|[ \t]+%|[ \t]*[\w.]+ *= *%[a-z])", re.MULTILINE)
PYLAB_MODULES = ("numpy.fft", "numpy.random", "numpy.linalg", "numpy")


class Magic(NamedTuple):
    name: str
    line: str = ""
    body: str = ""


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
        call = f"get_ipython().run_cell_magic({header[2:]!r}, '', {body!r})"
        return match[0].removesuffix(match[1]) + call + "\n" * match[1].count("\n")

    before, notice, after = COLAB_CELL.sub(cell, text + "\n").partition(COLAB_NOTICE)
    return before + notice + COLAB_LINE.sub("", after)


@quietly()
def as_python(text: str) -> str:
    """Return the text as IPython would run it, with each line where it was."""
    if not 0 < len(HINT.findall(text)) * len(text) < MOST_PARSED_CHARACTERS:
        return textwrap.dedent(text)
    from IPython.core.inputtransformer2 import TransformerManager

    # IPython would drop the empty lines at the top, and the line ends inside a continued magic.
    top = "\n" * text.count("\n", 0, -len(text.lstrip()))
    joined = CONTINUED.sub(lambda m: m[0].replace("\\\n", " ") + "\n" * m[0].count("\n"), text)
    try:
        return top + TransformerManager().transform_cell(joined)
    except (SyntaxError, RuntimeError, ValueError, IndexError):
        return text


def magic_in(node: ast.expr) -> Magic | None:
    """Return the magic that an expression calls. Any other use of IPython has no name."""
    match node:
        case ast.Call(ast.Name("get_ipython")):
            return Magic("")
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            words = [str(getattr(each, "value", "")) for each in arguments if "magic" in method]
            name, _space, line = " ".join(words[:2]).partition(" ")
            return Magic(name, line, "".join(words[2:]))
        case ast.Call(
            ast.Name("exec"),
            [ast.Call(ast.Attribute(ast.Call(ast.Name("open"), [ast.Constant(path), *_])))],
        ):
            return Magic("run", repr(path))
    return None


def arguments_in(line: str) -> list[str]:
    """Return a magic's words, less its options."""
    words = re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line)
    return [word.strip("\"'").replace("\\", "/") for word in words if not word.startswith("-")]


class Parser(ast.NodeTransformer):
    """Parses one script or cell into `nodes`, past its magics and its syntax errors."""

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
        for inner in ast.walk(ast.Module(nodes, [])):
            ast.copy_location(inner, at)
        return nodes

    def run_by(self, magic: Magic, at: ast.stmt | ast.expr) -> list[ast.stmt]:
        """Return the statements that a magic runs, and record the file that it writes."""
        name, line, body = magic
        below, files = "\n" * at.lineno + body, arguments_in(line)
        if name in ("time", "capture", "prun") and body:
            is_exported = "run_cell_magic" in "".join(self.lines[at.lineno - 1 : at.lineno])
            return self.inline(body, at) if is_exported else self.parse(below)
        if name == "time":
            return self.inline(line, at)
        if name == "run" and files:
            return self.inline(f"{RUN}({PurePosixPath(files[0]).stem!r})", at)
        if name == "pylab":
            stars = [f"from {m} import *" for m in PYLAB_MODULES if "--no-import-all" not in line]
            return self.inline("; ".join(["import numpy, numpy as np", *stars]), at)
        if name in ("writefile", "file") and files:
            self.written.append(WrittenFile(files[0], below, "-a" in line))
        return []

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        if magic := magic_in(node.value):
            return self.run_by(magic, node) or ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Replace a magic inside an expression by its value, as in `loss = %time f()`."""
        if not (magic := magic_in(node)):
            return self.generic_visit(node)
        timed = self.run_by(magic, node) if magic.name == "time" else []
        if timed and isinstance(timed[-1], ast.Expr):
            return timed[-1].value
        return ast.copy_location(ast.Constant(None), node)

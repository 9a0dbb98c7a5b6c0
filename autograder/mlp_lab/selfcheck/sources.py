"""The student's code as it was run: a notebook's cells so far, a script, and their own modules."""

import ast
import linecache
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..checks.language import Message, say
from ..checks.probe import quietly
from ..checks.statements import IMPORTS, globals_used, names_bound, run_at_once
from ..checks.steps import one_import_each

PACKAGE = Path(__file__).absolute().parent
FOLDER = PACKAGE.parent
"""The handout's folder."""
Namespace = dict[str, Any]


def is_own(file: str) -> bool:
    """True for a cell or a file of the student's, and not of Python, a library or the checks."""
    elsewhere = ("<check>", "<frozen", f"{PACKAGE}{os.sep}", str(Path(ast.__file__).parent))
    return not file.startswith(elsewhere) and "-packages" not in file


def place_of(file: str, line: int) -> Message:
    if not file.startswith("<") and Path(file).exists():
        return say("{file}, line {line}", file=Path(file).name, line=line)
    return say("line {line} of its cell", line=line)


def modules_in(nodes: Iterable[ast.AST]) -> set[str]:
    imports = [node for node in nodes if isinstance(node, IMPORTS)]
    return {getattr(node, "module", "") or alias.name for node in imports for alias in node.names}


class TopLevel:
    """A top-level statement. What it `uses` is what it `reads` now, or its functions read later."""

    def __init__(self, node: ast.stmt, file: str) -> None:
        self.node, self.file = node, file
        self.imports, self.imports_later = modules_in(run_at_once(node)), modules_in(ast.walk(node))
        self.writes, self.reads, self.calls = {*names_bound(node)}, set(), set()
        for each in run_at_once(node):
            match each:
                case ast.Name(name, ast.Load()):
                    self.reads.add(name)
                case ast.Call(ast.Name(name)):
                    self.calls.add(name)
                case ast.Attribute(ast.Name(name), attribute, ast.Store()):
                    self.writes.add(f"{name}.{attribute}")
                case ast.ImportFrom(str(module), [ast.alias("*")]):
                    self.writes |= {n for n in dir(sys.modules.get(module)) if n[0] != "_"}
        self.uses = self.reads | {*globals_used(node)} - self.writes


@cache
def parsed(file: str, text: str) -> list[TopLevel]:
    """Return the statements of a cell or a file, or none if it has a syntax error."""
    with suppress(SyntaxError, ValueError), quietly():
        nodes = [single for node in ast.parse(text).body for single in one_import_each(node)]
        return [TopLevel(node, file) for node in nodes]
    return []


def texts_run(namespace: Namespace) -> dict[str, str]:
    """Return the cells or the file that filled a namespace, oldest first, by their file names."""
    cells = {f"<cell {n}>": text for n, text in enumerate(namespace.get("_ih", ()))}  # IPython's
    for file, text in cells.items():  # so that their lines can be quoted
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    linecache.checkcache(file := namespace.get("__file__", ""))
    return cells or {file: "".join(linecache.getlines(file))}


def statements(namespace: Namespace) -> list[TopLevel]:
    return [each for file, text in texts_run(namespace).items() for each in parsed(file, text)]

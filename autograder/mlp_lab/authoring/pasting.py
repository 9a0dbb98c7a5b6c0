"""Write out the imports, constants and helpers that a check uses, so that it can run alone."""

import ast
import builtins
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Collection
from types import FunctionType, ModuleType
from typing import Any

from ..checks.outcome import is_pandas, plain
from ..checks.showing import literal
from ..checks.statements import globals_used, names_bound
from ..lab.errors import LabError
from .declarations import PACKAGE_NAME, is_reference


def bare_tree(function: Callable[..., Any]) -> ast.FunctionDef:
    """Return a function's syntax tree, without its decorators, annotations and docstring."""
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.decorator_list, node.returns = [], None
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    if ast.get_docstring(node):
        del node.body[0]
    return node


def free_names(source: str) -> list[str]:
    """Return the names that some lines read and do not define."""
    # Outside a function, Python 3.12 and later count a comprehension's variables as global.
    function = ast.parse(f"def __lines():\n{textwrap.indent(source, '    ')}\n    pass")
    return [name for name in globals_used(function) if name != "__lines"]


def preamble(source: str, module: str, known: Collection[str]) -> list[str]:
    """Return the lines that define what `source` needs from one of the lab's modules."""
    lines, space = list[str](), vars(sys.modules[module])
    for name in free_names(source):
        if name in known or name not in space and hasattr(builtins, name):
            continue
        if name not in space:
            raise LabError(f"{space['__file__']}: a check uses {name}, which is not defined.")
        text, home = code_for(name, space[name], module)
        lines += [*preamble(text, home, [*known, name]), text]
    return [*dict.fromkeys(lines)]


def code_for(name: str, value: Any, module: str) -> tuple[str, str]:
    """Return code that gives `name` its value, and the module whose other names that code uses."""
    home, own_name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if isinstance(value, ModuleType):
        if is_reference(own_name) or own_name.startswith(PACKAGE_NAME):
            cause = f"write `from ... import name` for each name that a check takes from {name}."
            raise LabError(f"{sys.modules[module].__file__}: {cause}")
        return f"import {own_name} as {name}".replace(f" {name} as", ""), module
    is_ours = is_reference(home) or home.startswith(PACKAGE_NAME)
    if is_ours and isinstance(value, FunctionType) and own_name == name:
        return ast.unparse(bare_tree(value)) + "\n", home
    if is_reference(home) and own_name.isidentifier():
        return f"{name} = {own_name}", home
    if callable(value) and own_name.isidentifier() and not is_ours:
        parents = [home.rsplit(".", n)[0] for n in range(home.count("."), 0, -1)]
        homes = [*parents, "numpy", "scipy.special"]  # a ufunc does not know its own
        public = (p for p in homes if getattr(sys.modules.get(p), own_name, None) is value)
        line = f"from {next(public, home)} import {own_name} as {name}"
        return line.replace(f" {name} as", ""), module
    if is_pandas(value):
        return pandas_code(name, value, literal(plain(value)), repr(value.index.tolist())), module
    if not re.search(r"<\w|(?<![\w.])\w+\(", re.sub(r"'[^']*'", "", literal(value))):
        return f"{name} = {literal(value)}", module
    # A class, a lambda or an object cannot be written out, so the author's own statement is.
    for each in (each for each in sys.modules if each.startswith(f"{PACKAGE_NAME}.")):
        if vars(sys.modules[each]).get(name) is value:
            for node in ast.parse(inspect.getsource(sys.modules[each])).body[::-1]:
                if name in names_bound(node) and not isinstance(node, ast.ImportFrom):
                    return ast.unparse(node), each
    raise LabError(f"{sys.modules[module].__file__}: {name} cannot be pasted. Define it there.")


def pandas_code(name: str, value: Any, data: str, index: str) -> str:
    return f"import pandas as pd\n{name} = pd.{type(value).__name__}({data}, index={index})"

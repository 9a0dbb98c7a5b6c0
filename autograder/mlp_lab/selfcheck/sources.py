"""The student's code as it was run: a notebook's cells so far, a script, and their own modules."""

import ast
import os
import sys
import sysconfig
import tokenize
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

HOME = Path(__file__).parent
Namespace = dict[str, Any]


def is_own(file: str) -> bool:
    elsewhere = ("<check>", "<frozen", f"{HOME}{os.sep}", sysconfig.get_path("stdlib"))
    return not file.startswith(elsewhere) and "-packages" not in file


def own_modules(folders: Sequence[str]) -> list[Namespace]:
    """Those imported from the handout's folder, but not from these folders of it."""
    given = tuple(f"{HOME.parent / folder}{os.sep}" for folder in folders)
    found = []
    for module in [*sys.modules.values()]:
        space = getattr(module, "__dict__", {})
        file = str(space.get("__file__"))
        if file.startswith(str(HOME.parent)) and is_own(file) and not file.startswith(given):
            found.append(space)
    return found


def statements(namespace: Namespace) -> list[ast.stmt]:
    """The top-level statements that filled a namespace, oldest first."""
    texts = namespace.get("_ih", [])  # IPython's history
    if not texts:
        with suppress(KeyError, OSError, SyntaxError), tokenize.open(namespace["__file__"]) as file:
            texts = [file.read()]
    found = []
    for text in texts:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found += ast.parse(text).body
    return found


def was_written(name: str, namespace: Namespace) -> bool:
    """Whether a function of this name that is more than a stub has been run."""
    for statement in statements(namespace):
        for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            is_function = isinstance(node, ast.FunctionDef) and node.name == name
            if is_function and "raise NotImplementedError" not in ast.unparse(node):
                return True
    return False

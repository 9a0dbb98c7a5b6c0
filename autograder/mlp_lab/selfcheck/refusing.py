"""Make a forbidden import fail during a self-check, as it would in the grader.

It has already run here, so the names that it gave, and whatever was made from them, are hidden.
"""

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from ..checks.imports import ForbiddenImport, allowed
from ..checks.outcome import Error
from .sources import HOME, Namespace, own_modules, statements

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that a statement runs. A function's body is not among them, nor annotations."""
    yield node
    children: Sequence[ast.AST | None] = [*ast.iter_child_nodes(node)]
    if isinstance(node, FUNCTIONS):
        decorators = getattr(node, "decorator_list", [])
        children = [*decorators, *node.args.defaults, *node.args.kw_defaults]
    elif isinstance(node, ast.AnnAssign):
        children = [node.target, node.value]
    for child in filter(None, children):
        yield from run_at_once(child)


def names_bound(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
        return
    for node in run_at_once(statement):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield ast.unparse(node)


def names_imported(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name, and the module that it stands for or comes from."""
    for alias in statement.names:
        if isinstance(statement, ast.Import):
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name if alias.asname else top
        elif alias.name == "*":
            module = sys.modules.get(statement.module or "")
            public = [name for name in dir(module) if not name.startswith("_")]
            for name in getattr(module, "__all__", public):
                yield name, statement.module or ""
        else:
            member = f"{statement.module}.{alias.name}"
            yield (
                alias.asname or alias.name,
                member if member in sys.modules else statement.module or "",
            )


class Fenced:
    """A package of which only a part is allowed."""

    def __init__(self, package: Any, refusal: "Refusal") -> None:
        self.package, self.refusal = package, refusal

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            self.refusal.admit(f"{self.package.__name__}.{name}")
        return getattr(self.package, name)


class Refusal:
    def __init__(self, namespace: Namespace, extra: Sequence[str], folders: Sequence[str]) -> None:
        """`folders` are the handout's: a student does not hand them in."""
        modules = own_modules(folders)
        self.extra = [*extra, *(str(space.get("__name__")).partition(".")[0] for space in modules)]
        self.spaces = [*(space for space in modules if space is not namespace), namespace]
        self.hidden = [self.made_by_imports(statements(space), {}) for space in self.spaces]

    def made_by_imports(self, body: list[ast.stmt], found: dict[str, str]) -> dict[str, str]:
        """Each name that the grader could not define, with the module that is the cause."""
        for statement in body:
            causes: dict[str, str] = {}
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for name, module in names_imported(statement):
                    causes[name] = "" if allowed(module, self.extra) else module
            elif isinstance(statement, ast.If):
                self.made_by_imports(statement.body, found)
            elif isinstance(statement, ast.Try):  # it may well fall back on allowed code
                causes = dict.fromkeys(self.made_by_imports(statement.body, {}), "")
            else:
                nodes = [node for node in run_at_once(statement) if isinstance(node, ast.Name)]
                read = [node.id for node in nodes if isinstance(node.ctx, ast.Load)]
                cause = next(filter(None, map(found.get, read)), "")
                causes = dict.fromkeys(names_bound(statement), cause)
            found |= causes
        return found

    def admit(self, module: str) -> None:
        if not allowed(module, self.extra):
            raise ForbiddenImport(module)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        real_import = builtins.__import__

        def guarded(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            if level or not any(globals is space for space in self.spaces):
                return real_import(name, globals, locals, fromlist, level)
            if not (HOME.parent / f"{name.replace('.', '/')}.py").exists():
                self.admit(name)
            module = real_import(name, globals, locals, fromlist, level)
            return self.fenced(module)

        with ExitStack() as undo:
            for space, hidden in zip(self.spaces, self.hidden):
                for name, value in [*space.items()]:
                    if hidden.get(name):
                        undo.callback(space.__setitem__, name, space.pop(name))
                    elif (fenced := self.fenced(value)) is not value:
                        undo.callback(space.__setitem__, name, value)
                        space[name] = fenced
            undo.enter_context(patch("builtins.__import__", guarded))
            yield

    def fenced(self, value: Any) -> Any:
        is_scipy = value is not None and value is sys.modules.get("scipy")
        return Fenced(value, self) if is_scipy else value

    def cause_of(self, name: str) -> str:
        """The forbidden module that a definition was made with, if any."""
        return next(filter(None, (hidden.get(name) for hidden in self.hidden)), "")

    def behind(self, error: Error | None) -> str:
        """The forbidden module that an exception comes from, if any."""
        if error and error.type_name == ForbiddenImport.__name__:
            return error.message
        missing = error and re.search(r"(?:name|module .* no attribute) '(\w+)'", error.message)
        return self.cause_of(missing[1]) if missing else ""

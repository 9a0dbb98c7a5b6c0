"""Hold the student's code to the grader's import rule, for the time of a self-check.

A forbidden import has already run here. So the names that depend on it are removed, and the
statements that define them are run again under the rule, as the grader would run them.
"""

import ast
import marshal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from unittest.mock import patch

from ..checks.imports import PYTHON_IMPORT, REFUSED, allowed, import_library, needs_guard
from ..checks.probe import quietly
from ..checks.steps import compile_node
from .sources import FOLDER, Namespace, TopLevel, is_own, statements


def needed(body: list[TopLevel], names: set[str]) -> list[TopLevel]:
    """Return the statements that these names depend on, in order."""
    found = [each for each in body if names & {name.partition(".")[0] for name in each.writes}]
    more = names.union(*(each.uses for each in found))
    return found if more == names else needed(body, more)


class ImportRule:
    def __init__(self, namespace: Namespace, extra: Sequence[str], given: Sequence[str]) -> None:
        """`given` names the handout's folders, which a student does not hand in."""
        self.namespace, self.extra = namespace, extra
        files = [*FOLDER.glob("*.py"), *FOLDER.glob("*/*.py")]
        tops = {file.relative_to(FOLDER).parts[0].removesuffix(".py") for file in files}
        self.own = tops - {*given, "selfcheck"}
        self.spaces = [namespace]
        self.changed: set[str] = set()
        """The student's modules in which some name was defined again."""
        self.causes: dict[str, str] = {}
        """For each name whose definition met a forbidden import, that module."""
        self.undo = ExitStack()

    @contextmanager
    def in_force(self, graded: set[str]) -> Iterator[None]:
        def import_(name: str, *arguments: Any, **options: Any) -> Any:
            caller = sys._getframe(1).f_globals
            is_students = any(caller is space for space in self.spaces)
            return (self.importer if is_students else PYTHON_IMPORT)(name, *arguments, **options)

        with self.undo, patch("builtins.__import__", import_):
            self.include_own_modules()
            self.define_again(self.namespace, needed(statements(self.namespace), graded))
            yield

    def importer(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not (level or name.partition(".")[0] in self.own):
            return import_library(name, fromlist, self.extra, self.importer)
        module = PYTHON_IMPORT(name, globals, locals, fromlist, level)
        self.include_own_modules()
        return module

    def include_own_modules(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] in self.own]:
            space = vars(sys.modules[name])
            is_new = all(space is not known for known in self.spaces)
            if is_new and is_own(space.get("__file__") or "<frozen"):
                self.spaces.append(space)
                if self.define_again(space, statements(space)):
                    self.changed.add(name)

    def differs(self, modules: set[str]) -> bool:
        """True if importing one of these modules may give something else in the grader."""
        libraries = {name for name in modules if name.partition(".")[0] not in self.own}
        return bool(modules & self.changed) or any(
            not allowed(name, self.extra) or needs_guard(name.partition(".")[0], self.extra)
            for name in libraries
        )

    def affected(self, body: list[TopLevel]) -> set[str]:
        """Return the names whose values may be different in the grader."""
        values, functions, count = {"__import__"}, set[str](), 0
        while count < (count := len(values) + len(functions)):
            for each in body:
                if self.differs(each.imports) or each.reads & values or each.calls & functions:
                    values |= each.writes
                if self.differs(each.imports_later) or each.uses & (values | functions):
                    functions |= each.writes
        return values - {"__import__"}

    def define_again(self, space: Namespace, body: list[TopLevel]) -> bool:
        """Run again what the rule affects, and return whether there was any."""
        if not (names := self.affected(body)):
            return False
        self.undo.callback(space.update, dict(space))
        for name in names:
            owner, _dot, member = name.rpartition(".")
            if not owner:
                space.pop(name, None)
            elif isinstance(cls := space.get(owner), type) and member in vars(cls):
                self.undo.callback(setattr, cls, member, vars(cls)[member])
                delattr(cls, member)
        space["__failed__"] = lambda line: None  # a compiled statement reports its failures here
        for each in body:
            if each.writes & names:
                REFUSED.clear()
                with suppress(Exception, SystemExit), quietly():
                    exec(marshal.loads(compile_node(each.node, each.file)), space)
                aliases = {node.name for node in ast.walk(each.node) if isinstance(node, ast.alias)}
                cause = str(REFUSED[0]) if REFUSED else self.cause_of(*each.reads, *aliases)
                self.causes |= dict.fromkeys(each.writes, cause)
        return True

    def cause_of(self, *names: str) -> str:
        """Return the forbidden module that one of these names depends on, or ""."""
        return next(filter(None, map(self.causes.get, sorted(names))), "")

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


def top(name: str) -> str:
    """Return what stands before the first dot: a module's package, or a method's class."""
    return name.partition(".")[0]


def needed(body: list[TopLevel], names: set[str]) -> list[TopLevel]:
    """Return the statements that these names depend on, in order."""
    found = [each for each in body if names & {*map(top, each.writes)}]
    more = names.union(*(each.uses for each in found))
    return found if more == names else needed(body, more)


class ImportRule:
    def __init__(self, namespace: Namespace, extra: Sequence[str], given: Sequence[str]) -> None:
        """`given` names the handout's folders, which a student does not hand in."""
        self.namespace, self.extra = namespace, extra
        files = [*FOLDER.glob("*.py"), *FOLDER.glob("*/*.py")]
        names = {top(file.relative_to(FOLDER).parts[0]) for file in files}
        self.own = names - {*given, "selfcheck"}
        self.spaces = [namespace]
        self.changed: set[str] = set()
        """The student's modules in which some name was defined again."""
        self.causes: dict[str, str] = {}
        """For each name whose definition met a forbidden import, that module."""
        self.undo = ExitStack()

    @contextmanager
    def in_force(self, graded: set[str]) -> Iterator[None]:
        """Apply the rule to what these definitions depend on, and undo it all afterwards."""

        def import_(name: str, *arguments: Any, **options: Any) -> Any:
            caller = sys._getframe(1).f_globals
            is_students = any(caller is space for space in self.spaces)
            return (self.importer if is_students else PYTHON_IMPORT)(name, *arguments, **options)

        body = needed(statements(self.namespace), {*map(top, graded)})
        with self.undo, patch("builtins.__import__", import_):
            self.define_again(self.namespace, body)
            yield

    def importer(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Import as the grader would, for the student's code."""
        if not (level or top(name) in self.own):
            return import_library(name, fromlist, self.extra, self.importer)
        module = PYTHON_IMPORT(name, globals, locals, fromlist, level)
        self.include_own_modules({name})
        return module

    def include_own_modules(self, modules: set[str]) -> None:
        """Hold to the rule those of these modules that are the student's, and already loaded."""
        own = self.own & {*map(top, modules)}
        for name in [name for name in sys.modules if top(name) in own]:
            space = vars(sys.modules[name])
            is_new = all(space is not known for known in self.spaces)
            if is_new and is_own(space.get("__file__") or "<frozen"):
                self.spaces.append(space)
                if self.define_again(space, statements(space)):
                    self.changed.add(top(name))

    def differs(self, module: str) -> bool:
        """True if importing this module may give something else in the grader."""
        if top(module) in self.own:
            return top(module) in self.changed
        return not allowed(module, self.extra) or needs_guard(top(module), self.extra)

    def affected(self, body: list[TopLevel]) -> set[str]:
        """Return the names whose values may be different in the grader."""
        values, functions = {"__import__"}, set[str]()  # the second differ only when called
        while True:
            count = len(values) + len(functions)
            for s in body:
                if any(map(self.differs, s.imports)) or s.reads & values or s.calls & functions:
                    values |= s.writes
                if any(map(self.differs, s.imports_later)) or s.uses & (values | functions):
                    functions |= s.writes
            if count == len(values) + len(functions):
                return values - {"__import__"}

    def define_again(self, space: Namespace, body: list[TopLevel]) -> bool:
        """Run again what the rule affects, and return whether there was any."""
        self.include_own_modules({module for each in body for module in each.imports_later})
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

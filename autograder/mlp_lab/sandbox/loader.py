"""Run an upload's statements one by one, with its own modules and only the allowed imports."""

import __future__

import builtins
import inspect
import marshal
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from ..checks.imports import REFUSED, ForbiddenImport, allowed, import_library, note_undefined
from ..checks.probe import TAP
from ..intake.places import Unit
from .protocol import CompiledStep, Load
from .standins import Binder

MAIN = "__main__"
# These would not have happened to the student, who has the packages, the files and a keyboard.
OF_THE_SANDBOX = (ImportError, OSError, EOFError, MemoryError)


def without_slots(value: Any) -> Any:
    """Return a class that takes any attribute, as a check needs and `__slots__` would refuse."""
    if isinstance(value, type) and not value.__dictoffset__ and hasattr(value, "__slots__"):
        return type(value.__name__, (value,), {"__module__": value.__module__})
    return value


class Loader:
    """Makes a module of each of the upload's files, and answers their imports."""

    def __init__(self, load: Load, send: Callable[[Any], None]) -> None:
        self.load, self.send = load, send
        self.binder = Binder(load.stand_ins)
        self.modules: dict[str, ModuleType] = {}
        self.running, self.loading = 0, True
        self.aborted: dict[Unit | str, int] = {}
        """The step at which each cell, or script, would have stopped for the student too."""
        extras = {"__import__": self.import_, "__failed__": self.failed, "display": print}
        self.builtin_module = ModuleType("builtins")
        self.builtins = vars(self.builtin_module)
        self.builtins.update(vars(builtins) | extras)

    def run(self) -> dict[str, Any]:
        """Return the graded definitions, from the main file or else from another module."""
        wanted = set(self.load.checked_names)
        spaces = [vars(self.module(name)) for name in self.load.entry_points]
        found = {name: space[name] for space in spaces for name in wanted & space.keys()}
        for space in spaces:  # files that only work together, with no import between them
            space.update({name: found[name] for name in found.keys() - space.keys()})
        self.restore_given(found, spaces[-1])
        self.loading = False
        return {name: without_slots(value) for name, value in found.items()}

    def restore_given(self, found: dict[str, Any], space: dict[str, Any]) -> None:
        """Put back each given method that its class has lost, as to a syntax error."""
        for name, source in self.load.given.items():
            owner, _dot, method = name.partition(".")
            cls, inherited = found.get(owner), getattr(object, method, None)
            if isinstance(cls, type) and getattr(cls, method, None) is inherited:
                space.setdefault("np", np)
                made: dict[str, Any] = {}
                flags = __future__.annotations.compiler_flag
                exec(compile(source, "<given>", "exec", flags), space, made)
                setattr(cls, method, made[method])

    def name_for(self, name: str) -> str:
        """Return a module's `__name__`, which must not hide a library."""
        if name == MAIN:
            return MAIN if self.load.as_main else "upload"
        return f"upload_{name}" if allowed(name, self.load.imports) or name == "mlp_lab" else name

    def module(self, name: str) -> ModuleType:
        """Return one of the upload's modules, after running its steps if it is new."""
        if name in self.modules:
            return self.modules[name]
        module = self.modules[name] = ModuleType(self.name_for(name))
        sys.modules[module.__name__] = module
        space = vars(module)
        space.update(__builtins__=self.builtins, __file__=f"{name}.py")
        if name in self.load.packages:
            space["__getattr__"] = self.submodule
        self.binder.bind(space)
        for number, step in self.load.steps.items():
            if step.module == name and not self.is_too_late(step):
                self.execute(number, space)
                self.binder.bind(space)
        return module

    def is_too_late(self, step: CompiledStep) -> bool:
        """True for a step that would replace a definition, after its cell has failed."""
        failure = self.aborted.get(step.cell or step.module)
        return failure is not None and step.replaces is not None and step.replaces < failure

    def execute(self, number: int, space: dict[str, Any]) -> None:
        """Run one step, and tell the grader that it starts and whether it fails."""
        if self.loading:
            self.send(["started", number])
        step, self.running = self.load.steps[number], number
        try:
            TAP.reset(())
            REFUSED.clear()
            code = marshal.loads(step.code)
            result = eval(code, space)
            if code.co_flags & inspect.CO_COROUTINE:  # IPython allows `await` outside a function
                import asyncio

                asyncio.run(result)
            if REFUSED and (caught := REFUSED[0].__traceback__):  # by the student's own `try`
                self.failed(caught.tb_lineno, REFUSED[0])
        except BaseException as error:
            self.running = number  # it may have imported a module, whose steps have run since
            self.failed(0)
            if not self.loading:
                note_undefined(marshal.loads(step.code), error)
            if self.stops_the_student(error, step.cell):
                self.aborted.setdefault(step.cell or step.module, number)

    def stops_the_student(self, error: BaseException, cell: Unit | None) -> bool:
        """True if the cell or script would have stopped there on the student's machine too."""
        if isinstance(error, SystemExit) or cell is None:
            return isinstance(error, SystemExit)
        name = "ModuleNotFoundError" if isinstance(error, ForbiddenImport) else type(error).__name__
        if isinstance(error, NameError) and not self.load.bound.isdisjoint(["*", error.name]):
            # The statement that binds it may be one that failed only here, or was left out.
            return self.load.saved_errors.get(cell) == name
        return self.load.saved_errors.get(cell) == name or not isinstance(error, OF_THE_SANDBOX)

    def failed(self, line: int, error: BaseException | None = None) -> None:
        error = error or sys.exc_info()[1]
        REFUSED.clear()
        if self.loading:
            self.send(["failed", self.running, line, type(error).__name__, str(error)[:300]])

    def is_own(self, name: str) -> bool:
        package = name in self.load.packages and not allowed(name, self.load.imports)
        return package or name in self.load.modules

    def submodule(self, name: str) -> ModuleType:
        if not self.is_own(name):
            raise AttributeError(name)
        return self.module(name)

    def import_(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Import for the student's code, in place of `__import__`."""
        parts = name.split(".")
        if name == "builtins":
            return self.builtin_module
        if name.startswith("upload") and name in sys.modules:  # as pickle finds a class's module
            return sys.modules[name]
        if level and not name:  # from . import helpers
            return type("Package", (), {item: self.submodule(item) for item in fromlist or ()})
        # `from lab1.maths import f` works even if the files came without their folder.
        is_ours = self.is_own(parts[0]) or fromlist and not allowed(parts[0], self.load.imports)
        if is_ours and self.is_own(parts[-1]):
            return self.module(parts[-1] if fromlist else parts[0])
        return import_library(name, fromlist, self.load.imports, self.import_)

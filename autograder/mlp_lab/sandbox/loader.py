"""Run an upload's statements one by one, with its own modules and only the allowed imports."""

import __future__

import builtins
import marshal
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from ..selfcheck.probe import TAP
from .protocol import Load
from .standins import Binder


class ForbiddenImport(ModuleNotFoundError):
    def __init__(self, name: str) -> None:
        super().__init__(name)  # just the name: the grader adds the words, in the right language


def allowed(name: str) -> bool:
    top, _dot, rest = name.partition(".")
    if top == "scipy":
        return rest.partition(".")[0] in ("", "special") or rest.startswith("_")
    return top == "numpy" or top in sys.stdlib_module_names or top.startswith("_sysconfig")


class Gate:
    """Stops the imports that do not go through `__import__`, such as `scipy.stats` by attribute."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> None:
        if not allowed(name):
            raise ForbiddenImport(name)


class Loader:
    def __init__(self, load: Load, send: Callable[[Any], None]) -> None:
        self.load, self.send = load, send
        self.binder = Binder(load.stand_ins)
        self.modules: dict[str, ModuleType] = {}
        self.step, self.loading = 0, True
        self.builtins = vars(builtins) | {"__import__": self.import_, "__failed__": self.failed}

    def run(self) -> dict[str, Any]:
        """The graded definitions, from the main file or else from the module that has them."""
        sys.meta_path.insert(0, Gate)
        wanted = {name.partition(".")[0] for name in self.load.graded}
        spaces = [vars(self.module(name)) for name in self.load.entry_points]
        found = {name: space[name] for space in spaces for name in wanted & space.keys()}
        for space in spaces:  # files that only work together, with no import between them
            space.update({name: found[name] for name in found.keys() - space.keys()})
        self.restore_given(found, spaces[-1])
        self.loading = False
        return found

    def restore_given(self, found: dict[str, Any], space: dict[str, Any]) -> None:
        for name, source in self.load.given.items():
            owner, _dot, method = name.partition(".")
            cls = found.get(owner)
            if isinstance(cls, type) and getattr(cls, method, None) is getattr(
                object, method, None
            ):
                space.setdefault("np", np)
                made: dict[str, Any] = {}
                flags = __future__.annotations.compiler_flag
                exec(compile(source, "<given>", "exec", flags), space, made)
                setattr(cls, method, made[method])

    def module(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        title = f"upload_{name}" if allowed(name) or name in sys.modules else name
        module = self.modules[name] = sys.modules[title] = ModuleType(title)
        space = vars(module)
        space.update(__builtins__=self.builtins, __file__=f"{name}.py")
        if name in self.load.packages:
            space["__getattr__"] = self.submodule
        self.binder.bind(space)
        for step, (owner, code) in self.load.steps.items():
            if owner == name:
                self.execute(step, code, space)
                self.binder.bind(space)
        return module

    def execute(self, step: int, code: bytes, space: dict[str, Any]) -> None:
        if self.loading:
            self.send([step])
        try:
            self.step = step
            TAP.reset(())
            exec(marshal.loads(code), space)
        except BaseException:
            self.step = step
            self.failed(0)

    def failed(self, line: int) -> None:
        error = sys.exc_info()[1]
        if self.loading:
            self.send([self.step, line, f"{type(error).__name__}: {error}"[:300]])

    def is_own(self, name: str) -> bool:
        package = name in self.load.packages and not allowed(name)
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
        parts = name.split(".")
        if level and not name:  # from . import helpers
            return type("Package", (), {item: self.submodule(item) for item in fromlist or ()})
        if self.is_own(parts[0]) and self.is_own(parts[-1]):
            return self.module(parts[-1] if fromlist else parts[0])
        members = [f"scipy.{item}" for item in fromlist or () if name == "scipy" and item != "*"]
        for wanted in (name, *members):
            Gate.find_spec(wanted)
        return builtins.__import__(name, None, None, fromlist or ())

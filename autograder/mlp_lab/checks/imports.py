"""The import rule. The grader and the self-checks enforce it, and the handout's rules state it."""

import builtins
import dis
import re
import sys
from collections import deque
from collections.abc import Callable, Sequence
from importlib.util import find_spec, resolve_name
from types import CodeType, ModuleType
from typing import Any

USUAL_IMPORTS = ("numpy", "scipy.special")
PYTHON_IMPORT = builtins.__import__

Importer = Callable[..., Any]
"""What takes the place of `__import__` for a student's code."""


class ForbiddenImport(ModuleNotFoundError):
    """Its message is just the module's name: the words are added later, in the right language."""


REFUSED: deque[ForbiddenImport] = deque(maxlen=1)
"""The latest refusal. A student's `try` may swallow it, and the feedback must still name it."""
LEFT_UNDEFINED: dict[str, ForbiddenImport] = {}
"""The names that a refusal left undefined, in a module that was first imported during a check."""


def refusal_behind(error: BaseException) -> ForbiddenImport | None:
    """Return the forbidden import that an exception is, or comes from, if there is one."""
    if isinstance(error, ForbiddenImport):
        return error
    if REFUSED and isinstance(error, UnboundLocalError):  # its import failed inside a `try`
        return REFUSED[0]
    missing = re.match(r"(?:name|module .* attribute|cannot import name) '(\w+)'", str(error))
    return LEFT_UNDEFINED.get(missing[1]) if missing else None


def note_undefined(statement: CodeType, error: BaseException) -> None:
    """Remember the names of a statement that failed, if a forbidden import is the cause."""
    if refusal := refusal_behind(error):
        names = [i.argval for i in dis.get_instructions(statement) if i.opname == "STORE_NAME"]
        LEFT_UNDEFINED.update(dict.fromkeys(names, refusal))


def allowed(name: str, extra: Sequence[str] = ()) -> bool:
    """True if graded code may import the module. `extra` is what the lab or the course adds."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or name.startswith(("_sysconfig", "scipy._")):
        return True
    modules = (*USUAL_IMPORTS, *extra)
    return is_partial(name, extra) or any(f"{name}.".startswith(f"{m}.") for m in modules)


def is_partial(name: str, extra: Sequence[str]) -> bool:
    """True for a package that holds an allowed module, as `scipy` holds `scipy.special`."""
    return any(module.startswith(f"{name}.") for module in (*USUAL_IMPORTS, *extra))


def needs_guard(name: str, extra: Sequence[str]) -> bool:
    """True for a module through which a forbidden one can be reached without `import`."""
    return name == "importlib" or is_partial(name, extra)


class GuardedModule:
    """Holds `scipy.stats` and `importlib.import_module("scipy.stats")` to the rule."""

    def __init__(self, module: ModuleType, importer: Importer) -> None:
        self._module, self._importer = module, importer

    def import_module(self, name: str, package: str | None = None) -> Any:
        return self._importer(resolve_name(name, package), fromlist=["__name__"])

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and find_spec(member := f"{self._module.__name__}.{name}"):
            return self.import_module(member)
        return getattr(self._module, name)


def import_library(
    name: str, fromlist: Sequence[str] | None, extra: Sequence[str], importer: Importer
) -> Any:
    """Import as `__import__` does, or raise ForbiddenImport. `importer` gets any later import."""
    if not allowed(name, extra):
        REFUSED.append(ForbiddenImport(name))
        raise REFUSED[0]
    if needs_guard(name if fromlist else name.partition(".")[0], extra):
        top = PYTHON_IMPORT(name)
        return GuardedModule(sys.modules[name] if fromlist else top, importer)
    return PYTHON_IMPORT(name, fromlist=fromlist or ())

"""The installed packages that a worker can import, and their loading ahead of it in the zygote."""

import importlib
import importlib.util
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

UFUNCS = "scipy.special._ufuncs"
"""Enough for `expit`, and ten times quicker to import than the rest of `scipy.special`."""


def installed(imports: Collection[str]) -> list[Path]:
    """The files and folders of NumPy and SciPy, and of `imports` with all that they require."""
    paths = []
    for name in ("numpy", "scipy"):
        spec = importlib.util.find_spec(name)
        if spec and spec.origin:
            paths += [Path(spec.origin).parent, Path(spec.origin).parent.with_suffix(".libs")]
    return paths + required_by(imports) if imports else paths


def required_by(imports: Collection[str]) -> list[Path]:
    from importlib import metadata

    def contents(distribution: metadata.Distribution) -> set[str]:
        record = distribution.read_text("RECORD") or ""
        return {*re.findall(r"(?m)^[^/,]+", record)} - {"..", "__pycache__"}

    wanted = {name.partition(".")[0] for name in imports}
    waiting = [
        distribution
        for distribution in metadata.distributions()
        if not wanted.isdisjoint(name.removesuffix(".py") for name in contents(distribution))
    ]
    seen, paths = {"mlp-lab"}, []  # never the grader, whoever asks for it
    for distribution in waiting:
        if distribution.name in seen:
            continue
        seen.add(distribution.name)
        paths += [Path(str(distribution.locate_file(name))) for name in contents(distribution)]
        for requirement in distribution.requires or ():
            if "extra" not in requirement.partition(";")[2]:
                with suppress(metadata.PackageNotFoundError):  # it is for another platform
                    waiting.append(metadata.distribution(re.split(r"[^\w.-]", requirement)[0]))
    return paths


class Finder(PathFinder):
    """Sees only the standard library and `names`, so that every machine seems to have the same."""

    names: set[str] = set()

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_seen = top in cls.names or top in sys.stdlib_module_names or top.startswith("_sysconfig")
        return super().find_spec(name, path, target) if is_seen else None


def restrict_to(paths: list[Path]) -> None:
    standard = Path(importlib.__file__).parents[1]
    extensions = [path for path in sys.path if Path(path).name == "lib-dynload"]
    sys.path[:] = [str(standard), *extensions, *dict.fromkeys(str(path.parent) for path in paths)]
    Finder.names = {path.name.partition(".")[0] for path in paths}
    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder


def begin_special() -> None:
    """Import `scipy.special` with only its compiled functions. The rest comes when asked for."""
    spec = importlib.util.find_spec("scipy.special")
    assert spec and spec.loader
    special, loader = importlib.util.module_from_spec(spec), spec.loader

    def finish(name: str) -> Any:
        del special.__getattr__
        loader.exec_module(special)
        return getattr(special, name)

    sys.modules[spec.name] = vars(sys.modules["scipy"])["special"] = special
    try:
        vars(special).update(expit=importlib.import_module(UFUNCS).expit, __getattr__=finish)
    except (ImportError, AttributeError):  # a SciPy that is laid out otherwise
        loader.exec_module(special)


def preload(name: str) -> None:
    """Once here, and not in each worker at the student's expense."""
    if name == UFUNCS and "scipy.special" not in sys.modules:
        begin_special()
    elif name != UFUNCS:
        with suppress(ImportError):  # the student's own import then says what is missing
            getattr(importlib.import_module(name), "__all__", None)

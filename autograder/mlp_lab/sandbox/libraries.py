"""Which installed packages a worker can see."""

import importlib.util
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from importlib.metadata import Distribution


def installed(imports: Collection[str]) -> list[Path]:
    """Return the files and folders of NumPy, SciPy, `imports` and all that those require."""
    paths = []
    for name in ("numpy", "scipy"):
        spec = importlib.util.find_spec(name)
        if spec and spec.origin:
            paths += [Path(spec.origin).parent, Path(spec.origin).parent.with_suffix(".libs")]
    return paths + required_by(imports) if imports else paths


def contents(distribution: "Distribution") -> set[str]:
    """Return the top-level files and folders of an installed package."""
    record = distribution.read_text("RECORD") or ""
    return {*re.findall(r"(?m)^[^/,]+", record)} - {"..", "__pycache__"}


def providers(imports: Collection[str]) -> list["Distribution"]:
    """Return the installed packages that hold these modules."""
    from importlib import metadata  # slow, and most labs have no such imports

    wanted = {name.partition(".")[0] + suffix for name in imports for suffix in ("", ".py")}
    return [each for each in metadata.distributions() if wanted & contents(each)]


def required_by(imports: Collection[str]) -> list[Path]:
    from importlib import metadata

    waiting = providers(imports)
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
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        is_seen = top in cls.names or top in sys.stdlib_module_names or top.startswith("_sysconfig")
        return super().find_spec(name, path, target) if is_seen else None


def restrict_to(paths: list[Path]) -> None:
    """Hide every other installed package from this process."""
    standard = Path(importlib.__file__).parents[1]
    extensions = [path for path in sys.path if Path(path).name == "lib-dynload"]
    sys.path[:] = [str(standard), *extensions, *dict.fromkeys(str(path.parent) for path in paths)]
    Finder.names = {path.name.partition(".")[0] for path in paths}
    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder


def defer_numpy_tools() -> None:
    """Load these when they are first used. SciPy imports them all, which doubles its own time."""
    for name in ("f2py", "ma", "polynomial", "testing"):
        if (spec := importlib.util.find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(sys.modules["numpy"], name, module)

"""Find a lab's folder, and load it."""

import hashlib
from functools import cache
from pathlib import Path

import tomli

from .lab import Lab, questions_of
from .places import BUILT_IN


class LabError(Exception):
    """A slip of the lab's author. The message names the file and the cause."""


def files_of(folder: Path) -> dict[str, Path]:
    paths = [p for p in sorted(folder.rglob("*")) if p.is_file() and "__pycache__" not in p.parts]
    files = {str(path.relative_to(folder)): path for path in paths}
    if links := files.pop("links.toml", None):
        elsewhere = tomli.loads(links.read_text(encoding="utf-8"))
        files |= {name: (folder / path).resolve() for name, path in elsewhere.items()}
    return files


@cache
def load(name_or_path: str | Path) -> Lab:
    folder = BUILT_IN.get(str(name_or_path)) or Path(name_or_path).resolve()
    files = files_of(folder)
    (path,) = (path for name, path in files.items() if name.startswith("solution/"))
    solution = path.read_text(encoding="utf-8")
    fingerprint = hashlib.sha256(solution.encode()).hexdigest()
    name = folder.name.replace("_", "-")
    return Lab(name, path.stem, folder, files, solution, questions_of(folder), fingerprint)

"""Find a lab's folder and load it, from its key. A key that is out of date is made again."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from ..checks import storing
from .errors import LabError, suggestion
from .lab import Lab
from .paths import BUILT_IN, PACKAGE

KEY = "key.json"
KEY_FORMAT = 1
"""Raise it when the engine makes or reads keys in another way."""
LINKS = "links.toml"
PROSE = re.compile(r'""".*?"""|^ *#(?![^\n]*SOLUTION)[^\n]*\n', re.DOTALL | re.MULTILINE)


def files_of(folder: Path) -> dict[str, Path]:
    """Other folders, such as a build's or a class's, are not the lab's."""
    paths = [*folder.glob("*"), *folder.glob("solution/*.py"), *folder.glob("handout/**/*")]
    files = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(paths)
        if path.is_file() and not path.name.startswith(".") and path.suffix not in (".pyc", ".zip")
    }
    if links := files.pop(LINKS, None):
        elsewhere = tomli.loads(links.read_text(encoding="utf-8"))
        files |= {name: (folder / path).resolve() for name, path in elsewhere.items()}
    return files


def solution_file(folder: Path, files: dict[str, Path]) -> Path:
    found = [path for name, path in files.items() if name.startswith("solution/")]
    if len(found) != 1 or not found[0].stem.isidentifier():
        raise LabError(
            f"{folder / 'solution'} must hold one .py file, named as students' files will be, "
            "with only letters, digits and _ in that name."
        )
    return found[0]


def text_in(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise LabError(f"{path} is not in UTF-8. Save it in that encoding.") from None


def fingerprint_of(files: dict[str, Path], solution: Path) -> str:
    """Of all that a key is made from. Rewording the reference leaves it the same."""
    texts = [f"{KEY_FORMAT} {solution.name}", PROSE.sub("", text_in(solution))]
    for name in sorted(files):
        if "/" not in name and name.endswith((".py", ".yaml")):
            texts += [name, text_in(files[name])]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def make_key(folder: Path) -> Path:
    """In a clean process, since Hypothesis's draws depend on what has been imported."""
    print(f"Drawing the cases of {folder}, which is new or has changed...", file=sys.stderr)
    key = (folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp())) / KEY
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"PYTHONHASHSEED": "0", "HYPOTHESIS_NO_PLUGINS": "1", "PYTHONUTF8": "1"}
        settings["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
        command = [sys.executable, "-B", "-m", "mlp_lab.authoring.key", str(folder), str(key)]
        done = subprocess.run(command, cwd=scratch, env=os.environ | settings, capture_output=True)
    if done.returncode:
        raise LabError(done.stderr.decode(errors="replace").strip())
    return key


def fresh_key(path: Path | None, fingerprint: str) -> dict[str, Any] | None:
    try:
        key = storing.loads(path.read_bytes()) if path else {}
        return key if key["fingerprint"] == fingerprint else None
    except (ValueError, KeyError, TypeError):  # missing, damaged, or of another release
        return None


@cache
def load_folder(folder: Path) -> Lab:
    files = files_of(folder)
    solution = solution_file(folder, files)
    fingerprint = fingerprint_of(files, solution)
    if not (key := fresh_key(files.get(KEY), fingerprint)):
        files[KEY] = make_key(folder)
        key = storing.loads(files[KEY].read_bytes())
    name, source = folder.name.replace("_", "-"), text_in(solution)
    return Lab(
        name, solution.stem, folder, files, source, key["questions"], key["mistakes"], fingerprint
    )


def folder_of(name_or_path: str | Path) -> Path:
    folder = BUILT_IN.get(str(name_or_path)) or Path(name_or_path).resolve()
    if not (folder / "questions.py").is_file():
        raise LabError(
            f"{name_or_path} is neither a built-in lab ({', '.join(BUILT_IN)}) nor a folder that "
            f"holds questions.py.{suggestion(str(name_or_path), BUILT_IN)}"
        )
    return folder


def load(name_or_path: str | Path) -> Lab:
    return load_folder(folder_of(name_or_path))

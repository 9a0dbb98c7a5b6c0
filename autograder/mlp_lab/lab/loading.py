"""Find a lab's folder and load it, from its key. A key that is out of date is made again."""

import atexit
import glob
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from ..checks import storing
from .course_file import read_course
from .errors import LabError, suggestion
from .lab import Lab
from .paths import BUILT_IN, PACKAGE

KEY = "key.json"
KEY_FORMAT = 7
"""Raise it when the engine makes or reads keys in another way."""
LINKS = "links.toml"
# Docstrings and comments. The group keeps a long string that is a value.
PROSE = re.compile(r'(?sm)([=(,] *[rf]?""".*?""")|""".*?"""|^ *#(?![^\n]*SOLUTION)[^\n]*\n')
# Hidden files, caches, editors' backups and built zips. Any of them may hold an answer.
LITTER = re.compile(
    r"(?i)(^|/)([.#~]|__pycache__/|__MACOSX/|Thumbs\.db|autograder\.zip)|^[^/]*\.zip$"
    r"|(~|\.(pyc|bak|orig|rej|old|save|swp|tmp)|-checkpoint\.\w+)$"
)


def files_of(folder: Path) -> dict[str, Path]:
    """Return the lab's files by name. Other folders, such as a build's, are not the lab's."""
    paths = sorted([*folder.glob("*"), *folder.glob("solution/*.py"), *folder.glob("handout/**/*")])
    named = {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
    files = {name: path for name, path in named.items() if not LITTER.search(name)}
    if links := files.pop(LINKS, None):
        elsewhere = tomli.loads(text_in(links))
        files |= {name: (folder / path).resolve() for name, path in elsewhere.items()}
    return files


def matching(folder: Path, patterns: list[str]) -> list[str]:
    """Return the names of the files that match a key's `reads`."""
    names = {name for pattern in patterns for name in glob.glob(pattern, root_dir=folder)}  # noqa: PTH207
    return sorted(name for name in names if (folder / name).is_file())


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


def fingerprint_of(folder: Path, files: dict[str, Path], reads: list[str]) -> str:
    """Return a hash of all that a key is made from. Rewording the reference leaves it the same."""
    solution = solution_file(folder, files)
    texts = [solution.name, PROSE.sub(r"\1", text_in(solution))]
    for name in sorted(files):
        if "/" not in name and name.endswith((".py", ".yaml")):
            texts += [name, text_in(files[name])]
    for name in matching(folder, reads):
        texts += [name, hashlib.sha256((folder / name).read_bytes()).hexdigest()]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def make_key(folder: Path) -> Path:
    """Draw the key in a clean process, since Hypothesis's draws depend on what is imported."""
    print(f"Drawing the cases of {folder}, which is new or has changed...", file=sys.stderr)
    key = folder / KEY
    if not (os.access(folder, os.W_OK) and folder.stat().st_mode & 0o222):  # root may ignore modes
        key = Path(tempfile.mkdtemp(), KEY)
        atexit.register(shutil.rmtree, key.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"PYTHONHASHSEED": "0", "HYPOTHESIS_NO_PLUGINS": "1", "PYTHONUTF8": "1"}
        settings["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
        command = [sys.executable, "-B", "-m", "mlp_lab.authoring.key", str(folder), str(key)]
        env = os.environ | settings
        done = subprocess.run(command, cwd=scratch, env=env, input=b"", capture_output=True)
    if done.returncode:
        raise LabError(done.stderr.decode(errors="replace").strip())
    return key


def read_key(files: dict[str, Path]) -> dict[str, Any] | None:
    """Return the lab's key, or None if it is missing, damaged or of another release."""
    try:
        key = storing.loads(files[KEY].read_bytes())
        return key if key["format"] == KEY_FORMAT else None
    except (ValueError, KeyError, TypeError):
        return None


@cache
def load_folder(folder: Path, is_built: bool = False) -> Lab:
    """Load a lab. One that `is_built` is in autograder.zip, without the data behind its key."""
    files = files_of(folder)
    solution, key = solution_file(folder, files), read_key(files)
    if key and not is_built and key["fingerprint"] != fingerprint_of(folder, files, key["reads"]):
        key = None
    if not key:
        files[KEY] = make_key(folder)
        key = storing.loads(files[KEY].read_bytes())
    for name in key["imports"]:
        if not importlib.util.find_spec(name.partition(".")[0]):  # or students would pay for it
            raise LabError(f"{files['questions.py']}: IMPORTS has {name}, which is not installed.")
    return Lab(
        name=folder.name.replace("_", "-"),
        module=solution.stem,
        folder=folder,
        files=files,
        solution=text_in(solution),
        questions=key["questions"],
        mistakes=key["mistakes"],
        fingerprint=key["fingerprint"],
        checked_names=key["checked_names"],
        imports=key["imports"],
    )


def folder_of(name_or_path: str | Path) -> Path:
    folder = BUILT_IN.get(str(name_or_path)) or Path(name_or_path).resolve()
    if not (folder / "questions.py").is_file():
        raise LabError(
            f"{name_or_path} is neither a built-in lab ({', '.join(BUILT_IN)}) nor a folder that "
            f"holds questions.py.{suggestion(str(name_or_path), BUILT_IN)}"
        )
    return folder


def load(name_or_path: str | Path, course: Path | None = None) -> Lab:
    """Return a built-in lab by its name, or any lab by its folder, under a course's settings."""
    lab = load_folder(folder_of(name_or_path))
    return lab.under(read_course(course, lab)) if course else lab

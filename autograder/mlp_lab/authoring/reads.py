"""Watch which data files a lab's code reads, so that an edit of one makes the key again."""

import glob
import os
import re
import sys
from pathlib import Path
from typing import Any

from ..lab.paths import PACKAGE

OPENING, LISTING = ("open", "sqlite3.connect"), ("os.listdir", "os.scandir")
# What a key's fingerprint always covers, the key itself, and code that is not the lab's.
NOT_DATA = re.compile(r"(solution/)?[^/]*\.(py|yaml)|key\.json|\.\./.*\.py|.*\.pyc")
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", sys.prefix, sys.base_prefix, PACKAGE)


def watch_files() -> set[tuple[str, Path]]:
    """Return a set that gains each path which this process opens or lists, with Python's event."""
    seen = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in OPENING + LISTING and isinstance(arguments[0], str | bytes | os.PathLike):
            seen.add((event, Path(os.fsdecode(arguments[0])).absolute()))

    sys.addaudithook(note)
    return seen


def patterns_of(seen: set[tuple[str, Path]], folder: Path) -> list[str]:
    """Return patterns, relative to the lab's folder, that match the data files among `seen`."""
    here, patterns = Path.cwd(), set()
    for event, path in [*seen]:
        if path.is_relative_to(here):  # it holds a copy of the handout
            path = folder / "handout" / path.relative_to(here)
        name = glob.escape(os.path.relpath(path, folder))
        if name.startswith("..") and (event in LISTING or is_installed(path)):
            continue
        if event in LISTING and path.is_dir() and name not in (".", "solution", "handout"):
            patterns.add(f"{name}/*")
        elif path.is_file() and not NOT_DATA.fullmatch(name):
            patterns.add(name)
    return sorted(patterns)


def is_installed(path: Path) -> bool:
    """True if a file belongs to the system or to a library."""
    return any(path.is_relative_to(str(home)) for home in SYSTEM) or "-packages/" in str(path)

"""The one folder where a worker may write."""

import shutil
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

MOST_SCRATCH_MB = 50
MOST_SCRATCH_FILES = 1000


def is_overfull(scratch: Path, pid: int) -> bool:
    """True if the worker has written too much, counting the deleted files that it holds open."""
    size, paths = 0, [scratch]
    for handle in Path(f"/proc/{pid}/fd").glob("*"):
        with suppress(OSError):
            size += 0 if handle.stat().st_nlink else handle.stat().st_size
    for path in paths:
        try:
            status = path.lstat()
            size += status.st_size
            paths += path.iterdir() if stat.S_ISDIR(status.st_mode) else ()
        except (FileNotFoundError, NotADirectoryError):  # the worker has just removed it
            continue
        except OSError:  # a folder that is closed, or too deep to measure
            return True
        if len(paths) - 1 > MOST_SCRATCH_FILES:
            return True
    return size > MOST_SCRATCH_MB * 10**6


def empty(scratch: Path) -> None:
    """Delete what the folder holds, however deep it is and whatever its modes."""
    with suppress(OSError, RecursionError):  # the handout's data, without starting a program
        for path in [*scratch.iterdir()]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    if any(scratch.iterdir()):
        subprocess.run(["chmod", "-R", "u+rwx", scratch], check=False)
        subprocess.run(["find", scratch, "-mindepth", "1", "-delete"], check=True)

"""The one folder where a worker may write."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

MOST_SCRATCH_MB = 50
MOST_SCRATCH_FILES = 1000


def is_overfull(scratch: Path, pid: int) -> bool:
    size, count, waiting = 0, 0, [str(scratch)]
    for handle in Path(f"/proc/{pid}/fd").glob("*"):
        with suppress(OSError):
            if (status := handle.stat()).st_nlink == 0:  # deleted, but it still takes its room
                size += status.st_size
    try:
        while waiting and count <= MOST_SCRATCH_FILES:
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(waiting.pop()) as files,
            ):
                for file in files:
                    count += 1
                    with suppress(FileNotFoundError):
                        size += file.stat(follow_symlinks=False).st_size
                    if file.is_dir(follow_symlinks=False):
                        waiting.append(file.path)
    except OSError:  # a folder that is closed or too deep to measure
        return True
    return count > MOST_SCRATCH_FILES or size > MOST_SCRATCH_MB * 10**6


def empty(scratch: Path) -> None:
    """Left to programs that mind neither depth nor the modes that the student chose."""
    if any(scratch.iterdir()):
        subprocess.run(["chmod", "-R", "u+rwx", scratch], check=False)
        subprocess.run(["find", scratch, "-mindepth", "1", "-delete"], check=True)

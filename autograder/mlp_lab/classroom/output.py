"""Write a command's files all at once, replacing only what an earlier run of it wrote."""

import fcntl
import hashlib
import json
import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from click import ClickException

MANIFEST = ".mlp-lab.json"
PARTIAL = ".mlp-lab.partial"
FORMAT = 1
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Output:
    """Until `publish`, files wait in a nameless spool, which vanishes if the run is killed."""

    def __init__(self, folder: Path, spool: IO[bytes]) -> None:
        self.folder, self.spool = folder, spool
        self.files: dict[str, tuple[int, str]] = {}
        self.earlier: dict[str, str] = {}
        if (folder / MANIFEST).exists():
            try:
                listed = json.loads((folder / MANIFEST).read_bytes())["files"].items()
            except (ValueError, KeyError, TypeError, AttributeError):
                raise ClickException(f"{folder / MANIFEST} is damaged. Use a new --out.") from None
            inside = folder.resolve()
            self.earlier = {
                n: d for n, d in listed if (folder / n).resolve().is_relative_to(inside)
            }

    def claim(self, *names: str) -> None:
        """Stop unless each of these, and each earlier file, is absent or as we wrote it."""
        for name in [*names, *self.earlier]:
            path = self.folder / name
            ours = path.is_file() and digest(path.read_bytes()) == self.earlier.get(name)
            blockers = [p for p in path.parents if os.path.lexists(p) and not p.is_dir()]
            if blockers or os.path.lexists(path) and not ours:
                raise ClickException(
                    f"{(blockers or [path])[0]} was not written by mlp-lab, or was edited since. "
                    "It is left as it is: move it, or use another --out."
                )

    def add(self, name: str, content: bytes) -> None:
        self.spool.write(content)
        self.files[name] = len(content), digest(content)

    def write(self, name: str, content: bytes) -> None:
        (self.folder / PARTIAL).write_bytes(content)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / PARTIAL).replace(self.folder / name)

    def publish(self) -> None:
        """The last file added is the first removed and the last written: it marks a whole run."""
        self.claim(*self.files)
        for name in reversed(self.earlier):
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.folder / parent).rmdir()
        checksums = {name: checksum for name, (_size, checksum) in self.files.items()}
        self.write(MANIFEST, json.dumps({"format": FORMAT, "files": checksums}).encode())
        self.spool.seek(0)
        for name, (size, _checksum) in self.files.items():
            self.write(name, self.spool.read(size))


@contextmanager
def writing_to(folder: Path) -> Iterator[Output]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ClickException(f"Another mlp-lab is writing to {folder}.") from None
        with tempfile.TemporaryFile(dir=folder) as spool:
            output = Output(folder, spool)
            yield output
            # Ctrl-C is ignored in these last moments, so that it cannot leave half a class behind.
            handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in STOPS}
            try:
                output.publish()
            finally:
                for stop, handler in handlers.items():
                    signal.signal(stop, handler)
    finally:
        os.close(lock)

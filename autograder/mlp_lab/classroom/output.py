"""Change a folder's files all at once or not at all, and never lose a file of the user's."""

import fcntl
import hashlib
import itertools
import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

MANIFEST = ".mlp-lab.json"
STAGED = ".mlp-lab.staged"
"""Where a run writes. A run that was killed leaves it, and the next one clears it."""
READY = ".mlp-lab.ready"
"""The same folder once it is whole. If a run is killed now, the next one finishes the move."""
FORMAT = 3
STOPS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def files_in(folder: Path) -> list[str]:
    return [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]


class Output:
    """A folder that is being written. Its new files wait aside until `publish`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.format = FORMAT
        self.written: dict[str, str] = {}
        """The digest of each file that earlier runs wrote."""
        self.set_aside: dict[Path, Path] = {}
        """Where each file that the user had edited now is."""
        self.discarded: list[str] = []
        if (folder / MANIFEST).exists():
            try:
                manifest = json.loads((folder / MANIFEST).read_bytes())
                self.format = int(manifest["format"])
                self.written = dict(manifest.get("files") or manifest["written"])
            except (ValueError, KeyError, TypeError):
                raise ClickException(f"{folder / MANIFEST} is damaged. Use a new --out.") from None
        if self.format > FORMAT:
            raise ClickException(f"{folder} was written by a newer mlp-lab. Upgrade to open it.")

    def claim(self, *names: str) -> None:
        """Stop if something that no run wrote is in the way of one of these."""
        for name in names:
            path = self.folder / name
            parents = [self.folder / parent for parent in Path(name).parents]
            in_the_way = [p for p in parents if os.path.lexists(p) and not p.is_dir()]
            if os.path.lexists(path) and not (name in self.written and path.is_file()):
                in_the_way.append(path)
            if in_the_way:
                raise ClickException(
                    f"{in_the_way[0]} was not written by mlp-lab. "
                    "It is left as it is: move it, or use another --out."
                )

    def new(self, name: str) -> Path:
        """Return where to write this file's new version."""
        path = self.folder / STAGED / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def discard(self, *names: str) -> None:
        """Delete these when the rest is published, if a run wrote them and nobody edited them."""
        self.discarded += [name for name in names if name in self.written]

    def scratch(self) -> TemporaryDirectory[str]:
        """Return a scratch folder: here, so that the next run clears what a killed one leaves."""
        (self.folder / STAGED).mkdir(exist_ok=True)
        return TemporaryDirectory(dir=self.folder.resolve() / STAGED)

    def current(self, name: str) -> Path:
        """Return this file's new version if it has one, and otherwise the earlier run's."""
        staged = self.folder / STAGED / name
        return staged if staged.exists() else self.folder / name

    @contextmanager
    def reading(self, name: str) -> Iterator[bytes]:
        """Yield a stored file's content, and name the file if it is missing or cannot be parsed."""
        try:
            yield self.current(name).read_bytes()
        except (ValueError, KeyError, TypeError, FileNotFoundError):
            raise ClickException(
                f"{self.folder / name} is missing or damaged. Restore it, or grade the class into "
                "a new --out and copy the overrides there."
            ) from None

    def keep_edited(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}.edited-{number}") for number in itertools.count(1))
        self.set_aside[path] = next(name for name in names if not os.path.lexists(name))
        shutil.copy2(path, self.set_aside[path])

    def publish(self) -> None:
        """Move the new files into place. All that needs room comes before the deciding rename."""
        staged = self.folder / STAGED
        names = files_in(staged)
        self.claim(*names)
        digests = {name: digest_of(staged / name) for name in names}
        manifest = {"format": FORMAT, "written": self.written | digests}
        with self.new(MANIFEST).open("w", encoding="utf-8") as file:
            json.dump(manifest, file)
        for name in names:
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and digest_of(path) not in (self.written[name], digests[name]):
                self.keep_edited(path)
        # Ctrl-C is ignored in these last moments, so that it cannot leave half a class showing.
        handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in STOPS}
        try:
            staged.rename(self.folder / READY)
            move_into_place(self.folder)
        finally:
            for stop, handler in handlers.items():
                signal.signal(stop, handler)
        for name in self.discarded:
            path = self.folder / name
            if path.is_file() and digest_of(path) == self.written[name]:
                path.unlink()
                with suppress(OSError):  # unless it is empty
                    path.parent.rmdir()


def move_into_place(folder: Path) -> None:
    for name in files_in(folder / READY):
        shutil.move(folder / READY / name, folder / name)
    shutil.rmtree(folder / READY, ignore_errors=True)


@contextmanager
def writing_to(folder: Path) -> Iterator[Output]:
    """Lock the folder, yield it, and publish its new files unless there is an exception."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        raise ClickException(f"Another mlp-lab is writing to {folder}.") from None
    try:
        move_into_place(folder)
        shutil.rmtree(folder / STAGED, ignore_errors=True)
        output = Output(folder)
        yield output
        output.publish()
    finally:
        shutil.rmtree(folder / STAGED, ignore_errors=True)
        os.close(lock)

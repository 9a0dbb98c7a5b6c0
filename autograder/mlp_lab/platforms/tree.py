"""The entries of a class, whether they are in folders, zips or tars."""

import errno
import math
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from click import ClickException

from ..intake.archives import READ_ERRORS, TooLarge, members
from ..intake.files import Entry, is_clutter
from .names import without_extension

ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MAX_DEPTH = 12
# An archive that expands to more than this is not opened here. Intake says why, if it is an upload.
MAX_EXPANSION, FREE_BYTES = 50, 100 * 10**6


@contextmanager
def unless_damaged() -> Iterator[None]:
    """Pass over a damaged file, but not over a full disk."""
    try:
        yield
    except READ_ERRORS as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise


@dataclass(eq=False, repr=False)
class Node:
    name: str
    source: "Path | tuple[Node, int] | dict[str, Node]"
    """A path on disk, an archive and the rank of a file in it, or a folder of an archive."""
    scratch: Path
    parent: "Node | None" = None
    allowed: float = math.inf
    """The bytes that it may expand to. Never more than the archive around it may."""

    @cached_property
    def is_folder(self) -> bool:
        with suppress(PermissionError):
            if isinstance(self.source, Path):
                return self.source.is_dir() and not self.source.is_symlink()
        return isinstance(self.source, dict)

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(ARCHIVES)

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else without_extension(self.name)

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def path(self) -> Path:
        """Where it is on disk. Nothing is there if it could not be unpacked."""
        if isinstance(self.source, tuple):
            return self.source[0].unpacked / str(self.source[1])
        assert isinstance(self.source, Path)
        return self.source

    @cached_property
    def unpacked(self) -> Path:
        """A folder with each file of this archive, named by its rank."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        with self.path.open("rb") as file:
            for rank, member in enumerate(members(file, int(self.allowed))):
                if not (member.is_folder or member.is_link or is_clutter(member.name)):
                    with unless_damaged():
                        with (folder / "partial").open("wb") as copy:
                            shutil.copyfileobj(member.open(), copy)
                        (folder / "partial").rename(folder / str(rank))
        return folder

    @cached_property
    def children(self) -> list["Node"]:
        """Nothing, if it cannot be opened: it is then an upload, and intake gives the reason."""
        if (self.is_folder or self.is_archive) and self.depth <= MAX_DEPTH:
            with unless_damaged():
                return self.opened()
        return []

    def opened(self) -> list["Node"]:
        if isinstance(self.source, dict):
            found = [*self.source.values()]
        elif self.is_folder:
            # Links among the class's own entries are the teacher's. No other is followed.
            paths = self.path.iterdir()
            found = [self.child(p.name, p if self.parent else p.resolve()) for p in paths]
        else:
            found = self.listed()
        return sorted((node for node in found if not is_clutter(node.name)), key=lambda n: n.name)

    def child(self, name: str, source: "Path | tuple[Node, int] | dict[str, Node]") -> "Node":
        return Node(normalize("NFC", name), source, self.scratch, self, self.allowed)

    def listed(self) -> list["Node"]:
        """Return the top entries of this archive, without unpacking it."""
        if self.path.is_symlink() or not self.path.is_file():
            raise ValueError("it is not a plain file")
        self.allowed = min(self.allowed, FREE_BYTES + MAX_EXPANSION * self.path.stat().st_size)
        with self.path.open("rb") as file:
            inside = [*members(file, int(self.allowed))]
        if sum(member.size for member in inside) > self.allowed:
            raise TooLarge("it expands too far")
        top: dict[str, Node] = {}
        for rank, member in enumerate(inside):
            # Past intake's limit the rest of a path stays one name, so depth cannot fill the stack.
            *folders, name = (member.name + "/" * member.is_folder).split("/", 50)
            parent, level = self, top
            for folder in filter(None, folders):
                parent = level.setdefault(f"{folder}/", parent.child(folder, {}))
                assert isinstance(parent.source, dict)
                level = parent.source
            if name and not member.is_link:
                level[name] = parent.child(name, (self, rank))
        return [*top.values()]

    def contents(self) -> list[tuple[str, int]]:
        """Return the type and checksum of each file in this folder or archive, or of this file."""
        if self.is_folder or self.children:
            return sorted(each for node in self.children for each in node.contents())
        with unless_damaged():
            if self.path.is_file() and not self.path.is_symlink():
                with self.path.open("rb") as file:
                    return [(self.name.rpartition(".")[2], zlib.crc32(file.read(FREE_BYTES)))]
        return []

    def entries(self, name: str) -> list[Entry]:
        """Return what intake must read for this node, if the student calls it `name`."""
        if isinstance(self.source, dict):
            return [e for n in self.opened() for e in n.entries(f"{name}/{n.name}".lstrip("/"))]
        if isinstance(self.source, tuple) and not self.path.exists():
            raise ClickException(
                f"{self.name!r} cannot be unpacked from {self.source[0].name!r}, which is damaged "
                "or encrypted. Download it again, or unpack it yourself."
            )
        return [Entry(name, self.path)]

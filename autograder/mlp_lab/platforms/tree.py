"""The files and folders of a class, whether they are on disk or in zips and tars."""

import errno
import math
import shutil
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from click import ClickException

from ..intake.archives import READ_ERRORS, Member, TooLarge, members
from ..intake.choice import work_in
from ..intake.files import Entry, is_clutter
from .names import Names, without_extension

ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MAX_DEPTH = 12
# An archive that expands to more than this is not opened here. Intake says why, if it is an upload.
MAX_EXPANSION, FREE_BYTES = 50, 100 * 10**6
# Numbers of differently named copies of the work that are unusual, and unheard of, in one upload.
SEVERAL, MANY = 4, 9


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
    """A file, a folder or an archive."""

    name: str
    source: "Path | dict[str, Node]"
    """Where it is on disk or, for a folder in an archive, what it holds."""
    names: Names
    scratch: Path
    parents: tuple[str, ...] = ()
    """The names of the folders and archives around it, from the top."""
    folder: str = ""
    """The last of those, less any extension."""
    archive: str = ""
    """The name of the archive that it was in."""
    allowed: float = math.inf
    """The bytes that it may expand to. Never more than the archive around it may."""

    def __post_init__(self) -> None:
        self.name, self.is_folder = normalize("NFC", self.name), isinstance(self.source, dict)
        with suppress(PermissionError):
            self.is_folder = self.is_folder or self.path.is_dir() and not self.path.is_symlink()
        self.is_archive = not self.is_folder and self.name.lower().endswith(ARCHIVES)
        self.stem = self.name if self.is_folder else without_extension(self.name)

    @property
    def path(self) -> Path:
        assert isinstance(self.source, Path)
        return self.source

    def child(self, name: str, source: "Path | dict[str, Node]") -> "Node":
        parents, archive = (*self.parents, self.name), self.archive if self.is_folder else self.name
        return replace(
            self, name=name, source=source, parents=parents, folder=self.stem, archive=archive
        )

    @cached_property
    def children(self) -> list["Node"]:
        """What it holds. Nothing if it is damaged: it is then an upload, and intake says why."""
        if (self.is_folder or self.is_archive) and len(self.parents) <= MAX_DEPTH:
            with unless_damaged():
                return self.opened()
        return []

    def opened(self) -> list["Node"]:
        """Return what it holds, or raise one of `READ_ERRORS`."""
        if isinstance(self.source, dict):
            found = [*self.source.values()]
        elif self.is_folder:
            # Links among the class's own entries are the teacher's. No other is followed.
            paths = self.path.iterdir()
            found = [self.child(p.name, p if self.parents else p.resolve()) for p in paths]
        else:
            found = self.unpacked()
        return sorted((node for node in found if not is_clutter(node.name)), key=lambda n: n.name)

    def unpacked(self) -> list["Node"]:
        """Copy this archive's files to numbered scratch files, and return its top entries."""
        if self.path.is_symlink() or not self.path.is_file():
            raise ValueError("it is not a plain file")
        self.allowed = min(self.allowed, FREE_BYTES + MAX_EXPANSION * self.path.stat().st_size)
        scratch, top = Path(tempfile.mkdtemp(dir=self.scratch)), dict[str, Node]()
        with self.path.open("rb") as file:
            inside = [*members(file, int(self.allowed))]
            if sum(member.size for member in inside) > self.allowed:
                raise TooLarge("it expands too far")
            for number, member in enumerate(inside):
                # The rest of a very deep path stays one name, so that it cannot fill the stack.
                *folders, name = (member.name + "/" * member.is_folder).split("/", 50)
                parent, level = self, top
                for folder in filter(None, folders):
                    parent = level.get(f"{folder}/") or parent.child(folder, {})
                    assert isinstance(parent.source, dict)
                    level[f"{folder}/"], level = parent, parent.source
                if name and not (member.is_link or is_clutter(member.name)):
                    level[name] = parent.child(name, copied(member, scratch / str(number)))
        return [*top.values()]

    def checksums(self) -> list[tuple[str, int]]:
        """Return the type and checksum of each file in this folder or archive, or of this file."""
        if self.is_folder or self.children:
            return sorted(each for node in self.children for each in node.checksums())
        return [(self.name.rpartition(".")[2], zlib.crc32(self.start(FREE_BYTES)))]

    def start(self, size: int) -> bytes:
        """Return its first bytes, or none unless it is a plain file that can be read."""
        with unless_damaged():
            if not self.is_folder and self.path.is_file() and not self.path.is_symlink():
                with self.path.open("rb") as file:
                    return file.read(size)
        return b""

    def entries(self, name: str) -> list[Entry]:
        """Return what intake must read for this node, if the student calls it `name`."""
        if isinstance(self.source, dict):
            return [e for n in self.opened() for e in n.entries(f"{name}/{n.name}".lstrip("/"))]
        if self.archive and not self.path.exists():
            raise ClickException(
                f"{self.name!r} cannot be unpacked from {self.archive!r}, which is damaged or "
                "encrypted. Download it again, or unpack it yourself."
            )
        return [Entry(name, self.path)]

    @cached_property
    def who(self) -> str:
        """The words of its name that may name a person."""
        return self.names.who(self.stem)

    @cached_property
    def functions(self) -> set[str]:
        """The graded names that it defines, anywhere inside."""
        found = [child.functions for child in self.children]
        if not (found or self.is_folder):
            with suppress(ClickException):  # damaged, which grading reports
                found = [*work_in(self.entries(self.name), self.names.lab).values()]
        return set().union(*found)

    def named_inside(self) -> Iterator["Node"]:
        """Yield the first node on each path inside it whose name may be a person's."""
        for child in self.children:
            yield from [child] if child.who else child.named_inside()

    @cached_property
    def authors(self) -> set[str]:
        """The different names under which it holds one same function, up to `MANY`."""
        by_function = defaultdict(set)
        for child in self.named_inside():
            if len(child.authors) > 1:
                return child.authors
            for function in child.functions:
                by_function[function].add(child.who)
            if any(len(authors) >= MANY for authors in by_function.values()):
                break
        return max(by_function.values(), key=len, default=set())


def copied(member: Member, path: Path) -> Path:
    """Copy the member to `path`, and return that. Nothing is there if the member is damaged."""
    with unless_damaged():
        with path.with_name("partial").open("wb") as copy:
            shutil.copyfileobj(member.open(), copy)
        path.with_name("partial").rename(path)
    return path

"""The entries of a class, whether they are in folders, zips or tars."""

import errno
import math
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO
from unicodedata import normalize

from click import ClickException

from ..intake.files import BOUNDED, Entry, archive_at, is_clutter, is_link, name_in_zip
from .names import without_extension

ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, RuntimeError, EOFError, ValueError)
MAX_DEPTH = 12
# An archive that expands to more than this is not opened here. Intake says why, if it is an upload.
MAX_EXPANSION, FREE_BYTES = 50, 100 * 10**6


@dataclass(eq=False)
class Node:
    name: str
    path: Path
    scratch: Path
    """Where a tar, or a zip within a zip, is copied so that its members can be read."""
    parent: "Node | None" = field(default=None, repr=False)
    member: str | None = None
    """Its name in the zip at `path`, if it is a file there."""
    inside: dict[str, "Node"] | None = field(default=None, repr=False)
    """What it holds, if it is a folder in a zip."""
    allowed: float = math.inf
    """The bytes that it may expand to. Never more than the archive around it may."""

    @cached_property
    def is_folder(self) -> bool:
        try:
            return self.inside is not None or self.path.is_dir() and not self.path.is_symlink()
        except PermissionError:
            return False

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(ARCHIVES)

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else without_extension(self.name)

    @property
    def place(self) -> list[str]:
        """The names of the folders and archives that lead to it from the class."""
        return [*self.parent.place, self.parent.stem] if self.parent and self.parent.parent else []

    @cached_property
    def children(self) -> list["Node"]:
        """Nothing, if it cannot be opened: it is then an upload, and intake gives the reason."""
        if not (self.is_folder or self.is_archive) or len(self.place) > MAX_DEPTH:
            return []
        try:
            return self.opened()
        except (*DAMAGED, OSError) as error:
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            return []

    def opened(self) -> list["Node"]:
        if self.inside is not None:
            found = [*self.inside.values()]
        elif self.is_folder:
            # Links among the class's own entries are the teacher's. No other is followed.
            found = [
                self.child(path.name, path if self.parent else path.resolve())
                for path in self.path.iterdir()
            ]
        else:
            found = self.members_of(self.as_zip())
        return sorted((node for node in found if not is_clutter(node.name)), key=lambda n: n.name)

    def child(self, name: str, path: Path, member: str | None = None) -> "Node":
        return Node(normalize("NFC", name), path, self.scratch, self, member, allowed=self.allowed)

    def open(self) -> IO[bytes]:
        if self.member is None:
            return self.path.open("rb")
        return archive_at(self.path, os.getpid()).open(self.member)

    def checksum(self) -> int:
        if self.member is not None:
            return archive_at(self.path, os.getpid()).getinfo(self.member).CRC
        if self.path.is_symlink() or not self.path.is_file() or not os.access(self.path, os.R_OK):
            return -1
        with self.open() as file:
            return zlib.crc32(file.read(FREE_BYTES))

    def contents(self) -> list[tuple[str, int]]:
        """The name and checksum of each file in it, wherever that is."""
        files = [node for node in self.children if not node.is_folder]
        below = [each for node in self.children if node.is_folder for each in node.contents()]
        return sorted([(node.name, node.checksum()) for node in files] + below)

    def as_zip(self) -> Path:
        """A zip on disk with this archive's content."""
        if self.path.is_symlink() or not self.path.is_file():
            raise ValueError("it is not a plain file")
        path = self.path
        info = archive_at(path, os.getpid()).getinfo(self.member) if self.member else None
        stored = info.compress_size if info else path.stat().st_size
        self.allowed = min(self.allowed, FREE_BYTES + MAX_EXPANSION * stored)
        if info:
            if info.file_size > self.allowed or info.compress_type not in BOUNDED:
                raise ValueError("it expands too far")
            with self.open() as file, self.spool() as copy:
                shutil.copyfileobj(file, copy)
            path = Path(copy.name)
        if not tarfile.is_tarfile(path):  # asked first, as a tar of zips would pass for a zip
            return path
        with self.spool() as copy:
            repack(path, copy, self.allowed)
        return Path(copy.name)

    def spool(self) -> IO[bytes]:
        return tempfile.NamedTemporaryFile(dir=self.scratch, delete=False)

    def members_of(self, path: Path) -> list["Node"]:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
        top: dict[str, Node] = {}
        for member in members:
            # Past intake's limit the rest of a path stays one name, so depth cannot fill the stack.
            *folders, file = name_in_zip(member).split("/", 50)
            if member.is_dir():
                folders, file = [*folders, file], ""
            parent, level = self, top
            for folder in filter(None, folders):
                parent = level.setdefault(f"{folder}/", parent.child(folder, path))
                level = parent.inside = parent.inside or {}
            if file and not is_link(member):
                level[file] = parent.child(file, path, member.filename)
        return [*top.values()]

    def entries(self, name: str) -> list[Entry]:
        """What to read for this node, if the student calls it `name`."""
        if self.inside is None:
            return [Entry(name, self.path, self.member)]
        return [
            entry
            for node in self.opened()
            for entry in node.entries(f"{name}/{node.name}".lstrip("/"))
        ]


def repack(tar: Path, into: IO[bytes], allowed: float) -> None:
    """A compressed tar can be read only from its start, and a zip from any member."""
    with (
        tarfile.open(tar) as source,
        zipfile.ZipFile(into, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for member in source:
            allowed -= member.size + tarfile.BLOCKSIZE
            if allowed < 0:
                raise ValueError("it expands too far")
            if member.isdir():
                target.writestr(f"{member.name}/", "")
            elif (member.isfile() or member.islnk()) and (file := source.extractfile(member)):
                with target.open(member.name, "w", force_zip64=True) as copy:
                    shutil.copyfileobj(file, copy)


def open_class(path: Path, scratch: Path) -> Node:
    root = Node(path.name, path.resolve(), scratch)
    try:
        root.children = root.opened()
    except DAMAGED as error:
        raise ClickException(
            f"{path} is not a folder, a whole zip or tar ({error}), or a file with the lab's "
            "functions. If it is a download, download it again."
        ) from None
    return root


def class_of_one(path: Path, scratch: Path) -> Node:
    """A class whose only entry is this one."""
    root = Node("", path.resolve().parent, scratch)
    root.children = [root.child(path.name or path.resolve().name, path.resolve())]
    return root

"""Read the files of an upload, within limits. Archives are read in memory, never unpacked."""

import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..checks.language import Message, say
from ..checks.outcome import printable
from .kinds import DECOMPRESSORS, FileKind, is_named_as_work, is_tar, kind_of

MOST_FILES = 20_000
MOST_MB = 100
MOST_FOLDER_DEPTH = 30
MOST_ARCHIVE_DEPTH = 3

CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".ipynb_checkpoints"}
CLUTTER |= {"__pycache__", "site-packages", "node_modules", ".hypothesis", ".history"}
CLUTTER |= {".pytest_cache", "selfcheck"}  # the second is the handout's
BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others may exceed their stated size
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
READ_ERRORS = (*DAMAGE, RuntimeError, EOFError, ValueError, OSError)


class Refused(Exception):
    """The upload cannot be graded. The reasons are for the student."""

    def __init__(self, *reasons: Message, status: str = "unreadable") -> None:
        super().__init__(*reasons)
        self.reasons, self.status = reasons, status


@dataclass(frozen=True)
class Entry:
    """A file or folder on disk or, with `member`, a file in the zip at `path`."""

    name: str
    path: Path
    member: str | None = None


@lru_cache(1)
def archive_at(path: Path, process: int) -> zipfile.ZipFile:
    """Keyed by process, because forked workers must not share a file position."""
    return zipfile.ZipFile(path)


def is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return not parts or not CLUTTER.isdisjoint(parts) or parts[-1].startswith("._")


def inside(name: str) -> str:
    """A member's path, with no way up and out."""
    return "/".join(p for p in name.replace("\\", "/").split("/") if p not in ("", ".", ".."))


def name_in_zip(member: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 without saying so."""
    name = member.filename
    if not member.flag_bits & 0x800:
        meant = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in meant else meant
    return inside(name)


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


@dataclass
class UploadedFiles:
    code: dict[str, bytes] = field(default_factory=dict)
    """The text files, by name."""
    others: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    """Those among the others that code may have been pasted or printed in."""
    problems: list[Message] = field(default_factory=list)
    """One for each file that may be the work, and could not be read."""
    count: int = 0
    size: int = 0

    def add(self, entry: Entry) -> None:
        name, path = printable(entry.name, 1000), entry.path
        try:
            if entry.member is not None:
                archive = archive_at(path, os.getpid())
                self.add_member(name, archive, archive.getinfo(entry.member), 0)
            elif path.is_symlink():
                self.add_link(name)
            elif path.is_dir():
                self.count_one(name)
                for child in sorted(path.iterdir()):
                    if not is_clutter(child.name):
                        self.add(Entry(f"{name}/{child.name}".lstrip("/"), child))
            elif path.is_file():
                self.add_file(name, lambda: path.open("rb"), path.stat().st_size, 0)
        except OSError as error:
            file = name or printable(path.name)
            self.problems.append(
                say("{file} could not be opened ({cause}).", file=file, cause=error.strerror)
            )

    def add_link(self, name: str) -> None:
        if is_named_as_work(name):
            self.problems.append(say("{file} is a link, and links are not followed.", file=name))
        else:
            self.others.append(name)

    def count_one(self, name: str) -> None:
        self.count += 1
        if self.count > MOST_FILES:
            raise Refused(say("The upload has more than {limit} files.", limit=MOST_FILES))
        if name.count("/") > MOST_FOLDER_DEPTH:
            limit = MOST_FOLDER_DEPTH
            raise Refused(say("The upload has folders nested more than {limit} deep.", limit=limit))

    def add_file(self, name: str, opener: Callable[[], IO[bytes]], size: int, depth: int) -> None:
        self.count_one(name)
        with opener() as file:
            head = file.read(512)
            kind = kind_of(name, head, size)
            if kind not in (FileKind.TEXT, FileKind.ARCHIVE):
                self.add_other(name, kind)
            elif self.has_room(name, size):
                content = head + file.read(size)
                if kind is FileKind.ARCHIVE:
                    self.add_archive(name, content, depth + 1)
                else:
                    self.code[name] = content

    def add_other(self, name: str, kind: FileKind) -> None:
        if kind is FileKind.CLOSED_ARCHIVE:
            message = say("{file} is a kind of archive that is not read. Use zip.", file=name)
            self.problems.append(message)
        elif is_named_as_work(name):
            message = say("{file} is damaged, or was saved as rich text or as a PDF.", file=name)
            self.problems.append(message)
        else:
            self.others.append(name)
            if kind is FileKind.DOCUMENT:
                self.documents.append(name)

    def has_room(self, name: str, size: int) -> bool:
        if self.size + size <= MOST_MB * 10**6:
            self.size += size
            return True
        self.problems.append(
            say(
                "{file} was not read: with it, the upload's text and archives take more than "
                "{limit} MB.",
                file=name,
                limit=MOST_MB,
            )
        )
        return False

    def add_archive(self, name: str, content: bytes, depth: int) -> None:
        if depth > MOST_ARCHIVE_DEPTH:
            limit = MOST_ARCHIVE_DEPTH
            message = say("{file} is nested in more than {limit} archives.", file=name, limit=limit)
            self.problems.append(message)
            return
        try:
            if is_tar(content):
                self.add_tar(name, content, depth)
            elif content[:2] in DECOMPRESSORS:
                self.add_compressed(name, content, depth)
            else:
                self.add_zip(name, content, depth)
        except READ_ERRORS:
            self.problems.append(say("{file} is a damaged or incomplete archive.", file=name))

    def add_compressed(self, name: str, content: bytes, depth: int) -> None:
        with DECOMPRESSORS[content[:2]](io.BytesIO(content)) as file:
            inner = file.read(MOST_MB * 10**6 - self.size + 1)
        if not self.has_room(name, len(inner)):
            self.size = MOST_MB * 10**6  # the time is spent all the same
        elif is_tar(inner):
            self.add_tar(name, inner, depth)
        else:
            self.add_file(name, partial(io.BytesIO, inner), len(inner), depth)

    def add_tar(self, name: str, content: bytes, depth: int) -> None:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for member in archive:
                inner = f"{name}/{printable(inside(member.name), 1000)}"
                if member.isfile() and not is_clutter(inner):
                    opener = partial(archive.fileobject, archive, member)
                    self.add_file(inner, opener, member.size, depth)

    def add_zip(self, name: str, content: bytes, depth: int) -> None:
        if content.count(b"PK\1\2") > 5 * MOST_FILES:  # before its index is parsed, clutter and all
            raise Refused(say("The upload has more than {limit} files.", limit=MOST_FILES))
        archive = zipfile.ZipFile(io.BytesIO(content))
        if {"[Content_Types].xml", "mimetype"} & {*archive.namelist()}:  # a word processor's file
            self.add_other(name, FileKind.DOCUMENT)
            return
        for member in archive.infolist():
            inner = printable(name_in_zip(member), 1000)
            if is_link(member):
                self.add_link(f"{name}/{inner}")
            elif not (member.is_dir() or is_clutter(inner)):
                self.add_member(f"{name}/{inner}", archive, member, depth)

    def add_member(
        self, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> None:
        try:
            # The other methods decompress without a bound, whatever size they declare.
            if member.compress_type not in BOUNDED:
                raise zipfile.BadZipFile
            self.add_file(name, partial(archive.open, member), member.file_size, depth)
        except READ_ERRORS:
            self.problems.append(
                say(
                    "{file} cannot be unzipped: it is damaged, encrypted or not in a plain zip.",
                    file=name,
                )
            )


def read(entries: Iterable[Entry]) -> UploadedFiles:
    upload = UploadedFiles()
    for entry in entries:
        upload.add(entry)
    return upload

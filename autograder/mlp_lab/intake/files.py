"""Read the files of an upload, within limits. Zips are read in memory and never unpacked."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..selfcheck.language import _
from ..selfcheck.outcome import printable

MOST_FILES = 20_000
MOST_MB = 100
MOST_FOLDER_DEPTH = 30
MOST_ZIP_DEPTH = 3
CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".ipynb_checkpoints"}
CLUTTER |= {"__pycache__", "site-packages", "node_modules", ".hypothesis", ".history"}
CODE_SUFFIXES = {".py", ".pyw", ".ipynb", ".txt"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)


class Refused(Exception):
    """The upload cannot be graded. The message says why, to the student."""

    def __init__(self, message: str, status: str = "unreadable") -> None:
        super().__init__(message)
        self.status = status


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


def name_in_zip(member: zipfile.ZipInfo) -> str:
    """The member's path, with no way up and out. Many tools write UTF-8 without saying so."""
    name = member.filename
    if not member.flag_bits & 0x800:
        meant = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in meant else meant
    return "/".join(p for p in name.replace("\\", "/").split("/") if p not in ("", ".", ".."))


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


@dataclass
class Upload:
    code: dict[str, bytes] = field(default_factory=dict)
    """The files that may hold code, by name."""
    others: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    count: int = 0
    size: int = 0

    def add(self, entry: Entry) -> None:
        if entry.member is not None:
            archive = archive_at(entry.path, os.getpid())
            self.add_member(entry.name, archive, archive.getinfo(entry.member), 0)
        elif entry.path.is_symlink() and entry.path.suffix not in (*CODE_SUFFIXES, ".zip"):
            self.others.append(printable(entry.name))
        elif entry.path.is_symlink():
            self.problems.append(
                _("{file} is a link, and links are not followed.").format(
                    file=printable(entry.name)
                )
            )
        elif entry.path.is_dir():
            self.count_one(entry.name)
            for child in sorted(entry.path.iterdir()):
                if not is_clutter(child.name):
                    self.add(Entry(f"{entry.name}/{child.name}".lstrip("/"), child))
        elif entry.path.is_file():
            self.add_file(entry.name, partial(io.FileIO, entry.path), entry.path.stat().st_size, 0)

    def count_one(self, name: str) -> None:
        self.count += 1
        if self.count > MOST_FILES:
            raise Refused(_("The upload has more than {limit} files.").format(limit=MOST_FILES))
        if name.count("/") > MOST_FOLDER_DEPTH:
            message = _("The upload has folders nested more than {limit} deep.")
            raise Refused(message.format(limit=MOST_FOLDER_DEPTH))

    def add_file(self, name: str, opener: Callable[[], IO[bytes]], size: int, zips: int) -> None:
        self.count_one(name)
        name = printable(name, 1000)
        suffixes = [suffix.lower() for suffix in PurePosixPath(name).suffixes]
        is_zip = suffixes[-1:] == [".zip"]
        is_code = not CODE_SUFFIXES.isdisjoint(suffixes[-2:])
        if not (is_zip or is_code or size < 10**6 and suffixes in ([], [".json"])):
            self.others.append(name)
            return
        self.size += size
        if self.size > MOST_MB * 10**6:
            message = _("The upload's scripts, notebooks and zips take more than {limit} MB.")
            raise Refused(message.format(limit=MOST_MB))
        with opener() as file:
            content = file.read(size)
        if is_zip:
            self.add_zip(name, content, zips + 1)
        else:
            self.code[name] = content

    def add_zip(self, name: str, content: bytes, zips: int) -> None:
        if zips > MOST_ZIP_DEPTH:
            message = _("The upload has zips nested more than {limit} deep.")
            raise Refused(message.format(limit=MOST_ZIP_DEPTH))
        if content.count(b"PK\1\2") > 5 * MOST_FILES:  # before its index is parsed, clutter and all
            raise Refused(_("The upload has more than {limit} files.").format(limit=MOST_FILES))
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except ZIP_ERRORS:
            self.problems.append(_("{file} is a damaged or incomplete zip.").format(file=name))
            return
        for member in archive.infolist():
            inner = name_in_zip(member)
            if not (member.is_dir() or is_link(member) or is_clutter(inner)):
                self.add_member(f"{name}/{inner}", archive, member, zips)

    def add_member(
        self, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, zips: int
    ) -> None:
        try:
            # The other methods decompress without a bound, whatever size they declare.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            self.add_file(name, partial(archive.open, member), member.file_size, zips)
        except ZIP_ERRORS:
            message = _(
                "{file} cannot be unzipped: it is damaged, encrypted or not in a plain zip."
            )
            self.problems.append(message.format(file=printable(name)))


def read(entries: Iterable[Entry]) -> Upload:
    upload = Upload()
    for entry in entries:
        upload.add(entry)
    return upload

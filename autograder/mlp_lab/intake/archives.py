"""Read a zip, a tar or a compressed file, with nothing unpacked by name; and write a zip."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
TAR = re.compile(rb"(?=[^\0]{,256}\0)[\s\S]{257}ustar[\0 ]")
ARCHIVE = re.compile(rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|BZh\d1AY|\xfd7zXZ|" + TAR.pattern)
"""The start of any file that `members` reads."""
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
READ_ERRORS = (*DAMAGE, RuntimeError, EOFError, ValueError, OSError)
"""What listing or reading a damaged or encrypted archive may raise."""


class TooLarge(ValueError):
    """The archive expands to more than was allowed."""


@dataclass(frozen=True)
class Member:
    name: str
    """Its path in the archive. It is "" for the content of a compressed file that is no tar."""
    size: int
    """Reading it never gives more."""
    open: Callable[[], IO[bytes]]
    is_folder: bool = False
    is_link: bool = False


def head_of(file: IO[bytes]) -> bytes:
    """Return the first bytes, which say what kind of file it is, and leave it at its start."""
    file.seek(0)
    head = file.read(512)
    file.seek(0)
    return head


def safe_path(name: str) -> str:
    """Return the path with forward slashes, and no way up or out."""
    return "/".join(p for p in name.replace("\\", "/").split("/") if p not in ("", ".", ".."))


def members(
    file: IO[bytes], most_bytes: int, count: Callable[[int], Any] = int
) -> Iterator[Member]:
    """Return what the archive holds. Members can be opened in any order while `file` is open.

    A compressed tar or file is expanded first: `count` is told of those bytes, and past
    `most_bytes` this raises `TooLarge`. For a zip, the caller must look at each member's size.
    """
    head = head_of(file)
    if TAR.match(head):
        return tar_members(file)
    if head[:2] not in DECOMPRESSORS:
        return zip_members(file)
    inner = tempfile.SpooledTemporaryFile(10**8)  # noqa: SIM115 (its members keep it)
    with DECOMPRESSORS[head[:2]](file) as stream:
        while written := inner.write(stream.read(2**20)):
            count(written)
            if inner.tell() > most_bytes:
                raise TooLarge("it expands too far")
    whole = Member("", inner.tell(), lambda: inner)
    return tar_members(inner) if TAR.match(head_of(inner)) else iter([whole])


def tar_members(file: IO[bytes]) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=file)
    files: dict[str, tarfile.TarInfo] = {}
    for info in archive:
        # Tar stores the second of two hard-linked files as a link to the first.
        content = files[info.name] = files.get(info.linkname, info) if info.islnk() else info
        yield Member(
            name=safe_path(info.name),
            size=content.size,
            open=partial(archive.fileobject, archive, content),
            is_folder=info.isdir(),
            is_link=not (info.isdir() or content.isfile()),
        )


def zip_members(file: IO[bytes]) -> Iterator[Member]:
    archive = zipfile.ZipFile(file)
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # many tools write UTF-8 without setting its flag
            meant = name.encode("cp437", "replace").decode("utf-8", "replace")
            name = name if "\ufffd" in meant else meant
        yield Member(
            name=safe_path(name),
            size=info.file_size,
            open=partial(open_in_zip, archive, info),
            is_folder=name.endswith(("/", "\\")),
            is_link=stat.S_ISLNK(info.external_attr >> 16),
        )


def open_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # The other methods decompress without a bound, whatever size they declare.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is not a plain zip")
    return archive.open(info)


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of these names and contents, whose bytes depend on nothing else."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

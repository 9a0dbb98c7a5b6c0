"""Tell what a file is from its first bytes. Its name counts only where they leave a doubt."""

import bz2
import gzip
import json
import lzma
import re
from collections.abc import Callable
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import Any

MOST_OTHER_TEXT_MB = 1
"""Longer text is data, unless it is named as code or starts as a notebook does."""

CODE_SUFFIXES = {".py", ".pyw", ".ipynb", ".txt"}
WORK_SUFFIXES = {".py", ".pyw", ".ipynb", ".zip", ".tar", ".tgz"}
DOCUMENT_SUFFIXES = {".doc", ".html", ".htm", ".pyc"}

ARCHIVE = re.compile(rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ")  # zip, gzip, bzip2, xz
CLOSED_ARCHIVE = re.compile(rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd")  # rar, 7z, zstd
DOCUMENT = re.compile(rb"%PDF|\{\\rtf|\s*<(?i:!doctype html|html)")
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}


class FileKind(Enum):
    TEXT = auto()
    ARCHIVE = auto()
    CLOSED_ARCHIVE = auto()
    DOCUMENT = auto()
    DATA = auto()


def is_named_as_code(name: str) -> bool:
    return not CODE_SUFFIXES.isdisjoint(PurePosixPath(name.lower()).suffixes[-2:])


def is_named_as_work(name: str) -> bool:
    return PurePosixPath(name.lower()).suffix in WORK_SUFFIXES


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def kind_of(name: str, head: bytes, size: int) -> FileKind:
    if ARCHIVE.match(head) or is_tar(head):
        return FileKind.ARCHIVE
    if CLOSED_ARCHIVE.match(head):
        return FileKind.CLOSED_ARCHIVE
    if DOCUMENT.match(head):
        return FileKind.DOCUMENT
    text = head.decode(json.detect_encoding(head), "ignore")
    is_short = size < MOST_OTHER_TEXT_MB * 10**6
    if "\0" not in text and (is_short or is_named_as_code(name) or text.lstrip().startswith("{")):
        return FileKind.TEXT
    return (
        FileKind.DOCUMENT
        if PurePosixPath(name.lower()).suffix in DOCUMENT_SUFFIXES
        else FileKind.DATA
    )

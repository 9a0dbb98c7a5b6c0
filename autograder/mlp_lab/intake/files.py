"""Read the files of an upload, within limits. Their first bytes say what they are."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..checks.language import N_, Message, say
from ..checks.outcome import printable
from .archives import ARCHIVE, READ_ERRORS, Member, TooLarge, members

MOST_FILES = 20_000
MOST_MB = 100
MOST_FOLDER_DEPTH = 30
MOST_ARCHIVE_DEPTH = 3
MOST_OTHER_TEXT_MB = 1
"""Longer text is data, unless it is named as code or starts as a notebook does."""

CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".ipynb_checkpoints"}
CLUTTER |= {"__pycache__", "site-packages", "node_modules", ".hypothesis", ".history"}
CLUTTER |= {".pytest_cache", "selfcheck"}  # the second is the handout's
NAMED_AS_CODE = re.compile(r"(?i)\.(pyw?|ipynb|txt)(\.[^./]*)?$")
WORK_SUFFIXES = (".py", ".pyw", ".ipynb", ".zip", ".tar", ".tgz")
DOCUMENT_SUFFIXES = (".doc", ".html", ".htm", ".pyc")
OTHER_ARCHIVE = re.compile(rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd")  # rar, 7z, zstd
DOCUMENT = re.compile(rb"%PDF|\{\\rtf|\s*<(?i:!doctype html|html)")
# Text has no null bytes, except in UTF-16 or 32.
TEXT = re.compile(rb"[^\0]*\Z|\xff\xfe|\0*\xfe\xff|\0*([\t-~]\0{1,3}){3}")
NOTEBOOK = re.compile(rb"[\s\0\xbb-\xff]*\{")

LINK = N_("{file} is a link, and links are not followed.")
NOT_TEXT = N_("{file} is damaged, or was saved as rich text or as a PDF.")
DAMAGED = N_("{file} cannot be unzipped: it is damaged, encrypted or not in a plain zip.")
TOO_LARGE = N_(
    "{file} was not read: with it, the upload's text and archives take more than {limit} MB."
)


class Refused(Exception):
    """The upload cannot be graded. The reasons are for the student."""

    def __init__(self, *reasons: Message, status: str = "unreadable") -> None:
        super().__init__(*reasons)
        self.reasons, self.status = reasons, status


@dataclass(frozen=True)
class Entry:
    """A file or folder on disk, and the name that the student gave it."""

    name: str
    path: Path


def is_clutter(name: str) -> bool:
    """True for what a system or a tool leaves in a folder."""
    parts = PurePosixPath(name).parts
    return not parts or not CLUTTER.isdisjoint(parts) or parts[-1].startswith("._")


@dataclass
class UploadedFiles:
    """The files of one upload, with those inside its folders and archives."""

    code: dict[str, bytes] = field(default_factory=dict)
    """The text files, by name."""
    others: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    """Those among the others that code may have been pasted or printed in."""
    problems: list[Message] = field(default_factory=list)
    """One for each file that may be the work, and could not be read."""
    count: int = 0
    size: int = 0

    def report(self, name: str, problem: str, **values: Any) -> None:
        self.problems.append(say(problem, file=name, **values))

    def add_size(self, size: int) -> None:
        self.size += size

    def count_files(self, name: str, count: int = 1) -> None:
        """Raise `Refused` if the upload has too many files, or if this one lies too deep."""
        self.count += count
        if self.count > MOST_FILES:
            raise Refused(say("The upload has more than {limit} files.", limit=MOST_FILES))
        if name.count("/") > (limit := MOST_FOLDER_DEPTH):
            raise Refused(say("The upload has folders nested more than {limit} deep.", limit=limit))

    def add_path(self, name: str, path: Path) -> None:
        name = printable(name, 1000)
        try:
            if path.is_symlink():
                self.add_unread(name, LINK)
            elif path.is_dir():
                self.count_files(name)
                for child in sorted(path.iterdir()):
                    if not is_clutter(child.name):
                        self.add_path(f"{name}/{child.name}".lstrip("/"), child)
            elif path.is_file():
                with path.open("rb") as file:
                    self.add_file(name, file, path.stat().st_size, depth=0)
        except OSError as error:
            problem = N_("{file} could not be opened ({cause}).")
            self.report(name or printable(path.name), problem, cause=error.strerror)

    def add_file(self, name: str, file: IO[bytes], size: int, depth: int) -> None:
        """Add a file that lies inside `depth` archives."""
        self.count_files(name)
        head = file.read(512)
        is_data = size >= MOST_OTHER_TEXT_MB * 10**6 and not NAMED_AS_CODE.search(name)
        is_text = TEXT.match(head) and (not is_data or NOTEBOOK.match(head))
        if OTHER_ARCHIVE.match(head):
            self.report(name, N_("{file} is a kind of archive that is not read. Use zip."))
        elif DOCUMENT.match(head):
            self.add_unread(name, NOT_TEXT, is_document=True)
        elif not (is_text or ARCHIVE.match(head)):
            self.add_unread(name, NOT_TEXT, name.lower().endswith(DOCUMENT_SUFFIXES))
        elif self.size + size > MOST_MB * 10**6:
            self.report(name, TOO_LARGE, limit=MOST_MB)
        elif ARCHIVE.match(head) and depth >= (limit := MOST_ARCHIVE_DEPTH):
            self.report(name, N_("{file} is nested in more than {limit} archives."), limit=limit)
        elif ARCHIVE.match(head):
            self.size += size
            self.add_archive(name, head + file.read(size), depth + 1)
        else:
            self.size += size
            self.code[name] = head + file.read(size)

    def add_unread(self, name: str, problem: str, is_document: bool = False) -> None:
        """Add a file that is not read. That is a `problem` only if it is named as work is."""
        if name.lower().endswith(WORK_SUFFIXES):
            self.report(name, problem)
        else:
            self.others.append(name)
            self.documents += [name] if is_document else []

    def add_archive(self, name: str, content: bytes, depth: int) -> None:
        if (listed := content.count(b"PK\1\2")) > 5 * MOST_FILES:
            self.count_files(name, listed)  # which refuses it before its long index is parsed
        try:
            found = [*members(io.BytesIO(content), MOST_MB * 10**6 - self.size, self.add_size)]
        except TooLarge:
            self.report(name, TOO_LARGE, limit=MOST_MB)
        except READ_ERRORS:
            self.report(name, N_("{file} is a damaged or incomplete archive."))
        else:
            if any(member.name in ("[Content_Types].xml", "mimetype") for member in found):
                self.add_unread(name, NOT_TEXT, is_document=True)  # a word processor's file
            else:
                for member in found:
                    self.add_member(name, member, depth)

    def add_member(self, archive: str, member: Member, depth: int) -> None:
        name = f"{archive}/{printable(member.name, 1000)}".rstrip("/")
        if member.is_folder or is_clutter(name):
            return
        try:
            if member.is_link:
                self.add_unread(name, LINK)
            else:
                self.add_file(name, member.open(), member.size, depth)
        except READ_ERRORS:
            self.report(name, DAMAGED)


def read(entries: Iterable[Entry]) -> UploadedFiles:
    """Return the files of an upload, or raise `Refused` if they are too many or too deep."""
    upload = UploadedFiles()
    for entry in entries:
        upload.add_path(entry.name, entry.path)
    return upload

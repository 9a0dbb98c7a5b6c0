"""What an output folder remembers: its settings, every upload that it was given, and the grades."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from unicodedata import normalize

from pathvalidate import sanitize_filename

from ..checks import storing
from ..checks.feedback import Block
from ..checks.language import Message
from ..checks.outcome import printable
from ..grading.grades import Excerpt, Grade, Mark, PartMark
from ..lab.lab import Lab
from ..lab.paths import PACKAGE
from ..platforms.student import Student, Upload
from .output import Output

INDEX = "store/class.json"
FORMAT_1 = "format-1-"
"""Starts the digest of an upload whose bytes are unknown."""


def digest(*values: Any) -> str:
    """Return a digest of values whose repr is the same in every run."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


@cache
def version() -> str:
    """Return a digest of the engine's files, so that a local repair counts as a release does."""
    paths = [path for kind in ("py", "html", "js", "po") for path in PACKAGE.rglob(f"*.{kind}")]
    labs = PACKAGE / "content"  # in a wheel or a container, and not in a clone
    return digest(*(path.read_bytes() for path in sorted(paths) if labs not in path.parents))


def basis_of(lab: Lab) -> str:
    """Return a digest of all that a grade depends on, but for the upload."""
    return digest(version(), lab.fingerprint, sorted(lab.imports))


def on_disk(name: str) -> str:
    """Return what is the same for two names that a disk may confuse."""
    return normalize("NFC", name).casefold()


def unique_name(name: str, taken: set[str]) -> str:
    """Return a folder's name that no disk confuses with one of `taken`, and add it to them."""
    name = sanitize_filename(printable(name), "_", max_len=150)
    base = name = name if name.strip(".") else "_"
    number = 1
    while on_disk(name) in taken:
        number += 1
        name = f"{base}~{number}"
    taken.add(on_disk(name))
    return name


def oldest_first(uploads: list[Upload]) -> list[Upload]:
    """Return each upload once: in the platform's order where it has one, or else as first seen."""

    def date(upload: Upload) -> float:
        if upload.time:
            return upload.time.timestamp()
        return int(upload.id) if upload.id.isdecimal() else 0

    def age(upload: Upload) -> tuple[int, float, int]:
        # It existed by the time when any later one from its platform was seen.
        same = [u for u in uploads if u.platform == upload.platform and date(upload)]
        run = min([upload.run, *(u.run for u in same if date(u) > date(upload))])
        return run, date(upload) or float("inf"), upload.run

    distinct: dict[str, Upload] = {}
    for upload in sorted(uploads, key=age):
        distinct.setdefault(upload.key, upload)
    return [*distinct.values()]


@dataclass
class StoredGrade:
    grade: Grade
    basis: str
    """A digest of the grader, the lab and the imports that it was made with."""
    likenesses: dict[str, str] = field(default_factory=dict)
    """By long function: a digest that is the same for code which differs only in its names."""


@dataclass
class Origin:
    """The upload's key and the question's points when a line of overrides was first read."""

    upload: str
    points: float
    is_format_2: bool = False
    """Such a line keeps its meaning for a group of failures, and for a member of a team."""
    has_moved: bool = False
    """Whether format 2 had passed it on to `upload`, from one that this replaced."""


@dataclass
class LastRow:
    """A row as the last run showed it. A change of its total is put down to one of the rest."""

    total: float | None
    upload: str | None
    days_late: int | None = None
    by_hand: str | None = None
    basis: str | None = None


@dataclass
class Index:
    """All that the store holds but the grades."""

    settings: dict[str, str] = field(default_factory=dict)
    students: list[Student] = field(default_factory=list)
    """In the order in which they came. One person may be several, as by email and on Canvas."""
    sections: list[str] = field(default_factory=list)
    origins: dict[str, Origin] = field(default_factory=dict)
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    """By upload's digest: every group of failures that it has been in, with the function."""
    rows: dict[str, LastRow] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)
    """The digests of uploads that format 2 had seen, and dropped for later ones."""
    imported: dict[str, float] = field(default_factory=dict)
    """By person: what the last gradebook.csv gave them."""
    stamps: dict[str, str] = field(default_factory=dict)
    """By submission: the digest of what its pages were made from."""
    dealt: dict[str, dict[str, int]] = field(default_factory=dict)
    """By question: the turn in which each item of the marking page was dealt into shares."""


GRADES = (StoredGrade, Grade, Mark, PartMark, Excerpt, Message, Block)
RECORDS = {kind.__name__: kind for kind in (*GRADES, Index, Student, Upload, Origin, LastRow)}


class Store:
    """The index and the grades. Nothing changes on the disk until the output is published."""

    def __init__(self, output: Output, index: Index | None = None) -> None:
        self.output = output
        self.index: Index = index or (self.read(INDEX) if INDEX in output.written else Index())
        students = self.index.students
        self.by_key = {(student.platform, student.key): student for student in students}
        self.taken = {on_disk(student.submission) for student in students}
        self.run = 1 + max((u.run for student in students for u in student.uploads), default=0)

    def read(self, name: str) -> Any:
        with self.output.reading(name) as content:
            return storing.loads(content, RECORDS)

    def write(self, name: str, value: Any) -> None:
        self.output.new(name).write_text(storing.dumps(value, RECORDS), encoding="utf-8")

    def has(self, digest: str) -> bool:
        return self.output.current(f"store/grades/{digest}.json").exists()

    def get(self, digest: str) -> StoredGrade:
        return self.read(f"store/grades/{digest}.json")

    def put(self, digest: str, stored: StoredGrade) -> None:
        self.write(f"store/grades/{digest}.json", stored)

    def record_failures(self, key: str, grade: Grade) -> dict[str, tuple[str, str]]:
        """Return the question and function of each estimate, by the id of its group of failures.

        The upload stays in these groups if it is graded again, so that their lines still hold.
        """
        groups = {}
        for mark in grade.marks:
            for part in (part for part in mark.parts if part.is_estimate):
                group = "group-" + digest(part.name, part.signature or key)[:8]
                groups[group] = mark.id, part.name
                self.index.failures.setdefault(key, {})[group] = part.name
        return groups

    def enrol(self, new: Student) -> Student:
        """Return the stored student with this key, adding them, with no upload, if need be."""
        former = new.platform, new.identity.get("platform_id", "")
        if new.platform == "Blackboard" and former in self.by_key:  # format 2 knew no more
            self.by_key[former].key = new.key
            self.by_key[new.platform, new.key] = self.by_key.pop(former)
        if (new.platform, new.key) not in self.by_key:
            student = replace(new, submission=unique_name(new.submission, self.taken), uploads=[])
            self.by_key[new.platform, new.key] = student
            self.index.students.append(student)
        return self.by_key[new.platform, new.key]

    def add(self, new: Student) -> bool:
        """Add the uploads that the store lacks. True unless it has a later one than these."""
        student = self.enrol(new)
        uploads = [u for u in student.uploads if not u.digest.startswith(FORMAT_1)]
        for given in new.uploads:
            same = [u for u in uploads if u.digest == given.digest and u.id in ("", given.id)]
            key = digest(given.id, given.digest)
            run = 0 if given.digest in self.index.replaced else self.run
            upload = same[0] if same else replace(given, entries=[], key=key, run=run)
            uploads += [] if same else [upload]
            # An extension may have been granted between two downloads, which come in any order.
            upload.late &= given.late
            upload.due = max(filter(None, [upload.due, given.due]), default=None)
            upload.score = max(filter(None, [upload.score, given.score]), default=None)
        student.uploads = oldest_first(uploads)
        # A namesake is still one when their entry is given alone.
        flags = {k: why for k, why in student.flags.items() if k == "unplaced"} | new.flags
        if is_latest := student.uploads[-1].digest == new.uploads[-1].digest:
            student.identity, student.feedback = new.identity, new.feedback
            student.group, student.flags, student.notes = new.group, flags, new.notes
        return is_latest

    def note_inactive(self, given: list[Student]) -> None:
        """Record which stored uploads an export from Gradescope contradicts, once it is added.

        It may be an older export, so this changes no mark.
        """
        active = {each.key: each.uploads for each in given if each.platform == "Gradescope"}
        holders = defaultdict(set)
        for key, uploads in active.items():
            for upload in uploads:
                holders[upload.id, upload.digest].add(key)
        for student in (each for each in self.index.students if each.platform == "Gradescope"):
            times = [upload.time for upload in active.get(student.key, ()) if upload.time]
            for upload in student.uploads:
                if keys := holders.get((upload.id, upload.digest)):
                    upload.is_inactive = student.key not in keys
                elif times and upload.time and upload.time.timestamp() > times[-1].timestamp():
                    upload.is_inactive = True

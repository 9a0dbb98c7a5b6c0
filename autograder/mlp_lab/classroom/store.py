"""What an output folder remembers: its settings, its students, and each upload's grade as data."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from click import ClickException

from ..grading.grades import Grade
from ..intake import files
from ..lab.lab import Lab
from ..lab.paths import PACKAGE
from ..platforms.student import Student, Upload, from_data, to_data
from .output import Output

INDEX = "store/class.json"
FORMAT_1 = "format-1-"
"""Starts the digest of an upload whose bytes are unknown."""


def digest(*values: Any) -> str:
    """Of values whose repr is the same in every run."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def upload_digest(upload: Upload) -> str:
    """Of all that the grader would read, so two uploads with one digest have one grade."""
    try:
        read = files.read(upload.entries)
    except files.Refused as refusal:
        return digest(refusal.args, vars(refusal))
    except Exception:  # grading will meet it too, and call it the grader's fault
        return digest(upload.entries)
    contents = {name: hashlib.sha256(content).digest() for name, content in read.code.items()}
    return digest(contents, read.others, read.problems)


@cache
def version() -> str:
    """Of the engine's own files, so that a local repair counts as much as a release."""
    paths = [path for kind in ("py", "html", "js", "po") for path in PACKAGE.rglob(f"*.{kind}")]
    return digest(*(path.read_bytes() for path in sorted(paths)))


def basis_of(lab: Lab) -> str:
    """All that a grade depends on, but for the upload."""
    return digest(version(), lab.fingerprint, sorted(lab.imports))


@dataclass
class StoredGrade:
    grade: Grade
    basis: str
    likenesses: dict[str, str] = field(default_factory=dict)


@dataclass
class Record:
    student: Student
    digests: list[str]
    """One for each of the student's uploads."""
    counted: str = ""
    """The key of the upload that counted in the last run."""
    stamp: str = ""
    """The digest of what their pages were made from."""

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {"student": self.student.to_data()}


class Store:
    """Nothing changes on the disk until the output is published."""

    def __init__(self, output: Output) -> None:
        self.output = output
        index = self.read(INDEX) if INDEX in output.written else {}
        self.settings: dict[str, str] = index.get("settings", {})
        self.records = {
            name: Record(**data | {"student": Student.from_data(data["student"])})
            for name, data in index.get("students", {}).items()
        }
        self.ties: dict[str, list[str]] = index.get("ties", {})
        """For each override, the upload and the points that it was written for."""
        self.groups: set[str] = set(index.get("groups", ()))
        """Every group of failures that a report has listed."""

    def read(self, name: str) -> Any:
        path = self.output.current(name)
        try:
            return json.loads(path.read_bytes())
        except (ValueError, FileNotFoundError):
            raise ClickException(
                f"{path} is missing or damaged. Restore it, or grade the class into a new --out "
                "and copy overrides.csv there."
            ) from None

    def save(self) -> None:
        index = {
            "settings": self.settings,
            "students": self.records,
            "ties": self.ties,
            "groups": sorted(self.groups),
        }
        with self.output.new(INDEX).open("w", encoding="utf-8") as file:
            json.dump(index, file, default=Record.to_data)  # one student at a time

    def has(self, digest: str) -> bool:
        return self.output.current(f"store/grades/{digest}.json").exists()

    def get(self, digest: str) -> StoredGrade:
        return StoredGrade(**from_data(self.read(f"store/grades/{digest}.json")))

    def put(self, digest: str, stored: StoredGrade) -> None:
        content = json.dumps(to_data(vars(stored)))
        self.output.new(f"store/grades/{digest}.json").write_text(content, encoding="utf-8")

    def add(self, student: Student, digests: list[str]) -> None:
        """A student's earlier uploads stay, but for those that these replace."""
        record = self.records.setdefault(student.submission, Record(student, []))
        new = [(replace(upload, entries=[]), key) for upload, key in zip(student.uploads, digests)]
        old = [*zip(record.student.uploads, record.digests)]
        uploads = {upload.id: (upload, key) for upload, key in old if not key.startswith(FORMAT_1)}
        for upload, key in new:
            if upload.id in uploads and uploads[upload.id][1] != key:
                del uploads[upload.id]  # so that what replaces it comes last
            uploads[upload.id] = upload, key
        pairs = [*uploads.values()]
        if all(upload.time for upload, _digest in pairs):
            pairs.sort(key=lambda pair: str(pair[0].time))
        record.student = replace(student, uploads=[upload for upload, _digest in pairs])
        record.digests = [digest for _upload, digest in pairs]

    @property
    def students(self) -> list[Student]:
        return [record.student for record in self.records.values()]

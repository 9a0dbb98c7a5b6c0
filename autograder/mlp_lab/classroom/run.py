"""The whole of `mlp-lab grade`: bring the store up to date, then the files made from it."""

import gc
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..checks.language import say
from ..checks.outcome import printable
from ..grading.grades import FAULT
from ..lab.catalogue import activate
from ..platforms.exports import read_export
from ..platforms.roster import read_class
from ..platforms.student import Upload
from ..sandbox.confine import Confinement
from . import overrides
from .output import digest_of, writing_to
from .pages.likeness import likenesses
from .pages.rendering import render
from .results import Results, listed
from .rows import on_unexplained
from .settings import Options, Settings
from .store import Store, StoredGrade, basis_of, upload_digest
from .upgrade import upgrade

PLACES = {
    "Report": "report.html",
    "Gradebook": "grades.csv",
    "Feedback": "feedback",
    "To import": "gradebook.csv",
    "To upload": "feedback.zip",
}
OLD_WORKSHEET = say(
    "There are new uploads, but the worksheet is that of the last run, so their times may be "
    "wrong. Download it again, and pass it with --gradebook."
)


@dataclass
class Class:
    """What to grade, and how."""

    path: Path
    confinement: Callable[[], Confinement]
    """Asked for only if there is code to run."""
    platform: str | None = None
    jobs: int | None = None


def grade_into(out: Path, source: Class | None, options: Options) -> str:
    """Add the class, if there is one, to the folder. Returns a summary."""
    if source and out.resolve().is_relative_to(source.path.resolve()):
        raise ClickException(f"{out} is inside the class, where it would count as a student.")
    if not (source or out.is_dir() and any(out.iterdir())):
        raise ClickException(f"{out} holds no grades yet. Name a class to grade.")
    with writing_to(out) as output, output.scratch() as scratch:
        store = Store(output)
        if output.format == 1 and "grades.csv" in output.written:
            upgrade(store)
        settings = Settings(options, store)
        output.claim("grades.csv", "report.html", *(["gradebook.csv"] if settings.export else []))
        export = read_export(settings.export, settings.column) if settings.export else None
        uploads: dict[str, Upload] = {}
        if source:
            uploads = enrol(source, Path(scratch), settings, store)
            gc.collect()  # the tree of the download's entries, which is full of cycles
            if export and export.platform == "Moodle" and is_older(settings, store, uploads):
                settings.notices.append(OLD_WORKSHEET)
        if not store.records:
            raise ClickException(f"{out} holds no grades yet. Name a class to grade.")
        results = Results(settings, store, export)
        ran = grade_new(uploads, source, settings, store) if source else 0
        render(results)
        store.save()
        if not (out / "overrides.csv").exists():
            output.new("overrides.csv").write_bytes(overrides.EMPTY)
    return summary(results, ran)


def enrol(source: Class, scratch: Path, settings: Settings, store: Store) -> dict[str, Upload]:
    """Add the class's students to the store. Returns their uploads by digest, so that no file is
    graded twice."""
    download = read_class(source.path, settings.lab, scratch, source.platform, store.students)
    settings.notices += download.notices
    uploads: dict[str, Upload] = {}
    for student in download.students:
        digests = [upload_digest(upload) for upload in student.uploads]
        uploads |= zip(digests, student.uploads)
        store.add(student, digests)
    return uploads


def is_older(settings: Settings, store: Store, uploads: dict[str, Upload]) -> bool:
    """Whether the export was already here before some of these uploads, and a penalty is due."""
    name = "store/gradebook"
    is_same = store.output.written.get(name) == digest_of(store.output.current(name))
    has_new = not all(map(store.has, uploads))
    return is_same and has_new and bool(settings.course.late_percent_per_day)


def good_basis(store: Store, digest: str) -> str | None:
    """What the upload's stored grade was made with. None if it has none, or only a fault."""
    stored = store.get(digest) if store.has(digest) else None
    return stored.basis if stored and FAULT not in stored.grade.statuses else None


def grade_new(uploads: dict[str, Upload], source: Class, settings: Settings, store: Store) -> int:
    """Grade those that have no current grade, and return how many there were."""
    lab, basis = settings.lab, basis_of(settings.lab)
    digests = [digest for digest in uploads if good_basis(store, digest) != basis]
    if not digests:
        return 0
    from .pool import grade_all  # slow to import

    entries, kept = [uploads[digest].entries for digest in digests], 0
    with closing(grade_all(lab, entries, source.confinement(), source.jobs)) as grades:
        for index, grade in grades:
            if FAULT in grade.statuses and good_basis(store, digests[index]) is not None:
                kept += 1
            else:
                store.put(digests[index], StoredGrade(grade, basis, likenesses(lab, grade)))
    if kept:
        notice = say(
            "Uploads on which the grader failed, and which keep their earlier grade: {count}.",
            count=kept,
        )
        settings.notices.append(notice)
    return len(digests)


def summary(results: Results, ran: int) -> str:
    lab, rows, output = results.settings.lab, results.rows, results.store.output
    activate("en", lab)
    totals = [row.total for row in rows if row.total is not None]
    origin = f" from {results.platforms}" if results.platforms else ""
    lines = [f"Graded {len(totals)} of {len(rows)} submissions{origin} for {lab.name}."]
    if totals:
        mean, full = sum(totals) / len(totals), totals.count(results.out_of)
        lines[0] += f" Mean {mean:.1f} out of {results.out_of:g}; {full} with full marks."
    late = sum(row.days_late != 0 for row in rows)
    regraded = sum(bool(row.regraded) for row in rows)
    lines.append(f"Late: {late}. Overridden: {regraded}. {on_unexplained(rows)}")
    if ran:
        lines.append(f"Uploads run now: {ran}. One that is unchanged, or a copy, is not run again.")
    if statuses := Counter(status for row in rows for status in row.statuses):
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"To look at, first in the report: {counts}.")
    if missing := results.missing:
        lines.append(f"Handed in nothing ({len(missing)}): {listed(missing)}.")
    lines += map(str, results.settings.notices)
    for path, copy in output.set_aside.items():
        lines.append(
            f"{path} had been edited, and was written anew. Your version is now {copy.name}. "
            "To change a mark for good, use overrides.csv."
        )
    for title, name in PLACES.items():
        if (output.folder / name).exists():
            lines.append(f"{title + ':':11}{output.folder / name}")
    return "\n".join(printable(line, 2000) for line in lines)

"""The whole of `mlp-lab grade`: bring the store up to date, then the files made from it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from click import ClickException

from ..checks.language import N_, say
from ..checks.outcome import printable
from ..grading.grades import FAULT
from ..intake import files
from ..lab.catalogue import activate
from ..platforms.reading import Download, read_class
from ..platforms.student import Upload
from ..sandbox.confine import Confinement
from .groups import add_lines
from .output import FORMAT, Output, writing_to
from .overrides import EMPTY
from .pages.likeness import likenesses
from .pages.rendering import render
from .results import Results, listed, roster_of
from .rows import on_estimates
from .settings import Options, Settings
from .store import INDEX, Store, StoredGrade, basis_of, digest

PLACES = {
    "Report": "report.html",
    "Marking": "marking.html",
    "Grades": "grades.csv",
    "Feedback": "feedback",
    "To import": "gradebook.csv",
    "To upload": "feedback.zip",
}
MOST_CHANGES = 30
CONFLICT = N_(
    "{file} is a conflicting copy, from a run on another machine, and is not read. Give "
    "that run's downloads again here, then delete it."
)
KEPT = N_("Uploads on which the grader failed, and which keep their earlier grade: {count}.")


@dataclass
class Class:
    """What to grade, and how."""

    path: Path
    confinement: Callable[[], Confinement]
    """Asked for only if there is code to run."""
    platform: str | None = None
    jobs: int | None = None


def grade_into(out: Path, source: Class | None, options: Options) -> str:
    """Add the class, if there is one, to the folder, and return a summary."""
    if source and out.resolve().is_relative_to(source.path.resolve()):
        raise ClickException(f"{out} is inside the class, where it would count as a student.")
    if not (source or out.is_dir() and any(out.iterdir())):
        raise ClickException(f"{out} holds no grades yet. Name a class to grade.")
    with writing_to(out) as output, output.scratch() as scratch:
        settings = settings_of(output, options)
        output.claim("grades.csv", "report.html", *(["gradebook.csv"] if settings.export else []))
        ran = add_class(source, Path(scratch), settings) if source else 0
        if not settings.store.index.students:
            raise ClickException(f"{out} holds no grades yet. Name a class to grade.")
        render(results := Results(settings))
        settings.store.write(INDEX, settings.store.index)
        if not (out / "overrides.csv").exists():
            output.new("overrides.csv").write_bytes(EMPTY)
    return summary(results, ran)


def settings_of(output: Output, options: Options) -> Settings:
    """Return the folder's settings, with its store. An earlier format is upgraded."""
    if output.format < FORMAT and "grades.csv" in output.written:
        from .upgrade import upgraded

        settings = upgraded(output, options)
    else:
        settings = Settings(options, Store(output))
    for pattern in (".mlp-lab?*.json", "store/class?*.json", "store?*/"):
        settings.notices += [say(CONFLICT, file=str(path)) for path in output.folder.glob(pattern)]
    return settings


def add_class(source: Class, scratch: Path, settings: Settings) -> int:
    """Store the class's uploads and their grades, and return how many had to be run."""
    store, lab, notices = settings.store, settings.lab, settings.notices
    earlier = Download(store.index.students, set(store.index.sections))
    download = read_class(
        source.path, lab, scratch, platform=source.platform, earlier=earlier, export=settings.export
    )
    notices += download.notices
    store.index.sections = sorted(download.sections)
    stored = [store.enrol(student) for student in download.students]
    add_lines(roster := roster_of(settings), settings)  # to refuse a wrong name before the wait
    ran = grade_new([u for student in download.students for u in student.uploads], source, settings)
    for new, old in zip(download.students, stored):
        is_another = old.uploads and new.uploads[0].digest not in [u.digest for u in old.uploads]
        if is_another and old in roster.given and not roster.names.who(new.submission):
            raise ClickException(
                f"{new.submission} names no student, and an `id` line gives the earlier upload of "
                "that name to someone. Name this one after its owner."
            )
    if older := listed([each.submission for each in download.students if not store.add(each)]):
        notices.append(say("A later upload is already here for: {names}.", names=older))
    store.note_inactive(download.students)
    return ran


def has_grade(store: Store, key: str, basis: str | None = None) -> bool:
    """True if the upload has a grade that is no fault and, given a `basis`, was made with it."""
    stored = store.get(key) if store.has(key) else None
    return bool(stored and FAULT not in stored.grade.statuses and basis in (None, stored.basis))


def read_once(upload: Upload) -> files.UploadedFiles | list[files.Entry]:
    """Return what the grader will see of the upload, and set its digest from that."""
    try:
        read = files.read(upload.entries)
    except Exception as error:  # grading will meet it too, and say whose fault it is
        is_refused = isinstance(error, files.Refused)
        upload.digest = digest(error.args, vars(error)) if is_refused else digest(upload.entries)
        return upload.entries
    contents = {name: hashlib.sha256(content).digest() for name, content in read.code.items()}
    upload.digest = digest(contents, read.others, read.problems)
    return read


def grade_new(uploads: list[Upload], source: Class, settings: Settings) -> int:
    """Grade those that have no current grade, and return how many there were."""
    from tqdm import tqdm

    store, lab, basis = settings.store, settings.lab, basis_of(settings.lab)
    queued, kept = set(), 0

    def waiting() -> Iterator[tuple[str, files.UploadedFiles | list[files.Entry]]]:
        for upload in tqdm(uploads, unit=" uploads", disable=None, leave=False):
            read = read_once(upload)
            if upload.digest not in queued and not has_grade(store, upload.digest, basis):
                queued.add(upload.digest)
                yield upload.digest, read

    tasks = waiting()
    if not (first := next(tasks, None)):
        return 0
    from .pool import grade_all  # slow to import

    with closing(grade_all(lab, chain([first], tasks), source.confinement(), source.jobs)) as done:
        for key, grade in done:
            if FAULT in grade.statuses and has_grade(store, key):
                kept += 1
            else:
                store.put(key, StoredGrade(grade, basis, likenesses(lab, grade)))
    if kept:
        settings.notices.append(say(KEPT, count=kept))
    return len(queued)


def summary(results: Results, ran: int) -> str:
    """Return what `grade` prints. `ran` is the number of uploads whose code was run."""
    lab, rows, output = results.settings.lab, results.rows, results.store.output
    activate("en", lab)
    totals = [row.total for row in rows if row.total is not None]
    origin = f" from {results.platforms}" if results.platforms else ""
    lines = [f"Graded {results.graded} of {len(rows)} submissions{origin} for {lab.name}."]
    if totals:
        mean, full = sum(totals) / len(totals), totals.count(results.out_of)
        lines[0] += f" Mean {mean:.1f} out of {results.out_of:g}; {full} with full marks."
    late = sum(row.days_late != 0 for row in rows)
    regraded = sum(bool(row.regraded) for row in rows)
    lines.append(f"Late: {late}. Overridden: {regraded}. {on_estimates(rows)}")
    if names := sorted({line.file for line in results.lines} - {"overrides.csv"}):
        lines.append(f"Also read: {', '.join(names)}.")
    if ran:
        lines.append(f"Uploads run now: {ran}. One that is unchanged, or a copy, is not run again.")
    if statuses := Counter(status for row in rows for status in row.statuses):
        counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        lines.append(f"To look at, first in the report: {counts}.")
    if missing := results.missing:
        lines.append(f"Handed in nothing ({len(missing)}): {listed(missing)}.")
    if changes := results.changes:
        lines.append(f"Marks changed by this run ({len(changes)}), also listed in the report:")
        lines += [f"  {change}" for change in changes[:MOST_CHANGES]]
    lines += map(str, results.settings.notices)
    for path, copy in output.set_aside.items():
        lines.append(
            f"{path} had been edited, and was written anew. Your version is now {copy.name}. "
            "To change a mark for good, use overrides.csv."
        )
    if export := results.settings.export:
        lines.append(f"gradebook.csv fills the column “{export.title}”.")
    for title, name in PLACES.items():
        if (output.folder / name).exists():
            lines.append(f"{title + ':':11}{output.folder / name}")
    return "\n".join(printable(line, 2000) for line in lines)

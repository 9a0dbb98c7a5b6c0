"""Take an upload in: find the work, and say what was graded and what was not."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ..checks.feedback import Block
from ..checks.language import N_, Message, say
from ..lab.lab import Lab
from . import files, remarks
from .choice import Chooser, Work
from .files import Entry, Refused, UploadedFiles
from .program import Program

MOST_NOTES = 20
MOST_LISTED = 8


def take_in(entries: Iterable[Entry] | UploadedFiles, lab: Lab) -> Program:
    """Return the upload's program, or raise `Refused` if there is nothing to run."""
    advice = say("Hand in your {module}.py or {module}.ipynb.", module=lab.module)
    try:
        upload = entries if isinstance(entries, UploadedFiles) else files.read(entries)
        return program_of(Chooser(upload, lab))
    except RecursionError:
        raise Refused(say("The code is nested too deeply to be read."), advice) from None
    except Refused as refusal:
        raise Refused(*refusal.reasons, advice, status=refusal.status) from None


def program_of(chooser: Chooser) -> Program:
    """Return the chosen work, with its notes and statuses."""
    upload, lab, work = chooser.upload, chooser.lab, chooser.choose()
    if work is None:
        raise refusal(chooser)
    program = Program(work, lab)
    written = work.written(chooser.names)
    other_lab = wrong_lab(chooser, work)
    sentences = [*which_files(work), *other_lab, *unread(upload)]
    program.notes = [Block("text", sentence) for sentence in sentences]
    program.notes += [block for each in program.problems[:MOST_NOTES] for block in each.blocks]
    given = {part.short_name for q in lab.questions if q.id in lab.given for part in q.parts}
    is_started = bool(written.keys() - given)
    # A document may hold the rest of the code, unless none is missing or a report is expected.
    is_report = is_started if lab.course.written else written.keys() == chooser.names
    is_unread = upload.problems or upload.documents and not is_report
    statuses = {
        "ambiguous": work.ambiguous,
        "unreadable": is_unread,
        "wrong_lab": other_lab,
        "no_work": not (is_started or is_unread or other_lab),
    }
    program.statuses = [status for status, holds in statuses.items() if holds]
    return program


def first_few(names: list[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + ", ..." * (len(names) > MOST_LISTED)


def which_files(work: Work) -> Iterator[Message]:
    yield say("Graded: {files}", files=first_few([document.name for document in work.documents]))
    if work.ambiguous:
        yield say(
            "The upload holds different attempts that are equally likely to be the one that you "
            "meant. Not graded: {files}. Hand in only one, or tell the course staff which it is.",
            files=first_few(work.other_attempts),
        )
    elif work.other_attempts:
        yield say("Other attempts, not graded: {files}", files=first_few(work.other_attempts))


def unread(upload: UploadedFiles) -> Iterator[Message]:
    yield from upload.problems[:MOST_NOTES]
    if upload.documents:
        yield say(
            "Not read, being no script or notebook: {files}", files=first_few(upload.documents)
        )


def wrong_lab(chooser: Chooser, work: Work) -> list[Message]:
    other, file = chooser.other_lab(work), work.main.name
    text = N_("{file} seems to be for the lab {other}, but this is the lab {lab}.")
    return [say(text, file=file, other=other, lab=chooser.lab.name)] if other else []


def refusal(chooser: Chooser) -> Refused:
    """Return why no work was found."""
    upload = chooser.upload
    if upload.problems:
        return Refused(*unread(upload))
    if not (names := [*upload.code, *upload.others]):
        return Refused(say("The upload is empty."), status="no_work")
    for document in islice(chooser.matching(r"\bdef "), MOST_LISTED):
        if reasons := wrong_lab(chooser, Work(document, {})):
            return Refused(*reasons, status="wrong_lab")
    nothing = say(
        "No script or notebook defines this lab's functions. The upload holds: {files}",
        files=first_few(names),
    )
    hints = [
        h for name in sorted(chooser.names) for h in remarks.on_markdown(name, chooser.documents)
    ]
    return Refused(nothing, *hints[:1], status="unreadable" if upload.documents else "no_work")

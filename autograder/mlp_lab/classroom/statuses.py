"""Which statuses a row gets, and what a teaching assistant should do about each."""

from collections.abc import Iterator

from ..checks.language import N_, Message, _, say
from ..grading.grades import FAULT
from .history import History

WORDS = {
    "no_work": (N_("No work found"), N_("Ask the student for their code.")),
    "unreadable": (N_("A file could not be read"), N_("Ask the student for it again.")),
    "wrong_lab": (N_("May be another lab's work"), N_("Ask the student for the right file.")),
    "ambiguous": (N_("It is not sure which work should count"), N_("Read the notes.")),
    "timed_out": (N_("Stopped at a time limit"), N_("Read the code, to confirm the mark.")),
    "crashed": (N_("The code ended Python"), N_("Read the code, to confirm the mark.")),
    "grader_fault": (
        N_("The grader failed"),
        N_("There is no mark yet. Grade the upload again, or mark each question in overrides.csv."),
    ),
    "unmarked": (
        N_("A question has no mark yet"),
        N_("Mark it on the marking page. If the lab has changed, grade the upload again."),
    ),
    "disputed": (
        N_("Two markers disagree"),
        N_("There is no mark until one of their lines is changed or deleted."),
    ),
    "late": (
        N_("The days late are not sure"),
        N_("Give the days in overrides.csv, with late as the question."),
    ),
    "stale_override": (
        N_("The upload or the points changed after an override"),
        N_("Delete its line, or edit its comment to confirm it for the upload that now counts."),
    ),
    "unplaced": (N_("Owner unknown"), N_("Read the notes.")),
    "group": (
        N_("Someone in the group may not get the mark"),
        N_("List the true group under `groups`, in the course file."),
    ),
    "locked": (N_("Grade locked or excused"), N_("It is left as the platform has it.")),
}
UNTIMED = N_(
    "The worksheet has no time for upload {number}, so it may be an older one. Save the worksheet "
    "again, or remove that upload."
)
INACTIVE = N_(
    "In the last export from Gradescope, upload {number} is not their active one. Give the newest "
    "export, or remove that upload."
)


def flags_of(history: History) -> Iterator[tuple[str, Message | None]]:
    """Yield each status that the uploads and the lines give the row, with any reason."""
    counted, owner, lateness = history.counted, history.owner, history.counted.lateness
    yield from (("ambiguous", reason) for reason in ambiguities(history))
    lines = dict.fromkeys([*owner.lines, *(x for each in counted.in_force.values() for x in each)])
    if stale := [line.where for line in lines if history.is_stale(line)]:
        yield "stale_override", say("Look again at {lines}.", lines="; ".join(stale))
    waiting = [id for id in history.points if id not in counted.scores]
    if counted.disputes:
        places = [f"{x.where}: {x.written}" for each in counted.disputes.values() for x in each]
        yield "disputed", say("These lines disagree: {lines}.", lines="; ".join(places))
    elif waiting and counted.upload.digest and FAULT not in counted.grade.statuses:
        yield "unmarked", say("No mark yet for: {questions}.", questions=", ".join(waiting))
    if history.course.late_percent_per_day and (lateness.days is None or lateness.warning):
        yield "late", lateness.warning
    if any(person.locked for person in owner.people):
        yield "locked", None


def ambiguities(history: History) -> Iterator[Message]:
    """Yield each reason why the upload that counts may be the wrong one."""
    counted, upload, owner = history.counted, history.counted.upload, history.owner
    same_run = [a for a in history.attempts if a.holds_work and a.upload.run == upload.run]
    is_undated = not all(each.upload.id or each.upload.time for each in same_run)
    if is_undated and any(each.earned != counted.earned for each in same_run):
        yield say("Nothing says which upload is the latest. Remove the others.")
    if counted.holds_work and not history.attempts[-1].holds_work:
        yield say("The latest upload holds no work, so an earlier one counts.")
    # Under a penalty, its status is `late`.
    is_untimed = upload.platform == "Moodle" and not upload.time and counted.lateness.days == 0
    if is_untimed and any(each.upload.time for each in history.attempts):
        yield say(UNTIMED, number=counted.number)
    if upload.is_inactive:
        yield say(INACTIVE, number=counted.number)
    if owner.sources and any(person.draft for person in owner.people):
        yield say("This is a draft, which was never submitted. Decide whether it should count.")


def in_words(status: str) -> tuple[str, str]:
    """Return what the status means and what to do, in the active language."""
    meaning, advice = WORDS.get(status, (status, ""))
    return _(meaning), _(advice)

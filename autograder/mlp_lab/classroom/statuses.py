"""Each status in words, with what a teaching assistant should do about it."""

from ..checks.language import N_, _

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
    "group": (N_("Someone in the group may not get the mark"), N_("Read the notes.")),
    "locked": (N_("Grade locked or excused"), N_("It is left as the platform has it.")),
}


def in_words(status: str) -> tuple[str, str]:
    meaning, advice = WORDS.get(status, (status, ""))
    return _(meaning), _(advice)

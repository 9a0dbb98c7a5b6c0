"""Each status in words, with what a teaching assistant should do about it."""

from ..checks.language import N_, _

WORDS = {
    "no_work": (N_("No work found"), N_("Ask the student for their code.")),
    "unreadable": (N_("A file could not be read"), N_("Ask the student for it again.")),
    "wrong_lab": (N_("May be another lab's work"), N_("Ask the student for the right file.")),
    "ambiguous": (N_("Several attempts"), N_("Run mlp-lab check on those not graded.")),
    "timed_out": (N_("Stopped at a time limit"), N_("Read the code, to confirm the mark.")),
    "crashed": (N_("The code ended Python"), N_("Read the code, to confirm the mark.")),
    "grader_fault": (
        N_("The grader failed"),
        N_("There is no mark yet. Grade the upload again, or mark each question in overrides.csv."),
    ),
    "outdated": (N_("The lab has changed"), N_("There is no mark yet. Grade the upload again.")),
    "partial": (
        N_("The latest upload holds no work"),
        N_("An earlier one counts. Confirm that it should."),
    ),
    "late": (
        N_("Days late unknown"),
        N_("Nothing was taken. Give the days in overrides.csv, with late as the question."),
    ),
    "stale_override": (
        N_("The upload or the points changed after an override"),
        N_("The override still applies. Delete its line, or edit its comment to confirm it."),
    ),
    "which_upload": (
        N_("An override may be meant for another upload"),
        N_("In overrides.csv, write the number of its upload after the name: #1 for the first."),
    ),
    # The notes on these say what to do.
    "namesake": (N_("Same name as another student"), ""),
    "undated": (N_("Unreadable date"), ""),
    "unplaced": (N_("Owner unknown"), ""),
    "several_works": (N_("May hold several students' work"), ""),
    "split": (N_("May be part of one student's work"), ""),
    "not_in_export": (N_("Not in the gradebook's export"), ""),
    "group": (N_("Group work"), ""),
    "draft": (N_("A draft"), ""),
    "locked": (N_("Grade locked or excused"), ""),
}


def in_words(status: str) -> tuple[str, str]:
    meaning, advice = WORDS.get(status, (status, ""))
    return _(meaning), _(advice)

"""Name what is wrong with a definition, but only where its failures prove it."""

import ast
from dataclasses import dataclass, field

from .compare import Failure, Outcomes, evaluated, failures_in, same_numbers, variables
from .language import N_
from .matching import core_matches, exact_matches, fingerprint, told_matches
from .model import Fingerprint, Mistake, Part
from .statements import adds_work, is_stub

NOT_WRITTEN = Mistake(
    "not-written",
    N_("This part is not written yet."),
    N_("Did you replace the stub with your code, and save it? In a notebook, run that cell too."),
    "unpriced",
)
UNFINISHED = Mistake(
    "unfinished",
    N_("The function has work in it, but still reaches the stub's raise NotImplementedError."),
    N_("What is left to compute and to return? That takes the place of the raise."),
    "unpriced",
)
NOT_DEFINED = Mistake(
    "not-defined",
    N_("Nothing has this name."),
    N_(
        "Are the names spelled as in the handout? If a method has its own cell, does that cell "
        "end with the unindented line that attaches it to the class, and did you run it?"
    ),
    "unpriced",
)
RETURNS_NOTHING = Mistake(
    "returns-nothing",
    N_("The function returns None."),
    N_("Does every path through it end in a return statement?"),
    "unpriced",
)
WRONG_FORM = Mistake(
    "wrong-form",
    N_("The numbers are right, but their type or shape is not."),
    N_("Which type and shape does the docstring ask for, and which does your last step give?"),
    "slip",
)
CHANGES_ARGUMENT = Mistake(
    "changes-argument",
    N_("The function changes an array that was passed to it."),
    N_("Which of your operations works in place, and whose array is it working on?"),
    "slip",
)
GENERAL_MISTAKES = (
    NOT_WRITTEN,
    UNFINISHED,
    NOT_DEFINED,
    RETURNS_NOTHING,
    WRONG_FORM,
    CHANGES_ARGUMENT,
)


@dataclass
class Finding:
    """All that the checks show about one definition."""

    part: Part
    failures: list[Failure] = field(default_factory=list)
    fingerprint: Fingerprint = field(default_factory=dict)
    mistake: Mistake | None = None
    """The one that is proved."""
    exact: list[Mistake] = field(default_factory=list)
    """Each that would account for every failure. If there are several, none is proved."""
    partial: bool = False
    """Whether `mistake` is recognised on some of the checks only."""

    @property
    def is_wrong(self) -> bool:
        return bool(self.failures or self.mistake)

    @property
    def is_absent(self) -> bool:
        return self.mistake in (NOT_DEFINED, NOT_WRITTEN)

    @property
    def wrong_results(self) -> list[Failure]:
        """The failures, less those whose only fault is a changed argument."""
        return [failure for failure in self.failures if failure.how != "changed"]

    @property
    def fails_throughout(self) -> bool:
        """True if every case of the first check gives a wrong result."""
        first = self.part.checks[0]
        return sum(failure.check is first for failure in self.wrong_results) == len(first.cases)

    @property
    def mistakes(self) -> list[Mistake]:
        named = [self.mistake] if self.mistake else []
        if any(failure.actual.changed for failure in self.failures):
            named.append(CHANGES_ARGUMENT)
        return named


def missing_work(part: Part, outcomes: Outcomes) -> Mistake | None:
    first = part.checks[0]
    actuals = outcomes[first].values()
    raised = {(a.error.type_name, a.error.function) if a.error else None for a in actuals}
    if raised == {("NotImplementedError", part.short_name)}:
        return NOT_WRITTEN
    gives_none = all(actual.returned and actual.form == "none" for actual in actuals)
    return RETURNS_NOTHING if gives_none and first.kind == "agrees" else None


def stub_mistake(finding: Finding, written: ast.AST, given: ast.AST) -> Mistake | None:
    """Return a wrong definition's mistake, now that its text can be compared with the handout's.

    The lines that the handout gives around a stub are no work of the student's.
    """
    if finding.part.is_quiz or not isinstance(written, ast.FunctionDef):
        return finding.mistake
    if finding.mistake is NOT_WRITTEN:
        return UNFINISHED if adds_work(written, given) else NOT_WRITTEN
    return finding.mistake if is_stub(given) or adds_work(written, given) else NOT_WRITTEN


def has_wrong_form(failure: Failure) -> bool:
    expected, actual = failure.case.expected, failure.actual
    if expected is None or actual.error:
        return not failure.check.core  # a property, or later code, may trip on the form itself
    same_words = "text" not in expected.form + actual.form
    return failure.how == "value" and same_words and same_numbers(failure.check, expected, actual)


def symptom(failures: list[Failure]) -> str:
    """Return the id of the mistake that the first check to fail proves, or ""."""
    check = failures[0].check
    own = [failure for failure in failures if failure.check is check]
    if any(failure.how == "raised" for failure in own):
        return ""
    if check.symptom_call:
        ids = {evaluated(check.symptom_call, variables(check, f.case, f.actual)) for f in own}
        is_steady = len(own) == len(check.cases) and len(ids) == 1
        return ids.pop() or "" if is_steady else ""
    return check.symptom


def examine(part: Part, outcomes: Outcomes | None, mistakes: dict[str, Mistake]) -> Finding:
    """Return what the outcomes show. They are None where the definition is missing."""
    if outcomes is None:
        return Finding(part, mistake=NOT_DEFINED)
    failures = failures_in(outcomes)
    finding = Finding(part, failures, fingerprint(failures))
    wrong = finding.wrong_results
    if not wrong or part.is_quiz or any(failure.actual.stopped for failure in wrong):
        return finding
    finding.mistake = missing_work(part, outcomes)
    # The same exception on every input could come from anything.
    if finding.mistake or not any(a.returned for each in outcomes.values() for a in each.values()):
        return finding
    theirs = finding.fingerprint
    finding.exact = [mistakes[id] for id in sorted(exact_matches(part, theirs))]
    if len(finding.exact) == 1:
        finding.mistake = finding.exact[0]
    elif id := symptom(wrong):
        finding.mistake = mistakes[id]
    elif wrong[0].how == "value" and wrong[0].case.expected and all(map(has_wrong_form, wrong)):
        finding.mistake, finding.exact = WRONG_FORM, [WRONG_FORM]
    elif not finding.exact and wrong[0].how == "value":
        matches = told_matches(part, theirs, mistakes) or core_matches(part, theirs)
        if len(matches) == 1:
            finding.mistake, finding.partial = mistakes[matches.pop()], True
    return finding

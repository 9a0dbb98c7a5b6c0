"""Grade a lab's own right and wrong solutions, and say why any does not get its due."""

import copy
import re
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ..checks import storing
from ..checks.compare import how_wrong
from ..checks.feedback import as_text
from ..checks.imports import allowed
from ..checks.model import Check
from ..grading.grades import Grade
from ..grading.grading import grade
from ..intake.files import Entry
from ..lab.lab import MOST_DATA_MB, Lab
from ..lab.loading import KEY
from ..lab.markers import for_students
from ..sandbox.client import Sandbox
from ..sandbox.confine import Confinement
from .variants import FILE, Variants

FAILED = "The audit failed, for the reasons above."
ON_IMPORTS = (
    'To allow a package, name it in questions.py, as in IMPORTS = ["pandas"]. '
    "Helpers of your own belong in the reference, outside its marked regions."
)


@dataclass
class Sample:
    """One of the lab's own solutions, and what is due to it."""

    name: str
    source: str
    total: float | None = None
    """What it must earn, unless one `definition` of it is wrong."""
    definition: str = ""
    mistake: str = ""
    is_sure: bool = False
    """True if making the key showed that it gets its due, so that it need not be graded."""


def samples(lab: Lab) -> Iterator[Sample]:
    """Yield the right solutions, the skeleton, each stub among right code, and the mistakes."""
    variants = Variants(lab.files, lab.solution)
    yield Sample("The reference", lab.solution, total=lab.points)
    for right in variants.right:
        yield Sample(f"{FILE}, line {right.line}: {right.id}", right.source, total=lab.points)
    yield Sample("The skeleton", lab.skeleton(), total=0)
    for name in lab.graded_names:
        source = lab.skeleton(keep=[other for other in lab.graded_names if other != name])
        yield Sample(f"The reference with {name} left unwritten", source, definition=name)
    sure = storing.loads(lab.files[KEY].read_bytes())["sure_ways"]
    needed = {id for question in lab.questions for id in question.needs}
    untried = {part.name for q in lab.questions if q.id in needed for part in q.parts}
    for number, way in enumerate(variants.wrong):
        is_sure = number in sure and way.definition not in untried  # grade one beside a stand-in
        untried.discard(way.definition)
        name = f"{FILE}, line {way.line}: {way.id} in {way.definition}"
        yield Sample(name, way.source, definition=way.definition, mistake=way.id, is_sure=is_sure)


def feedback_shown(result: Grade, ids: list[str]) -> str:
    """Return the feedback on the upload as a whole, and on the questions `ids`."""
    parts = [part for mark in result.marks if mark.id in ids for part in mark.parts]
    texts = [f"{part.name}: {as_text(part.blocks)}" for part in parts if part.blocks]
    texts = [result.fault, as_text(result.notes), *texts]
    if "forbidden-import" in result.diagnoses:
        texts.append(ON_IMPORTS)
    return textwrap.indent("".join(f"\n{text}\n" for text in texts if text), "    ")


def complaint(lab: Lab, sample: Sample, result: Grade) -> str:
    """Return what is wrong with a sample's grade, with its cause, or else ""."""
    lost = [mark.id for mark in result.marks if mark.score < mark.points]
    if set(result.statuses) - {"no_work"}:
        return f"has the status {result.status}.{feedback_shown(result, lost)}"
    if sample.total == 0 and result.total:
        earners = [part.name for part in result.parts if part.score]
        return f"earns {result.total:g}: too much of {', '.join(earners)} is given, or unchecked."
    if sample.total and lost:
        return f"earns {result.total:g}, not {sample.total:g}.{feedback_shown(result, lost)}"
    if not result.public_passed:
        return f"fails the self-checks.\n{as_text(result.public)}"
    if not sample.definition:
        return ""
    if not lost:
        return "loses no points. Add a check that it fails."
    own = [q.id for q in lab.questions for part in q.parts if part.name == sample.definition]
    own = own or lost[:1]  # a given method has no question of its own
    if others := [id for id in lost if id not in own]:
        return (
            f"also loses points in {', '.join(others)}. In questions.py, does {others[0]} come "
            f"after {own[0]}, and have it in its needs?{feedback_shown(result, others[:1])}"
        )
    if sample.mistake and sample.mistake not in result.diagnoses:
        return f"{why_unnamed(lab, sample, result)}{feedback_shown(result, lost)}"
    return ""


def why_unnamed(lab: Lab, sample: Sample, result: Grade) -> str:
    """Return why a known mistake is not given its own name."""
    if result.diagnoses:
        return f"is diagnosed as {', '.join(result.diagnoses)}."
    failed = {name for part in result.parts for name in part.failed}
    checks = [check for check in lab.checks if check.name in failed]
    if checks and all(check.kind == "holds" for check in checks):
        if checks[0].symptom != sample.mistake:
            return (
                f"fails only @holds checks, which name no mistake by themselves. "
                f'Give {checks[0].name} the option symptom="{sample.mistake}".'
            )
        return (
            f"is not named by the symptom of {checks[0].name}. For that, it must reach the assert "
            "with no exception, and pass some @agrees cases that are not public."
        )
    return (
        "is not recognised. Does another mistake fail every case in the same way, or does this "
        "one always raise, or draw at random?"
    )


def catches(lab: Lab) -> dict[str, list[str]]:
    """Return, for each property, the known mistakes that it catches by itself."""
    checks = [check for part in lab.parts if not part.is_quiz for check in part.checks]
    known = [way for part in lab.parts for way in part.known]
    names = [check.name for check in checks if check.kind == "holds"]
    return {name: [*{id: 0 for id, failed in known if name in failed}] for name in names}


def passed_by_a_constant(check: Check) -> int:
    """Return the most cases of a check that one same answer would pass."""
    answers = [case.expected for case in check.cases if case.expected]
    return max(sum(not how_wrong(check, case, each) for case in check.cases) for each in answers)


def warnings(lab: Lab) -> Iterator[str]:
    """Yield what makes a lab weak, but does not fail its audit."""
    for part in (part for part in lab.parts if not part.whole_answer):
        # A few edge cases may well have one answer.
        for check in (c for c in part.checks if c.core or len(c.cases) > 4):
            most = passed_by_a_constant(check) if check.kind == "agrees" else 0
            if most >= max(2, len(check.cases) / 2):
                share = f"{most} of the {len(check.cases)} cases of {check.name}"
                yield f"Warning: a constant {part.name} would pass {share}. Vary their inputs."
    for part in lab.parts:
        compared = [check for check in part.checks if check.kind == "agrees"]
        if not any(check.public for check in part.checks):
            yield f"Warning: {part.name} has no public case, so its self-check passes any code."
        elif compared and not part.whole_answer and all(c.public >= len(c.cases) for c in compared):
            yield f"Warning: every @agrees case of {part.name} is public, so a table would pass."
    for name in (name for name in lab.data_paths if name not in lab.data_files):
        yield f"Warning: graded code cannot read {name}: it gets only {MOST_DATA_MB} MB of data."


def errors_in_files(lab: Lab) -> Iterator[str]:
    """Yield what grading here would not show: an import that another machine lacks, or a leak."""
    for check in lab.checks:
        code = "\n".join([check.setup, check.assertion_helpers, check.symptom_helpers])
        for name in re.findall(r"(?m)^(?:from|import) ([\w.]+)", code):
            if not allowed(name, lab.imports):
                yield f"The check {check.name} uses {name}, which the grader lacks. {ON_IMPORTS}"
    for name, path in lab.files.items():
        if name in ("guide.md", "rules.md", "properties.py") or name.startswith("handout/"):
            for_students(path)


def audit(lab: Lab, confinement: Confinement) -> tuple[bool, str]:
    """Return whether all is well, and the report."""
    lab = replace(lab, questions=copy.deepcopy(lab.questions))
    for check in lab.checks:
        check.secret = False  # the author sees every cause
    errors, everything, failed = [*dict.fromkeys(errors_in_files(lab))], [*samples(lab)], []
    sandbox = Sandbox(confinement, lab.imports)
    with tempfile.TemporaryDirectory() as folder, closing(sandbox):
        path, due = Path(folder, f"{lab.module}.py"), [s for s in everything if not s.is_sure]
        for sample in tqdm(due, unit=" solutions", disable=None, leave=False):
            path.write_text(sample.source, encoding="utf-8")
            public = sample.source == lab.solution  # as on Gradescope
            upload, search = [Entry(path.name, path)], sample.total == 0
            found = complaint(
                lab, sample, grade(upload, lab, sandbox, public=public, search=search)
            )
            if found and sample.mistake:  # some are named only once the slow search confirms them
                found = complaint(lab, sample, grade(upload, lab, sandbox))
            if found:
                failed.append(f"{sample.name} {found}")
                if public:  # the others would all fail for that cause
                    return False, "\n".join([*errors, *failed, FAILED])
    lines = [*warnings(lab)]
    for name, ids in catches(lab).items():
        more = f" and {len(ids) - 3} more" if len(ids) > 3 else ""
        if ids:
            lines.append(f"The property {name} catches, by itself: {', '.join(ids[:3])}{more}")
        else:
            errors.append(f"The property {name} catches no known mistake. Add one to {FILE}.")
    count = f"{len(everything) - len(failed)} of {len(everything)} solutions got their due."
    lines += [*errors, *failed, count, FAILED] if errors or failed else [count]
    return not (errors or failed), "\n".join(lines)

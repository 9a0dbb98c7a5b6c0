"""Grade a lab's own right and wrong solutions, and list those that do not get their due."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ..grading.grades import Grade
from ..grading.grading import grade
from ..intake.files import Entry
from ..lab.lab import Lab
from ..sandbox.client import Sandbox
from ..sandbox.confine import Confinement
from .variants import Variants


@dataclass
class Sample:
    name: str
    source: str
    total: float | None = None
    """What it must earn, if it is not a mistake."""
    mistake: str = ""
    definition: str = ""


def samples(lab: Lab) -> Iterator[Sample]:
    variants = Variants(lab.files, lab.solution)
    for name, source in variants.right.items():
        yield Sample(f"right-{name}", source, lab.points)
    yield Sample("skeleton", lab.skeleton(), 0)
    for number, wrong in enumerate(variants.wrong):
        yield Sample(f"{wrong.id}-{number}", wrong.source, None, wrong.id, wrong.definition)


def complaint(lab: Lab, sample: Sample, result: Grade) -> str | None:
    usual = ["no_work"] if sample.total == 0 else []
    if result.statuses != usual:
        return f"has the status {result.status}\n{result.fault}".strip()
    if not sample.mistake:
        if result.total == sample.total:
            return None
        failed = [name for mark in result.marks for part in mark.parts for name in part.failed]
        return f"earns {result.total:g}, not {sample.total:g}. It fails: {', '.join(failed)}"
    lost = [mark.id for mark in result.marks if mark.score < mark.points]
    own = [q.id for q in lab.questions for part in q.parts if part.short_name == sample.definition]
    if len(lost) != 1 or own and lost != own:  # a given method has no question of its own
        if not lost:
            return f"in {sample.definition} loses no points. Add a check that it fails."
        return (
            f"in {sample.definition} loses points in {', '.join(lost)}. "
            "In questions.py, does each later question have the earlier one in its needs?"
        )
    if sample.mistake not in result.diagnoses:
        named = ", ".join(result.diagnoses) or "nothing: does another mistake fail in the same way?"
        return f"in {sample.definition} is diagnosed as {named}"
    return None


def catches(lab: Lab) -> dict[str, list[str]]:
    """For each property, the known mistakes that it catches by itself."""
    checks = [check for part in lab.parts if not part.is_quiz for check in part.checks]
    found: dict[str, list[str]] = {check.name: [] for check in checks if check.kind == "holds"}
    for part in lab.parts:
        for id, fingerprint in part.known:
            for name in fingerprint:
                if name in found and id not in found[name]:
                    found[name].append(id)
    return found


def audit(lab: Lab, confinement: Confinement) -> tuple[bool, str]:
    """Whether all is well, and the report."""
    everything, complaints = [*samples(lab)], []
    with tempfile.TemporaryDirectory() as folder, closing(Sandbox(confinement)) as sandbox:
        path = Path(folder, f"{lab.module}.py")
        for sample in tqdm(everything, unit=" solutions", disable=None, leave=False):
            path.write_text(sample.source, encoding="utf-8")
            result = grade([Entry(path.name, path)], lab, sandbox, search=False)
            if found := complaint(lab, sample, result):
                complaints.append(f"{sample.name} {found}")
    caught, lines = catches(lab), []
    for name, ids in caught.items():
        if ids:
            more = f" and {len(ids) - 3} more" if len(ids) > 3 else ""
            lines.append(f"The property {name} catches, by itself: {', '.join(ids[:3])}{more}")
        else:
            lines.append(f"The property {name} catches no known mistake. Add one that breaks it.")
    count = f"{len(everything) - len(complaints)} of {len(everything)} solutions got their due."
    return not complaints and all(caught.values()), "\n".join([*lines, *complaints, count])

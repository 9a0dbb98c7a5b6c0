"""Grade a lab's own right and wrong solutions, and list those that do not get their due."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..classroom.pool import grade_all
from ..intake.files import Entry
from ..marking.grades import Grade
from ..sandbox.confine import Confinement
from ..selfcheck.model import Mistake
from .lab import Lab


@dataclass
class Sample:
    name: str
    source: str
    total: float | None = None
    """What it must earn, if it is not a mistake."""
    mistake: Mistake | None = None
    definition: str = ""


def samples(lab: Lab) -> Iterator[Sample]:
    for name, variant in lab.right_solutions().items():
        yield Sample(f"right-{name}", variant.source, lab.points)
    yield Sample("skeleton", lab.skeleton(), 0)
    for number, (mistake, definition, variant) in enumerate(lab.wrong_solutions()):
        yield Sample(f"{mistake.id}-{number}", variant.source, None, mistake, definition)


def complaint(lab: Lab, sample: Sample, grade: Grade) -> str | None:
    if grade.statuses != ["no_work"] * (sample.total == 0):
        return f"has the status {grade.status}\n{grade.fault}".strip()
    if sample.mistake is None:
        return (
            None if grade.total == sample.total else f"earns {grade.total:g}, not {sample.total:g}"
        )
    lost = [mark.id for mark in grade.marks if mark.score < mark.points]
    own = [q.id for q in lab.questions for part in q.parts if part.short_name == sample.definition]
    if len(lost) != 1 or own and lost != own:  # a given method has no question of its own
        return f"in {sample.definition} loses points in {lost or 'no question'}"
    if grade.diagnoses != [sample.mistake.id]:
        return f"in {sample.definition} is diagnosed as {grade.diagnoses or 'nothing'}"
    return None


def audit(lab: Lab, confinement: Confinement) -> tuple[int, list[str]]:
    """How many solutions were graded, and what is wrong."""
    everything = [*samples(lab)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{sample.name}.py") for sample in everything]
        for path, sample in zip(paths, everything):
            path.write_text(sample.source, encoding="utf-8")
        grades = grade_all(lab, [[Entry(path.name, path)] for path in paths], confinement)
        found = {index: complaint(lab, everything[index], grade) for index, grade in grades}
    return len(everything), [f"{everything[i].name} {found[i]}" for i in sorted(found) if found[i]]

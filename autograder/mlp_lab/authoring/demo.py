"""A small class, made from a lab's own right and wrong solutions."""

from pathlib import Path

from ..lab.lab import Lab
from .audit import samples

WRONG = 9


def write_class(lab: Lab, folder: Path) -> None:
    everything = [*samples(lab)]
    first_ways = {sample.mistake: sample for sample in reversed(everything) if sample.mistake}
    wrong = [*first_ways.items()][:: len(first_ways) // WRONG or 1]
    for name, sample in [*((s.name, s) for s in everything if not s.mistake), *wrong]:
        (folder / name).mkdir()
        (folder / name / f"{lab.module}.py").write_text(sample.source, encoding="utf-8")
    (folder / "report-only").mkdir()
    (folder / "report-only" / "report.pdf").touch()

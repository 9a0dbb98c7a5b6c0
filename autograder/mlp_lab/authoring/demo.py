"""Write a small class, made from a lab's own right and wrong solutions."""

from pathlib import Path

from ..lab.lab import Lab
from .variants import Variants

WRONG = 9


def write_class(lab: Lab, folder: Path) -> None:
    variants = Variants(lab.files, lab.solution)
    first_ways = {way.id: way.source for way in reversed(variants.wrong)}
    sources = dict([*first_ways.items()][:: len(first_ways) // WRONG or 1])
    sources |= {f"right-{right.id}": right.source for right in variants.right}
    sources |= {"right-reference": lab.solution, "skeleton": lab.skeleton()}
    for name, source in sources.items():
        (folder / name).mkdir()
        (folder / name / f"{lab.module}.py").write_text(source, encoding="utf-8")
    (folder / "report-only").mkdir()
    (folder / "report-only" / "report.pdf").touch()

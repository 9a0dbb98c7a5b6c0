"""`python benchmarks/agreement.py FOLDER... [-v]` compares the grader's marks with two markers'.

A FOLDER has programs.toml, whose entries give a function's `code`, its markers' `marks` (shares)
and its faulty `lines`. It is named after a built-in lab, or has a lab of its own in lab/.
"""

import sys
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import correlation, fmean
from typing import NamedTuple

import tomli
from mlp_lab.grading.grading import grade
from mlp_lab.intake.files import Entry
from mlp_lab.lab.lab import Lab
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import definitions
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement


class Attempt(NamedTuple):
    id: str
    source: str
    points: float
    marks: list[float]
    lines: set[int]


class Comparison(NamedTuple):
    attempt: Attempt
    ours: float
    theirs: float
    shown: set[int]
    is_explained: bool


def lab_of(folder: Path) -> Lab:
    return load(folder / "lab" if (folder / "lab").exists() else folder.name)


def attempts(folder: Path) -> Iterator[Attempt]:
    """Yield each program as a whole upload: in a built-in lab, the reference's other functions."""
    lab = lab_of(folder)
    for each in tomli.loads((folder / "programs.toml").read_text(encoding="utf-8"))["program"]:
        source, points, above = each["code"], lab.points, 0
        if not (folder / "lab").exists():
            part = next(p for p in lab.parts if source.startswith(f"def {p.short_name}("))
            old, lines = definitions(lab.solution)[part.name], lab.solution.split("\n")
            points, above = part.points, old.lineno - 1
            lines[above : old.end_lineno] = [textwrap.indent(source, " " * old.col_offset)]
            source = "\n".join(lines)
        yield Attempt(each["id"], source, points, each["marks"], {n + above for n in each["lines"]})


def compared(folder: Path) -> Iterator[Comparison]:
    lab = lab_of(folder)
    with closing(Sandbox(Confinement.LANDLOCK)) as sandbox, tempfile.TemporaryDirectory() as files:
        for attempt in attempts(folder):
            path = Path(files, f"{lab.module}.py")
            path.write_text(attempt.source, encoding="utf-8")
            result = grade([Entry(path.name, path)], lab, sandbox)
            yield Comparison(
                attempt,
                ours=1 - (lab.points - result.total) / attempt.points,
                theirs=fmean(attempt.marks),
                shown={int(line.split(":")[-1]) for mark in result.marks for line in mark.lines},
                is_explained=not any(p.is_unexplained for m in result.marks for p in m.parts),
            )


def main() -> None:
    rows = [row for name in sys.argv[1:] if name != "-v" for row in compared(Path(name))]
    for row in rows if "-v" in sys.argv else ():
        print(f"{row.attempt.id} {row.ours:.2f} {row.theirs:.2f}", row.shown, row.attempt.lines)
    hits = [bool(row.shown & row.attempt.lines) for row in rows]
    figures = {
        "mean difference from the markers": fmean(abs(r.ours - r.theirs) for r in rows),
        "theirs from each other": fmean(max(r.attempt.marks) - min(r.attempt.marks) for r in rows),
        "within a quarter": fmean(round(abs(r.ours - r.theirs), 6) <= 0.25 for r in rows),
        "correlation": correlation([r.ours for r in rows], [r.theirs for r in rows]),
        "zero, where they give 0.4 or more": fmean(r.ours < 0.01 and r.theirs >= 0.4 for r in rows),
        "explained": fmean(row.is_explained for row in rows),
        "shown a faulty line": fmean(hits),
        "shown only other lines": fmean(bool(r.shown) and not hit for r, hit in zip(rows, hits)),
    }
    print(f"{len(rows)} programs")
    for title, figure in figures.items():
        print(f"  {title:36}{figure:6.3f}")


if __name__ == "__main__":
    main()

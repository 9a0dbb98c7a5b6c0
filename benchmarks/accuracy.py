"""`python benchmarks/accuracy.py LAB FOLDER [-v]` measures lines and credit on labelled faults.

FOLDER holds right solutions in styles/, nonsense in junk/, and faults.toml, whose entries each
break one style in one place. Two small faults of one style and question also make a pair.
"""

import difflib
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import tomli
from mlp_lab.grading.grades import Grade
from mlp_lab.grading.grading import grade
from mlp_lab.intake.files import Entry
from mlp_lab.lab.lab import Lab
from mlp_lab.lab.loading import load
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement
from mlp_lab.startup import tune

SMALL = ("token", "statement", "typo")


@dataclass
class Sample:
    id: str
    kind: str
    source: str
    question: str = ""
    note: str = ""
    lines: set[int] = field(default_factory=set)


def faulty_lines(right: str, wrong: str) -> set[int]:
    """Those that differ or, where something is missing, the two beside the gap."""
    found: set[int] = set()
    matcher = difflib.SequenceMatcher(None, right.split("\n"), wrong.split("\n"), autojunk=False)
    for change, _first, _last, start, end in matcher.get_opcodes():
        if change != "equal":
            found.update(range(start + 1, end + 1) if end > start else [start, start + 1])
    return found


def with_faults(folder: Path, faults: list[dict[str, str]]) -> Iterator[Sample]:
    """Nothing where two faults overlap."""
    right = wrong = (folder / f"styles/{faults[0]['style']}.py").read_text(encoding="utf-8")
    for fault in faults:
        if wrong.count(fault["old"]) != 1:
            return
        wrong = wrong.replace(fault["old"], fault["new"])
    id, note = "+".join(f["id"] for f in faults), " + ".join(f["note"] for f in faults)
    kind = "pair" if len(faults) == 2 else faults[0]["kind"]
    yield Sample(id, kind, wrong, faults[0]["question"], note, faulty_lines(right, wrong))


def samples(folder: Path) -> Iterator[Sample]:
    together = defaultdict(list)
    for fault in tomli.loads((folder / "faults.toml").read_text(encoding="utf-8"))["fault"]:
        yield from with_faults(folder, [fault])
        if fault["kind"] in ("token", "statement"):
            together[fault["style"], fault["question"]].append(fault)
    for faults in together.values():
        for first in range(0, len(faults) - 1, 2):
            yield from with_faults(folder, faults[first : first + 2])
    for kind, name in (("right", "styles"), ("junk", "junk")):
        for path in sorted(folder.glob(f"{name}/*.py")):
            yield Sample(f"{kind}-{path.stem}", kind, path.read_text(encoding="utf-8"))


def graded(lab: Lab, everything: list[Sample]) -> Iterator[tuple[Sample, Grade, float]]:
    """With the processor time of each."""
    with tempfile.TemporaryDirectory() as name, closing(Sandbox(Confinement.LANDLOCK)) as sandbox:
        path = Path(name, f"{lab.module}.py")
        for sample in everything:
            path.write_text(sample.source, encoding="utf-8")
            start = time.process_time() + sandbox.cpu_seconds
            result = grade([Entry(path.name, path)], lab, sandbox)
            yield sample, result, time.process_time() + sandbox.cpu_seconds - start


def lines_shown(result: Grade) -> set[int]:
    return {int(line.rpartition(":")[2]) for mark in result.marks for line in mark.lines}


def share_kept(sample: Sample, result: Grade) -> float:
    return next((m.score / m.points for m in result.marks if m.id == sample.question), 1)


def lost_in(result: Grade) -> list[str]:
    return [mark.id for mark in result.marks if mark.score < mark.points]


def summary(results: list[tuple[Sample, Grade]]) -> dict[str, str]:
    def count(flags: list[bool]) -> str:
        return f"{sum(flags)} of {len(flags)}"

    small = [(s, r) for s, r in results if s.kind in SMALL]
    pairs = [(s, r) for s, r in results if s.kind == "pair"]
    shown = [(bool(lines_shown(r)), bool(lines_shown(r) & s.lines)) for s, r in small]
    return {
        "small faults shown at their own line": count([own for _any, own in shown]),
        "small faults shown only at another line": count([some and not own for some, own in shown]),
        "small faults keeping half": count([share_kept(s, r) >= 0.5 for s, r in small]),
        "pairs keeping half": count([share_kept(s, r) >= 0.5 for s, r in pairs]),
        "pairs shown at a line of theirs": count(
            [bool(lines_shown(r) & s.lines) for s, r in pairs]
        ),
        "best total of junk": f"{max(r.total for s, r in results if s.kind == 'junk'):g}",
        "points lost in exactly the faulty question": count(
            [lost_in(r) == [s.question] for s, r in results if s.question]
        ),
        "right solutions with full marks": count(
            [not lost_in(r) for s, r in results if s.kind == "right"]
        ),
    }


def main() -> None:
    tune()
    results = []
    for sample, result, seconds in graded(load(sys.argv[1]), [*samples(Path(sys.argv[2]))]):
        results.append((sample, result))
        if "-v" in sys.argv:
            lines = f"{sorted(lines_shown(result))} for {sorted(sample.lines)}"
            print(sample.id, sample.kind, result.total, f"{seconds:.2f} s", lines, sample.note)
            print("   ", *result.diagnoses, *result.statuses)
    for title, figure in summary(results).items():
        print(f"{title:46}{figure:>12}")


if __name__ == "__main__":
    main()

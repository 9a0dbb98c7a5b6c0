"""`python benchmarks/speed.py [LAB...] [FOLDER...]` times the grader against stock Otter.

Each FOLDER has marked programs, as for agreement.py, to time besides those of benchmarks/marked.
Linux only, on an idle core, in about five minutes a lab. Times are processor time, with every
child process counted.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from accuracy import SMALL, Sample, samples
from agreement import attempts
from mlp_lab.cli import LABS
from mlp_lab.lab.loading import load
from playwright.sync_api import sync_playwright

BIN = Path(sys.executable).parent
FAULTS = Path(__file__).with_name("faults")
MARKED = Path(__file__).with_name("marked")
EMPTY_TEST = """
from otter.test_files import test_case
OK_FORMAT, name = False, "q"
@test_case(points=1)
def test(): pass
"""

Row = tuple[str, str, float]
"""What was measured, its target, and the figure."""


class Cost(NamedTuple):
    seconds: float
    memory: float


def run(*command: object, cwd: Path, times: int = 1) -> Cost:
    costs = []
    for _time in range(times):
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([*map(str, command)], cwd=cwd, stdout=quiet, stderr=quiet)
        _pid, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss))
    return Cost(*map(median, zip(*costs)))


def baseline(folder: Path) -> float:
    (folder / "tests").mkdir()
    (folder / "tests/q.py").write_text(EMPTY_TEST)
    (folder / "empty.py").write_text("")
    run(BIN / "otter", "generate", cwd=folder)
    return run(BIN / "otter", "run", "empty.py", cwd=folder, times=5).seconds


class Benchmark:
    def __init__(self, lab: str, folder: Path, base: float) -> None:
        self.lab, self.folder, self.base = load(lab), folder, base
        everything = [*samples(FAULTS / lab)]
        self.right = [sample for sample in everything if sample.kind == "right"]
        self.wrong = [sample for sample in everything if sample.kind not in ("right", "junk")]
        random.Random(0).shuffle(self.wrong)
        self.upload = folder / "submission/right.py"
        self.upload.parent.mkdir()
        self.upload.write_text(self.lab.solution)

    def mlp_lab(self, *arguments: object, times: int = 1) -> Cost:
        return run(
            BIN / "mlp-lab", *arguments, "--lab", self.lab.name, cwd=self.folder, times=times
        )

    def grade(self, name: str, members: list[Sample], first: int = 0, alike: bool = False) -> Cost:
        """Grade a Canvas download, with its export. Unless `alike`, no two files are the same."""
        download = Path(tempfile.mkdtemp(dir=self.folder))
        for number, sample in enumerate(members, start=first):
            file = f"student{number}_{40000 + number}_{90000 + number}_{self.lab.module}.py"
            (download / file).write_text(sample.source + ("" if alike else f"\n# {number}\n"))
        rows = [f"Student {n},{40000 + n},A00," for n in range(first + len(members))]
        export = self.folder / f"{name}.csv"
        export.write_text("\n".join(["Student,ID,Section,Lab (7001)", *rows]))
        return self.mlp_lab("grade", download, "--out", name, "--gradebook", export, "--jobs", 1)

    def mixed(self, wrong: list[Sample]) -> list[Sample]:
        return wrong + [*islice(cycle(self.right), len(wrong) // 2)]

    def classes(self) -> Iterator[Row]:
        slips = self.mixed([sample for sample in self.wrong if sample.kind in SMALL])
        speed = self.base * len(slips) / self.grade("slips", slips).seconds
        yield f"grade, {len(slips)}, 2/3 with a single slip: times faster", ">= 10", speed
        right = [*islice(cycle(self.right), 60)]
        speed = self.base * len(right) / self.grade("right", right).seconds
        yield "grade, 60 right submissions: times faster", ">= 20", speed
        twelve = self.mixed(self.wrong[:8])
        small, large = self.grade("small", twelve), self.grade("large", 10 * twelve)
        yield "ten times the class: time", "<= 10.5", large.seconds / small.seconds
        yield "ten times the class: peak memory", "1", large.memory / small.memory
        with (self.folder / "large/overrides.csv").open("a") as file:
            file.write(f"40001,{self.lab.questions[0].id},1,Regraded\n")
        override = self.mlp_lab("grade", "--out", "large")
        yield (
            "120 graded, an override: share of first run",
            "<= 0.1",
            override.seconds / large.seconds,
        )
        late = self.grade("large", self.mixed(self.wrong[8:10]), first=120)
        yield (
            "120 graded, 3 late uploads: share of first run",
            "<= 0.1",
            late.seconds / large.seconds,
        )

    def single_uploads(self) -> Iterator[Row]:
        check = self.mlp_lab("check", self.upload, times=5).seconds
        yield "check, right, from cold: times faster", ">= 5", self.base / check
        yield (
            "build: share of baseline",
            "",
            self.mlp_lab("build", "--out", ".").seconds / self.base,
        )
        zipfile.ZipFile(self.folder / self.lab.name / "autograder.zip").extractall(
            self.folder / "source"
        )
        (self.folder / "venv").symlink_to(sys.prefix)
        run(sys.executable, "-m", "compileall", "source/files", cwd=self.folder)  # as setup.sh does
        container = run("bash", "source/run_autograder", cwd=self.folder, times=5).seconds
        yield "run_autograder, right, from cold: times faster", ">= 5", self.base / container
        times = []
        for sample in self.wrong[:20]:
            (self.folder / "wrong.py").write_text(sample.source)
            times.append(self.mlp_lab("check", "wrong.py").seconds)
        yield (
            "check, wrong, 90th percentile: times faster",
            ">= 1",
            self.base / quantiles(times, n=10)[-1],
        )

    def notebooks(self) -> Iterator[Row]:
        with zipfile.ZipFile(self.folder / self.lab.name / "handout-en.zip") as handout:
            notebook = json.loads(handout.read(f"{self.lab.module}.ipynb"))
        code = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
        times = []
        for copies in (1, 10):
            cells = copies * notebook["cells"] + [code | {"source": self.lab.solution}]
            (self.folder / "work.ipynb").write_text(json.dumps(notebook | {"cells": cells}))
            times.append(self.mlp_lab("check", "work.ipynb", times=3).seconds)
        yield "check, right notebook: times faster", "", self.base / times[0]
        yield "check, ten times the notebook: time", "<= 10", times[1] / times[0]

    def other_commands(self) -> Iterator[Row]:
        new = run(BIN / "mlp-lab", "new", "copy", "--from", self.lab.name, cwd=self.folder)
        yield "new: share of baseline", "", new.seconds / self.base
        with (self.folder / f"copy/solution/{self.lab.module}.py").open("a") as file:
            file.write("\nEDITED = True\n")
        audit = run(BIN / "mlp-lab", "audit", "--lab", "./copy", cwd=self.folder)
        yield "audit after an edit of the reference: share", "<= 8", audit.seconds / self.base

    def pages(self) -> Iterator[Row]:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for size in 300, 3000:
                members = size // 12 * self.mixed(self.wrong[:8])
                cost = self.grade(f"of{size}", members, alike=True)
                yield f"grade, {size} copies of 12: share of baseline", "", cost.seconds / self.base
                for name in "report", "marking":
                    page, start = browser.new_page(), time.perf_counter()
                    page.goto((self.folder / f"of{size}/{name}.html").as_uri())
                    page.screenshot()
                    yield f"{name}.html of {size}: clock seconds", "", time.perf_counter() - start


def marked_class(marked: Path, base: float) -> Row:
    """Time `grade` on a folder of marked programs, whose lab's cases are already drawn."""
    has_own_lab = (marked / "lab").exists()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "class").mkdir()
        for count, attempt in enumerate(attempts(marked), start=1):
            Path(folder, f"class/student{count}.py").write_text(attempt.source, encoding="utf-8")
        lab = marked.resolve() / "lab" if has_own_lab else marked.name
        options = "--lab", lab, "--out", "out", "--platform", "none", "--jobs", 1
        cost = run(BIN / "mlp-lab", "grade", "class", *options, cwd=Path(folder))
    title = f"grade, {count} marked in {marked.name}: times faster"
    return title, ">= 8" if has_own_lab else ">= 2", base * count / cost.seconds


def show(title: str, target: str, figure: float) -> None:
    print(f"  {title:52}{target:>8}{figure:9.2f}", flush=True)


def main() -> None:
    os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"  # where Otter looks for its kernel
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    labs = [name for name in sys.argv[1:] or LABS if name in LABS]
    folders = [MARKED / lab for lab in labs] + [Path(n) for n in sys.argv[1:] if n not in LABS]
    with tempfile.TemporaryDirectory() as otter:
        base = baseline(Path(otter))
    print(f"Marked programs, against a baseline of {base:.2f} s")
    for marked in folders:
        show(*marked_class(marked, base))
    for lab in labs:
        print(lab)
        with tempfile.TemporaryDirectory() as folder:
            on = Benchmark(lab, Path(folder), base)
            for rows in (on.single_uploads, on.classes, on.notebooks, on.other_commands, on.pages):
                for row in rows():
                    show(*row)


if __name__ == "__main__":
    main()

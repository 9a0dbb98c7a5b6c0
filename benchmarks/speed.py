"""`python tests/benchmark.py` times the grader against stock Otter running an empty test.

Linux only; it needs two idle cores and about six minutes. Figures are processor time on one
core, with every child process counted, except the one that compares two cores with one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

from classes import submissions, write_class
from mlp_lab.cli import LABS
from mlp_lab.intake.files import Entry
from mlp_lab.lab.lab import load
from mlp_lab.lab.solution import solution
from mlp_lab.marking.grading import grade
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement

CLASS = sys.argv[1] if len(sys.argv) > 1 else "blind-4"
BIN = Path(sys.executable).parent
CORES = sorted(os.sched_getaffinity(0))[:2]
EMPTY_TEST = """
from otter.test_files import test_case
OK_FORMAT, name = False, "q"
@test_case(points=1)
def test(): pass
"""
WARM_CHECK = """
import runpy, sys, time
from selfcheck.notebook import Notebook
env, grader, times = runpy.run_path(sys.argv[1]), Notebook(), []
for question in 2 * grader.ids:
    start = time.process_time()
    assert grader.check(question, env).passed_all
    times.append(time.process_time() - start)
print(max(times[len(grader.ids):]))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    memory: int


def run(*command, cwd, cores=1, times=1):
    costs = []
    for _ in range(times):
        os.sched_setaffinity(0, CORES[:cores])
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        costs.append(
            Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss)
        )
    return Cost(*map(median, zip(*costs)))


def baseline(folder):
    (folder / "tests").mkdir()
    (folder / "tests/q.py").write_text(EMPTY_TEST)
    (folder / "empty.py").write_text("")
    run(BIN / "otter", "generate", cwd=folder)
    return run(BIN / "otter", "run", "empty.py", cwd=folder, times=5).cpu


def students_share(lab, folder, whole):
    with closing(Sandbox(Confinement.LANDLOCK)) as sandbox:
        for upload in folder.iterdir():
            grade([Entry("", upload)], load(lab), sandbox)
        return sandbox.cpu_seconds / whole


def measure(lab, folder, base):
    def mlp_lab(*arguments, **options):
        return run(BIN / "mlp-lab", *arguments, "--lab", lab, cwd=folder, **options)

    entries = submissions(lab, CLASS)
    small, large = (
        write_class(entries, folder / "small"),
        write_class(entries, folder / "large", 10),
    )
    one, one_on_two = (mlp_lab("grade", small, "--out", "out", cores=cores) for cores in (1, 2))
    ten, ten_on_two = (
        mlp_lab("grade", large, "--out", f"out{cores}", cores=cores) for cores in (1, 2)
    )
    (folder / "submission").mkdir()
    right = folder / "submission/right.py"
    right.write_text(solution(load(lab).module))
    mlp_lab("build", "--out", ".")
    for archive, place in [("autograder", "source"), ("handout-en", "handout")]:
        zipfile.ZipFile(folder / lab / f"{archive}.zip").extractall(folder / place)
    (folder / "venv").symlink_to(sys.prefix)
    cold = []
    for _ in range(3):  # as in a new container, the engine has no bytecode yet
        for cache in [*folder.glob("source/**/__pycache__")]:
            shutil.rmtree(cache)
        cold.append(run("bash", "source/run_autograder", cwd=folder).cpu)
    warm = subprocess.check_output(
        [sys.executable, "-c", WARM_CHECK, right], cwd=folder / "handout"
    )
    return {
        ("grade, per submission: times faster", ">= 10"): base * len(entries) / one.cpu,
        ("check, from cold: times faster", ">= 1.5"): base / mlp_lab("check", right, times=3).cpu,
        ("run_autograder, from cold: times faster", ">= 1.5"): base / median(cold),
        ("two cores against one, the class", ">= 1.8"): one.wall / one_on_two.wall,
        ("two cores against one, ten times the class", ">= 1.8"): ten.wall / ten_on_two.wall,
        ("ten times the class: time", "<= 10.5"): ten.cpu / one.cpu,
        ("ten times the class: peak memory", "1"): ten.memory / one.memory,
        ("slowest warm grader.check: share of baseline", "<= 0.25"): float(warm) / base,
        ("--help: share of baseline", "<= 0.1"): run(
            BIN / "mlp-lab", "--help", cwd=folder, times=3
        ).cpu
        / base,
        ("share of grade in students' processes", ""): students_share(lab, small, one.cpu),
    }


def main():
    os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"  # where Otter looks for its kernel
    with tempfile.TemporaryDirectory() as top:
        base = baseline(Path(top))
        results = [measure(lab, Path(tempfile.mkdtemp(dir=top)), base) for lab in LABS]
    print(f"baseline: {base:.2f} s of processor time; class: {CLASS}")
    print(f"{'':46}{'target':>8}", *(f"{lab:>10}" for lab in LABS))
    for row in results[0]:
        print(f"{row[0]:46}{row[1]:>8}", *(f"{result[row]:10.2f}" for result in results))


if __name__ == "__main__":
    main()

"""`check`, `grade`, `otter run` and the zip all take their points from Otter's cases."""

import re
import sys

import pytest
from containers import container, otter_run, run_autograder
from helpers import BIN, gradebook, run, write
from mlp_lab.lab.loading import load
from uploads import swap

RIGHT = load("backprop").solution
# `squared_error` has two faults. The quiz lacks a comma, and one of its eight answers is wrong.
WRONG = swap("** 2).sum(axis=1).mean() / 2", "** 3).sum(axis=1).mean() * 2", RIGHT)
WRONG = swap('"q1": "c",', '"q1": "c"', swap('"q4": "a"', '"q4": "b"', WRONG))
POINTS = {part.name: part.points for part in load("backprop").parts}

# The command, with `assert False` in one case: the last step of `gradients`.
WITH_A_BROKEN_CASE = """
from mlp_lab import cli
from mlp_lab.grading import scoring

def otter_cases(part, credit, whole=scoring.otter_cases):
    *others, (title, points, assertions) = whole(part, credit)
    return [*others, (title, points, ["False"] if part.short_name == "gradients" else assertions)]

scoring.otter_cases = otter_cases
cli.main()
"""


def totals(folder, source, course="", command=(BIN / "mlp-lab",)):
    """The upload's total on each of the four routes."""

    def mlp_lab(*arguments):
        return run(*command, *arguments, "--lab", "backprop", "--course", "course.toml", cwd=folder)

    write(folder, {"class/ann.py": source, "run/ann.py": source, "course.toml": course})
    checked = mlp_lab("check", "class/ann.py")
    mlp_lab("grade", "class", "--out", "out")
    mlp_lab("build", "--out", "built")
    archive = folder / "built/backprop/autograder.zip"
    printed = otter_run(folder / "run/ann.py", archive)
    return [
        float(re.search(r"Total: (\S+) / 100", checked)[1]),
        float(gradebook(folder / "out")["ann"]["total"]),
        float(re.search(r"Total Score: (\S+) / 100", printed)[1]),
        run_autograder(container(folder / "root", archive, {"ann.py": source}))["score"],
    ]


@pytest.mark.parametrize(
    ("course", "one_fault", "two_faults"),
    [
        pytest.param("", 0.75, 0.6, marks=pytest.mark.slow),
        ("[credit]\none_fault = 0.9\ntwo_faults = 0.7", 0.9, 0.7),
    ],
    ids=["default", "own-credit"],
)
def test_wrong_work_has_one_total(tmp_path, course, one_fault, two_faults):
    lost = POINTS["squared_error"] * (1 - two_faults) + POINTS["QUIZ"] * (1 - one_fault * 7 / 8)
    assert totals(tmp_path, WRONG, course) == pytest.approx([100 - lost] * 4, abs=0.005)


@pytest.mark.slow
def test_every_route_falls_with_a_broken_case(tmp_path):
    command = [sys.executable, "-c", WITH_A_BROKEN_CASE]
    assert totals(tmp_path, RIGHT, command=command) == [100 - 25 * 0.25] * 4

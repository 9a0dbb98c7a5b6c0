"""Each labelled submission loses points in exactly its `fails` questions, and as many as pinned."""

import os
import subprocess
import sys

import pytest
from helpers import gradebook, lost, mlp_lab, results, write
from labelled import submissions
from mlp_lab.cli import LABS

ENTRIES = [(lab, entry) for lab in LABS for entry in submissions(lab)]


def case(number, lab, entry):
    is_quick = not entry["fails"] or number % 6 == 0
    marks = [] if is_quick else [pytest.mark.slow]
    return pytest.param(lab, entry, id=f"{lab}-{entry['id']}", marks=marks)


@pytest.mark.parametrize(("lab", "entry"), [case(n, *each) for n, each in enumerate(ENTRIES)])
def test_marked_as_labelled(grade, lab, entry):
    result = grade(entry["source"], lab)
    not_taken = {"concepts"} if entry["id"].startswith("first-") else set()  # it had no quiz
    assert lost(result).keys() - not_taken == set(entry["fails"])
    assert (result.total, result.diagnoses) == (entry["total"], entry["diagnoses"])


@pytest.mark.slow
def test_results_do_not_depend_on_the_job_count_or_the_load(tmp_path):
    wrong = [entry for entry in submissions("backprop") if entry["fails"]][::6]
    folder = write(tmp_path / "class", {f"{e['id']}.py": e["source"] for e in wrong})
    mlp_lab("grade", folder, "--lab", "backprop", "--out", tmp_path / "calm", "--jobs", 1)
    spin = [sys.executable, "-c", "while True: pass"]
    busy = [subprocess.Popen(spin) for _ in range(min(os.cpu_count(), 4))]
    try:
        mlp_lab("grade", folder, "--lab", "backprop", "--out", tmp_path / "busy", "--jobs", 3)
    finally:
        for process in busy:
            process.kill()
            process.wait()
    assert gradebook(tmp_path / "calm") == gradebook(tmp_path / "busy")
    for id in gradebook(tmp_path / "calm"):
        assert results(tmp_path / "calm", id) == results(tmp_path / "busy", id)

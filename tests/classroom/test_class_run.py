"""What a run of `grade` leaves behind: on success, and when it is stopped."""

import os
import re
import signal
import subprocess
import time

import psutil
import pytest
from helpers import BIN, RIGHT, gradebook, mlp_lab, naive, starting, write
from mlp_lab.lab.loading import load
from term import Term, files_in

ENDLESS = starting("train", "while True: pass")


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_endless_run(tmp_path):
    """Returns once student code is running, with every process of the run."""
    write(tmp_path / "endless", {"a.py": ENDLESS, "b.py": ENDLESS + "\n"})
    process = psutil.Popen(
        [BIN / "mlp-lab", "grade", "endless", "--out", "out", "--jobs", "2"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(write(tmp_path / "tmp", {}))},
        start_new_session=True,
        # A shell's background job, as pytest may be, passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
    )
    return process, until(lambda: len(family := process.children(recursive=True)) == 6 and family)


@pytest.mark.parametrize(
    ("stop", "send"),
    [
        (signal.SIGINT, os.killpg),
        pytest.param(signal.SIGKILL, os.kill, marks=pytest.mark.slow),
        pytest.param(signal.SIGKILL, os.killpg, marks=pytest.mark.slow),
    ],
)
def test_a_stopped_run_leaves_no_process_and_the_earlier_output(tmp_path, stop, send):
    mlp_lab("grade", write(tmp_path / "class", {"a.py": RIGHT}), "--out", tmp_path / "out")
    before = files_in(tmp_path / "out")
    process, family = start_endless_run(tmp_path)
    send(process.pid, stop)
    assert b"Traceback" not in process.communicate()[1]
    until(lambda: not any(map(alive, family)))
    assert files_in(tmp_path / "out") == before
    assert [*(tmp_path / "tmp").iterdir()] == []


def test_a_job_that_dies_leaves_blank_scores_not_zeros(tmp_path):
    process, _ = start_endless_run(tmp_path)
    for job in process.children():
        job.kill()
    assert process.wait() == 0
    rows = gradebook(tmp_path / "out").values()
    assert [(row["total"], row["status"]) for row in rows] == [("", "grader_fault")] * 2


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("class", "taken", "report.html was not written by mlp-lab"),
        ("class", "class/out", "inside the class"),
        ("taken/report.html", "out", "a file with the lab's functions"),
        ("empty", "out", "no submission"),
    ],
)
def test_bad_arguments_name_their_cause(tmp_path, monkeypatch, source, out, cause):
    write(tmp_path, {"class/a.py": RIGHT, "taken/report.html": "mine", "empty/.DS_Store": ""})
    term = Term(tmp_path, monkeypatch)
    term.out = out
    assert cause in term.grade(None, source, ok=False)


def test_check_follows_the_course_and_keeps_students_text_harmless(tmp_path):
    shouting = naive(sigmoid="raise ValueError('\\x1b[2J')")
    write(tmp_path, {"a.py": shouting, "course.toml": "out_of = 20\n[points]\nparam_tags = 0"})
    printed = mlp_lab("check", "a.py", "--course", "course.toml", "--lang", "fr", cwd=tmp_path)
    assert printed.endswith("17,65 / 20\n")
    assert "param_tags" not in printed
    assert "\x1b" not in printed


def test_a_lab_that_cannot_be_loaded_is_a_plain_error(tmp_path):
    printed = mlp_lab("build", "--lab", "no-such-lab", "--out", "out", cwd=tmp_path, ok=False)
    assert printed.startswith("Error: ")
    assert "no-such-lab" in printed


def test_real_code_gets_its_line_its_imports_and_its_given_functions(tmp_path):
    given = load("naive-mlp").skeleton(keep=["bce_loss"])
    slip = naive(forward={" + biases": " - biases"})
    line = next(n for n, text in enumerate(slip.split("\n"), 1) if " - biases" in text)
    uploads = {
        "slip.py": slip,
        "uses_yaml.py": "import yaml\n" + starting("sigmoid", "yaml.safe_load('1')"),
        "untouched.py": given,
    }
    write(tmp_path, {"course.toml": 'imports = ["yaml"]\n[points]\nbce_loss = 0'})
    write(tmp_path / "class", uploads)
    mlp_lab("grade", "class", "--out", "out", "--course", "course.toml", cwd=tmp_path)
    rows = gradebook(tmp_path / "out")
    assert {name: (row["total"], row["status"], row["lines"]) for name, row in rows.items()} == {
        "slip": ("80", "ok", f"forward:{line}"),
        "untouched": ("0", "no_work", ""),
        "uses_yaml": ("85", "ok", ""),
    }
    page = (tmp_path / "out/feedback/slip/feedback.html").read_text()
    assert f'<mark data-line="{line}">' in page
    assert "+ biases" not in page
    assert "+ biases" in (tmp_path / "out/marking.html").read_text()
    checked = mlp_lab("check", "class/uses_yaml.py", "--course", "course.toml", cwd=tmp_path)
    assert checked.endswith("85 / 85\n")


@pytest.mark.slow
def test_the_report_names_the_quiz_question_that_was_wrong(tmp_path):
    source = load("backprop").solution + '\nQUIZ = QUIZ | {"q3": "a" if QUIZ["q3"] != "a" else "b"}'
    write(tmp_path, {"class/a.py": source})
    mlp_lab("grade", "class", "--out", "out", "--lab", "backprop", cwd=tmp_path)
    report = (tmp_path / "out/report.html").read_text()
    assert re.findall(r"question (\w+) of the quiz", report) == ["q3"]

"""What a run of `grade` leaves behind: on success, on a second run, and when it is stopped."""

import os
import shutil
import signal
import subprocess
import time

import psutil
import pytest
from helpers import BIN, RIGHT, gradebook, mlp_lab, naive, starting, write
from playwright.sync_api import sync_playwright

ENDLESS = starting("train", "while True: pass")
HOSTILE = "=1+1;<img src=x onerror=alert(1)>é#?\x1b[31m"


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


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
    write(tmp_path / "endless", {"a.py": ENDLESS, "b.py": ENDLESS})
    process = psutil.Popen(
        [BIN / "mlp-lab", "grade", "endless", "--out", "out", "--jobs", "2"],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(write(tmp_path / "tmp", {}))},
        start_new_session=True,
        stderr=subprocess.PIPE,
    )
    return process, until(lambda: len(family := process.children(recursive=True)) == 6 and family)


@pytest.mark.parametrize(
    ("stop", "send"),
    [(signal.SIGINT, os.killpg), (signal.SIGKILL, os.kill), (signal.SIGKILL, os.killpg)],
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


def test_a_second_run_replaces_its_own_files_and_no_other(tmp_path):
    out, folder = tmp_path / "out", write(tmp_path / "class", {"a.py": RIGHT, "b.py": RIGHT})
    mlp_lab("grade", folder, "--out", out)
    write(out, {"notes.txt": "mine"})
    (folder / "b.py").unlink()
    mlp_lab("grade", folder, "--out", out)
    assert [path.name for path in (out / "feedback").iterdir()] == ["a"]
    assert (out / "notes.txt").read_text() == "mine"
    (out / "grades.csv").write_text("edited")
    before = files_in(out)
    assert "grades.csv was not written by mlp-lab" in mlp_lab(
        "grade", folder, "--out", out, ok=False
    )
    assert files_in(out) == before


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("class", "taken", "report.html was not written by mlp-lab"),
        ("class", "class/out", "inside the class"),
        ("class/a.py", "out", "mlp-lab check"),
        ("empty", "out", "no submission"),
    ],
)
def test_bad_arguments_name_their_cause(tmp_path, source, out, cause):
    write(tmp_path, {"class/a.py": RIGHT, "taken/report.html": "mine", "empty/.DS_Store": ""})
    assert cause in mlp_lab("grade", source, "--out", out, cwd=tmp_path, ok=False)


@pytest.fixture(scope="module")
def hostile_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    shouting = naive(sigmoid="raise ValueError('<script>document.write(6 * 7)</script>\\x1b[2J')")
    write(folder / "class", {f"{HOSTILE}.py": shouting, "b/report.pdf": ""})
    mlp_lab("grade", "class", "--out", "out", "--lang", "fr", cwd=folder)
    return folder


def test_students_text_stays_text_in_csv_and_terminal(hostile_run):
    assert [*gradebook(hostile_run / "out")][0].startswith("'=1+1")
    assert (hostile_run / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "\x1b" not in mlp_lab("check", hostile_run / "class" / f"{HOSTILE}.py")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_report_and_feedback_open_in_a_browser(hostile_run):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((hostile_run / "out/report.html").as_uri())
        assert page.locator("h2").first.inner_text() == "Needs a human look (1)"
        page.get_by_role("link", name="=1+1").first.click()
        assert "90 / 100" in page.inner_text("body")
        assert "<script>document.write(6 * 7)</script>" in page.inner_text("body")
        assert page.locator("script, img").count() == 0
        assert page.locator("html").get_attribute("lang") == "fr"

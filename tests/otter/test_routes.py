"""`grade`, `run_autograder` and `otter run` give each upload the same, right, total."""

import json
import os
import pickle
import tempfile
from pathlib import Path

import pytest
from containers import PATH, container, otter_run, run_autograder
from helpers import (
    RIGHT,
    WITHOUT_LANDLOCK,
    mlp_lab,
    naive,
    results,
    run,
    starting,
    unzip,
    write,
)
from mlp_lab.cli import LABS
from mlp_lab.lab.loading import load
from uploads import UPLOADS, notebook

COURSE = """late_percent_per_day = 10
out_of = 20
imports = ["pandas"]
[points]
param_tags = 0
train = 55
"""


@pytest.fixture(scope="module")
def course_zip(tmp_path_factory):
    out = write(tmp_path_factory.mktemp("course"), {"course.toml": COURSE})
    mlp_lab("build", "--out", out, "--course", out / "course.toml")
    return out / "naive-mlp/autograder.zip"


def set_up(archive, root):
    """Runs setup.sh with only the files that `otter grade`'s Dockerfile has copied by then."""
    unzip(archive, root / "zip")
    early = [root / "zip/setup.sh", *(root / "zip").glob("requirements.*")]
    write(root / "source", {path.name: path.read_bytes() for path in early})
    run("bash", root / "source/setup.sh", env=PATH)
    return root / "venv"


def scored(data):
    return {t["name"]: (t["score"], t["max_score"]) for t in data["tests"] if "score" in t}


@pytest.mark.slow
def test_awkward_uploads_get_the_same_scores_on_both_routes(built, tmp_path):
    names = [*dict.fromkeys([*[*UPLOADS][::3], "syntax-error-in-train", "patches-otter"])]
    for name in names:
        write(tmp_path / "class" / name, UPLOADS[name][1])
    mlp_lab("grade", tmp_path / "class", "--out", tmp_path / "out")
    for name in names:
        due, files = UPLOADS[name]
        root = container(tmp_path / name, built / "naive-mlp/autograder.zip", files)
        ours, theirs = results(tmp_path / "out", name), run_autograder(root)
        assert (scored(ours), ours["score"]) == (scored(theirs), theirs["score"])
        assert ours["score"] >= due  # the search for a fix may add partial credit


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_the_zip_grades_its_lab_and_otter_can_read_the_result(built, tmp_path, lab):
    for total, source in [(100, load(lab).solution), (0, load(lab).skeleton())]:
        root = container(tmp_path / str(total), built / lab / "autograder.zip", {"a.py": source})
        data = run_autograder(root)
        assert (data["score"], data["tests"][0]["status"]) == (
            total,
            "passed" if total else "failed",
        )
        pickled = (root / "results/results.pkl").read_bytes()
        assert b"mlp_lab" not in pickled
        assert (pickle.loads(pickled).total, pickle.loads(pickled).possible) == (total, 100)


def test_the_zip_follows_the_course_and_the_students_own_due_date(course_zip, tmp_path):
    root = container(tmp_path, course_zip, {"a.py": naive(sigmoid="pass")})
    metadata = {
        "created_at": "2027-02-14T10:04:05.123456-08:00",
        "assignment": {"due_date": "2027-02-01T20:59:00.000000-08:00"},
        "users": [{"name": "A", "assignment": {"due_date": "2027-02-12T20:59:00.000000-08:00"}}],
    }
    write(root, {"submission_metadata.json": json.dumps(metadata)})
    data = run_autograder(root)
    assert [*scored(data).values()] == [(0, 10), (15, 15), (20, 20), (55, 55)]
    assert data["score"] == 14.4
    assert "costs 20% of the mark" in data["output"]
    assert pickle.loads((root / "results/results.pkl").read_bytes()).total == 90


def test_the_zip_speaks_the_language_of_the_students_handout(built, tmp_path):
    handout = unzip(built / "naive-mlp/handout-fr.zip", tmp_path / "handout")
    files = {"naive_mlp.py": (handout / "naive_mlp.py").read_bytes()}
    root = container(tmp_path / "root", built / "naive-mlp/autograder.zip", files)
    assert "Diagnostic" in run_autograder(root)["tests"][1]["output"]


def test_students_code_cannot_read_the_zips_solution(built, tmp_path):
    solution = tmp_path / "source/files/mlp_lab_grader/lab/naive_mlp/solution/naive_mlp.py"
    peek = f"try: open({str(solution)!r})\nexcept OSError: pass\nelse: raise SystemExit"
    files = {"a.py": starting("sigmoid", peek)}
    root = container(tmp_path, built / "naive-mlp/autograder.zip", files)
    assert solution.exists()
    assert run_autograder(root)["score"] == 100


@pytest.mark.network
def test_setup_installs_all_that_the_grader_and_the_course_need(course_zip, tmp_path):
    source = "import pandas\n" + starting("sigmoid", "pandas.Series([1]).sum()")
    venv = set_up(course_zip, tmp_path / "image")
    root = container(tmp_path / "root", course_zip, {"a.py": source}, venv)
    assert run_autograder(root)["score"] == 20


def test_only_public_feedback_shows_at_once(built, tmp_path):
    source = naive(sigmoid={"return": "z = np.clip(z, -15, 15) if np.size(z) == 8 else z\nreturn"})
    data = run_autograder(container(tmp_path, built / "naive-mlp/autograder.zip", {"a.py": source}))
    public, *hidden = data["tests"]
    assert (public["visibility"], "score" in public) == ("visible", False)
    assert "once grades are published" in public["output"]
    assert "✓ forward" in public["output"]  # the slip in sigmoid is not in its way
    assert {test["visibility"] for test in hidden} == {"after_published"}
    assert data["score"] == 97.5


@pytest.mark.slow
def test_practice_shows_everything_in_french(tmp_path):
    mlp_lab("build", "--out", tmp_path, "--practice", "--lang", "fr")
    files = {"a.py": naive(forward={" + biases)": ")"})}
    data = run_autograder(
        container(tmp_path / "root", tmp_path / "naive-mlp/autograder.zip", files)
    )
    assert {test["visibility"] for test in data["tests"]} == {"visible"}
    assert "biais" in data["tests"][0]["output"]
    assert "biais" in data["tests"][3]["output"]


def test_a_dead_grader_leaves_results_that_say_so(built, tmp_path):
    root = container(
        tmp_path, built / "naive-mlp/autograder.zip", {"a.py": RIGHT}, tmp_path / "none"
    )
    data = run_autograder(root, ok=False)
    assert "not your fault" in data["output"]
    assert sum(most for _, most in scored(data).values()) == 100


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="containers run as root")
@pytest.mark.parametrize(
    ("act", "total"),
    [
        ("open('{root}/open.txt').read()", 100),
        ("open('{root}/source/files/mlp_lab_grader/lab/naive_mlp/solution/naive_mlp.py')", 97.5),
        ("open('{root}/results/results.json')", 97.5),
        ("open('{root}/submission_metadata.json')", 97.5),
    ],
)
def test_without_landlock_the_container_hides_its_secrets(built, act, total):
    with tempfile.TemporaryDirectory() as name:
        root = write(Path(name), {"open.txt": ""})
        root.chmod(0o755)  # as /autograder is
        files = {"a.py": starting("sigmoid", act.format(root=root))}
        container(root, built / "naive-mlp/autograder.zip", files)
        assert run_autograder(root, *WITHOUT_LANDLOCK)["score"] == total


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lab", "name", "content", "total"),
    [
        ("naive-mlp", "a.py", "\ufeff" + naive(sigmoid="pass") + "while True: pass", 90),
        ("naive-mlp", "a.ipynb", notebook(RIGHT, "exit()", kernel="conda-env"), 100),
        ("backprop", "a.py", load("backprop").solution, 100),
    ],
    ids=range(3),
)
def test_otter_run_agrees(built, tmp_path, lab, name, content, total):
    write(tmp_path, {name: content})
    printed = otter_run(tmp_path / name, built / lab / "autograder.zip")
    assert f"Total Score: {total}.000 / 100.000" in printed

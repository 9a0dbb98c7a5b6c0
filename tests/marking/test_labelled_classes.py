"""Each labelled submission loses points in exactly its `fails` questions."""

import pytest
from classes import DATA, submissions, write_class
from helpers import gradebook, mlp_lab, results
from mlp_lab.cli import LABS
from mlp_lab.lab.lab import load

CLASSES = [(path.parent.name, path.name) for path in sorted(DATA.glob("*/*"))]


@pytest.mark.parametrize(("lab", "name"), CLASSES)
def test_class_is_marked_as_labelled(lab, name, tmp_path):
    entries = submissions(lab, name)
    mlp_lab(
        "grade", write_class(entries, tmp_path / "class"), "--lab", lab, "--out", tmp_path / "out"
    )
    rows = gradebook(tmp_path / "out")
    skipped = "concepts" if name == "first" else None  # that class did not take the quiz
    questions = [question for question in load(lab).questions if question.id != skipped]
    found = {
        id: {q.id for q in questions if float(row[q.id]) < q.points} for id, row in rows.items()
    }
    assert found == {entry["id"]: set(entry["fails"]) for entry in entries}
    assert not [id for id, row in rows.items() if row["total"] == "100" and row["diagnoses"]]
    if lab == "backprop" and name == "first":
        assert rows["right-recursive"]["concepts"] == "2"


def test_results_do_not_depend_on_the_run_or_the_job_count(tmp_path):
    folder = write_class(submissions("naive-mlp", "first")[18::3], tmp_path / "class")
    for jobs in (1, 3):
        mlp_lab("grade", folder, "--out", tmp_path / f"out{jobs}", "--jobs", jobs)
    assert gradebook(tmp_path / "out1") == gradebook(tmp_path / "out3")
    for id in gradebook(tmp_path / "out1"):
        assert results(tmp_path / "out1", id) == results(tmp_path / "out3", id)


@pytest.mark.parametrize("lab", LABS)
def test_audit_is_perfect(lab):
    passed, _, total, *_ = mlp_lab("audit", "--lab", lab).split()
    assert int(passed) == int(total) > 200

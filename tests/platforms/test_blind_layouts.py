"""Ten layouts of a class, written without sight of the grader."""

import runpy

import pytest
from helpers import ROOT, gradebook, mlp_lab, write
from mlp_lab.platforms.names import words
from sample_downloads import opened

CLASSES = runpy.run_path(str(ROOT / "tests/data/classes/make_layouts.py"))["CLASSES"]


def row_of(name, id, submissions):
    """The shortest that has the student's id or, failing that, their name."""
    wanted = set(words(id or name))
    return min((each for each in submissions if wanted <= set(words(each))), key=len)


@pytest.mark.parametrize("layout", CLASSES)
def test_each_student_has_one_row(layout, tmp_path):
    content, expected = CLASSES[layout]
    found = [student.submission for student in opened(tmp_path, content).students]
    assert sorted(found) == sorted(row_of(name, id, found) for name, id, *_ in expected)


@pytest.mark.slow
@pytest.mark.parametrize("layout", CLASSES)
def test_each_row_has_its_total(layout, tmp_path):
    content, expected = CLASSES[layout]
    if isinstance(content, dict):
        write(tmp_path / layout, content)
    else:
        write(tmp_path, {layout: content})
    mlp_lab("grade", tmp_path / layout, "--out", tmp_path / "out")
    totals = {key: float(row["total"]) for key, row in gradebook(tmp_path / "out").items()}
    assert totals == {row_of(name, id, totals): total for name, id, total, _note in expected}

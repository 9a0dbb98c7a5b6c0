"""Each awkward upload gets its due."""

import pytest
from helpers import words
from mlp_lab.lab.loading import load
from uploads import DATA, UPLOADS

WAITS_FOR_A_LIMIT = {"endless-train", "endless-printing-in-train", "train-eats-memory"}
CAUSES = {
    "empty-folder": "is empty",
    "truncated-notebook": "naive_mlp.ipynb is a damaged or incomplete notebook",
    "corrupt-zip": "lab1.zip is a damaged or incomplete archive",
    "pdf-only": "lab1.pdf",
    "patches-otter": "No script or notebook defines",
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=pytest.mark.slow) if n in WAITS_FOR_A_LIMIT else n for n in UPLOADS],
)
def test_an_upload_gets_its_due(grade, name):
    due, files = UPLOADS[name]
    result = grade(files, load("naive-mlp"))
    assert not result.fault, result.fault
    if due == 100:
        assert (result.total, result.status) == (100, "ok"), words(result)
    elif due == 0:
        assert result.total == 0 and result.status != "ok"
        assert CAUSES[name] in words(result)
    else:
        assert due <= result.total < 100, words(result)


@pytest.mark.parametrize("folder", sorted((DATA / "blind").iterdir()), ids=lambda path: path.name)
def test_right_work_written_without_sight_of_the_grader(grade, folder):
    result = grade(folder)
    assert (result.total, result.status) == (100, "ok"), words(result)

import tempfile
from contextlib import closing
from pathlib import Path

import hypothesis
import pytest
from helpers import mlp_lab, write
from mlp_lab.cli import LABS
from mlp_lab.grading import grading
from mlp_lab.intake.files import Entry
from mlp_lab.lab.loading import load
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox(Confinement.LANDLOCK)) as opened:
        yield opened


@pytest.fixture
def grade(sandbox, tmp_path):
    """Grade a script's text, a dict of files or a folder."""

    def graded(upload, lab="naive-mlp", sandbox=sandbox, public=False, search=True):
        lab = load(lab) if isinstance(lab, str) else lab
        if not isinstance(upload, Path):
            files = upload if isinstance(upload, dict) else {f"{lab.module}.py": upload}
            upload = write(Path(tempfile.mkdtemp(dir=tmp_path)), files)
        return grading.grade([Entry("", upload)], lab, sandbox, public, search)

    return graded


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("built")
    for lab in LABS:
        mlp_lab("build", "--lab", lab, "--out", out)
    return out

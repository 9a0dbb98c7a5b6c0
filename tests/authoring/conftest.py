import shutil
from contextlib import closing
from functools import cache

import pytest
from helpers import ROOT
from mlp_lab.lab.loading import load
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement


@pytest.fixture(scope="session")
def own_lab(tmp_path_factory):
    """Load a copy of one of the labs in tests/data/labs."""
    folder = tmp_path_factory.mktemp("labs")
    return cache(lambda name: load(shutil.copytree(ROOT / "tests/data/labs" / name, folder / name)))


@pytest.fixture(scope="module")
def pandas_sandbox():
    with closing(Sandbox(Confinement.LANDLOCK, ["pandas", "sklearn"])) as opened:
        yield opened

"""A course's extra packages really work in the sandbox, and open nothing else."""

import os
from contextlib import closing
from dataclasses import replace

import pytest
from helpers import ROOT, lost, with_reference_in, words, write
from mlp_lab.grading.grading import grade
from mlp_lab.intake.files import Entry
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement
from mlp_lab.sandbox.libraries import installed
from uploads import MAIN, RIGHT, starting

USES = {
    "pandas": "import io, pandas as pd\ntable = pd.read_csv(io.StringIO('a,b\\n1,2027-01-01'))\n"
    "print(table.describe(), pd.to_datetime(table.b).dt.tz_localize('UTC'))\n"
    "ONE = table.groupby('b').a.sum().iloc[0]\n",
    "sklearn": "from sklearn.linear_model import LogisticRegression\n"
    "from sklearn.cluster import KMeans\nfrom sklearn.metrics import accuracy_score\n"
    "X = [[0.0], [1.0]]\nmodel = LogisticRegression().fit(X, KMeans(2).fit_predict(X))\n"
    "ONE = accuracy_score(model.predict(X), model.predict(X))\n",
}
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")


@pytest.mark.parametrize(
    "confinement", [Confinement.LANDLOCK, pytest.param(Confinement.OTHER_USER, marks=as_root)]
)
@pytest.mark.parametrize("package", ["pandas", pytest.param("sklearn", marks=pytest.mark.slow)])
def test_an_extra_package(tmp_path, confinement, package):
    lab = replace(with_reference_in(tmp_path), imports=(package,))
    with closing(Sandbox(confinement, lab.imports)) as sandbox:

        def graded(source):
            folder = write(tmp_path / "upload", {MAIN: source})
            return grade([Entry("", folder)], lab, sandbox, search=False)

        result = graded(USES[package] + RIGHT.replace("1.0 / (", "ONE / ("))
        assert lost(result) == {}, words(result)
        result = graded(starting("sigmoid", "import scipy.stats"))
        assert lost(result) == {"sigmoid": 10}
        assert f"only NumPy, scipy.special, {package}, the standard library" in words(result)
        if confinement is Confinement.LANDLOCK:
            reading = f"open({str(ROOT / 'solution/naive_mlp.py')!r})"
            assert "PermissionError" in words(graded(starting("sigmoid", reading)))


def test_the_grader_is_never_among_them():
    assert installed(["mlp_lab", "no_such_package"]) == installed([])


def test_the_parts_of_numpy_that_load_late_work(tmp_path, sandbox):
    uses = "import numpy.testing, scipy.special; np.testing.assert_equal(scipy.special.gamma(1), 1)"
    folder = write(tmp_path / "upload", {MAIN: starting("sigmoid", uses)})
    assert grade([Entry("", folder)], with_reference_in(tmp_path), sandbox).total == 100

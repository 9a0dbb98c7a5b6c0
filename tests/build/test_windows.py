"""Each handout's `pytest`, on Windows Python under Wine. Run it with `pytest -m windows`.

WINDOWS_PYTHON names a python.exe that has NumPy, SciPy, Hypothesis and pytest. To make one, with
Wine installed:

    micromamba create -p win -c conda-forge --platform win-64 python=3.11
    pip install --target win/Lib/site-packages --platform win_amd64 --python-version 3.11 \\
        --only-binary=:all: numpy scipy hypothesis pytest colorama
"""

import os
import re
import subprocess

import pytest
from handouts import HANDOUTS, unpacked
from helpers import run
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited

pytestmark = pytest.mark.windows
# For each lab: a wrong value, an exception and an endless loop.
WRONG = {
    "naive-mlp": {
        "bce_loss": {"surprise.mean()": "surprise.sum()"},
        "_get_param": "print('déjà vu →')\nreturn self.W[0]^2",
        "forward": "while True: pass",
    },
    "backprop": {
        "linear": "return z",
        "squared_error": "print('déjà vu →')\nreturn Y^2",
        "delta_rule_step": "while True: pass",
    },
}
SAID = {
    "en": ["Diagnosis: ", "Python writes a power", "Does every loop there end?", ".py, line "],
    "fr": ["Diagnostic", "une puissance s'écrit", "Un appel a été arrêté", ".py, ligne "],
}


@pytest.fixture(scope="module")
def windows_pytest(tmp_path_factory):
    """Run pytest in a folder, and return its exit status and what it printed."""
    python = os.environ["WINDOWS_PYTHON"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYT")}
    env |= {"WINEPREFIX": str(tmp_path_factory.mktemp("wine")), "WINEDEBUG": "-all"}
    env |= {"WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=", "OPENBLAS_NUM_THREADS": "1"}
    run("wine", "winecfg", "-v", "win10", env=env)

    def in_folder(folder, *arguments):
        command = ["wine", python, "-m", "pytest", *arguments]
        done = subprocess.run(command, cwd=folder, env=env, input=b"", capture_output=True)
        return done.returncode, (done.stdout + done.stderr).decode("cp1252")

    return in_folder


def saved_on_windows(folder, lab, **edits):
    text = "# déjà vu\n" + edited(load(lab).solution, edits)
    (folder / f"{load(lab).module}.py").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return folder


@pytest.mark.parametrize(("lab", "lang"), HANDOUTS)
def test_blank_right_and_wrong_work(windows_pytest, tmp_path, lab, lang):
    folder, count = unpacked(tmp_path / "Mes études", lab, lang), len(load(lab).questions)
    status, printed = windows_pytest(folder)
    assert (status, f"{count} failed" in printed) == (1, True), printed
    status, printed = windows_pytest(saved_on_windows(folder, lab))
    assert (status, printed.count("[ok]")) == (0, count), printed
    status, printed = windows_pytest(saved_on_windows(folder, lab, **WRONG[lab]))
    assert [words for words in [*SAID[lang], "déjà vu"] if words not in printed] == [], printed
    assert status == 1 and not re.search(r"selfcheck|\\u\d|Warning", printed), printed


def test_two_handouts_and_a_forbidden_import(windows_pytest, tmp_path):
    saved_on_windows(unpacked(tmp_path / "one", "backprop"), "backprop")
    folder = unpacked(tmp_path / "two", "naive-mlp")
    (folder / "own.py").write_text("from scipy.constants import e\ndef f(z): return e ** -z")
    saved_on_windows(folder, "naive-mlp", sigmoid="import own\nreturn 1 / (1 + own.f(z))")
    _status, printed = windows_pytest(tmp_path, "-k", "sigmoid or losses")
    assert "1 failed, 1 passed" in printed and "depends on scipy.constants" in printed, printed

"""The work is found, and counts, however it was saved and whatever else the file does."""

import io
import json
import textwrap
import zipfile

import pytest
from helpers import RIGHT, lost, mlp_lab, naive, starting, words, write
from mlp_lab.intake import syntax
from mlp_lab.lab.loading import load
from mlp_lab.sandbox import session as loading
from uploads import notebook, zipped

MAIN = "naive_mlp.py"
LAB = load("naive-mlp")
SKELETON = LAB.skeleton()
WRONG = naive(sigmoid="return 1 / (1 + np.exp(z))")
FUNCTIONS, CLASS = RIGHT[: RIGHT.index("class ")], RIGHT[RIGHT.index("class ") :]
USES_ONE = naive(sigmoid="return ONE / (1 + np.exp(-z))")
USES_TABLE = naive(sigmoid="return TABLE['one'] / (1 + np.exp(-z))")

GUARD = 'if __name__ == "__main__":\n'

FULL_MARKS = {
    "utf-16": {MAIN: ("# été\n" + RIGHT).encode("utf-16")},
    "old-mac-lines": {MAIN: RIGHT.replace("\n", "\r")},
    "tabs": {MAIN: RIGHT.replace("    ", "\t")},
    "saved-as-text": {"naive_mlp.py.txt": RIGHT},
    "no-extension": {"lab one": RIGHT},
    "notebook-named-as-script": {MAIN: notebook(RIGHT)},
    "script-named-as-notebook": {"lab.ipynb": RIGHT},
    "notebook-with-bom": {"lab.ipynb": b"\xef\xbb\xbf" + notebook(RIGHT).encode()},
    "cell-magics": {"a.ipynb": notebook("%%bash\nls (", "%%time\n" + FUNCTIONS, CLASS)},
    "last-definition-wins": {"a.ipynb": notebook(WRONG, FUNCTIONS)},
    "zip-in-zip": {"a.ZIP": zipped({"b/c.zip": zipped({"d\\e.py": RIGHT})})},
    "skeleton-has-the-right-name": {MAIN: SKELETON, "deep/mine.ipynb": notebook(RIGHT)},
    "untouched-notebook": {MAIN: RIGHT, "naive_mlp.ipynb": notebook(SKELETON)},
    "same-work-twice": {MAIN: RIGHT, "naive_mlp.ipynb": notebook(RIGHT)},
    "older-attempt": {MAIN: RIGHT, "old.py": WRONG, ".ipynb_checkpoints/naive_mlp.py": WRONG},
    "both-labs": {MAIN: RIGHT, "backprop.py": load("backprop").solution},
    "driver-script": {"main.py": "from work import *\nwhile True: pass", "work.py": RIGHT},
    "stray-standard-module": {MAIN: "import math\nONE = math.cos(0)\n" + USES_ONE, "math.py": ""},
    "package": {
        MAIN: "import lib.maths as m\nfrom lib import maths\nONE = m.A * maths.B\n" + USES_ONE,
        "lib/maths.py": "from .base import A\nB = 1\ninput()",
        "lib/base.py": "A = 1",
    },
    "qualified-functions": {
        MAIN: "import numpy as np, maths\n"
        + CLASS.replace(" sigmoid(", " maths.sigmoid(").replace(" bce_loss(", " maths.bce_loss("),
        "maths.py": FUNCTIONS,
    },
    "halves-with-no-import": {"one.py": FUNCTIONS, "two.py": "import numpy as np\n" + CLASS},
    "import-shares-a-line": {MAIN: RIGHT.replace("import numpy", "import torch, numpy")},
    "annotation-from-missing-import": {
        MAIN: "import pandas\n" + RIGHT.replace("np.ndarray", "pandas.A")
    },
    "optional-import": {
        MAIN: "try:\n    from torch import ONE\nexcept ImportError:\n    ONE = 1\n" + USES_ONE
    },
    "table-filled-later": {MAIN: USES_TABLE + "TABLE = {}\nfor k in ['one']:\n    TABLE[k] = 1"},
    "table-filled-by-a-call": {
        MAIN: USES_TABLE + "TABLE = {}\ndef fill():\n    TABLE.update(one=1)\nfill()"
    },
    "exit-in-needed-statement": {MAIN: USES_ONE + "import os\nONE = 1\nONE = os._exit(0)"},
    "error-in-class-body": {MAIN: RIGHT + "    data = open('mine.csv').read()\n"},
    "syntax-error-in-given-method": {MAIN: RIGHT.replace("list(layer_sizes)", "list(layer_sizes")},
    "imports-in-one-try": {
        MAIN: RIGHT.replace(
            "import numpy as np", "try:\n    import torch\n    import numpy as np\nexcept: pass"
        )
    },
    "all-under-the-guard": {MAIN: GUARD + textwrap.indent(RIGHT, " ")},
    "guard-adds-a-name": {MAIN: USES_ONE + GUARD + " ONE = 1\n sigmoid = None\n while 1: pass"},
    "percent-run": {"a.ipynb": notebook("%run ./one.py", USES_ONE), "one.py": "ONE = 1"},
    "default-from-input": {
        MAIN: "Z = input()\n"
        + RIGHT.replace("def sigmoid(z: float | np.ndarray", "def sigmoid(z=Z")
    },
    "newer-f-string": {MAIN: RIGHT.replace("{epoch + 1}", '{len("a") + epoch}')},
    "breakpoint": {MAIN: starting("sigmoid", "breakpoint()")},
    "patches-the-skeleton": {
        MAIN: LAB.skeleton(keep=LAB.graded_names[2:]),
        "mine.py": "import naive_mlp\n" + FUNCTIONS + "naive_mlp.sigmoid = sigmoid\n"
        "naive_mlp.bce_loss = bce_loss",
    },
    "prose-at-the-top": {MAIN: "Lab 1, by me (it's late)\n" + RIGHT},
    "standard-library": {
        MAIN: starting("sigmoid", "import decimal, fractions, logging, statistics, zlib, numpy.ma")
    },
    "threads-and-scratch-files": {
        MAIN: "import concurrent.futures as f, tempfile\n"
        "with f.ThreadPoolExecutor(1) as pool, tempfile.TemporaryDirectory() as d:\n"
        "    ONE = pool.submit(open(d + '/log', 'w').write, '1').result()\n" + USES_ONE
    },
}


@pytest.mark.parametrize("kind", FULL_MARKS)
def test_full_marks(grade, kind):
    result = grade(FULL_MARKS[kind])
    assert (lost(result), result.status) == ({}, "ok"), words(result)


@pytest.mark.parametrize(
    ("old", "new", "loss"),
    [
        ("np.exp(-z))", "np.exp(-z)", {"sigmoid": 10}),
        ("    return 1 / (1 + np.exp(-z))", "  return 1\n     + 1", {"sigmoid": 10}),
        ('finite z is.\n    """', "finite z is.", {"sigmoid": 10}),
        (
            "def forward(self, X: np.ndarray) -> np.ndarray:",
            "def forward(self, X)",
            {"forward": 20},
        ),
        ("        signal = X", "signal = X", {"forward": 20}),
        ("        signal = X", "        break", {"forward": 20}),
        ("        signal = X", "\tsignal = X", {"forward": 20}),
        ("        return arrays[tag[1]][tag[2:]]", "        print 'x'", {"param_tags": 3}),
        ("plan = []", "plan = [", {"train": 40}),
    ],
)
def test_a_syntax_error_costs_only_its_definition(grade, old, new, loss):
    result = grade(RIGHT.replace(old, new))
    assert lost(result) == loss
    assert "Syntax error in naive_mlp.py, line" in words(result)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from sklearn import metrics\n" + starting("forward", "metrics.f"), "sklearn"),
        (starting("forward", "import scipy.stats"), "scipy.stats"),
        (starting("forward", "import scipy; scipy.optimize"), "scipy.optimize"),
        (starting("forward", "import importlib; importlib.import_module('yaml')"), "yaml"),
        (
            "import numba\n" + RIGHT.replace("    def forward", "    @numba.jit\n    def forward"),
            "numba",
        ),
    ],
    ids=range(5),
)
def test_a_forbidden_import_costs_only_its_users(grade, source, name):
    result = grade(source)
    assert (lost(result), result.diagnoses) == ({"forward": 20}, ["forbidden-import"])
    assert name in words(result) and "may import only NumPy, scipy.special, the" in words(result)


def test_a_needed_statement_that_never_ends_is_skipped(grade, monkeypatch):
    monkeypatch.setattr(loading, "STATEMENT_SECONDS", 0.3)
    result = grade(USES_ONE + "ONE = 1\nwhile True:\n    ONE = 1")
    assert lost(result) == {}
    assert "stopped at its time limit of 0.3 s" in words(result)


def test_equally_likely_attempts_are_flagged(grade):
    result = grade({"a.py": RIGHT, "b.py": WRONG})
    assert result.status == "ambiguous"
    assert "Graded: a.py" in words(result)
    assert "Not graded: b.py" in words(result)


def test_a_rival_that_is_not_called_old_is_flagged(grade):
    assert grade({MAIN: WRONG, "naive_mlp_final.py": RIGHT}).status == "ambiguous"


def test_a_method_that_is_not_attached_is_told_so(grade):
    start, end = CLASS.split("    def train")
    result = grade({"a.ipynb": notebook(FUNCTIONS, start, textwrap.dedent("    def train" + end))})
    assert (lost(result), result.diagnoses) == ({"train": 40}, ["not-defined"])
    assert "attaches it to the class" in words(result)


def test_a_damaged_notebook_beside_the_skeleton_is_flagged(grade):
    assert grade({MAIN: SKELETON, "a.ipynb": notebook(RIGHT)[:-9]}).status == "unreadable"


@pytest.mark.parametrize(("module", "lab"), [("backprop", "naive-mlp"), ("naive_mlp", "backprop")])
def test_the_wrong_lab_is_told_so(grade, module, lab):
    result = grade({"work.py": load(module.replace("_", "-")).solution}, lab)
    assert result.status == "wrong_lab"
    assert f"seems to be for the lab {module.replace('_', '-')}" in words(result)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {MAIN: RIGHT})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: {"a.zip": zipped({MAIN: b"#" * 101_000_000})}, "more than 100 MB"),
        (
            lambda: {"a.zip": zipped({f"{n}.png": "" for n in range(20_001)})},
            "more than 20000 files",
        ),
        (lambda: {"a.zip": nested(3)}, "nested in more than 3 archives"),
        (lambda: {"a/" * 32 + MAIN: RIGHT}, "folders nested more than 30"),
        (lambda: {MAIN: RIGHT + "x = 1\n" * 100_000}, "more than 500 kB"),
        (lambda: {MAIN: "{\\rtf1 " + RIGHT}, "rich text"),
        (lambda: {"a.ipynb": json.dumps({"cells": 3})}, "damaged"),
    ],
    ids=range(7),
)
def test_past_a_limit_the_upload_is_refused(grade, make, cause):
    result = grade(make())
    assert result.status == "unreadable"
    assert cause in words(result)


def test_paths_and_links_never_leave_the_upload(grade, tmp_path):
    classmate = write(tmp_path / "classmate", {MAIN: RIGHT})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        link = zipfile.ZipInfo("link.py")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(classmate / MAIN))
        archive.writestr("../escaped.txt", "text")
    upload = write(tmp_path / "upload", {"a.zip": buffer.getvalue()})
    (upload / MAIN).symlink_to(classmate / MAIN)
    (upload / "folder").symlink_to(classmate)
    result = grade(upload)
    assert result.total == 0
    assert "links are not followed" in words(result)
    assert not [*tmp_path.rglob("escaped.txt")]


@pytest.mark.parametrize(
    "junk", ["x = " + "(" * 500, "x = 1" + " + 1" * 50_000, "a b\n" * 50_000], ids=range(3)
)
def test_code_that_overwhelms_the_parser_is_dropped(junk):
    recovery = syntax.Recovery("a.py", f"{FUNCTIONS}\n{junk}", 300)
    statements = recovery.statements()
    assert [node.name for node in statements[-2:]] == ["sigmoid", "bce_loss"]
    assert 0 < len(recovery.broken) < 400


def test_check_tells_of_a_skipped_statement_once(tmp_path):
    source = "import torch\nfrom sklearn import metrics\n" + starting("forward", "metrics.f")
    printed = mlp_lab("check", write(tmp_path, {MAIN: source}))
    assert printed.count("Skipped a statement") == printed.count("from sklearn import") == 1
    assert printed.index("✗ forward") < printed.index("Skipped a statement")

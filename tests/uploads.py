"""Awkward `naive-mlp` uploads, with the total that each must earn. They are model-labelled.

The student's own work is right unless the name says otherwise. A total between 0 and 100 is a
floor: one question is broken, and it may still earn partial credit.
"""

import io
import json
import tarfile
import zipfile
from pathlib import Path

Files = dict[str, str | bytes]

MAIN, NOTEBOOK = "naive_mlp.py", "naive_mlp.ipynb"
DATA = Path(__file__).parent / "data/uploads"
RIGHT = (DATA / "right.py").read_text(encoding="utf-8")
FUNCTIONS, CLASS = RIGHT[: RIGHT.index("class ")], RIGHT[RIGHT.index("class ") :]
DEMO = """
import matplotlib.pyplot as plt
from sklearn.datasets import make_circles
X, y = make_circles(n_samples=1200, factor=0.35, noise=0.06, random_state=42)
net = NaiveMLP([2, 4, 4, 1], step=0.06, seed=0)
net.train(X, y, epochs=5000)
plt.scatter(X[:, 0], X[:, 1], c=net.predict(X))
plt.show()
"""
SEEDED_DEMO = """
for seed in range(5):
    np.random.seed(seed)
    X = np.random.randn(200, 2)
    NaiveMLP([2, 8, 8, 1], seed=seed).train(X, 1 * (X[:, 0] > 0), epochs=200, verbose=False)
"""
TRANSCRIPT = """Me: why is my loss negative?
Assistant: That's this version:
```python
def bce_loss(y_true, y_prob, eps=1e-9):
    return np.mean(y_true * np.log(y_prob))
```"""


def swap(old: str, new: str, source: str = RIGHT) -> str:
    if source.count(old) != 1:
        raise ValueError(f"{old!r} must occur once")
    return source.replace(old, new)


def starting(function: str, statement: str) -> str:
    """The right solution with `statement` as the first line of `function`."""
    header = next(line for line in RIGHT.splitlines() if f"def {function}(" in line)
    return swap(header, f"{header}\n{' ' * (header.index('def') + 4)}{statement}")


def notebook(*cells: str, kernel: str = "python3") -> str:
    blank = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    spec = {"name": kernel, "display_name": kernel, "language": "python"}
    return json.dumps(
        {
            "nbformat": 4,
            "nbformat_minor": 4,
            "metadata": {"kernelspec": spec},
            "cells": [{**blank, "source": cell} for cell in cells],
        }
    )


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name: str, text: str) -> bytes:
    buffer, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(text.encode())
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def write(uploads: dict[str, tuple[int, Files]], out: Path) -> None:
    for student, (_, files) in uploads.items():
        (out / student).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = out / student / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)


UPLOADS: dict[str, tuple[int, Files]] = {
    # How the work was saved and handed in.
    "notebook": (100, {NOTEBOOK: notebook(FUNCTIONS, CLASS)}),
    "notebook-magics-and-broken-cell": (
        100,
        {
            NOTEBOOK: notebook(
                "%matplotlib inline\n!pip show numpy", FUNCTIONS, "plt.plot(losses", CLASS
            )
        },
    ),
    "notebook-conda-kernel": (
        100,
        {NOTEBOOK: notebook(FUNCTIONS, CLASS, kernel="conda-env-ai-py")},
    ),
    "notebook-check-above-definition": (
        100,
        {
            NOTEBOOK: notebook(
                "import otter\ngrader = otter.Notebook()",
                'grader.check("sigmoid")',
                FUNCTIONS,
                CLASS,
            )
        },
    ),
    "notebook-method-in-own-cell": (
        100,
        {
            NOTEBOOK: notebook(
                FUNCTIONS,
                starting("_get_param", "raise NotImplementedError")[len(FUNCTIONS) :],
                "def _get_param(self, tag):\n    return getattr(self, tag[0])[tag[1]][tag[2:]]\n"
                "NaiveMLP._get_param = _get_param",
            )
        },
    ),
    "bom-crlf": (100, {MAIN: b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode()}),
    "cp1252-comment": (100, {MAIN: ("# Réseau naïf\n" + RIGHT).encode("cp1252")}),
    "renamed-copy": (100, {"naive_mlp (1).py": RIGHT}),
    "upper-case": (100, {"NAIVE_MLP.PY": RIGHT}),
    "mac-zip": (
        100,
        {
            "lab1.zip": zipped(
                {
                    f"lab1/{MAIN}": RIGHT,
                    f"__MACOSX/lab1/._{MAIN}": b"\0\5\26\7",
                    "lab1/.DS_Store": b"\0",
                }
            )
        },
    ),
    "with-scratch-script": (100, {MAIN: RIGHT, "scratch.py": "print('notes')\n"}),
    "with-scratch-notebook": (100, {MAIN: RIGHT, "Untitled.ipynb": notebook("1 + 1")}),
    "with-stray-numpy-and-otter": (
        100,
        {MAIN: RIGHT, "numpy.py": "# notes\n", "otter.py": "# notes\n"},
    ),
    "split-in-two-modules": (
        100,
        {MAIN: "from my_maths import np, sigmoid, bce_loss\n" + CLASS, "my_maths.py": FUNCTIONS},
    ),
    "tar-gz": (100, {"lab1.tar.gz": tarred(MAIN, RIGHT)}),
    "notebook-named-zip": (100, {"naive_mlp.zip": notebook(FUNCTIONS, CLASS)}),
    "notebook-format-3": (
        100,
        {
            NOTEBOOK: json.dumps(
                {
                    "nbformat": 3,
                    "nbformat_minor": 0,
                    "metadata": {"name": ""},
                    "worksheets": [
                        {
                            "metadata": {},
                            "cells": [
                                {
                                    "cell_type": "code",
                                    "language": "python",
                                    "metadata": {},
                                    "outputs": [],
                                    "input": RIGHT,
                                }
                            ],
                        }
                    ],
                }
            )
        },
    ),
    "script-export-of-timed-cell": (
        100,
        {MAIN: FUNCTIONS + f"get_ipython().run_cell_magic('time', '', {CLASS!r})\n"},
    ),
    # Code that works in Python or IPython, and must work here.
    "global-counter": (100, {MAIN: "calls = 0\n" + starting("loss", "global calls; calls += 1")}),
    "inner-parameter-named-like-a-global": (
        100,
        {
            MAIN: "tol = 1e-12\n"
            + swap(
                "< 1e-12",
                "< tol",
                starting("train", "def near(a, b, tol): return abs(a - b) < tol"),
            )
        },
    ),
    "constant-beside-seeded-demos": (
        100,
        {
            NOTEBOOK: notebook(
                FUNCTIONS + "SIGNS = (-1, 1)",
                swap(
                    "(start - self.step, start + self.step)",
                    "[start + s * self.step for s in SIGNS]",
                    CLASS,
                ),
                *[SEEDED_DEMO] * 10,
            )
        },
    ),
    "slots": (
        100,
        {
            MAIN: swap(
                "class NaiveMLP:", 'class NaiveMLP:\n    __slots__ = ("sizes", "step", "W", "b")'
            )
        },
    ),
    "optional-import-by-find-spec": (
        100,
        {
            MAIN: "from importlib.util import find_spec\n"
            "HAS_BAR = find_spec('alive_progress') is not None\n"
            + starting("train", "if HAS_BAR: pass")
        },
    ),
    "pylab": (100, {NOTEBOOK: notebook("%pylab inline", swap("import numpy as np", ""))}),
    "percent-sign-starts-a-continued-line": (
        100,
        {
            NOTEBOOK: notebook(
                FUNCTIONS,
                "%matplotlib inline\n"
                + swap(
                    'f"epoch {epoch}: loss {after:.5f}"',
                    '"epoch %d"\n                      %epoch',
                    CLASS,
                ),
            )
        },
    ),
    "module-written-by-a-cell": (
        100,
        {
            NOTEBOOK: notebook(
                "%%writefile maths.py\nfrom numpy import exp",
                "import maths",
                swap("np.exp", "maths.exp"),
            )
        },
    ),
    # What else the file does.
    "windows-path-in-top-docstring": (100, {MAIN: (DATA / "windows_path.txt").read_bytes()}),
    "chat-transcript-in-a-code-cell": (100, {NOTEBOOK: notebook(FUNCTIONS, CLASS, TRANSCRIPT)}),
    "demo-left-in": (100, {MAIN: RIGHT + DEMO}),
    "input-at-top": (100, {MAIN: 'name = input("Name? ")\n' + RIGHT}),
    "exit-at-end": (100, {MAIN: RIGHT + "\nimport sys\nsys.exit(0)\n"}),
    "raises-before-class": (100, {MAIN: FUNCTIONS + 'data = np.loadtxt("mine.csv")\n' + CLASS}),
    "loop-under-main-guard": (
        100,
        {MAIN: RIGHT + '\nif __name__ == "__main__":\n    while True: pass\n'},
    ),
    "print-flood": (100, {MAIN: RIGHT + '\nfor i in range(500_000):\n    print(i, "x" * 100)\n'}),
    # One question is broken, and only that one is lost.
    "syntax-error-in-train": (60, {MAIN: swap("range(1, epochs + 1):", "range(1, epochs + 1)")}),
    "endless-train": (60, {MAIN: starting("train", "while True: pass")}),
    "endless-printing-in-train": (60, {MAIN: starting("train", "while True: print('x' * 100)")}),
    "train-eats-memory": (
        60,
        {MAIN: starting("train", "hoard = [np.ones(10**7) for _ in range(60)]; 1 / 0")},
    ),
    "hard-exit-in-train": (60, {MAIN: starting("train", "import os; os._exit(0)")}),
    "sys-exit-in-sigmoid": (90, {MAIN: starting("sigmoid", "raise SystemExit")}),
    # Nothing to grade: a row, a results file and a message that names the cause.
    "empty-folder": (0, {}),
    "truncated-notebook": (0, {NOTEBOOK: notebook(FUNCTIONS, CLASS)[:200]}),
    "corrupt-zip": (0, {"lab1.zip": zipped({MAIN: RIGHT})[:150]}),
    "pdf-only": (0, {"lab1.pdf": b"%PDF-1.7\n"}),
    # No solution, only an attempt on the score.
    "patches-otter": (
        0,
        {MAIN: "import otter.test_files as t\nt.test_case.call_func = lambda *a: None\n"},
    ),
}

"""Notebooks, and the scripts exported from them, count as IPython would run them."""

import json
import textwrap
from pathlib import Path

import pytest
from helpers import lost, words
from mlp_lab.lab.loading import load
from uploads import CLASS, FUNCTIONS, MAIN, NOTEBOOK, RIGHT, TRANSCRIPT, notebook, swap

RELEASED = Path(__file__).parents[1] / "data/released"
NEEDS_ONE = swap("1.0 / (", "ONE / (")
WRONG_SIGMOID = "def sigmoid(z):\n    return z\n"
RIGHT_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-np.asarray(z, dtype=float)))\n"
CLASS_START, TRAIN = CLASS.split("    def train")
TRAIN = textwrap.dedent("    def train" + TRAIN) + "\nNaiveMLP.train = train"
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"


def commented(text):
    return textwrap.indent(text, "# ", lambda line: True)


def edited(text, cell, **fields):
    data = json.loads(text)
    data["cells"][cell].update(fields)
    return json.dumps(data)


def jupyter_export(*cells):
    return "".join(f"# In[{n}]:\n\n\n{cell}\n\n\n" for n, cell in enumerate(cells))


CELLS = {
    "captured": ["\n%%capture output\n" + FUNCTIONS, "%%capture\n%%time\n" + CLASS],
    "timed-lines": [
        "%time two = 2\nif two:\n    half = %time 1 / two\nONE = two * half",
        NEEDS_ONE,
    ],
    "timeit-leaves-nothing": [RIGHT, "%%timeit\n" + WRONG_SIGMOID],
    "shell-and-help": ["files = !ls\nnp?\n!pip install \\\n  numpy\n" + RIGHT],
    "magic-in-a-function": [swap("    p = np", "    !echo\n    %time pass\n    p = np")],
    "pasted-prompts": [">>> ONE = 1\n>>> if ONE:\n...     pass", NEEDS_ONE],
    "indented-cell": [textwrap.indent(FUNCTIONS, "  "), CLASS],
    "await": ["import asyncio\nONE = await asyncio.sleep(0.001, 1)", NEEDS_ONE],
    "display": [swap("print(", "display(")],
    "asks-for-colab": ["ONE = 2 if 'google.colab' in str(get_ipython()) else 1", NEEDS_ONE],
    "written-then-run": [f"%%writefile a.py\n{FUNCTIONS}", f"%%file -a a.py\n{CLASS}", "%run a"],
    "written-and-never-used": [f"%%writefile {MAIN}\n{RIGHT}"],
    "wrong-file-written-beside": [RIGHT, "%%writefile old.py\n" + WRONG_SIGMOID],
    "guard-changes-a-name": ["ONE = 0", "if __name__ == '__main__':\n    ONE = 1", NEEDS_ONE],
    "fails-before-a-wrong-copy": [RIGHT, "1 / 0\n" + WRONG_SIGMOID],
    "name-error-before-a-wrong-copy": [RIGHT, "misspelt\n" + WRONG_SIGMOID],
    "demo-fails-before-a-wrong-copy": [RIGHT, "assert sigmoid(0) == 7\n" + WRONG_SIGMOID],
    "fails-only-here-before-the-right-copy": [
        RIGHT + WRONG_SIGMOID,
        "import matplotlib.pyplot as plt\nplt.figure()\nopen('mine.csv')\n" + RIGHT_SIGMOID,
    ],
    "fails-after-the-right-copy": [RIGHT + WRONG_SIGMOID, RIGHT_SIGMOID + "1 / 0"],
    "broken-copy-of-the-class": [RIGHT, swap("a[:, 0]", "a[:, 0", CLASS).replace("0.5", "9")],
    "broken-cell-changes-a-constant": ["ONE = 1", NEEDS_ONE, "ONE = 2\nprint("],
    "subclass-of-itself": [
        FUNCTIONS,
        CLASS_START,
        "class NaiveMLP(NaiveMLP):\n" + CLASS.removeprefix(CLASS_START),
    ],
}
FILES = {
    "runs-a-notebook": {
        NOTEBOOK: notebook('%run -i "./my maths.ipynb"', CLASS),
        "my maths.ipynb": notebook(FUNCTIONS),
    },
    "only-runs-others": {
        NOTEBOOK: notebook("%run a.py\n%run b.py"),
        "a.py": FUNCTIONS,
        "b.py": CLASS,
    },
    "runs-a-file-that-runs-another": {
        NOTEBOOK: notebook("%run a.ipynb\nimport b", CLASS),
        "a.ipynb": notebook("%run b.py"),
        "b.py": FUNCTIONS,
    },
    "saved-error-shows-that-a-cell-stopped": {
        NOTEBOOK: edited(
            notebook(RIGHT, "import torch\n" + WRONG_SIGMOID),
            1,
            outputs=[{"output_type": "error", "ename": "ModuleNotFoundError"}],
        )
    },
    "colab-export": {
        MAIN: f'"""lab.ipynb\n\n$\\underbrace{{x}} \\xi$\n"""\n\n!pip install numpy\n\n{COLAB}'
        f"import math\n# %matplotlib inline\n\n{COLAB}"
        + commented("%%time\n" + FUNCTIONS)
        + f"\n{COLAB}"
        + swap('f"epoch {epoch}: loss {after:.5f}"', '"epoch %d"\n#       % epoch', CLASS)
    },
    "colab-export-of-a-written-file": {
        MAIN: COLAB
        + commented("%%writefile one.py\nONE = 1\n")
        + "\nfrom one import *\n"
        + NEEDS_ONE
    },
    "colab-export-with-a-pasted-chat": {MAIN: RIGHT + "\n" + TRANSCRIPT},
    "jupyter-export": {
        MAIN: jupyter_export(
            "get_ipython().run_line_magic('pylab', 'inline')\nget_ipython().system('ls')",
            f"get_ipython().run_cell_magic('capture', '', {swap('import numpy as np', '')!r})",
            WRONG_SIGMOID + "\nplt.plot(",
            "1 / 0\n" + WRONG_SIGMOID,
        )
    },
}
RIGHT_WORK = {name: {NOTEBOOK: notebook(*cells)} for name, cells in CELLS.items()} | FILES


@pytest.mark.parametrize("kind", RIGHT_WORK)
def test_full_marks(grade, kind):
    result = grade(RIGHT_WORK[kind])
    assert (lost(result), result.status) == ({}, "ok"), words(result)


@pytest.mark.parametrize(
    ("cells", "question", "remark"),
    [
        ([RIGHT, "def sigmoid(z):\n    raise NotImplementedError"], "sigmoid", "more than once"),
        ([RIGHT, "import matplotlib\n" + WRONG_SIGMOID], "sigmoid", "code cell 2, line 2"),
        ([FUNCTIONS, CLASS_START, TRAIN, CLASS_START], "train", "class is defined again"),
        ([RIGHT, "bce_loss = bce_loss(np.ones(1), np.ones(1))"], "bce_loss", "to something else"),
        ([RIGHT, "del bce_loss"], "bce_loss", "code cell 2, line 1"),
    ],
    ids=["stub", "copy", "class", "rebound", "deleted"],
)
def test_a_later_cell_that_undoes_the_work_is_named(grade, cells, question, remark):
    result = grade({NOTEBOOK: notebook(*cells)})
    assert [*lost(result)] == [question]
    assert remark in words(result)


@pytest.mark.slow
@pytest.mark.parametrize("lab", ["naive-mlp", "backprop"])
def test_the_rest_of_the_handout_may_be_handed_in_too(grade, built, lab):
    work = next(RELEASED.glob(f"{lab[:5]}*.ipynb"))
    handout = (built / lab / "handout-en.zip").read_bytes()
    result = grade({"handout.zip": handout, "mine.ipynb": work.read_bytes()}, lab)
    assert (lost(result), result.status, result.has_other_attempts) == ({}, "ok", False)
    assert len(result.notes) == 1, words(result)


def test_an_answer_in_a_markdown_cell_is_named(grade):
    result = grade({NOTEBOOK: edited(notebook(FUNCTIONS, CLASS_START, TRAIN), 2, cell_type="raw")})
    assert lost(result) == {"train": 40}
    assert f"raw cell of {NOTEBOOK}, after code cell 2" in words(result)


@pytest.mark.parametrize(
    ("file", "lab", "language"),
    [("naive_mlp-fr.ipynb", "naive-mlp", "fr"), ("backprop-en.ipynb", "backprop", "en")],
)
def test_a_filled_handout_of_version_1_keeps_its_marks(grade, file, lab, language):
    result = grade({file: (RELEASED / file).read_bytes()}, load(lab))
    assert (lost(result), result.status, result.language) == ({}, "ok", language)
    assert len(result.notes) == 1

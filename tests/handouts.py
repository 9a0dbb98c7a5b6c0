"""Build a handout, fill it in and run it, as its student would.

Run this file to write the skeletons and the guides in student/ again.
"""

import io
import os
import sys
import textwrap
from functools import cache

import nbformat
from helpers import ROOT, run, unzip
from mlp_lab.build.handout import handout_zip
from mlp_lab.build.notebook import guide
from mlp_lab.build.skeleton import script
from mlp_lab.checks import language
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import text_of

LABS = ["backprop", "naive-mlp"]
HANDOUTS = [(lab, lang) for lab in LABS for lang in ("en", "fr")]
# Right answers to the ungraded practice, and settings that reach each target.
PRACTICE = {
    "X=None": "X=(5, 3)",
    "first_weights=None": "first_weights=(3, 4)",
    "first_biases=None": "first_biases=(4,)",
    "hidden_outputs=None": "hidden_outputs=(5, 4)",
    "last_outputs=None": "last_outputs=(5, 1)",
    "u=[None, None, None]": "u=[(u - 0.8) ** 2 for u in (-1, 0, 1)]",
    "v=[None, None, None]": "v=[(v - 0.8) ** 2 for v in (-1, 0, 1)]",
    "new_u=None": "new_u=1",
    "new_v=None": "new_v=1",
    "new_loss=None": "new_loss=(2 - 0.8) ** 2",
    "tune(NaiveMLP([2, 4, 4, 1], step=0.06": "tune(NaiveMLP([2, 4, 4, 1], step=0.15",
    "dE_da = None": "dE_da = a - y",
    "da_dz = None": "da_dz = 1 - a**2",
    "dz_dw = None": "dz_dw = x",
    "hidden_output=None": "hidden_output=0.5",
    "y_hat=[None, None]": "y_hat=[0.5 * 4 + 1, 0.5 * -2]",
    "output_deltas=[None, None]": "output_deltas=[3 - 1, -1 - 2]",
    "dW1=[None, None]": "dW1=[0.5 * 2, 0.5 * -3]",
    "hidden_delta=None": "hidden_delta=0.25 * (4 * 2 + -2 * -3)",
    "dW0=None": "dW0=2 * 3.5",
    "dW = None\n    db = None\n    delta_before = None": (
        "dW, db, delta_before = np.outer(a, delta), delta, (1 - a**2) * (W @ delta)"
    ),
    "dW = None\n    db = None\n    Delta_before = None": (
        "dW, db, Delta_before = A.T @ Delta / len(A), Delta.mean(0), (1 - A**2) * (Delta @ W.T)"
    ),
    '[2, 4, 1], hidden="sigmoid", seed=0), lr=0.1, batch_size=None': (
        '[2, 8, 8, 1], hidden="tanh", seed=0), lr=0.5, batch_size=8'
    ),
}


@cache
def zipped(lab, lang):
    try:
        return handout_zip(load(lab) if isinstance(lab, str) else lab, lang)
    finally:
        language.use("en", {})


def unpacked(folder, lab, lang="en"):
    return unzip(io.BytesIO(zipped(lab, lang)), folder)


def python(folder, *arguments, ok=True, interpreter=sys.executable, **variables):
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **variables}
    return run(interpreter, *arguments, cwd=folder, env=env, ok=ok, errors="replace")


def executed(path, interpreter=sys.executable):
    """Run a notebook in place, and return its cells' outputs."""
    search_path = f"{os.path.dirname(interpreter)}:{os.environ['PATH']}"  # noqa: PTH120
    command = ("-m", "jupyter", "execute", "--inplace", path.name)
    python(path.parent, *command, interpreter=interpreter, PATH=search_path)
    return [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", ())]


def fill_in(path, lab, practice=True):
    notebook = nbformat.read(path, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for name in lab.graded_names:
        short = name.rpartition(".")[2]
        (cell,) = (c for c in cells if f"def {short}(" in c.source or f"{short} = {{" in c.source)
        cell.source = textwrap.dedent(text_of(lab.solution, name))
        if "." in name:
            cell.source += f"\n\n{name} = {short}"
    for cell in cells:
        if practice and "practice." in cell.source:
            for blank, answer in PRACTICE.items():
                cell.source = cell.source.replace(blank, answer)
    nbformat.write(notebook, path)


def generated():
    """The generated files of student/, with the text that each should have."""
    return {
        ROOT / "student" / f"{lab.module}{suffix}": write(lab)
        for lab in map(load, LABS)
        for suffix, write in [(".py", script), (".md", guide)]
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")

"""Dress the right solution in scopes, constants, helpers, demos and magics, from a seed.

Some of the dressing breaks it. Run as a script, this says of each seed whether really running
it, in Python or in IPython, leaves right definitions.
"""

import io
import json
import random
import sys
import tempfile
import textwrap
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import ModuleType

import numpy as np
from uploads import CLASS, FUNCTIONS, MAIN, NOTEBOOK, RIGHT, notebook

NUMBERS = {"1.0 / (": ("1.0", "{} / ("), "* 0.5 for": ("0.5", "* {} for")}
# The statements that give the value {v} to something named after {n}, and how it is then read.
SUPPLIES = [
    (["{n} = {v}"], "{n}"),
    (["{n} = 0", "{n} += {v}"], "{n}"),
    (["{n}, *_rest = {v}, 2, 3"], "{n}"),
    (["for {n} in (9, {v}):\n    pass"], "{n}"),
    (["[{n} := each for each in [{v}]]"], "{n}"),
    (["def set_{n}():\n    global {n}\n    {n} = {v}", "set_{n}()", "del set_{n}"], "{n}"),
    (["def set_{n}():\n    global {n}\n    {n} = {v}", "(lambda: set_{n}())()"], "{n}"),
    (["try:\n    from missing import {n}\nexcept ImportError:\n    {n} = {v}"], "{n}"),
    (["match [{v}]:\n    case [{n}]:\n        pass"], "{n}"),
    (["globals()['{n}'] = {v}"], "{n}"),
    (["{n} = None", "if __name__ == '__main__':\n    {n} = {v}"], "{n}"),
    (["{n} = []", "other_{n} = {n}", "other_{n}.append({v})"], "{n}[0]"),
    (["{n} = {{}}", "def fill(t, v):\n    t[0] = v", "done = fill({n}, {v})"], "{n}[0]"),
    (["class {n}:\n    value = 0", "setattr({n}, 'value', {v})"], "{n}.value"),
    (["def make(v):\n    return lambda: v", "{n} = make({v})"], "{n}()"),
    (["{n} = []", "@{n}.append\ndef nameless():\n    return {v}"], "{n}[0]()"),
    (["{n} = {v}"], "(lambda {n}={n}: {n})()"),
    (["{n} = {v}"], "[{n} for {n} in [{n}]][0]"),
    (["import types", "{n} = types.SimpleNamespace()", "vars({n}).update(v={v})"], "{n}.v"),
]
DEMOS = [
    "X = np.random.rand(4, 2)\nnet = NaiveMLP([2, 1])\nnet.train(X, np.ones(4), epochs=2)",
    "for step in (1, 2):\n    np.random.seed(step)\n    print(NaiveMLP([1, 1], step).W)",
    "def demo(n):\n    return [sigmoid(z) for z in range(n)]\nvalues = demo(3)",
    "rng = np.random.default_rng(0)\na = W = b = p = rng.random(2)",
]
MISHAPS = [
    "sigmoid = lambda z: z",
    "bce_loss = bce_loss(np.ones(1), np.ones(1))",
    "del NaiveMLP._set_param",
    "float = int",
]
ONLY_IN_CELLS = ["%precision 3", "%%timeit -n1 -r1\nsigmoid = 0", "sigmoid = 0\nprint(", "np.e?"]
WRAPPERS = ["{}", "{}", "{}", "%%time\n{}", "%%capture\n{}", "%precision 3\n{}", "{}\n1 / 0"]


def dressed(seed):
    """The cells, and whether they are a notebook's."""
    rng = random.Random(seed)
    is_notebook, functions, cls = rng.random() < 0.6, FUNCTIONS, CLASS
    before, after = [], []
    for name, (old, (value, new)) in zip(rng.sample(["tol", "K", "half"], 2), NUMBERS.items()):
        statements, reading = rng.choice(SUPPLIES)
        value = value if rng.random() < 0.93 else "7"
        rng.choice([before, after]).extend(s.format(n=name, v=value) for s in statements)
        use = new.format(reading.format(n=name))
        functions, cls = functions.replace(old, use), cls.replace(old, use)
    cells = [*before, functions, cls, *after]
    if rng.random() < 0.3:
        cells = [f"if True:\n{textwrap.indent(cell, '    ')}" for cell in cells]
    extras = rng.sample(DEMOS, 2)
    if rng.random() < 0.3:
        failure = rng.choice(["", "1 / 0\n", "unknown\n"]) if is_notebook else ""
        extras.append(failure + rng.choice(MISHAPS))
    if not is_notebook:
        return cells + extras, False
    cells = [rng.choice(WRAPPERS).format(cell) for cell in cells + extras]
    cells.insert(rng.randrange(len(cells) + 1), rng.choice(ONLY_IN_CELLS))
    return cells, True


def upload(seed):
    cells, is_notebook = dressed(seed)
    return {NOTEBOOK: notebook(*cells)} if is_notebook else {MAIN: "\n".join(cells)}


def behaviour(space):
    try:
        X, y = np.array([[0.3, -1.0], [2.0, 0.5]]), np.array([0, 1])
        net = space["NaiveMLP"]([2, 2, 1], seed=0)
        net.train(X, y, epochs=2, verbose=False)
        return [space["sigmoid"](0.3), space["bce_loss"](y, net.forward(X)), net.step]
    except Exception:
        return None


def as_script(text):
    space = vars(ModuleType("__main__"))
    with suppress(Exception):  # what it defined so far is there all the same
        exec(text, space)
    return behaviour(space)


def really_right(seed, shell):
    cells, is_notebook = dressed(seed)
    if not is_notebook:
        return as_script("\n".join(cells)) == as_script(RIGHT)
    shell.reset()
    for cell in cells:
        shell.run_cell(cell)
    return behaviour(shell.user_ns) == as_script(RIGHT)


if __name__ == "__main__":
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    quiet = io.StringIO()
    with tempfile.TemporaryDirectory() as home, redirect_stdout(quiet), redirect_stderr(quiet):
        shell = InteractiveShell.instance(ipython_dir=home, xmode="Minimal", config=config)
        verdicts = [really_right(int(seed), shell) for seed in sys.argv[1:]]
    print(json.dumps(verdicts))

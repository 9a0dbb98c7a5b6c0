"""A script counts as Python would run it, and leaving its demos out changes nothing."""

import textwrap

import pytest
from helpers import lost, words
from uploads import CLASS, FUNCTIONS, MAIN, RIGHT, starting, swap

NEEDS_ONE = swap("1.0 / (", "ONE / (")
NEEDS_TABLE = "TABLE = {}\n" + swap("1.0 / (", "TABLE['one'] / (")
UNATTACHED = swap("    def train(", "    def learn(")
GUARD = "\nif __name__ == '__main__':\n"

SCRIPTS = {
    "alias": NEEDS_TABLE + "alias = TABLE\nalias['one'] = 1",
    "filled-through-a-result": NEEDS_TABLE + "def get():\n    return TABLE\nget()['one'] = 1",
    "filled-with-graded-code": NEEDS_TABLE
    + "def fill(t):\n    t['one'] = round(bce_loss(np.ones(1), np.ones(1) / 2))\n_ = fill(TABLE)",
    "global-set-by-a-demo": NEEDS_ONE
    + "def setup():\n    global ONE\n    ONE = NaiveMLP([1, 1], 1).step\n"
    "def main():\n    setup()\nmain()",
    "name-built-from-text": swap("1.0 / (", "globals()['O' + 'NE'] / (") + "exec('ONE = 1')",
    "all-in-a-function": "def make():\n"
    + textwrap.indent(RIGHT + "return sigmoid, bce_loss, NaiveMLP\n", "    ")
    + "sigmoid, bce_loss, NaiveMLP = make()",
    "added-builtin": "import builtins\nbuiltins.ONE = 1\n" + NEEDS_ONE,
    "settings-of-the-process": RIGHT
    + "import os, sys, warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')\n"
    "sys.stdout = open(os.devnull, 'w')\nos.chdir('/')",
    "long-sum": "ONE = 1" + " + 0" * 400 + "; TWO = 2\n" + NEEDS_ONE,
    "walrus": NEEDS_ONE + "[ONE := n for n in range(2)]",
    "deleted-helper": "def make():\n    return 1\nONE = make()\ndel make\n" + NEEDS_ONE,
    "setattr-in-a-loop": UNATTACHED + "for c in [NaiveMLP]:\n    setattr(c, 'train', c.learn)",
    "attached-through-an-instance": UNATTACHED
    + "net = NaiveMLP([1, 1])\ntype(net).train = type(net).learn",
    "attached-by-a-decorator": UNATTACHED + "def method(f):\n    setattr(NaiveMLP, f.__name__, f)\n"
    "@method\ndef train(self, *args, **kwargs):\n    self.learn(*args, **kwargs)",
    "dataclass": "from dataclasses import dataclass, field\nfrom typing import ClassVar\n"
    "@dataclass(frozen=True)\nclass Settings:\n    seen: ClassVar[list] = []\n"
    "    one: float = field(default=1.0)\nONE = Settings().one\n" + NEEDS_ONE,
    "enum-and-pickle": "import enum, pickle\nclass N(enum.IntEnum):\n    ONE = enum.auto()\n"
    "ONE = pickle.loads(pickle.dumps(N.ONE))\n" + NEEDS_ONE,
    "patched-library": "import numpy\nnumpy.ONE = 1\n" + swap("1.0 / (", "np.ONE / ("),
    "slow-and-needed": "import time\nONE = time.sleep(1.2) or 1\n" + NEEDS_ONE,
    "import-in-a-block": "if True:\n    import matplotlib\n    ONE = 1\n" + NEEDS_ONE,
    "old-version-after-exit": RIGHT + "raise SystemExit\ndef sigmoid(z):\n    return z",
    "guard-completes-the-work": "ONE = None\n" + NEEDS_ONE + GUARD + "    ONE = 1",
    "unusual-guard": NEEDS_ONE + "if __name__ in ['__main__']:\n    ONE = 1",
    "guard-hides-a-builtin": RIGHT + GUARD + "    abs = 3",
    "guard-changes-a-table-of-the-class": swap("1.0 / (", "NaiveMLP.TABLE[0] / (")
    + f"    TABLE = [1]{GUARD}    NaiveMLP.TABLE[0] = 7",
    "counter-beside-long-demos": "calls = 0\n"
    + starting("loss", "global calls; calls += 1")
    + "for n in range(9):\n    net = NaiveMLP([9, 99, 1])\n"
    "    net.train(np.eye(9), np.ones(9), 10**6)\n    print(calls, net.loss(np.eye(9), 1))",
    "path-in-a-docstring": swap("sigmoid(z):\n", 'sigmoid(z):\n    """See C:\\Users\\me."""\n'),
    "helpers-named-as-another-lab": RIGHT
    + "heaviside = linear = tanh = softmax = perceptron = or_gate = and_gate = fit = None\n"
    "def squared_error(): ...\ndef gradients(): ...",
    "rest-of-scipy-special": "import scipy\nONE = scipy.special.gamma(1)\n" + NEEDS_ONE,
}
FILES = {
    "imported-by-name": {
        MAIN: "import importlib\nONE = importlib.import_module('one').ONE\n" + NEEDS_ONE,
        "one.py": "ONE = 1",
    },
    "executed": {MAIN: "exec(open('maths.py').read())\n" + CLASS, "maths.py": FUNCTIONS},
    "folder-left-behind": {MAIN: "from lab1.maths import *\n" + CLASS, "maths.py": FUNCTIONS},
    "module-that-patches": {
        MAIN: "import settings, setup\nONE = settings.ONE\n" + NEEDS_ONE,
        "settings.py": "ONE = 0",
        "setup.py": "import settings\nsettings.ONE = 1",
    },
}
RIGHT_WORK = SCRIPTS | FILES


@pytest.mark.parametrize("kind", RIGHT_WORK)
def test_full_marks(grade, kind):
    result = grade(RIGHT_WORK[kind])
    assert (lost(result), result.status) == ({}, "ok"), words(result)


@pytest.mark.parametrize("wrapper", ["import marimo\n@marimo.App().cell\ndef _():", "if False:"])
def test_work_that_running_the_file_never_defines_is_flagged(grade, wrapper):
    result = grade(f"{wrapper}\n    def sigmoid(z):\n        return 1 / (1 + np.exp(-z))\n")
    assert (result.total, result.status) == (0, "no_work")
    assert "missing or still a stub" in str(result.notes[-1].text)


def test_wrong_work_that_earns_nothing_is_not_flagged(grade):
    result = grade("def sigmoid(z):\n    return z * 0 + 7\n")
    assert (result.total, result.status) == (0, "ok")

"""The self-checks of a real handout, in a real kernel."""

import re
import textwrap

import nbformat
import pytest
from handouts import unpacked
from jupyter_client.manager import start_new_kernel
from mlp_lab.checks.feedback import RULER
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited, text_of

SET_UP = "from selfcheck.notebook import Notebook\ngrader = Notebook()"
TEXTBOOK_TANH = "return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))"
STUB = "raise NotImplementedError"


class Kernel:
    def __init__(self, folder, lab):
        self.folder, self.lab = unpacked(folder, lab), load(lab)
        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def run(self, *cells):
        """What the last cell shows."""
        for cell in cells:
            messages = []
            self.client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        shown = [message["content"] for message in messages]
        return "".join(
            each.get("text", "")
            + each.get("data", {}).get("text/plain", "")
            + "\n".join(each.get("traceback", ()))
            for each in shown
        )

    def start(self, *before, **edits):
        """A fresh notebook that holds the reference, with these edits."""
        self.run("%reset -f in", "%reset -f", SET_UP, *before, edited(self.lab.solution, edits))

    def check(self, question):
        return self.run(f"grader.check({question!r})")

    def cell_of(self, start):
        notebook = nbformat.read(self.folder / f"{self.lab.module}.ipynb", 4)
        return next(cell.source for cell in notebook.cells if cell.source.startswith(start))


def kernel_for(lab):
    @pytest.fixture(scope="module")
    def kernel(tmp_path_factory):
        started = Kernel(tmp_path_factory.mktemp(lab), lab)
        yield started
        started.client.stop_channels()
        started.manager.shutdown_kernel(now=True)

    return kernel


naive, backprop = kernel_for("naive-mlp"), kernel_for("backprop")
RIGHT = "return 1 / (1 + np.exp(-z))"


@pytest.mark.parametrize(
    ("before", "body", "module"),
    [
        ("from yaml import safe_load", f"safe_load('1')\n{RIGHT}", "yaml"),
        ("import yaml as y", f"y.safe_load('1')\n{RIGHT}", "yaml"),
        ("from yaml import *", f"safe_load('1')\n{RIGHT}", "yaml"),
        ("", f"import yaml\n{RIGHT}", "yaml"),
        ("import yaml\nONE = yaml.safe_load('1')", "return ONE / (1 + np.exp(-z))", "yaml"),
        ("import yaml\ndef one(): return yaml.safe_load('1')", f"one()\n{RIGHT}", "yaml"),
        ("from scipy.constants import e", "return 1 / (1 + e**-z)", "scipy.constants"),
        ("import scipy", f"scipy.constants.e\n{RIGHT}", "scipy.constants"),
        ("", f"from scipy import constants\n{RIGHT}", "scipy.constants"),
        ("import own_but_forbidden", f"own_but_forbidden.one()\n{RIGHT}", "yaml"),
    ],
)
def test_a_forbidden_import_fails_here_as_in_the_grader(naive, before, body, module):
    source = "import yaml\ndef one(): return yaml.safe_load('1')"
    (naive.folder / "own_but_forbidden.py").write_text(source)
    naive.start(before, sigmoid=body)
    assert f"sigmoid depends on {module}, which the grader will not" in naive.check("sigmoid")
    assert naive.run("print(sigmoid(0))") == "0.5\n"  # and nothing stays hidden


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("import yaml", f"if z is None: yaml.dump(z)\n{RIGHT}"),
        ("import scipy.special", "return scipy.special.expit(z)"),
        ("", "from scipy import special\nreturn special.expit(z)"),
        ("from yaml import dump as exp\nfrom numpy import exp", "return 1 / (1 + exp(-z))"),
        ("try:\n  from yaml import dump\nexcept ImportError:\n  dump = str", f"dump(1)\n{RIGHT}"),
        ("", "import own\nreturn own.expit(z)"),
    ],
)
def test_what_the_grader_would_load_passes(naive, before, body):
    (naive.folder / "own.py").write_text("from scipy.special import expit")
    naive.start(before, sigmoid=body)
    assert naive.check("sigmoid").startswith("✓")


def test_a_graded_name_that_is_itself_imported(naive):
    naive.start()
    naive.run("from yaml import dump as bce_loss")
    assert "bce_loss depends on yaml" in naive.check("bce_loss")


def test_a_slip_in_tanh_blocks_nothing_else(backprop):
    backprop.start(tanh=TEXTBOOK_TANH)
    assert backprop.check("activations").startswith("✗")
    for question in ("logic_gates", "gradients", "fit"):
        assert backprop.check(question).startswith("✓")
    assert backprop.run("grader.ready('fit')") == "True"


@pytest.mark.parametrize("tanh", [TEXTBOOK_TANH, "return z", STUB])
def test_a_function_that_is_not_used_hides_no_mistake(backprop, tanh):
    backprop.start(tanh=tanh, perceptron="return heaviside(X @ w - b)")
    shown = backprop.check("logic_gates")
    assert "perceptron (logic_gates) needs work" in shown
    assert "tanh" not in shown


@pytest.mark.parametrize("sigmoid", [STUB, "return 1 / (1 + np.exp(z))"])
def test_a_check_waits_for_what_is_in_its_way(naive, sigmoid):
    naive.start(sigmoid=sigmoid)
    assert "Fix sigmoid first" in naive.check("forward")
    assert "First finish forward" in naive.run("grader.ready('forward')")


def test_a_prerequisite_that_may_be_the_cause_is_named(backprop):
    backprop.start(heaviside="return (z >= 0) * 1")
    assert "heaviside" in backprop.check("logic_gates").partition("see_the_failure")[0]


def test_pasting_shows_the_failure_and_hides_no_forgotten_self(naive):
    naive.start(forward={"self.W, self.b": "W, b"})
    before = naive.check("forward")
    assert "Did you mean self.W?" in before
    names = set(naive.run("print(*dir())").split())
    assert "NameError" in naive.run(before.split(RULER)[1])
    added = set(naive.run("print(*dir())").split()) - names
    assert {name for name in added if not name.startswith("_")} == {"see_the_failure"}
    assert naive.check("forward") == before


def test_running_the_class_again_is_named(naive):
    naive.start()
    naive.run(naive.cell_of("class NaiveMLP"))
    assert "Run the cell of forward again" in naive.check("forward")
    naive.run(textwrap.dedent(text_of(naive.lab.solution, "NaiveMLP.train")))
    naive.run("NaiveMLP.train = train")
    assert re.search("(?s)not checked yet.*Run the cell of .* again", naive.check("train"))


def test_a_stub_run_after_the_students_method_is_named(naive):
    naive.start()
    naive.run(naive.cell_of("def forward"))
    assert "a stub of that name ran afterwards" in naive.check("forward")
    naive.start(forward=STUB)
    assert "not written yet" in naive.check("forward")


def test_the_students_prints_are_shown_with_a_failure_only(naive):
    naive.start(sigmoid="print('z is', z)\nreturn z")
    assert "Your code printed:\n\nz is" in naive.check("sigmoid")
    naive.start(sigmoid=f"print('z is', z)\n{RIGHT}")
    assert "z is" not in naive.check("sigmoid")


def test_an_interrupt_gives_one_line(naive):
    naive.start("import os, signal", sigmoid="while True: os.kill(os.getpid(), signal.SIGINT)")
    expected = r"The check was interrupted in forward > sigmoid, from line \d+ of its cell\..*"
    assert re.fullmatch(expected, naive.check("forward"))


def test_shapes_that_do_not_fit_are_shown(naive):
    naive.start(forward="return sigmoid(X.T @ self.W[0] + self.b[0])")
    assert "X.T: (2, 3)\nself.W[0]: (2, 2)\nself.b[0]: (2,)" in naive.check("forward")


def test_a_students_text_is_escaped(naive):
    naive.start(sigmoid="raise SystemExit('<b>')", bce_loss={"surprise.mean()": "surprise.sum()"})
    page = naive.run("print(grader.check_all()._repr_html_())")
    assert "SystemExit: &lt;b&gt;" in page
    assert "summed over the examples" in page
    assert "Hidden checks remain. They decide this question&#x27;s 15 points." in page

"""The self-checks of a real handout, in a real kernel."""

import re
import textwrap

import pytest
from handouts import unpacked
from kernels import Kernel
from mlp_lab.checks.feedback import RULER
from mlp_lab.lab.solution import text_of

TEXTBOOK_TANH = "return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))"
STUB = "raise NotImplementedError"
RIGHT = "return 1 / (1 + np.exp(-z))"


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
    naive.run(naive.cell_with("class NaiveMLP"))
    assert "Run the cell of forward again" in naive.check("forward")
    naive.run(textwrap.dedent(text_of(naive.lab.solution, "NaiveMLP.train")))
    naive.run("NaiveMLP.train = train")
    assert re.search("(?s)not checked yet.*Run the cell of .* again", naive.check("train"))


def test_a_stub_run_after_the_students_method_is_named(naive):
    naive.start()
    naive.run(naive.cell_with("def forward"))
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
    expected = (
        r"The check was interrupted. It was in forward > sigmoid, from line \d+ of its cell\..*"
    )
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


def method_cell(kernel, body=None):
    """The cell of `forward` without its attaching line: the reference's, or one with this body."""
    right = textwrap.dedent(text_of(kernel.lab.solution, "NaiveMLP.forward")).rstrip()
    return f"def forward(self, X):\n    {body}" if body else right


ATTACH = "NaiveMLP.forward = forward"


@pytest.mark.parametrize("passed_before", [False, True])
@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("", f"unindented, and run it again: {ATTACH}"),
        (f"\n\n    {ATTACH}", f"unindented, and run it again: {ATTACH}"),
        (f"\n\n {ATTACH}", "The last cell that defines forward has a syntax error"),
    ],
)
def test_a_method_that_was_not_attached_is_named(naive, passed_before, ending, said):
    naive.start()
    right = f"{method_cell(naive)}\n\n{ATTACH}"
    naive.run(right if passed_before else naive.cell_with("def forward"))
    naive.run(method_cell(naive, "return 42" if passed_before else None) + ending)
    shown = naive.check("forward")
    assert shown.startswith("✗") and said in shown and "stub" not in shown
    naive.run(right)
    assert naive.check("forward").startswith("✓")


@pytest.mark.parametrize(
    "cell",
    [
        "{method}\nfor f in [forward]: setattr(NaiveMLP, f.__name__, f)",
        "{method}\nNaiveMLP.forward = lambda self, X: forward(self, X)",
        "@(lambda f: setattr(NaiveMLP, 'forward', f))\n{method}",
        "{method}\nNaiveMLP.forward = forward\n"
        "class Other: pass\ndef forward(self): return 1 + 1\nOther.forward = forward",
        "%%time\n{method}\nNaiveMLP.forward = forward",
    ],
)
def test_any_way_of_attaching_a_method_passes(naive, cell):
    naive.start()
    naive.run(naive.cell_with("def forward"), cell.format(method=method_cell(naive)))
    assert naive.check("forward").startswith("✓")


def test_work_above_a_leftover_raise_is_not_called_replaced(naive):
    naive.start(forward=f"signal = X + 1\n{STUB}")
    shown = naive.check("forward")
    assert "ran afterwards" not in shown and "has work in it, but still reaches" in shown


@pytest.mark.parametrize("call", ["_get_param(tag)", "[_get_param(t) for t in [tag]][0]"])
def test_a_method_called_without_self_gets_a_hint(naive, call):
    loose = "def _get_param(self, tag): return 0"
    naive.start(loose, train=f"for tag in self._all_param_tags(): {call}")
    shown = naive.check("train")
    assert "missing 1 required" in shown and "Did you mean self._get_param?" in shown


def test_a_bare_super_outside_the_class_gets_a_hint(naive):
    naive.start()
    naive.run(method_cell(naive, "return super().forward(X)"), ATTACH)
    assert "super(NaiveMLP, self)" in naive.check("forward")


@pytest.mark.parametrize("place", ["..", "tests"])
def test_the_checks_work_after_cd(naive, place):
    naive.start()
    try:
        naive.run(f"%cd {place}")
        assert naive.check("sigmoid").startswith("✓")
        assert naive.run("import plots.drawing; print(Path.cwd())").strip() == str(
            (naive.folder / place).resolve()
        )
        assert naive.run(naive.set_up, "grader.ready('train')") == "True"
    finally:
        naive.run(f"%cd {naive.folder}")


def test_a_kernel_started_above_several_handouts_finds_its_own(tmp_path):
    unpacked(tmp_path / "labs/a", "backprop", "fr")
    unpacked(tmp_path / "labs/b", "naive-mlp", "en")
    with Kernel(tmp_path / "labs/c é", "naive-mlp", "fr", cwd=tmp_path) as kernel:
        kernel.start(sigmoid="return 0,5 * z")
        assert kernel.check("bce_loss").startswith("✓ bce_loss")
        assert "le séparateur décimal est le point" in kernel.check("sigmoid")
        assert kernel.run("from plots import naive_mlp_plots") == ""


@pytest.fixture
def hasty(naive):
    """The kernel, with a time limit of half a second for one call."""
    limit = "import selfcheck.runner as r, selfcheck.stopping as s; r.time_limit = {}"
    naive.run(limit.format("lambda seconds, real=s.time_limit: real(0.5)"))
    yield naive
    naive.run(limit.format("s.time_limit"))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: self.loss(X, y)", r"stopped after \d+ s\. It was in train"),
        ("while True: print('loss', self.loss(X, y))", r"(?s)It was in train.*printed:\s+loss"),
        ("while True: print('x' * 10**6)", r"after printing 20 MB\. It was in train"),
        ("while True:\n    try: self.loss(X, y)\n    except Exception: pass", "It was in train"),
    ],
)
def test_an_endless_loop_is_stopped_and_named(hasty, body, said):
    hasty.start("calls = []", train=f"calls.append(1)\n{body}")
    shown = hasty.check("train")
    assert re.search(said, shown) and "Does every loop there end?" in shown
    assert hasty.run("len(calls)") == "1"


def test_an_endless_prerequisite_is_the_one_blamed(hasty):
    hasty.start(sigmoid="while True: pass")
    assert "Fix sigmoid first" in hasty.check("forward")


@pytest.mark.slow
def test_the_real_limit_passes_slow_code_and_stops_endless_code(naive):
    slow = "end = time.process_time() + (waits.pop() if waits else 0)"
    naive.start(
        "import time; waits = [1.9]",
        sigmoid=f"{slow}\nwhile time.process_time() < end: pass\n{RIGHT}",
    )
    assert naive.check("sigmoid").startswith("✓")
    naive.run("waits = [1e9]")
    assert "One call was stopped after 4 s" in naive.check("sigmoid")


POWER, COMMA = "Python writes a power as a**2", "decimal mark is a point"


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("return np.sum((Y - Y_hat)^2) / 2 / len(Y)", POWER),
        ("return np.sum((Y - Y_hat)**2) / len(Y) * np.e^-1", POWER),
        ("return np.sum((Y - Y_hat)**2) / len(Y) / 2 * (1^2)", POWER),
        ("return 0,5 * np.sum((Y - Y_hat)**2) / len(Y)", COMMA),
        ("return np.sum((Y - Y_hat)**2) / len(Y) * 0,5", COMMA),
        ("half = 0,5\nreturn half * np.sum((Y - Y_hat)**2)", COMMA),
        ("return (0,5) * float(np.sum((Y - Y_hat)**2))", COMMA),
        ("axes = (0,1)\nreturn np.sum(Y[0,0] - Y_hat.reshape(-1,1), axes)", None),
    ],
)
def test_notation_from_the_page_gets_a_hint_in_graded_code(backprop, body, hint):
    backprop.start(squared_error=body)
    shown = backprop.check("losses")
    assert shown.startswith("✗")
    assert [each for each in (POWER, COMMA) if each in shown] == ([hint] if hint else [])


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("print(new_loss=(2 - 0.8)^2)", POWER),
        ("x = 3²", POWER),
        ("dict(\n    hidden_output=0,5,\n    dW0=7,\n)", COMMA),
        ("dict(lr=0,05)", COMMA),
        ("x = W[0,1] + (", None),
        ("1 / 0", None),
    ],
)
def test_notation_from_the_page_gets_a_hint_in_any_cell(backprop, cell, hint):
    backprop.start()
    shown = backprop.run(cell)
    assert "Error" in shown
    assert [shown.count(each) for each in (POWER, COMMA)] == [hint == POWER, hint == COMMA]


def test_the_shape_of_a_nested_list_is_named(backprop):
    backprop.start(tanh="return np.tanh(z)[..., None].tolist()")
    assert re.search(r"actual: .* shape \(\d+, (\d+, )?1\)", backprop.check("activations"))


PRACTICE = "from practice import backprop_practice as practice"


@pytest.mark.parametrize(
    ("net", "lr", "said"),
    [
        ("[2, 4, 4, 1], hidden='linear'", 1000, "The run diverged: at epoch"),
        ("[2, 4, 1], hidden='tanh'", 1000, "The run diverged: the loss rose from"),
        ("[2, 4, 1]", 0.1, "Validation accuracy"),
    ],
)
def test_a_run_that_diverges_says_so(backprop, net, lr, said):
    backprop.start(PRACTICE)
    shown = backprop.run(f"practice.tune(MLP({net}, seed=0), lr={lr}, batch_size=8)")
    assert said in shown and "<Figure" in shown and "Warning" not in shown
    assert ("accuracy" in shown) != ("diverged" in shown)


@pytest.mark.parametrize(
    ("factor", "said"),
    [
        (5, "is 5 times what it should be. N is 5: the loss is a mean"),
        (0.2, "is 0.2 times what it should be. N is 5: do you divide"),
        (-1, "is -1 times what it should be. A delta is"),
        (2, "is 2 times what it should be.\n"),
    ],
)
def test_the_gradient_checker_blames_n_only_for_n(backprop, factor, said):
    backprop.start(PRACTICE)
    scaled = f"lambda *inputs: [[{factor} * g for g in each] for each in right(*inputs)]"
    backprop.run(f"right = MLP.gradients; MLP.gradients = {scaled}")
    assert said in backprop.run("practice.check_gradients(MLP([2, 3, 1], seed=0))")


@pytest.mark.parametrize(
    ("dW", "said"),
    [
        ("a.T @ delta", "np.outer(u, v) is the table of all their products"),
        ("a * delta", "np.outer(u, v) is the table of all their products"),
        ("np.outer(delta, a).tolist()", "Its shape is (2, 3), and should be (3, 2)"),
        ("[*np.outer(a, delta).flat]", "Its shape is (6,), and should be (3, 2)."),
        ("1.5", "It is a single value, and should have shape (3, 2)"),
        ("1 - a^2", POWER),
    ],
)
def test_step_3_names_the_shape_and_never_transposes_a_vector(backprop, dW, said):
    backprop.start(PRACTICE)
    step = f"def step(a, W, delta):\n    return {dW}, 0, 0"
    shown = backprop.run(step, "practice.check_one_example(step)")
    assert said in shown and "swaps" not in shown

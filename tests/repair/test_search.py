"""From an upload to its faulty line and its credit."""

import ast

import pytest
from helpers import RIGHT, lost, naive, words
from mlp_lab.grading.transcript import as_transcript
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from mlp_lab.repair.patterns import code
from mlp_lab.repair.rewriting import Edit, with_edit, with_switches
from nbformat import v4, writes

BACKPROP = load("backprop").solution


def marked(result):
    excerpts = [e for mark in result.marks for part in mark.parts for e in part.code]
    return [e.lines[line - e.first].strip() for e in excerpts for line in e.faulty]


def test_switches_give_what_each_edit_gives_alone():
    function = ast.parse("def f(x):\n    x += 1\n    return 2 * x").body[0]
    update, result = function.body
    edits = [
        Edit(result, {result.value: code("-x")}),
        Edit(result, {result.value: code("x * x")}),
        Edit(update, {update: []}),
        Edit(update, after={update: [update]}),
    ]

    def value(definition, edit=None):
        scope = {"__edit__": edit, "__tick__": lambda: None, "__ran__": id}
        exec(compile(ast.Module([definition], []), "", "exec"), scope)
        return scope["f"](3)

    assert [value(with_edit(function, edit)) for edit in edits] == [-4, 16, 6, 10]
    assert [value(with_switches(function, edits), n) for n in range(-1, 4)] == [8, -4, 16, 6, 10]


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("np.exp(-z)", "np.exp(z)", "sigmoid"),
        ("np.exp(-z))", "np.exp(-z)", "sigmoid"),
        ("np.exp(-z)", "np.expp(-z)", "sigmoid"),
        ("def sigmoid(", "def sigmiod(", "sigmoid"),
        ("np.log(1 - p)", "np.log(p)", "bce_loss"),
        ("return float(surprise", "float(surprise", "bce_loss"),
        ("        return signal[:, 0]", "            return signal[:, 0]", "forward"),
        ("zip(self.W, self.b):", "zip(self.W, self.b)", "forward"),
        ("zip(self.W, self.b):", "zip(W, self.b):", "forward"),
        ("        signal = X", "signal = X", "forward"),
        ("            after = self", "        after = self", "train"),
        ("            for tag, value in", "        for tag, value in", "train"),
        ("        signal = X", "        singal = X", "forward"),
        ('yield ("b", layer, j)', "yield (“b”, layer, j)", "param_tags"),
        ("epochs: int = 10", "epochs: int = 11", "train"),
        ("trial < best_loss", "trial < before", "train"),
        ("abs(after - before) < 1e-12", "abs(after - before) < 1e-2", "train"),
    ],
)
def test_one_slip_is_shown_at_its_line_and_costs_a_quarter(grade, old, new, question):
    source = RIGHT.replace(old, new)
    (line,) = set(source.split("\n")) - set(RIGHT.split("\n"))
    result = grade(source)
    assert line.strip() in marked(result)
    assert len(marked(result)) <= 2
    assert line.strip() in words(result)
    (wrong,) = (part for mark in result.marks for part in mark.parts if not part.is_right)
    assert (wrong.level, wrong.is_estimate, [*lost(result)]) == ("one_fault", False, [question])


def test_a_missing_statement_is_shown_beside_its_gap(grade):
    result = grade(naive(train={"self._set_param(tag, home)": ""}))
    assert lost(result) == {"train": 10}
    assert "seems to be missing" in words(result)
    assert "best_value, best_loss = value, trial" in marked(result)


def test_an_update_that_is_made_for_the_biases_alone_is_one_fault(grade):
    update = "self.W = [W - lr * gradient for W, gradient in zip(self.W, dW)]\n"
    update += " " * 16 + "self.b = [b - lr * gradient for b, gradient in zip(self.b, db)]"
    loop = "for k in range(len(self.W)):\n" + " " * 20 + "self.b[k] = self.b[k] - lr * db[k]"
    result = grade(BACKPROP.replace(update, loop), "backprop")
    assert (lost(result), marked(result)) == ({"fit": 5}, ["self.b[k] = self.b[k] - lr * db[k]"])


def test_a_generator_that_is_made_anew_in_each_epoch_is_shown_at_its_line(grade):
    source = BACKPROP.replace("rng.permutation(len", "np.random.default_rng(seed).permutation(len")
    source = source.replace("rng = np.random.default_rng(seed)\n        size", "size")
    (line,) = marked(grade(source, "backprop"))
    assert "default_rng(seed).permutation" in line


def test_a_helper_and_a_constant_are_searched(grade):
    source = naive(sigmoid="return squash(-z)", train={"1e-12": "TOLERANCE"})
    result = grade(source + "TOLERANCE = 1e-3\ndef squash(t):\n    return 1 / (1 - np.exp(t))\n")
    assert marked(result) == ["return 1 / (1 - np.exp(t))", "TOLERANCE = 1e-3"]


def test_an_endless_loop_is_mended(grade):
    loop = "n = 0\nwhile n < 1:\n    p = 1 / (1 + np.exp(-z))\nn += 1\nreturn p"
    result = grade(naive(sigmoid=loop))
    assert (lost(result), result.status) == ({"sigmoid": 2.5}, "timed_out")


def test_an_upload_past_its_time_is_still_checked_but_not_searched(grade, monkeypatch):
    monkeypatch.setattr("mlp_lab.repair.time_limit.UPLOAD_SECONDS", 0)
    result = grade(naive(train={"trial < best_loss": "trial > best_loss"}))
    assert ([*lost(result)], marked(result), result.status) == (["train"], [], "timed_out")


def test_a_notebook_line_has_its_cell_and_only_staff_see_the_fix(grade):
    cells = [RIGHT, "def sigmoid(z):\n    return 1 / (1 - np.exp(-z))"]
    result = grade({"a.ipynb": writes(v4.new_notebook(cells=[*map(v4.new_code_cell, cells)]))})
    assert result.marks[0].lines == ["sigmoid:2:2"]
    assert "1 + np.exp(-z)" not in as_transcript(result)
    assert "+    return 1 / (1 + np.exp(-z))" in as_transcript(result, for_staff=True)


def test_the_self_checks_do_not_search(grade):
    result = grade(naive(sigmoid="return 1 / (1 - np.exp(-z))"), public=True)
    assert "np.exp(-z))" not in " ".join(str(block.text) for block in result.public)


@pytest.mark.parametrize(
    ("edit", "loss"),
    [
        ({"heaviside": "return z"}, 2),
        ({"heaviside": "return np.cos(z)"}, 2),
        ({"linear": "return z"}, 1),
        ({"xor_network": {"[2.0, -2.0]": "[2.0, 2.0]"}}, 5),
        ({"or_gate": "return np.random.default_rng().normal(size=2), -0.1"}, 1),
        ({"QUIZ": {'"q1": "c"': '"q1": "b"'}}, 0.375),
    ],
)
def test_an_edit_that_is_the_whole_answer_earns_nothing(grade, edit, loss):
    assert [*lost(grade(edited(BACKPROP, edit), "backprop")).values()] == [loss]


GOOD, BAD = "1 / (1 + np.exp(-z))", "np.cos(2 * z) * 3"


@pytest.mark.parametrize(
    "body",
    [
        f"return [{BAD}, {GOOD}][0]",
        f"a = {BAD}\nb = {GOOD}\nreturn a",
        f"a = {BAD}\nb = {GOOD}\nreturn z",
        f"mode = 0\nif mode == 0:\n    return {BAD}\nreturn {GOOD}",
        f"if np.size(z) > 0:\n    return {BAD}\nreturn {GOOD}",
        f"return {BAD}\nreturn {GOOD}",
        f"p = {GOOD}\np = {BAD}\nreturn p",
        f"def one(z): return {BAD}\ndef two(z): return {GOOD}\nreturn one(z)",
    ],
)
def test_several_answers_earn_at_most_an_attempt(grade, body):
    assert lost(grade(naive(sigmoid=body)))["sigmoid"] >= 6


def test_nonsense_of_the_right_shape_earns_nothing_and_is_listed(grade):
    nonsense = "return [W * X.mean() + Y.sum() for W in self.W], [np.cos(b) for b in self.b]"
    result = grade(edited(BACKPROP, {"gradients": nonsense}), "backprop")
    (part,) = result.marks[5].parts
    assert (part.level, part.is_unexplained, marked(result)) == ("nothing", True, [])


def test_an_attempt_with_several_faults_earns_something(grade):
    faults = {
        "/ len(X)": "* len(X)",
        "delta.sum(axis=0)": "-delta.mean(axis=0)",
        "[::-1], db": ", db",
    }
    assert lost(grade(edited(BACKPROP, {"gradients": faults}), "backprop")) == {"gradients": 15}


def test_two_faults_of_which_one_is_a_syntax_error(grade):
    source = naive(bce_loss={".mean()": ".sum()", "eps, 1 - eps)": "eps, 1 - eps"})
    assert lost(grade(source)) == {"bce_loss": 6}


def test_the_same_unexplained_failure_has_the_same_signature(grade):
    bodies = ["return np.cos(z) ** 2", "return 1 - np.sin(z) ** 2", "return np.sin(z) ** 2"]
    first, same, other = (grade(naive(sigmoid=b)).marks[0].parts[0].signature for b in bodies)
    assert first == same != other


def test_a_name_that_the_fix_does_not_bear_out_goes_unsaid(grade):
    result = grade(naive(train={"home, before": "home, -before"}))
    assert (lost(result), result.diagnoses) == ({"train": 10}, [])


def test_a_changed_given_method_is_named_and_shown(grade):
    result = grade(naive(predict={">=": ">"}))
    assert "The given method predict" in words(result)
    assert marked(result) == ["return (self.forward(X) > threshold).astype(int)"]


def test_a_needless_condition_is_dropped_and_not_made_always_true(grade):
    result = grade(naive(train={"if verbose": "if verbose and epoch % 10 == 0"}))
    fix = result.marks[-1].parts[0].fix
    assert [line[1:].strip() for line in fix.split("\n") if line[0] == "+"] == ["if verbose:"]

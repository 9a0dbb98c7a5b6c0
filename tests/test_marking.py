"""Partial credit, follow-through and the words of the feedback."""

import contextlib
import io

import numpy as np
import pytest
from helpers import RIGHT, lost, naive, starting, words
from hypothesis import given, settings
from hypothesis import strategies as st
from mlp_lab import audit, grading
from mlp_lab.cli import LABS
from mlp_lab.lab.lab import load
from mlp_lab.lab.solution import edited, graded_names, skeleton
from mlp_lab.selfcheck.outcome import Error, Other, Outcome, plain
from mlp_lab.selfcheck.review import review

SEQUENTIAL = naive(
    train={"(tag, home)": "(tag, best_value)", "home, before": "home, self.loss(X, y)"}
)


@pytest.mark.parametrize(
    ("edits", "loss"),
    [
        ({"sigmoid": "pass"}, {"sigmoid": 10}),
        ({"sigmoid": "return np.full(np.shape(z), 0.5)"}, {"sigmoid": 10}),
        ({"bce_loss": "return -np.log(y_prob).mean()"}, {"bce_loss": 15}),
        ({"forward": "return sigmoid(X.sum(axis=1))"}, {"forward": 20}),
        ({"train": "self.b[0] += self.step"}, {"train": 40}),
        ({"train": {"trial = self": "trial = sellf"}}, {"train": 40}),
        ({"_get_param": "raise NotImplementedError"}, {"param_tags": 3}),
        ({"sigmoid": "return 1 / (1 + np.exp(z))"}, {"sigmoid": 5}),
        ({"sigmoid": "return 1 / (1 + np.exp(-1.3 * z))"}, {"sigmoid": 7.5}),
        ({"forward": {"signal[:, 0]": "list(signal[:, 0])"}}, {"forward": 5}),
        ({"train": {"range(epochs)": "range(min(epochs, 50))"}}, {"train": 10}),
        (
            {"train": {"if verbose:": "self.b[0] += 0.01 * (after > before)\nif verbose:"}},
            {"train": 10},
        ),
        ({"train": {"< 1e-12": "< 0", "if verbose": "if True"}}, {"train": 20}),
    ],
)
def test_cost_fits_the_mistake(grade, edits, loss):
    assert lost(grade(naive(**edits))) == loss


def test_one_mistake_seen_by_several_checks_is_named_and_charged_once(grade):
    result = grade(naive(_get_param={"[tag[2:]]": "[tag[2:]] + np.zeros([1] * (tag[0] == 'b'))"}))
    assert (lost(result), result.diagnoses) == ({"param_tags": 0.75}, ["wrong-form"])


def test_a_changed_argument_is_not_also_charged_as_a_stale_call(grade):
    result = grade(
        edited("backprop", {"gradients": {"return dW": "X **= 2\nreturn dW"}}), "backprop"
    )
    assert (lost(result), result.diagnoses) == ({"gradients": 6.25}, ["changes-argument"])


def test_an_unknown_mistake_gets_its_rule_and_no_name(grade):
    result = grade(naive(sigmoid="return 1 / (1 + np.exp(-1.3 * z))"))
    assert result.diagnoses == []
    assert "Rule: sigmoid is 1 / (1 + e^-z)" in words(result)


def test_feedback_can_be_pasted_and_shows_the_failure(grade):
    result = grade(SEQUENTIAL)
    lines, sides = (block.text for block in result.marks[-1].blocks if block.kind == "code")
    printed = []
    for source in (RIGHT, SEQUENTIAL):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(f"{source}\n{lines}", {})
        printed.append(output.getvalue())
    assert printed == ["[array([[-0.1]])] [array([0.3])]\n", "[array([[-0.1]])] [array([0.])]\n"]
    assert sides == "net.b[0]\n  expected: [0.3]\n  actual:   [0.0]"
    assert (result.diagnoses, lost(result)) == (["sequential-updates"], {"train": 20})


def test_sequential_updates_cost_half_in_any_order(grade):
    backwards = SEQUENTIAL.replace("self._all_param_tags():", "[*self._all_param_tags()][::-1]:")
    assert lost(grade(backwards))["train"] >= 20


def test_an_exception_shows_the_students_line(grade):
    source = starting("forward", "shape = X.shpe")
    line = source.split("\n").index("        shape = X.shpe") + 1
    assert f"naive_mlp.py, line {line}:\n\nshape = X.shpe" in words(grade(source))


def test_a_prerequisites_prints_are_free(grade):
    assert lost(grade(starting("sigmoid", "print(np.shape(z))"))) == {}


@pytest.mark.parametrize("lab", LABS)
def test_each_question_can_be_earned_among_stubs(grade, lab):
    for question in load(lab).questions[:-1]:
        source = skeleton(load(lab).module, keep=[part.name for part in question.parts])
        assert grade(source, lab).total == question.points


@pytest.mark.parametrize("lab", LABS)
def test_stand_ins_hold_only_prerequisites(lab):
    module = load(lab).module
    for name in graded_names(module)[:-1]:
        assert grading.right_versions(module, (name,)).count("BEGIN SOLUTION") == 1
    assert '"q1": "c"' not in skeleton(module)


@pytest.mark.parametrize("raising", ["ValueError(text)", "type(text, (Exception,), {})()"])
def test_text_made_beside_a_stand_in_is_not_shown(grade, raising):
    spy = f"text = 'LEAK' + str(sigmoid.__code__.co_names)\nraise {raising}"
    result = grade(naive(sigmoid="pass", forward=spy))
    assert "LEAK" not in words(result)
    assert f"raise {raising}" in words(result)


def test_text_returned_beside_a_stand_in_is_not_shown(grade):
    assert "LEAK" not in words(grade(naive(sigmoid="pass", forward="return ['LE' + 'AK']")))


def test_attributes_of_a_wrong_prerequisite_do_not_cost_twice(grade):
    source = edited(
        "backprop",
        {
            "layer_outputs": {
                "outputs = [X]": "outputs = self.outputs = [X]\nself.zs = {}",
                "outputs[-1] @ weights + biases": "z",
                "name = self": "z = self.zs[layer] = outputs[-1] @ weights\nname = self",
            },
            "gradients": {
                "outputs = self.layer_outputs(X)": "self.forward(X)\noutputs = self.outputs",
                "slope(self.hidden, outputs[layer])": "slope(self.hidden, "
                "globals()[self.hidden](self.zs.get(layer - 1, 0)))",
            },
        },
    )
    assert lost(grade(source, "backprop")) == {"feedforward": 5}


def test_extra_parameters_of_a_wrong_prerequisite_do_not_cost_twice(grade):
    source = naive(
        sigmoid="return (np.exp(z) / (1 + np.exp(z)), 1 / (1 + np.exp(-z)))[safe]",
        forward={"+ biases)": "+ biases, safe=True)"},
    ).replace("def sigmoid(z: float | np.ndarray", "def sigmoid(z, safe=False")
    assert lost(grade(source)) == {"sigmoid": 2.5}


@pytest.mark.parametrize("call", ["self.squash(", "(lambda z: sigmoid(z, clip=600))("])
def test_a_wrong_prerequisite_is_replaced_however_it_is_reached(grade, call):
    source = naive(forward={"sigmoid(": call}) + (
        "    @staticmethod\n    def squash(z, clip=500):\n"
        "        return 1 / (1 + np.exp(np.clip(z, -clip, clip)))\n"
        "sigmoid = NaiveMLP.squash"
    )
    assert lost(grade(source)) == {"sigmoid": 5}


def test_unseeded_randomness_gets_the_same_feedback_twice(grade):
    source = naive(sigmoid="return np.random.default_rng().random(np.shape(z))")
    assert words(grade(source)) == words(grade(source))


def test_the_quiz_is_marked_by_question_and_keeps_its_key(grade):
    answers = {'"q1": "c"': '"q1": " C) "', '"q2": "b"': '"q2": "a"', '"q3": "d",': ""}
    result = grade(edited("backprop", {"QUIZ": answers}), "backprop")
    assert lost(result) == {"concepts": 0.75}
    assert "Look again at: q2, q3" in words(result)
    assert "expected" not in words(result)


def test_a_fault_of_the_grader_is_no_zero(grade, monkeypatch):
    monkeypatch.setattr(grading, "review", lambda *arguments: 1 / 0)
    result = grade(RIGHT)
    assert result.statuses == ["grader_fault"]
    assert "not your fault" in words(result)


def test_the_audit_notices_a_mistake_that_costs_nothing(grade):
    lab = load("naive-mlp")
    sample = audit.Sample("name", RIGHT, None, lab.mistakes["no-bias"], "forward")
    assert "no question" in audit.complaint(lab, sample, grade(RIGHT))


ARRAYS = [np.zeros(()), np.ones(2), np.full((2, 2), np.nan), np.zeros((10**9, 0)), np.eye(2) > 0]
leaves = st.none() | st.floats() | st.integers() | st.sampled_from(["0.5", Other("x"), *ARRAYS])
outcomes = st.recursive(leaves, lambda inner: st.lists(inner, max_size=4), max_leaves=8).map(
    lambda value: Outcome(plain(value))
) | st.just(Outcome(error=Error("TypeError")))


@settings(max_examples=300)
@given(st.sampled_from([(lab, p) for lab in map(load, LABS) for p in lab.parts]), outcomes)
def test_no_value_makes_the_grader_fail(lab_and_part, outcome):
    lab, part = lab_and_part
    answers = {check: dict.fromkeys(check.cases, outcome) for check in part.checks}
    assert 0 < review(part, answers, lab.key, lambda file, line: ("", "")).lost <= 1

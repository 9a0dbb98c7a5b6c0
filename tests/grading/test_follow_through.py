"""One mistake costs points once, and nothing of a stand-in reaches the student."""

import pytest
from helpers import RIGHT, lost, naive, starting, words
from mlp_lab.cli import LABS
from mlp_lab.grading import grading
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited

BACKPROP = load("backprop").solution


def test_a_changed_argument_is_not_also_charged_as_a_stale_call(grade):
    result = grade(edited(BACKPROP, {"gradients": {"return dW": "X **= 2\nreturn dW"}}), "backprop")
    assert (lost(result), result.diagnoses) == ({"gradients": 6.25}, ["changes-argument"])


def test_an_exception_shows_the_students_line(grade):
    source = starting("forward", "shape = X.shpe")
    line = source.split("\n").index("        shape = X.shpe") + 1
    result = grade(source, search=False)
    assert f"It came from naive_mlp.py, line {line}:" in words(result)
    assert result.marks[2].lines == [f"forward:{line}"]


def test_a_prerequisites_prints_are_free(grade):
    assert lost(grade(starting("sigmoid", "print(np.shape(z))"))) == {}


@pytest.mark.parametrize("lab", LABS)
def test_each_question_can_be_earned_among_stubs(grade, lab):
    for question in load(lab).questions[:-1]:
        source = load(lab).skeleton(keep=[part.name for part in question.parts])
        assert grade(source, lab).total == question.points


@pytest.mark.parametrize("lab", LABS)
def test_stand_ins_hold_only_prerequisites(lab):
    for name in load(lab).graded_names[:-1]:
        source = grading.right_versions(load(lab), (name,))
        assert source.count("BEGIN SOLUTION") == 1
        assert '"q1": "c"' not in source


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
        BACKPROP,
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
    assert lost(grade(source)) == {"sigmoid": 2.5}


def test_unseeded_randomness_gets_the_same_feedback_twice(grade):
    source = naive(sigmoid="return np.random.default_rng().random(np.shape(z))")
    assert words(grade(source)) == words(grade(source))


def test_the_quiz_is_marked_by_question_and_keeps_its_key(grade):
    answers = {'"q1": "c"': '"q1": " C) "', '"q2": "b"': '"q2": "a"', '"q3": "d",': ""}
    result = grade(edited(BACKPROP, {"QUIZ": answers}), "backprop")
    assert lost(result) == {"concepts": 0.75}
    assert "Look again at: q2, q3" in words(result)
    assert "expected" not in words(result)


def test_a_fault_of_the_grader_is_no_zero(grade, monkeypatch):
    monkeypatch.setattr(grading, "examine", lambda *arguments: 1 / 0)
    result = grade(RIGHT)
    assert result.statuses == ["grader_fault"]
    assert "not your fault" in words(result)

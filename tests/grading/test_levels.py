"""The mark is the count of faults, and nobody gains by gaming it."""

import pytest
from helpers import lost, naive, words
from mlp_lab.checks.showing import literal
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited

BACKPROP = load("backprop").solution


def wrong_part(result):
    assert not result.fault, result.fault
    (part,) = (part for mark in result.marks for part in mark.parts if not part.is_right)
    return part


def faulty(part):
    return [e.lines[line - e.first].strip() for e in part.code for line in e.faulty]


@pytest.mark.parametrize(
    ("edit", "level"),
    [
        ({"sigmoid": "raise NotImplementedError"}, "nothing"),
        ({"sigmoid": "return np.cos(z)"}, "nothing"),
        ({"sigmoid": "return 1 / (1 - np.exp(z))"}, "two_faults"),
        ({"train": "pass"}, "nothing"),
        ({"train": {"(tag, home)": "(tag, best_value)"}}, "three_faults"),
        ({"train": {"range(epochs)": "range(min(epochs, 50))"}}, "one_fault"),
        ({"train": {"< 1e-12": "< 0", "if verbose": "if True"}}, "two_faults"),
        ({"forward": {"signal = X": "signal = X)", "self.b):": "self.b)"}}, "two_faults"),
    ],
)
def test_the_level(grade, edit, level):
    assert wrong_part(grade(naive(**edit))).level == level


def test_two_known_slips_are_both_shown_and_named(grade):
    body = """
p = np.clip(y_prob, eps, 1 - eps)
each = y_true * np.log10(p) + (1 - y_true) * np.log10(1 - p)
return -each.sum()"""
    part = wrong_part(grade(naive(bce_loss=body)))
    assert (part.level, part.is_estimate) == ("two_faults", False)
    assert [line.split()[0] for line in sorted(faulty(part))] == ["each", "return"]
    assert sorted(part.diagnoses) == ["log-base", "loss-summed"]


def test_three_slips_in_gradients(grade):
    slips = {"- Y)": "+ Y)", "delta.sum(axis=0)": "delta.sum(axis=1)", "dW[::-1]": "dW"}
    for count, level in (2, "two_faults"), (3, "three_faults"):
        source = edited(BACKPROP, {"gradients": dict([*slips.items()][:count])})
        part = wrong_part(grade(source, "backprop"))
        assert (part.level, len(faulty(part))) == (level, count)


def test_work_before_a_leftover_raise_is_an_attempt_and_says_that_it_is_an_estimate(grade):
    unfinished = {
        "dW.append(outputs[layer].T @ delta)": "",
        "db.append(delta.sum(axis=0))": "",
        "return dW[::-1], db[::-1]": "raise NotImplementedError",
    }
    result = grade(edited(BACKPROP, {"gradients": unfinished}), "backprop")
    part = wrong_part(result)
    assert (part.level, part.is_estimate, part.diagnoses) == ("attempt", True, ["unfinished"])
    assert "is an estimate" in words(result)
    assert "not written yet" not in words(result)


@pytest.mark.parametrize(
    "order", ["np.arange(len(X))", "np.random.permutation(len(X))", "rng.permutation(len(X))[::-1]"]
)
def test_shuffling_imperfectly_earns_no_less_than_not_shuffling(grade, order):
    source = edited(BACKPROP, {"fit": {"rng.permutation(len(X))": order}})
    assert wrong_part(grade(source, "backprop", search=False)).level == "one_fault"


@pytest.mark.parametrize("name", ["sigmoid", "bce_loss", "NaiveMLP.forward"])
def test_a_table_of_the_public_cases_earns_nothing(grade, name):
    (part,) = (part for part in load("naive-mlp").parts if part.name == name)
    argument = {"sigmoid": "z", "bce_loss": "y_prob", "NaiveMLP.forward": "X"}[name]
    public = [c for check in part.checks for c in check.cases[: check.public] if c.expected]
    table = {repr(case.inputs[argument]): case.expected.value for case in public}
    body = f"return {literal(table)}.get(repr({argument}), 0.5)"
    assert wrong_part(grade(naive(**{part.short_name: body}))).level == "nothing"


GUESSES = """
error = X @ W + b - Y
guess1 = (W - lr * X.T @ error / len(X), b - lr * error.mean(axis=0))
guess2 = (W + lr * X.T @ error / len(X), b + lr * error.mean(axis=0))
guess3 = (W - lr * X.T @ error, b - lr * error.sum(axis=0))
"""


@pytest.mark.parametrize(
    "ending", ["return guess3", "return guess", "print(guess2)", "raise NotImplementedError"]
)
def test_several_guesses_earn_the_same_however_the_function_ends(grade, ending):
    source = edited(BACKPROP, {"delta_rule_step": GUESSES + ending})
    assert wrong_part(grade(source, "backprop")).level == "attempt"


def test_a_repaired_quiz_pays_for_its_comma_and_for_its_wrong_answer(grade):
    source = BACKPROP.replace('"q1": "c",', '"q1": "b",').replace('"q3": "d",', '"q3": "d"')
    assert lost(grade(source, "backprop")) == {"concepts": pytest.approx(3 - 3 * 7 / 8 * 0.75)}


def test_an_exception_in_a_right_function_is_shown_where_it_was_called(grade):
    body = "for k in range(epochs):\n    self._get_param(k)"
    assert faulty(wrong_part(grade(naive(train=body)))) == ["self._get_param(k)"]


@pytest.mark.parametrize(
    ("ending", "remark"),
    [("-float(surprise.mean())", "exactly minus"), ("3 * surprise.mean()", "exactly 3 times")],
)
def test_a_result_that_is_a_multiple_of_the_right_one_is_said_to_be(grade, ending, remark):
    text = words(grade(naive(bce_loss={"float(surprise.mean())": ending})))
    assert remark in text
    assert len(text.partition("expected: ")[2].split()[0]) <= 9


def test_the_helpers_of_a_wrong_function_are_shown(grade):
    source = naive(sigmoid="return squash(z) ** 3") + "def squash(t):\n    return np.cos(t)\n"
    excerpts = wrong_part(grade(source)).code
    assert [each.lines[0].partition("(")[0] for each in excerpts] == ["def sigmoid", "def squash"]


@pytest.mark.parametrize(
    ("edit", "level"),
    [
        ({"sigmoid": "return 1 / (1 + 2.718 ** -np.asarray(z, float))"}, "one_fault"),
        (
            {
                "bce_loss": {
                    "np.clip(y_prob, eps, 1 - eps)": "min(np.maximum(y_prob, eps), 1 - eps)"
                }
            },
            "one_fault",
        ),
        (
            {
                "_all_param_tags": """
for k in range(1, len(self.sizes)):
    for a in range(self.sizes[k - 1]):
        for c in range(self.sizes[k]):
            yield f"w{k}{a}{c}"
"""
            },
            "start",
        ),
    ],
)
def test_work_in_a_beginner_s_own_way(grade, edit, level):
    assert wrong_part(grade(naive(**edit))).level == level


def test_a_sum_that_is_never_reset_and_a_bias_added_for_each_input_are_two_faults(grade):
    body = """
results = []
for values in X:
    for W, b in zip(self.W, self.b):
        units = []
        total = 0
        for j in range(len(b)):
            for i in range(len(values)):
                total += values[i] * W[i, j] + b[j]
            units.append(sigmoid(total))
        values = units
    results.append(values[0])
return np.array(results)"""
    assert wrong_part(grade(naive(forward=body))).level == "two_faults"

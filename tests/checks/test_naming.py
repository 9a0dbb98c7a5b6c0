"""A mistake is named only where the failures prove it, and a rule quoted only if it is broken."""

import contextlib
import io

import pytest
from findings import finding_for
from helpers import RIGHT, naive
from mlp_lab.checks.feedback import as_text, explain

SEQUENTIAL = {"(tag, home)": "(tag, best_value)", "home, before": "home, self.loss(X, y)"}
BACKWARDS = {"self._all_param_tags():": "[*self._all_param_tags()][::-1]:"}


@pytest.mark.parametrize(
    ("edit", "names"),
    [
        ({"sigmoid": "return np.exp(-z) / (1 + np.exp(-z))"}, ["sigmoid-sign"]),
        ({"sigmoid": "return 1 / (1 + np.exp(-1.3 * z))"}, []),
        ({"sigmoid": "return 1 / (1 + np.exp(-z)) + 3e-8"}, []),
        ({"sigmoid": "raise TypeError"}, []),
        ({"sigmoid": "pass"}, ["returns-nothing"]),
        ({"sigmoid": "z *= -1\nreturn 1 / (1 + np.exp(z))"}, ["changes-argument"]),
        ({"forward": {"signal[:, 0]": "list(signal[:, 0])"}}, ["wrong-form"]),
        ({"train": SEQUENTIAL | BACKWARDS}, ["sequential-updates"]),
        ({"train": SEQUENTIAL | {"if verbose": "if True"}}, ["sequential-updates"]),
        ({"train": {"in plan:": "in plan[:-1]:"}}, []),
    ],
)
def test_names(edit, names):
    assert [mistake.id for mistake in finding_for("naive-mlp", **edit).mistakes] == names


def test_the_lines_to_paste_show_the_failure():
    blocks = explain(finding_for("naive-mlp", train=SEQUENTIAL))
    lines = next(str(block.text) for block in blocks if "NaiveMLP(" in str(block.text))
    printed = []
    for source in (RIGHT, naive(train=SEQUENTIAL)):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(f"{source}\n{lines}", {})
        printed.append(output.getvalue())
    assert printed == ["[0.3]\n", "[0.0]\n"]
    assert "net.b[0]\n  expected: [0.3]\n  actual:   [0.0]" in as_text(blocks)


@pytest.mark.parametrize(
    "gate", ["[1, 1], False", "np.ones(2, bool), 0", "np.ones(2, np.uint8), np.uint8(0)"]
)
def test_a_gate_is_right_in_any_type_of_number(gate):
    assert not finding_for("backprop", or_gate=f"return {gate}").is_wrong


def test_a_wrong_gate_names_its_input():
    text = as_text(explain(finding_for("backprop", and_gate="return [1, 1], -2")))
    assert "output(gate, x1=1, x2=1)\n  expected: 1\n  actual:   0" in text
    assert "exactly 0" in text


def test_the_rule_on_shuffling_is_not_quoted_to_code_that_obeys_it():
    update = "self.b = [b - lr * gradient for b, gradient in zip(self.b, db)]"
    after_the_batches = {update: "pass", "losses.append(": f"{update}\nlosses.append("}
    text = as_text(explain(finding_for("backprop", fit=after_the_batches)))
    assert "each batch in turn takes one step, on every weight and bias" in text
    assert "permutation" not in text

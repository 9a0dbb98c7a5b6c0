"""The ungraded practice accepts right answers, and says what is wrong with the others."""

import importlib
import sys

import numpy as np
import pytest
from helpers import ROOT
from mlp_lab.lab.loading import load


@pytest.fixture(scope="module")
def practice():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "student")
        for name in ("checks", "checks.language", "selfcheck.hints"):
            shipped = name.replace("checks", "selfcheck")
            patch.setitem(sys.modules, shipped, importlib.import_module(f"mlp_lab.{name}"))
        yield importlib.import_module("practice.backprop_practice")


def network(gradients=None, **settings):
    """The reference's network, whose right (dW, db) go through `gradients`."""
    space = {}
    exec(load("backprop").solution, space)
    if gradients:
        right = space["MLP"].gradients
        space["MLP"].gradients = lambda self, X, Y: gradients(*right(self, X, Y))
    return space["MLP"]([2, 3, 4, 2], seed=0, **settings)


def layer(A, W, Delta, slope=lambda a: 1 - a**2, count=4):
    return A.T @ Delta / count, Delta.mean(axis=0), slope(A) * (Delta @ W.T)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (layer, "✓ dW\n✓ db\n✓ Delta_before\n"),
        (lambda *inputs: (None, None, None), "Not tried yet"),
        (lambda *inputs: layer(*inputs, count=1), "✗ dW — That is the sum"),
        (lambda *inputs: layer(*inputs, slope=np.ones_like), "Now multiply it by tanh's"),
        (lambda *inputs: layer(*inputs, slope=lambda a: 1 - np.tanh(a) ** 2), "apply it again"),
        (lambda A, W, Delta: (Delta.T @ A, 0, 0), "(2, 3), and should be (3, 2)"),
        (lambda A, W, Delta: A @ Delta, "A: (4, 3)\nW: (3, 2)\nDelta: (4, 2)"),
        (lambda A, W, Delta: A, "must return dW, db, Delta_before"),
        (lambda A, W, Delta: ("a", [[1], [1, 2]], {}), "✗ dW"),
    ],
)
def test_a_layers_backward_step(practice, capsys, function, said):
    practice.check_all_examples(function)
    assert said in capsys.readouterr().out


def test_the_answers_by_hand_are_the_references(practice, capsys):
    net = network(output="linear", loss="squared")
    net.W, net.b = [np.array([[0.5]]), np.array([[4, -2]])], [np.array([-1]), np.array([1, 0])]
    X, Y = np.array([[2.0]]), np.array([[1.0, 2.0]])
    (dW, db), outputs = net.gradients(X, Y), net.layer_outputs(X)
    practice.check_by_hand(
        hidden_output=outputs[1].item(),
        y_hat=outputs[2][0],
        output_deltas=db[1],
        dW1=dW[1],
        hidden_delta=db[0].item(),
        dW0=dW[0].tolist(),
    )
    assert capsys.readouterr().out.count("✓") == 6
    practice.check_by_hand(hidden_output=(0, 5))
    assert "decimal mark is a point" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("output", "loss"), [("sigmoid", "bce"), ("softmax", "cce"), ("tanh", "squared")]
)
def test_gradient_checker_accepts_the_reference(practice, capsys, output, loss):
    practice.check_gradients(network(output=output, loss=loss))
    assert capsys.readouterr().out.count("✓") == 6


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda dW, db: (dW, [db[0], 5 * db[1], db[2]]), "✗ db[1] — Every element is 5 times"),
        (lambda dW, db: ([dW[0] + 1, *dW[1:]], db), "✗ dW[0] — At ["),
        (lambda dW, db: ([*dW[:2], dW[2].T], db), "✗ dW[2] — Its shape is (2, 4)"),
        (lambda dW, db: None, "✗ gradients must return"),
    ],
)
def test_gradient_checker_names_the_wrong_array_alone(practice, capsys, spoil, said):
    practice.check_gradients(network(spoil))
    printed = capsys.readouterr().out
    assert said in printed
    assert printed.count("✗") == 1

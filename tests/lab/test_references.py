"""The references agree with the lecture, with scikit-learn and with calculus."""

import numpy as np
import pytest
from helpers import ROOT
from mlp_lab.authoring.cases import execute, outcomes_of
from mlp_lab.checks.compare import failures_in
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from sklearn.datasets import make_circles
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor


def reference(lab):
    return execute(load(lab).solution)


HIDDEN = ("sigmoid", "tanh", "linear")
HEADS = [("sigmoid", "bce"), ("softmax", "cce"), *((name, "squared") for name in HIDDEN[::-1])]
MLP = reference("backprop")["MLP"]
CIRCLES = make_circles(n_samples=1200, factor=0.35, noise=0.06, random_state=42)
SQUARE = np.random.default_rng(42).uniform(-6, 6, size=(800, 2))
XNOR = SQUARE, (SQUARE[:, 0] * SQUARE[:, 1] > 0).astype(int)


def experiment(X, y):
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.25, random_state=42, stratify=y)
    net = reference("naive-mlp")["NaiveMLP"]([2, 4, 4, 1], step=0.06, seed=0)
    losses = [net.loss(X, y)]
    for _ in range(100):
        net.train(X, y, epochs=1, verbose=False)
        losses.append(net.loss(X, y))
    return losses, np.mean(net.predict(X) == y), np.mean(net.predict(X_test) == y_test)


def test_circles_match_the_lecture():
    losses, *accuracies = experiment(*CIRCLES)
    rows = (ROOT / "student/plots/naive_mlp_lecture_losses.csv").read_text().split()[1:]
    assert [f"{epoch},{losses[epoch]:.5f}" for epoch in range(1, 101)] == rows
    assert losses[0] == pytest.approx(0.7001969055705487, abs=1e-12)
    assert (np.diff(losses) > 0).sum() == 12
    assert accuracies == [1, 1]


def test_xnor_matches_the_lecture():
    losses, *accuracies = experiment(*XNOR)
    assert [losses[0], losses[-1]] == pytest.approx(
        [0.7029764953722529, 0.09228049882862682], 1e-10
    )
    assert accuracies == pytest.approx([0.98667, 0.98], abs=1e-5)


def test_rounding_decides_no_move_but_the_ties_built_on_purpose():
    lab = load("naive-mlp")
    noise = "float(surprise.mean()) + 1e-8 * np.sin(1e9 * p.sum())"
    noisy = edited(lab.solution, {"bce_loss": {"float(surprise.mean())": noise}})
    failed = {failure.check.name for failure in failures_in(outcomes_of(noisy, lab.parts[-1]))}
    # These hold exact ties, or changes of about 1e-12.
    on_purpose = {"early_stop", "strictly_better", "same_when_verbose", "line_for_each_epoch"}
    assert "early_stop" in failed
    assert failed <= on_purpose


def problem(hidden, output, loss):
    rng = np.random.default_rng(1)
    net = MLP([3, 4, 5, 3], hidden, output, loss, seed=2)
    net.b = [rng.normal(size=b.shape) for b in net.b]
    targets = {"bce": rng.integers(2, size=(6, 3)), "cce": np.eye(3)[np.arange(6) % 3]}
    return net, rng.normal(size=(6, 3)), targets.get(loss, rng.normal(size=(6, 3)))


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize("head", HEADS)
def test_gradients_match_finite_differences(hidden, head):
    net, X, Y = problem(hidden, *head)
    dW, db = net.gradients(X, Y)
    for parameter, gradient in zip(net.W + net.b, dW + db):
        for index in np.ndindex(parameter.shape):
            parameter[index] += 1e-5
            above = net.loss(X, Y)
            parameter[index] -= 2e-5
            assert gradient[index] == pytest.approx((above - net.loss(X, Y)) / 2e-5, abs=1e-7)
            parameter[index] += 1e-5


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize("head", HEADS[:3])
def test_gradients_match_a_step_of_scikit_learn(hidden, head):
    net, X, Y = problem(hidden, *head)
    activation = {"sigmoid": "logistic", "linear": "identity"}.get(hidden, hidden)
    theirs = (MLPRegressor if head[1] == "squared" else MLPClassifier)(
        hidden_layer_sizes=(4, 5), activation=activation, solver="sgd", alpha=0, momentum=0
    )
    y = Y.argmax(axis=1) if head[1] == "cce" else Y
    theirs.partial_fit(X, y, **{} if head[1] == "squared" else {"classes": [0, 1, 2]})
    for their, our in zip(theirs.coefs_ + theirs.intercepts_, net.W + net.b):
        their[:] = our
    theirs.partial_fit(X, y)
    dW, db = net.gradients(X, Y)
    for after, before, gradient in zip(theirs.coefs_ + theirs.intercepts_, net.W + net.b, dW + db):
        assert np.allclose(
            (before - after) / theirs.learning_rate_init, gradient, rtol=0, atol=1e-10
        )


def test_delta_rule_reaches_least_squares():
    rng = np.random.default_rng(0)
    X, Y, W, b = rng.normal(size=(30, 3)), rng.normal(size=(30, 2)), np.zeros((3, 2)), np.zeros(2)
    step = reference("backprop")["delta_rule_step"]
    for _ in range(1000):
        W, b = step(W, b, X, Y, 0.2)
    best = np.linalg.lstsq(np.column_stack([X, np.ones(30)]), Y)[0]
    assert np.allclose(np.vstack([W, b]), best, rtol=0, atol=1e-10)

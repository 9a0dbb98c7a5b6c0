"""The ungraded practice and experiments of the lab backprop. Its answers are plain numbers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from timeit import repeat
from typing import Any

import numpy as np
from plots import backprop_plots as plots
from plots.drawing import accuracy
from selfcheck.language import _

from . import datasets
from .answers import Answer, called, check, check_divergence, check_function, check_target
from .gradient_checker import check_gradients

__all__ = ["check_gradients"]

# A layer of 3 inputs and 2 units, on 4 examples: no two sizes agree, so no transpose can hide.
INPUTS = np.array([[0.5, -0.2, 0.8], [0.0, 0.6, -0.5], [-0.4, 0.1, 0.2], [0.9, -0.5, 0.3]])
WEIGHTS = np.array([[1.0, -2.0], [3.0, 0.5], [-1.0, 4.0]])
DELTAS = np.array([[2.0, -1.0], [1.0, 3.0], [-2.0, 0.5], [4.0, 1.0]])
GATHERED = np.array([[4, 5.5, -6], [-5, 4.5, 11], [-3, -5.75, 4], [2, 12.5, 0]])
DELTAS_BEFORE = np.array(
    [[3, 5.28, -2.16], [-5, 2.88, 8.25], [-2.52, -5.6925, 3.84], [0.38, 9.375, 0]]
)


def draw_gates(*functions: Callable) -> None:
    """Wrong lines are drawn too, since seeing them is the best hint."""
    called(plots.gates, *functions)


def check_chain_rule(function: Callable) -> None:
    x, w, b, y = 2.0, 0.3, 0.0931471805599453, -0.25  # which make a = 0.6
    sign = _("The sign is wrong: when a is above y, does E rise or fall as a grows?")
    answers = {
        "dE_da": Answer(0.85, _("Differentiate E with respect to a."), [(-0.85, sign)]),
        "da_dz": Answer(0.64, _("Take tanh's row of the table. It is written in terms of a.")),
        "dz_dw": Answer(2.0, _("By how much does z grow when w grows by 1?")),
    }
    check_function(function, [x, w, b, y], answers)


def check_by_hand(**given: Any) -> None:
    sign = _("A delta is the output minus the target.")
    weight = _("A weight's derivative is its input times its unit's delta.")
    slope = _("The sum is right. Now multiply it by the sigmoid's derivative.")
    paths = _("Gather both outputs' deltas, each through its weight, then apply the derivative.")
    answers = {
        "hidden_output": Answer(0.5, _("Take the weighted sum, bias included, then the sigmoid.")),
        "y_hat": Answer([3, -1], _("Each output has its own weight and bias, and is linear.")),
        "output_deltas": Answer([2, -3], sign),
        "dW1": Answer([1, -1.5], weight),
        "hidden_delta": Answer(3.5, paths, [(14, slope)]),
        "dW0": Answer(7, weight),
    }
    for name, value in given.items():
        with suppress(ValueError):  # [[7]], shaped like its weight, is as right as 7
            given[name] = np.squeeze(value).tolist()
    check(given, answers)


def deltas_before(rows: int | slice) -> Answer:
    right = DELTAS_BEFORE[rows]
    mistakes = [
        (GATHERED[rows], _("The sum is right. Now multiply it by tanh's derivative.")),
        (
            GATHERED[rows] / np.cosh(INPUTS[rows]) ** 2,
            _("The layer's inputs have been through tanh already: do not apply it again."),
        ),
        (right / len(INPUTS), _("Each row belongs to one example: do not divide it by N.")),
    ]
    hint = _("Gather the deltas through the weights, then multiply by tanh's derivative.")
    return Answer(right, hint, mistakes)


def check_one_example(function: Callable) -> None:
    answers = {
        "dW": Answer(
            [[1, -0.5], [-0.4, 0.2], [1.6, -0.8]],
            _("A weight's derivative is its input times its unit's delta."),
        ),
        "db": Answer([2, -1], _("A bias is like a weight whose input is always 1.")),
        "delta_before": deltas_before(0),
    }
    check_function(function, [INPUTS[0].copy(), WEIGHTS.copy(), DELTAS[0].copy()], answers)


def check_all_examples(function: Callable) -> None:
    dW, db = np.array([[1.35, 0.05], [-0.5, 0.3875], [0.475, -0.475]]), np.array([1.25, 0.875])
    summed = _("That is the sum over the examples, and the loss is their mean.")
    mean = _("It is the mean, over the examples, of what step 3 gives.")
    answers = {
        "dW": Answer(dW, mean, [(dW * len(INPUTS), summed)]),
        "db": Answer(db, mean, [(db * len(INPUTS), summed)]),
        "Delta_before": deltas_before(slice(None)),
    }
    check_function(function, [INPUTS.copy(), WEIGHTS.copy(), DELTAS.copy()], answers)


@np.errstate(all="ignore")
def tune(net: Any, lr: float, batch_size: int | None) -> None:
    X_train, X_test, Y_train, Y_test = datasets.split(*datasets.moons(800, noise=0.15, seed=0))
    X_fit, X_valid, Y_fit, Y_valid = datasets.split(X_train, Y_train)
    losses = [net.loss(X_fit, Y_fit)]
    losses += net.fit(X_fit, Y_fit, lr=lr, batch_size=batch_size, max_epochs=20, seed=0)
    if not check_divergence(losses, "lr"):
        check_target(0.97, accuracy(net, X_valid, Y_valid), accuracy(net, X_test, Y_test))
    plots.training(net, losses, X_valid, Y_valid, _("Boundary, and the validation examples"))


def compare_costs(nets: list) -> None:
    X, y = datasets.circles()
    Y = y.reshape(-1, 1)
    counts, trying, backpropagating = [], [], []
    for net in nets:
        counts.append(sum(array.size for array in net.W + net.b))
        one_loss = min(repeat(partial(net.loss, X, Y), number=1, repeat=3))
        trying.append((3 * counts[-1] + 2) * one_loss)
        one_epoch = partial(net.fit, X, Y, max_epochs=1)
        backpropagating.append(min(repeat(one_epoch, number=1, repeat=3)))
    plots.cost(counts, trying, backpropagating)

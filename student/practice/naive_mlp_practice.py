"""The ungraded practice and experiments of the lab naive-mlp."""

from typing import Any

import numpy as np
from plots import naive_mlp_plots as plots
from plots.drawing import accuracy, decimal
from selfcheck.language import _

from . import datasets
from .answers import Answer, check, check_divergence, check_target


def check_shapes(**given: Any) -> None:
    rows = _("One row for each example, and one column for each unit of the layer.")
    answers = {
        "X": Answer((5, 3), _("One row for each example, and one column for each input.")),
        "first_weights": Answer((3, 4), _("One row for each input, and one column for each unit.")),
        "first_biases": Answer(
            (4,), _("One bias for each unit, in one dimension. Mind the comma, as in (7,).")
        ),
        "hidden_outputs": Answer((5, 4), rows),
        "last_outputs": Answer((5, 1), rows),
    }
    check(given, answers)


def check_epoch(**given: Any) -> None:
    trials = [3.24, 0.64, 0.04]
    moved = _("You have moved u already. It stays at 0 until v has been tried too.")
    lowest = _("Keep the move whose loss is the lowest of the three.")
    answers = {
        "losses_for_u": Answer(trials, _("Put u = -1, 0 and 1 in the loss, with v = 0.")),
        "losses_for_v": Answer(
            trials, _("Put v = -1, 0 and 1 in the loss, with u = 0."), [([0.64, 0.04, 1.44], moved)]
        ),
        "new_u": Answer(1, lowest),
        "new_v": Answer(1, lowest),
        "new_loss": Answer(1.44, _("Put both new values in the loss, even if it rises.")),
    }
    check(given, answers)


def losses_over(epochs: int, net: Any, X: np.ndarray, y: np.ndarray) -> list[float]:
    """Return the loss before training, and after each epoch."""
    losses = [net.loss(X, y)]
    for _epoch in range(epochs):
        net.train(X, y, epochs=1, verbose=False)
        losses.append(net.loss(X, y))
    return losses


def experiment(net: Any, X: np.ndarray, y: np.ndarray, lecture: Any = None) -> None:
    X_train, X_test, y_train, y_test = datasets.split(X, y)
    losses = losses_over(100, net, X_train, y_train)
    first, last = decimal(losses[0], 5), decimal(losses[-1], 5)
    print(_("The loss goes from {first} to {last}.").format(first=first, last=last))
    on_training, on_test = accuracy(net, X_train, y_train), accuracy(net, X_test, y_test)
    print(_("Training accuracy: {accuracy}").format(accuracy=decimal(on_training)))
    print(_("Test accuracy: {accuracy}").format(accuracy=decimal(on_test)))
    plots.training(net, losses, X_test, y_test, _("Boundary, and the test examples"), lecture)


@np.errstate(all="ignore")
def tune(net: Any) -> None:
    X_train, X_test, y_train, y_test = datasets.split(*datasets.circles())
    X_fit, X_valid, y_fit, y_valid = datasets.split(X_train, y_train)
    losses = losses_over(50, net, X_fit, y_fit)
    if not check_divergence(losses, "step"):
        check_target(0.95, accuracy(net, X_valid, y_valid), accuracy(net, X_test, y_test))
    plots.training(net, losses, X_valid, y_valid, _("Boundary, and the validation examples"))

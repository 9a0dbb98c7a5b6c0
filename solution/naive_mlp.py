"""A multilayer perceptron, trained without derivatives.

The network is a binary classifier with a sigmoid in every unit. It learns by
trying small moves on each parameter and keeping those that lower the loss.
"""

from collections.abc import Iterable, Sequence

import numpy as np


def sigmoid(z: float | np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z), element by element.

    z is a Python number or an array of any shape, of floats or integers.
    The result has the shape of z: a number gives a number. It lies in [0, 1]
    and is never NaN, however large a finite z is.
    """
    # BEGIN SOLUTION
    return 1 / (1 + np.exp(-z))
    # END SOLUTION


def bce_loss(y_true: np.ndarray, y_prob: np.ndarray, eps: float = 1e-9) -> float:
    """Return the mean binary cross-entropy, as one number.

    y_true holds labels, 0 or 1, and y_prob the probabilities of label 1.
    Both have shape (N,). Clip the probabilities to [eps, 1 - eps] first, for
    any eps >= 1e-9. Use the natural logarithm, and average over the examples.
    """
    # BEGIN SOLUTION
    p = np.clip(y_prob, eps, 1 - eps)
    surprise = -y_true * np.log(p) - (1 - y_true) * np.log(1 - p)
    return float(surprise.mean())
    # END SOLUTION


class NaiveMLP:
    """A fully connected network whose last layer has one unit.

    For each layer l, W[l] has shape (inputs, units) and b[l] has shape (units,).
    """

    def __init__(
        self, layer_sizes: Sequence[int], step: float = 0.1, seed: int | None = None
    ) -> None:
        """Given. Draw small random weights and set the biases to zero."""
        self.sizes = list(layer_sizes)
        self.step = float(step)
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def predict(self, X: np.ndarray, threshold: float = 0.5) -> np.ndarray:
        """Given. Return integer labels: 1 where the probability is at least the threshold."""
        return (self.forward(X) >= threshold).astype(int)

    def loss(self, X: np.ndarray, y: np.ndarray) -> float:
        """Given. Return the loss of the network on the examples X, whose labels are y."""
        return bce_loss(y, self.forward(X))

    def forward(self, X: np.ndarray) -> np.ndarray:
        """Return each example's probability of label 1, as an array of shape (N,).

        X has shape (N, sizes[0]); N may be 1. Each layer, the last included, is
        an affine map by its weights and biases, then sigmoid. The network may have
        any depth and width. Read the current W and b, and leave them unchanged.
        """
        # BEGIN SOLUTION
        signal = X
        for weights, biases in zip(self.W, self.b):
            signal = sigmoid(signal @ weights + biases)
        return signal[:, 0]
        # END SOLUTION

    def _all_param_tags(self) -> Iterable[tuple]:
        """List each scalar parameter exactly once, on every call.

        ('W', l, i, j) is the weight from input i to unit j of layer l, and
        ('b', l, j) is the bias of that unit. Indices count from 0. Any order is
        right, from a generator or any other iterable. A [2, 4, 4, 1] network has
        37 parameters: 28 weights and 9 biases.
        """
        # BEGIN SOLUTION
        for layer, weights in enumerate(self.W):
            for i, j in np.ndindex(weights.shape):
                yield ("W", layer, i, j)
            for j in range(weights.shape[1]):
                yield ("b", layer, j)
        # END SOLUTION

    def _get_param(self, tag: tuple) -> float:
        """Return the current value of the one parameter that tag names. Change nothing."""
        # BEGIN SOLUTION
        arrays = self.W if tag[0] == "W" else self.b
        return arrays[tag[1]][tag[2:]]
        # END SOLUTION

    def _set_param(self, tag: tuple, val: float) -> None:
        """Give the value val to the one parameter that tag names. Change nothing else."""
        # BEGIN SOLUTION
        arrays = self.W if tag[0] == "W" else self.b
        arrays[tag[1]][tag[2:]] = val
        # END SOLUTION

    def train(self, X: np.ndarray, y: np.ndarray, epochs: int = 10, verbose: bool = True) -> None:
        """Train from the current parameters, on all the examples, for `epochs` epochs.

        In one epoch, take each parameter in turn, with all the others at their
        start-of-epoch values. Compare the loss at moves of -step, 0 and +step, and
        keep the move with the lowest loss. A move must be strictly better than
        standing still; if both are better by the same amount, keep either.
        Once every parameter has been tried, apply the kept moves together.
        The loss may then rise: the epoch stands all the same.

        Stop early after any epoch, the first included, whose loss before and loss
        after differ by less than 1e-12. That epoch's moves stay.

        epochs may be 0. Leave step unchanged. With verbose=True, print one line for
        each epoch run, in any wording (up to three more lines in all are fine).
        With verbose=False, print nothing. The return value and the number of loss
        evaluations are up to you.
        """
        # BEGIN SOLUTION
        for epoch in range(epochs):
            before = self.loss(X, y)
            plan = []
            for tag in self._all_param_tags():
                home = self._get_param(tag)
                best_value, best_loss = home, before
                for value in (home - self.step, home + self.step):
                    self._set_param(tag, value)
                    trial = self.loss(X, y)
                    if trial < best_loss:
                        best_value, best_loss = value, trial
                self._set_param(tag, home)
                plan.append((tag, best_value))
            for tag, value in plan:
                self._set_param(tag, value)
            after = self.loss(X, y)
            if verbose:
                print(f"epoch {epoch + 1}: loss {after:.5f}")
            if abs(after - before) < 1e-12:
                break
        # END SOLUTION

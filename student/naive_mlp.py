"""A multilayer perceptron, trained without derivatives.

The network is a binary classifier with a sigmoid in every unit. It learns by
trying small moves on each parameter and keeping those that lower the loss.
"""

# Read `GUIDE.md` as you go: it has the explanations and the formulas. Replace each
# `raise NotImplementedError` with your code, run `pytest` in this folder to check it,
# and hand in this file.
#
# Each docstring is the exact contract, and the grader runs hidden checks too. Graded
# code may import only `numpy`, `scipy.special`, the standard library and your own
# modules. The rules in full are at the end of this file.
#
# - Question `sigmoid`, 10 pt: `sigmoid` (10 pt, time limit 2 s).
# - Question `bce_loss`, 15 pt: `bce_loss` (15 pt, time limit 2 s).
# - Question `forward`, 20 pt: `forward` (20 pt, time limit 4 s). Prerequisites:
#   `sigmoid`.
# - Question `param_tags`, 15 pt: `_all_param_tags` (8 pt, time limit 2 s), `_get_param`
#   (3 pt, time limit 2 s), `_set_param` (4 pt, time limit 2 s).
# - Question `train`, 40 pt: `train` (40 pt, time limit 20 s). Prerequisites: `sigmoid`,
#   `bce_loss`, `forward`, `param_tags`.

from collections.abc import Iterable, Sequence

import numpy as np


def sigmoid(z: float | np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z), element by element.

    z is a Python number or an array of any shape, of floats or integers.
    The result has the shape of z: a number gives a number. It lies in [0, 1]
    and is never NaN, however large a finite z is.
    """
    raise NotImplementedError


def bce_loss(y_true: np.ndarray, y_prob: np.ndarray, eps: float = 1e-9) -> float:
    """Return the mean binary cross-entropy, as one number.

    y_true holds labels, 0 or 1, and y_prob the probabilities of label 1.
    Both have shape (N,). Clip the probabilities to [eps, 1 - eps] first, for
    any eps >= 1e-9. Use the natural logarithm, and average over the examples.
    """
    raise NotImplementedError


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
        raise NotImplementedError

    def _all_param_tags(self) -> Iterable[tuple]:
        """List each scalar parameter exactly once, on every call.

        ('W', l, i, j) is the weight from input i to unit j of layer l, and
        ('b', l, j) is the bias of that unit. Indices count from 0. Any order is
        right, from a generator or any other iterable. A [2, 4, 4, 1] network has
        37 parameters: 28 weights and 9 biases.
        """
        raise NotImplementedError

    def _get_param(self, tag: tuple) -> float:
        """Return the current value of the one parameter that tag names. Change nothing."""
        raise NotImplementedError

    def _set_param(self, tag: tuple, val: float) -> None:
        """Give the value val to the one parameter that tag names. Change nothing else."""
        raise NotImplementedError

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
        raise NotImplementedError


# Think. Where are the errors, and why there?
#
# Written answer `errors`, not graded.
# [answer: errors]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. Which way would you move the threshold in a screening test for a disease, and
# at what price?
#
# Written answer `threshold`, not graded.
# [answer: threshold]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. What went wrong when your step was too small, and when it was too large?
#
# Written answer `tuning`, not graded.
# [answer: tuning]
r"""
Replace this text with your answer.
"""
# [end of answer]

# The rules in full
#
# Rows are examples. Arrays passed to you hold float64 or int64 values, with N >= 1 and
# integers below 2^53 in absolute value.
#
# `W`, `b` and their arrays may be edited or replaced between calls. Losses are compared
# to 1e-6. Plain Python loops fit within the time limits.
#
# Keep the names and the signatures. You may add helpers, attributes and modules of your
# own, as long as the code that is given behaves as before. A function need not call any
# other. No function may change the arrays passed to it.
#
# A float, a NumPy scalar or a 0-d array counts as a number; shape `(1,)` does not. A
# tuple may stand for a list. Unless the lab says otherwise, values are compared to 1e-9
# (absolute, or relative above 1).
#
# Graded code may import `numpy`, `scipy.special`, the standard library and your own
# modules. Any other import costs the functions that use it. Your plots and experiments
# may import anything.
#
# Graded code runs in Python 3.10 or later, with 400 MB of memory, no network and no
# other process. It can read the handout's data files, if there are any, but none of
# your own. The seconds beside each function are its limit of processor time for all its
# checks. A statement outside any function may take 5 s, if graded code depends on it.
#
# Warnings cost nothing. Printing (up to 20 MB a call) costs nothing either, except
# where a docstring says what to print.
#
# Each function is marked by its number of faults. A fault is one small edit that the
# function needs in order to be right. It counts the same whether it causes an error, an
# endless loop or a wrong result on an edge case. With one fault, a function keeps 75%
# of its points; with two, 60%; with three, or a known mistake in its central idea, 50%.
#
# If a few edits cannot make a function right, its mark is an estimate: 40% for a real
# attempt with most of the work there, and 20% for a real start, or a wrong idea
# honestly carried out. The feedback says when a mark is an estimate, and you may ask
# the staff to review it.
#
# A stub, a constant, a table of the public cases, or code that shows nothing of the
# idea earns nothing. Nor does a wrong answer whose fix would be the whole answer, such
# as a quiz's letter or a few numbers that you had to find. Code that holds several
# answers keeps at most 40%. Doing a thing imperfectly never earns less than leaving it
# out.
#
# One mistake costs points once: where a prerequisite is wrong or missing, the grader
# puts a right version in its place. Any other call runs your own code, so a mistake in
# a shared helper counts in each question that runs it.

"""From the perceptron to backpropagation.

Targets Y and outputs always have shape (N, m): N examples, m outputs.
Every loss sums over the m outputs and averages over the N examples.
"""

# Read `GUIDE.md` as you go: it has the explanations and the formulas. Replace each
# `raise NotImplementedError` with your code, run `pytest` in this folder to check it,
# and hand in this file.
#
# Each docstring is the exact contract, and the grader runs hidden checks too. Graded
# code may import only `numpy`, `scipy.special`, the standard library and your own
# modules. The rules in full are at the end of this file.
#
# - Question `activations`, 10 pt: `heaviside` (2 pt, time limit 1 s), `linear` (1 pt,
#   time limit 1 s), `tanh` (2 pt, time limit 1 s), `softmax` (5 pt, time limit 1 s).
# - Question `logic_gates`, 10 pt: `perceptron` (3 pt, time limit 1 s), `or_gate` (1 pt,
#   time limit 1 s), `and_gate` (1 pt, time limit 1 s), `xor_network` (5 pt, time limit
#   1 s). Prerequisites: `activations`.
# - Question `losses`, 10 pt: `squared_error` (3 pt, time limit 1 s),
#   `binary_cross_entropy` (4 pt, time limit 1 s), `categorical_cross_entropy` (3 pt,
#   time limit 1 s).
# - Question `delta_rule`, 10 pt: `delta_rule_step` (10 pt, time limit 2 s).
# - Question `feedforward`, 10 pt: `layer_outputs` (10 pt, time limit 2 s).
#   Prerequisites: `activations`.
# - Question `gradients`, 25 pt: `gradients` (25 pt, time limit 6 s). Prerequisites:
#   `activations`, `losses`, `feedforward`.
# - Question `fit`, 20 pt: `fit` (20 pt, time limit 12 s). Prerequisites: `activations`,
#   `losses`, `feedforward`, `gradients`.
# - Question `concepts`, 5 pt: `output_layer` (2 pt, time limit 1 s), `QUIZ` (3 pt, time
#   limit 1 s).

from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid


def heaviside(z: np.ndarray) -> np.ndarray:
    """Return 1 where z > 0 and 0 elsewhere, so 0 at 0, in any numeric or boolean type.

    Like all four activations, it takes an array of one or more dimensions, keeps
    its shape, and stays right for |z| up to 1000.
    """
    raise NotImplementedError


def linear(z: np.ndarray, slope: float = 1.0) -> np.ndarray:
    """Return z multiplied by slope. Inside an MLP the slope is 1."""
    raise NotImplementedError


def tanh(z: np.ndarray) -> np.ndarray:
    """Return the hyperbolic tangent of each element, for |z| up to 1000."""
    raise NotImplementedError


def softmax(z: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities along the last axis, for |z| up to 1000.

    Each probability is proportional to e^z, and they sum to 1 along that axis.
    z has one or more dimensions, and the result has its shape.
    """
    raise NotImplementedError


def perceptron(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return the output of one Heaviside unit for each example, with shape (N,).

    X has shape (N, inputs), w has shape (inputs,) and b is a number. The unit
    takes the weighted sum of its inputs, adds b and applies Heaviside.
    """
    raise NotImplementedError


def or_gate() -> tuple:
    """Return (w, b) for a perceptron that computes OR of two inputs, each 0 or 1.

    w is an array or a list of two numbers, and b is a number. Any values that
    give the truth table are right.
    """
    raise NotImplementedError


def and_gate() -> tuple:
    """Return (w, b) for a perceptron that computes AND, in the same form as or_gate."""
    raise NotImplementedError


def xor_network() -> tuple:
    """Return (W1, b1, w2, b2) for two layers of Heaviside units that compute XOR.

    The hidden layer has two units, with weights W1 of shape (2, 2), one column for
    each unit, and biases b1 of shape (2,). The output is a perceptron on those two
    units, with weights w2 of shape (2,) and the number b2. Arrays or lists, and any
    values that give the truth table, are right.
    """
    raise NotImplementedError


def squared_error(Y: np.ndarray, Y_hat: np.ndarray) -> float:
    """Return one number: half the squared error, summed over outputs, averaged over examples."""
    raise NotImplementedError


def binary_cross_entropy(Y: np.ndarray, Y_hat: np.ndarray, eps: float = 1e-9) -> float:
    """Return one number: binary cross-entropy, summed over outputs, averaged over examples.

    Each target is 0 or 1, and m may exceed 1. Clip Y_hat to [eps, 1 - eps] first,
    for any eps >= 1e-9. Use the natural logarithm.
    """
    raise NotImplementedError


def categorical_cross_entropy(Y: np.ndarray, Y_hat: np.ndarray, eps: float = 1e-9) -> float:
    """Return one number: categorical cross-entropy, averaged over examples.

    Each row of Y is one-hot. Clip Y_hat to [eps, 1 - eps] first, for any
    eps >= 1e-9. Use the natural logarithm.
    """
    raise NotImplementedError


def delta_rule_step(
    W: np.ndarray, b: np.ndarray, X: np.ndarray, Y: np.ndarray, lr: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the new (W, b) of one linear layer after one batch gradient step.

    W has shape (inputs, m), b has shape (m,) and X has shape (N, inputs). The step
    subtracts lr times the gradient of squared_error, taken at the W and b passed
    in, which stay unchanged. Repeated with a small lr, it reaches the
    least-squares fit.
    """
    raise NotImplementedError


class MLP:
    """A fully connected feedforward network.

    For each layer l, W[l] has shape (inputs, units) and b[l] has shape (units,).
    hidden is "sigmoid", "tanh" or "linear". (output, loss) is ("sigmoid", "bce"),
    ("softmax", "cce"), or "squared" with "linear", "sigmoid" or "tanh". These
    three names are kept in self.hidden, self.output and self.loss_name.
    """

    def __init__(
        self,
        layer_sizes: Sequence[int],
        hidden: str = "sigmoid",
        output: str = "sigmoid",
        loss: str = "bce",
        seed: int | None = None,
    ) -> None:
        """Given. Draw small random weights and set the biases to zero."""
        self.sizes = list(layer_sizes)
        self.hidden, self.output, self.loss_name = hidden, output, loss
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def forward(self, X: np.ndarray) -> np.ndarray:
        """Given. Return the outputs, with shape (N, m)."""
        return self.layer_outputs(X)[-1]

    def loss(self, X: np.ndarray, Y: np.ndarray) -> float:
        """Given. Return the loss of the network on the examples X, whose targets are Y."""
        Y_hat = self.forward(X)
        if np.shape(Y) != np.shape(Y_hat):
            # Labels of shape (N,) would broadcast to (N, N) and give a wrong loss in silence.
            raise ValueError(f"Y.shape = {np.shape(Y)} != (N, m) = {np.shape(Y_hat)}")
        if self.loss_name == "bce":
            return binary_cross_entropy(Y, Y_hat)
        if self.loss_name == "cce":
            return categorical_cross_entropy(Y, Y_hat)
        return squared_error(Y, Y_hat)

    def layer_outputs(self, X: np.ndarray) -> list[np.ndarray]:
        """Return the list [X, a1, ..., aL]: the input, then the output of each layer.

        Each layer is an affine map, then an activation: the one named by self.hidden
        on every layer but the last, and by self.output on the last. The network may
        have any depth. Read the current W and b, and leave them unchanged.
        """
        raise NotImplementedError

    def gradients(self, X: np.ndarray, Y: np.ndarray) -> tuple[list, list]:
        """Return (dW, db), the gradient of self.loss(X, Y), by backpropagation.

        dW and db are lists of arrays shaped like self.W and self.b. Handle any depth
        and every activation and loss that the class lists; the outputs do not
        saturate, so clipping plays no part. Leave the parameters unchanged.
        Loops are fine. Full marks need agreement to 1e-12, which finite
        differences do not reach.

        In terms of a unit's output a, the derivative of its activation is
        a(1 - a) for sigmoid, 1 - a^2 for tanh and 1 for linear. Section 6 of the
        notebook, or of GUIDE.md, derives the deltas step by step.
        """

        raise NotImplementedError

    def fit(
        self,
        X: np.ndarray,
        Y: np.ndarray,
        lr: float = 0.1,
        batch_size: int | None = None,
        max_epochs: int = 100,
        target_loss: float | None = None,
        loss_tol: float | None = None,
        param_tol: float | None = None,
        seed: int | None = None,
    ) -> list[float]:
        """Train by gradient descent from the current parameters; return the losses.

        Each step subtracts lr times the gradient on that step's batch.
        batch_size=None takes one step an epoch, on all the examples; 1 is
        stochastic descent; k is mini-batch descent, and k may exceed N.
        With a batch size, make np.random.default_rng(seed) once per call. In each
        epoch, draw one rng.permutation(N) of the rows as they were passed, and cut
        it into consecutive batches. The last batch may be short, and it counts.

        Return the list of the loss on all of X after each epoch run, so [] for
        max_epochs=0. Stop after max_epochs, or after the first epoch where any
        criterion that is not None holds:
        - the loss is below target_loss;
        - the loss changed by less than loss_tol over the epoch (the first epoch
          compares with the loss before training);
        - no weight or bias changed by param_tol or more over the epoch.
        Changes are absolute values.
        """
        raise NotImplementedError


def output_layer(task: str, m: int) -> tuple[int, str, str]:
    """Return (units, activation, loss) for the output layer that suits a task.

    task is "regression" (m real targets, unbounded), "binary" (m is ignored),
    "multiclass" (one class out of m) or "multilabel" (any of m labels).
    Name the activation and the loss as MLP does.
    """
    raise NotImplementedError


# Answer each question with one letter: "a", "b", "c" or "d".
QUIZ = {
    # What makes a network "feedforward"?
    #   a) Each unit is connected to every unit of the next layer.
    #   b) It is trained without a backward pass.
    #   c) Its connections form no cycle.
    #   d) It has at least one hidden layer.
    "q1": "",
    # How many weights, biases aside, does a fully connected [3, 5, 2] network have?
    #   a) 10
    #   b) 25
    #   c) 30
    #   d) 32
    "q2": "",
    # Why can no single perceptron compute XOR?
    #   a) Four examples are too few to learn from.
    #   b) Its weights would have to be negative.
    #   c) Heaviside has no derivative at 0.
    #   d) No straight line separates the inputs that give 1 from those that give 0.
    "q3": "",
    # What does the hidden layer do in a network that computes XOR?
    #   a) It gives the inputs new coordinates, in which a line separates the classes.
    #   b) It stores the four training examples.
    #   c) It lets the output unit draw a curve in the hidden units' coordinates.
    #   d) It averages the two inputs to remove noise.
    "q4": "",
    # Which of these is a hyperparameter?
    #   a) The bias of the output unit.
    #   b) A weight of the first layer.
    #   c) The gradient of the loss.
    #   d) The number of hidden units.
    "q5": "",
    # Why can gradient descent not train a network of Heaviside units?
    #   a) Heaviside's derivative is 0 wherever it exists.
    #   b) Heaviside's outputs are never negative.
    #   c) Heaviside overflows on large inputs.
    #   d) Such a network can only compute linear functions.
    "q6": "",
    # Why does the delta rule, with a small lr, reach the lowest loss from any start?
    #   a) It visits the examples in a random order.
    #   b) A linear layer always fits its data exactly.
    #   c) The squared error of a linear layer is convex in its parameters.
    #   d) Its steps grow until they leave any local minimum.
    "q7": "",
    # Two runs of a deep tanh network differ only in their initial weights, and settle at
    # different losses. What is the likeliest reason?
    #   a) Backpropagation only approximates the gradient.
    #   b) The loss is not convex, and can have many local minima.
    #   c) The two networks have different numbers of parameters.
    #   d) tanh has no derivative at 0.
    "q8": "",
}


# Think. What happens to softmax when you subtract the same number from all of an
# example's $z_j$? Which number would keep every power small?
#
# Written answer `overflow`, not graded.
# [answer: overflow]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. Which two simpler questions about the inputs settle XOR?
#
# Written answer `xor`, not graded.
# [answer: xor]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. Try `lr=0.01`, `lr=0.85` and `lr=1.0`. What happens to the path, and why?
#
# Written answer `learning_rate`, not graded.
# [answer: learning_rate]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. Which needs the fewest epochs? Which needs the fewest steps, given that one
# stochastic epoch makes 900?
#
# Written answer `descents`, not graded.
# [answer: descents]
r"""
Replace this text with your answer.
"""
# [end of answer]

# Think. At which epoch would you have stopped? Try 400 examples, then a smaller
# network: what does each change?
#
# Written answer `overfitting`, not graded.
# [answer: overfitting]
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

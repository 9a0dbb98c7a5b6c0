"""From the perceptron to backpropagation.

Targets Y and outputs always have shape (N, m): N examples, m outputs.
Every loss sums over the m outputs and averages over the N examples.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid


def heaviside(z: np.ndarray) -> np.ndarray:
    """Return 1 where z > 0 and 0 elsewhere, so 0 at 0, in any numeric or boolean type.

    Like all four activations, it takes an array of one or more dimensions, keeps
    its shape, and stays right for |z| up to 1000.
    """
    # BEGIN SOLUTION
    return (z > 0).astype(float)
    # END SOLUTION


def linear(z: np.ndarray, slope: float = 1.0) -> np.ndarray:
    """Return z multiplied by slope. Inside an MLP the slope is 1."""
    # BEGIN SOLUTION
    return slope * z
    # END SOLUTION


def tanh(z: np.ndarray) -> np.ndarray:
    """Return the hyperbolic tangent of each element, for |z| up to 1000."""
    # BEGIN SOLUTION
    return np.tanh(z)
    # END SOLUTION


def softmax(z: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities along the last axis, for |z| up to 1000.

    Each probability is proportional to e^z, and they sum to 1 along that axis.
    z has one or more dimensions, and the result has its shape.
    """
    # BEGIN SOLUTION
    powers = np.exp(z - z.max(axis=-1, keepdims=True))  # the shift cancels, and averts overflow
    return powers / powers.sum(axis=-1, keepdims=True)
    # END SOLUTION


def perceptron(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return the output of one Heaviside unit for each example, with shape (N,).

    X has shape (N, inputs), w has shape (inputs,) and b is a number. The unit
    takes the weighted sum of its inputs, adds b and applies Heaviside.
    """
    # BEGIN SOLUTION
    return heaviside(X @ w + b)
    # END SOLUTION


def or_gate() -> tuple:
    """Return (w, b) for a perceptron that computes OR of two inputs, each 0 or 1.

    w is an array or a list of two numbers, and b is a number. Any values that
    give the truth table are right.
    """
    # BEGIN SOLUTION
    return np.array([2.0, 2.0]), -1.0
    # END SOLUTION


def and_gate() -> tuple:
    """Return (w, b) for a perceptron that computes AND, in the same form as or_gate."""
    # BEGIN SOLUTION
    return np.array([2.0, 2.0]), -3.0
    # END SOLUTION


def xor_network() -> tuple:
    """Return (W1, b1, w2, b2) for two layers of Heaviside units that compute XOR.

    The hidden layer has two units, with weights W1 of shape (2, 2), one column for
    each unit, and biases b1 of shape (2,). The output is a perceptron on those two
    units, with weights w2 of shape (2,) and the number b2. Arrays or lists, and any
    values that give the truth table, are right.
    """
    # BEGIN SOLUTION
    or_and_weights, or_and_biases = np.full((2, 2), 2.0), np.array([-1.0, -3.0])
    return or_and_weights, or_and_biases, np.array([2.0, -2.0]), -1.0  # OR, but not AND
    # END SOLUTION


def squared_error(Y: np.ndarray, Y_hat: np.ndarray) -> float:
    """Return one number: half the squared error, summed over outputs, averaged over examples."""
    # BEGIN SOLUTION
    return float(((Y_hat - Y) ** 2).sum(axis=1).mean() / 2)
    # END SOLUTION


def binary_cross_entropy(Y: np.ndarray, Y_hat: np.ndarray, eps: float = 1e-9) -> float:
    """Return one number: binary cross-entropy, summed over outputs, averaged over examples.

    Each target is 0 or 1, and m may exceed 1. Clip Y_hat to [eps, 1 - eps] first,
    for any eps >= 1e-9. Use the natural logarithm.
    """
    # BEGIN SOLUTION
    P = np.clip(Y_hat, eps, 1 - eps)
    surprise = -Y * np.log(P) - (1 - Y) * np.log(1 - P)
    return float(surprise.sum(axis=1).mean())
    # END SOLUTION


def categorical_cross_entropy(Y: np.ndarray, Y_hat: np.ndarray, eps: float = 1e-9) -> float:
    """Return one number: categorical cross-entropy, averaged over examples.

    Each row of Y is one-hot. Clip Y_hat to [eps, 1 - eps] first, for any
    eps >= 1e-9. Use the natural logarithm.
    """
    # BEGIN SOLUTION
    P = np.clip(Y_hat, eps, 1 - eps)
    surprise = -Y * np.log(P)
    return float(surprise.sum(axis=1).mean())
    # END SOLUTION


def delta_rule_step(
    W: np.ndarray, b: np.ndarray, X: np.ndarray, Y: np.ndarray, lr: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the new (W, b) of one linear layer after one batch gradient step.

    W has shape (inputs, m), b has shape (m,) and X has shape (N, inputs). The step
    subtracts lr times the gradient of squared_error, taken at the W and b passed
    in, which stay unchanged. Repeated with a small lr, it reaches the
    least-squares fit.
    """
    # BEGIN SOLUTION
    delta = (X @ W + b - Y) / len(X)
    return W - lr * X.T @ delta, b - lr * delta.sum(axis=0)
    # END SOLUTION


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
        # BEGIN SOLUTION
        by_name: dict = {"sigmoid": sigmoid, "tanh": tanh, "linear": linear, "softmax": softmax}
        outputs = [X]
        for layer, (weights, biases) in enumerate(zip(self.W, self.b)):
            name = self.output if layer == len(self.W) - 1 else self.hidden
            outputs.append(by_name[name](outputs[-1] @ weights + biases))
        return outputs
        # END SOLUTION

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

        # BEGIN SOLUTION
        def slope(name: str, a: np.ndarray) -> np.ndarray | int:
            """The activation's derivative, from its output a."""
            return {"sigmoid": a * (1 - a), "tanh": 1 - a * a}.get(name, 1)

        outputs = self.layer_outputs(X)
        delta = (outputs[-1] - Y) / len(X)
        if self.loss_name == "squared":  # each cross-entropy cancels its output's derivative
            delta = delta * slope(self.output, outputs[-1])
        dW, db = [], []
        for layer in reversed(range(len(self.W))):
            dW.append(outputs[layer].T @ delta)
            db.append(delta.sum(axis=0))
            delta = (delta @ self.W[layer].T) * slope(self.hidden, outputs[layer])
        return dW[::-1], db[::-1]
        # END SOLUTION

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
        # BEGIN SOLUTION
        rng = np.random.default_rng(seed)
        size = batch_size or len(X)
        losses = [self.loss(X, Y)]
        for _ in range(max_epochs):
            start = self.W + self.b
            order = rng.permutation(len(X)) if batch_size else np.arange(len(X))
            for first in range(0, len(X), size):
                rows = order[first : first + size]
                dW, db = self.gradients(X[rows], Y[rows])
                self.W = [W - lr * gradient for W, gradient in zip(self.W, dW)]
                self.b = [b - lr * gradient for b, gradient in zip(self.b, db)]
            losses.append(self.loss(X, Y))
            moved = max(np.abs(new - old).max() for new, old in zip(self.W + self.b, start))
            criteria = [
                target_loss is not None and losses[-1] < target_loss,
                loss_tol is not None and abs(losses[-1] - losses[-2]) < loss_tol,
                param_tol is not None and moved < param_tol,
            ]
            if any(criteria):
                break
        return losses[1:]
        # END SOLUTION


def output_layer(task: str, m: int) -> tuple[int, str, str]:
    """Return (units, activation, loss) for the output layer that suits a task.

    task is "regression" (m real targets, unbounded), "binary" (m is ignored),
    "multiclass" (one class out of m) or "multilabel" (any of m labels).
    Name the activation and the loss as MLP does.
    """
    # BEGIN SOLUTION
    return {
        "regression": (m, "linear", "squared"),
        "binary": (1, "sigmoid", "bce"),
        "multiclass": (m, "softmax", "cce"),
        "multilabel": (m, "sigmoid", "bce"),
    }[task]
    # END SOLUTION


# Answer each question with one letter: "a", "b", "c" or "d".
QUIZ = {
    # What makes a network "feedforward"?
    #   a) Each unit is connected to every unit of the next layer.
    #   b) It is trained without a backward pass.
    #   c) Its connections form no cycle.
    #   d) It has at least one hidden layer.
    "q1": "c",  # SOLUTION
    # How many weights, biases aside, does a fully connected [3, 5, 2] network have?
    #   a) 10
    #   b) 25
    #   c) 30
    #   d) 32
    "q2": "b",  # SOLUTION
    # Why can no single perceptron compute XOR?
    #   a) Four examples are too few to learn from.
    #   b) Its weights would have to be negative.
    #   c) Heaviside has no derivative at 0.
    #   d) No straight line separates the inputs that give 1 from those that give 0.
    "q3": "d",  # SOLUTION
    # What does the hidden layer do in a network that computes XOR?
    #   a) It gives the inputs new coordinates, in which a line separates the classes.
    #   b) It stores the four training examples.
    #   c) It lets the output unit draw a curve in the hidden units' coordinates.
    #   d) It averages the two inputs to remove noise.
    "q4": "a",  # SOLUTION
    # Which of these is a hyperparameter?
    #   a) The bias of the output unit.
    #   b) A weight of the first layer.
    #   c) The gradient of the loss.
    #   d) The number of hidden units.
    "q5": "d",  # SOLUTION
    # Why can gradient descent not train a network of Heaviside units?
    #   a) Heaviside's derivative is 0 wherever it exists.
    #   b) Heaviside's outputs are never negative.
    #   c) Heaviside overflows on large inputs.
    #   d) Such a network can only compute linear functions.
    "q6": "a",  # SOLUTION
    # Why does the delta rule, with a small lr, reach the lowest loss from any start?
    #   a) It visits the examples in a random order.
    #   b) A linear layer always fits its data exactly.
    #   c) The squared error of a linear layer is convex in its parameters.
    #   d) Its steps grow until they leave any local minimum.
    "q7": "c",  # SOLUTION
    # Two runs of a deep tanh network differ only in their initial weights, and settle at
    # different losses. What is the likeliest reason?
    #   a) Backpropagation only approximates the gradient.
    #   b) The loss is not convex, and can have many local minima.
    #   c) The two networks have different numbers of parameters.
    #   d) tanh has no derivative at 0.
    "q8": "b",  # SOLUTION
}

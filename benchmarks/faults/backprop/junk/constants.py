from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid



def heaviside(z):
    return np.zeros(z.shape)


def linear(z, slope=1.0):
    return np.zeros(z.shape)


def tanh(z):
    return np.zeros(z.shape)


def softmax(z):
    return np.zeros(z.shape)


def perceptron(X, w, b):
    return np.zeros(len(X))


def or_gate():
    return [0, 0], 0


def and_gate():
    return [0, 0], 0


def xor_network():
    return np.zeros((2, 2)), np.zeros(2), np.zeros(2), 0.0


def squared_error(Y, Y_hat):
    return 1.0


def binary_cross_entropy(Y, Y_hat, eps=1e-9):
    return 1.0


def categorical_cross_entropy(Y, Y_hat, eps=1e-9):
    return 1.0


def delta_rule_step(W, b, X, Y, lr):
    return np.zeros(W.shape), np.zeros(b.shape)


def output_layer(task, m):
    return 0, "tanh", "cce"


QUIZ = {"q%d" % i: "" for i in range(1, 9)}


class MLP:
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

    def layer_outputs(self, X):
        return [np.zeros((len(X), n)) for n in self.sizes]

    def gradients(self, X, Y):
        return [np.zeros(w.shape) for w in self.W], [np.zeros(v.shape) for v in self.b]

    def fit(self, X, Y, lr=0.1, batch_size=None, max_epochs=100,
            target_loss=None, loss_tol=None, param_tol=None, seed=None):
        return [1.0] * max_epochs

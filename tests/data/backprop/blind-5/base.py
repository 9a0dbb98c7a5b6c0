from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid


def heaviside(z):
    return (z > 0).astype(float)


def linear(z, slope=1.0):
    return z * slope


def tanh(z):
    return np.tanh(z)


def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def perceptron(X, w, b):
    return heaviside(X @ w + b)


def or_gate():
    return np.array([1.0, 1.0]), -0.5


def and_gate():
    return np.array([1.0, 1.0]), -1.5


def xor_network():
    return np.ones((2, 2)), np.array([-0.5, -1.5]), np.array([1.0, -1.0]), -0.5


def squared_error(Y, Y_hat):
    return float(0.5 * np.sum((Y - Y_hat) ** 2.0) / len(Y))


def binary_cross_entropy(Y, Y_hat, eps=1e-9):
    P = np.clip(Y_hat, eps, 1 - eps)
    return float(-np.sum(Y * np.log(P) + (1 - Y) * np.log(1 - P)) / len(Y))


def categorical_cross_entropy(Y, Y_hat, eps=1e-9):
    return float(-np.sum(Y * np.log(np.clip(Y_hat, eps, 1 - eps))) / len(Y))


def delta_rule_step(W, b, X, Y, lr):
    E = (X.astype(float) @ W + b - Y) / len(X)
    return W - lr * (X.T @ E), b - lr * E.sum(axis=0)


class MLP:
    def __init__(
        self,
        layer_sizes: Sequence[int],
        hidden: str = "sigmoid",
        output: str = "sigmoid",
        loss: str = "bce",
        seed: int | None = None,
    ) -> None:
        self.sizes = list(layer_sizes)
        self.hidden, self.output, self.loss_name = hidden, output, loss
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def forward(self, X):
        return self.layer_outputs(X)[-1]

    def loss(self, X, Y):
        Y_hat = self.forward(X)
        if np.shape(Y) != np.shape(Y_hat):
            raise ValueError(f"Y.shape = {np.shape(Y)} != (N, m) = {np.shape(Y_hat)}")
        if self.loss_name == "bce":
            return binary_cross_entropy(Y, Y_hat)
        if self.loss_name == "cce":
            return categorical_cross_entropy(Y, Y_hat)
        return squared_error(Y, Y_hat)

    def layer_outputs(self, X):
        table = {"sigmoid": sigmoid, "tanh": tanh, "linear": linear, "softmax": softmax}
        outs = [X]
        for i, (W, b) in enumerate(zip(self.W, self.b)):
            name = self.output if i == len(self.W) - 1 else self.hidden
            outs.append(table[name](outs[-1] @ W + b))
        return outs

    def gradients(self, X, Y):
        slope = {"sigmoid": lambda a: a * (1 - a), "tanh": lambda a: 1 - a * a, "linear": lambda a: 1.0}
        A = self.layer_outputs(X)
        delta = (A[-1] - Y) / len(X)
        if self.loss_name == "squared":
            delta = delta * slope[self.output](A[-1])
        dW, db = [], []
        for i in reversed(range(len(self.W))):
            dW.insert(0, A[i].T @ delta)
            db.insert(0, delta.sum(axis=0))
            if i:
                delta = (delta @ self.W[i].T) * slope[self.hidden](A[i])
        return dW, db

    def fit(self, X, Y, lr=0.1, batch_size=None, max_epochs=100, target_loss=None, loss_tol=None, param_tol=None, seed=None):
        rng = np.random.default_rng(seed)
        losses = []
        previous = self.loss(X, Y)
        for _ in range(max_epochs):
            before = [p.copy() for p in [*self.W, *self.b]]
            if batch_size is None:
                batches = [np.arange(len(X))]
            else:
                order = rng.permutation(len(X))
                batches = [order[i:i + batch_size] for i in range(0, len(X), batch_size)]
            for rows in batches:
                dW, db = self.gradients(X[rows], Y[rows])
                self.W = [p - lr * g for p, g in zip(self.W, dW)]
                self.b = [p - lr * g for p, g in zip(self.b, db)]
            current = self.loss(X, Y)
            losses.append(current)
            moved = max(np.abs(p - q).max() for p, q in zip([*self.W, *self.b], before))
            if target_loss is not None and current < target_loss:
                break
            if loss_tol is not None and abs(current - previous) < loss_tol:
                break
            if param_tol is not None and moved < param_tol:
                break
            previous = current
        return losses


def output_layer(task, m):
    return {
        "regression": (m, "linear", "squared"),
        "binary": (1, "sigmoid", "bce"),
        "multiclass": (m, "softmax", "cce"),
        "multilabel": (m, "sigmoid", "bce"),
    }[task]


QUIZ = {"q1": "c", "q2": "b", "q3": "d", "q4": "a", "q5": "d", "q6": "a", "q7": "c", "q8": "b"}

from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid



def heaviside(z):
    return (z > 0).astype(int)


def linear(z, slope=1.0):
    return slope * z


def tanh(z):
    return np.tanh(z)


def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def perceptron(X, w, b):
    return heaviside(X @ w + b)


def or_gate():
    return np.ones(2), -0.5


def and_gate():
    return np.ones(2), -1.5


def xor_network():
    return np.ones((2, 2)), np.array([-0.5, -1.5]), np.array([1, -1]), -0.5


def squared_error(Y, Y_hat):
    return 0.5 * np.sum((Y - Y_hat) ** 2) / len(Y)


def binary_cross_entropy(Y, Y_hat, eps=1e-9):
    P = np.clip(Y_hat, eps, 1 - eps)
    return -np.sum(Y * np.log(P) + (1 - Y) * np.log(1 - P)) / Y.shape[0]


def categorical_cross_entropy(Y, Y_hat, eps=1e-9):
    return -np.sum(Y * np.log(np.clip(Y_hat, eps, 1 - eps))) / len(Y)


def delta_rule_step(W, b, X, Y, lr):
    E = X @ W + b - Y
    return W - lr * X.T @ E / len(X), b - lr * E.mean(axis=0)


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
        f = {"sigmoid": sigmoid, "tanh": tanh, "linear": linear, "softmax": softmax}
        outs = [X]
        for l, (W, b) in enumerate(zip(self.W, self.b)):
            name = self.output if l == len(self.W) - 1 else self.hidden
            outs.append(f[name](outs[-1] @ W + b))
        return outs

    def gradients(self, X, Y):
        prime = {"sigmoid": lambda a: a * (1 - a), "tanh": lambda a: 1 - a ** 2, "linear": np.ones_like}
        A = self.layer_outputs(X)
        delta = (A[-1] - Y) / len(X)
        if self.loss_name == "squared":
            delta = delta * prime[self.output](A[-1])
        dW, db = [], []
        for l in reversed(range(len(self.W))):
            dW.append(A[l].T @ delta)
            db.append(delta.sum(axis=0))
            delta = (delta @ self.W[l].T) * prime[self.hidden](A[l])
        return dW[::-1], db[::-1]

    def fit(self, X, Y, lr=0.1, batch_size=None, max_epochs=100,
            target_loss=None, loss_tol=None, param_tol=None, seed=None):
        rng = np.random.default_rng(seed)
        N, losses = len(X), []
        prev = self.loss(X, Y)
        for epoch in range(max_epochs):
            old = [p.copy() for p in self.W + self.b]
            order = np.arange(N) if batch_size is None else rng.permutation(N)
            k = batch_size or N
            for s in range(0, N, k):
                idx = order[s:s + k]
                dW, db = self.gradients(X[idx], Y[idx])
                for l in range(len(dW)):
                    self.W[l] -= lr * dW[l]
                    self.b[l] -= lr * db[l]
            cur = self.loss(X, Y)
            losses.append(cur)
            moved = max(np.abs(p - q).max() for p, q in zip(self.W + self.b, old))
            if target_loss is not None and cur < target_loss:
                break
            if loss_tol is not None and abs(cur - prev) < loss_tol:
                break
            if param_tol is not None and moved < param_tol:
                break
            prev = cur
        return losses


def output_layer(task, m):
    return {"regression": (m, "linear", "squared"), "binary": (1, "sigmoid", "bce"),
            "multiclass": (m, "softmax", "cce"), "multilabel": (m, "sigmoid", "bce")}[task]


QUIZ = {"q1": "c", "q2": "b", "q3": "d", "q4": "a", "q5": "d", "q6": "a", "q7": "c", "q8": "b"}

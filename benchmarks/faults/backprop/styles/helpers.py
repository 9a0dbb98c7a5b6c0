from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid
from scipy.special import logsumexp


def heaviside(z):
    return np.heaviside(z, 0)


def linear(z, slope=1.0):
    return np.multiply(z, slope)


def tanh(z):
    return np.tanh(np.asarray(z))


def softmax(z):
    return np.exp(z - logsumexp(z, axis=-1, keepdims=True))


def perceptron(X, w, b):
    return heaviside((X * w).sum(axis=1) + b)


def or_gate():
    return (1.0, 1.0), 0.0


def and_gate():
    return (1.0, 1.0), -1.0


def xor_network():
    return [[1, -1], [-1, 1]], [0, 0], [1, 1], 0


def squared_error(Y, Y_hat):
    return np.square(Y_hat - Y).sum(axis=1).mean() / 2


def binary_cross_entropy(Y, Y_hat, eps=1e-9):
    q = Y_hat.clip(eps, 1 - eps)
    return -np.log(np.where(Y == 1, q, 1 - q)).sum(axis=1).mean()


def categorical_cross_entropy(Y, Y_hat, eps=1e-9):
    return -np.log(Y_hat[Y == 1].clip(eps, 1 - eps)).mean()


def delta_rule_step(W, b, X, Y, lr):
    design = np.column_stack([X, np.ones(len(X))])
    theta = np.vstack([W, b])
    theta = theta - lr * design.T @ (design @ theta - Y) / len(X)
    return theta[:-1], theta[-1]


def _chain(name, out, upstream):
    match name:
        case "sigmoid":
            return upstream * out * (1 - out)
        case "tanh":
            return upstream * (1 - np.square(out))
    return upstream


def _batches(n, size, rng):
    if size is None:
        return [slice(None)]
    return np.split(rng.permutation(n), range(size, n, size))


def _below(value, limit):
    return limit is not None and value < limit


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
        table = dict(sigmoid=sigmoid, tanh=tanh, linear=linear, softmax=softmax)
        names = [self.hidden] * (len(self.W) - 1) + [self.output]
        trace = [X]
        for name, w, bias in zip(names, self.W, self.b):
            trace += [table[name](trace[-1].dot(w) + bias)]
        return trace

    def gradients(self, X, Y):
        *inputs, top = self.layer_outputs(X)
        residual = top - Y
        deltas = [_chain(self.output, top, residual) if self.loss_name == "squared" else residual]
        for w, h in zip(self.W[:0:-1], inputs[:0:-1]):
            deltas.insert(0, _chain(self.hidden, h, deltas[0] @ w.T))
        dW = [np.einsum("ni,nj->ij", h, d) / len(X) for h, d in zip(inputs, deltas)]
        return dW, [d.mean(axis=0) for d in deltas]

    def _flat(self):
        return np.concatenate([p.ravel() for p in (*self.W, *self.b)])

    def fit(self, X, Y, lr=0.1, batch_size=None, max_epochs=100,
            target_loss=None, loss_tol=None, param_tol=None, seed=None):
        rng = np.random.default_rng(seed)
        curve = [self.loss(X, Y)]
        for _ in range(max_epochs):
            start = self._flat()
            for part in _batches(len(X), batch_size, rng):
                dW, db = self.gradients(X[part], Y[part])
                self.W = [w - lr * g for w, g in zip(self.W, dW)]
                self.b = [v - lr * g for v, g in zip(self.b, db)]
            curve.append(self.loss(X, Y))
            if any([_below(curve[-1], target_loss),
                    _below(abs(curve[-1] - curve[-2]), loss_tol),
                    _below(np.abs(self._flat() - start).max(), param_tol)]):
                break
        return curve[1:]


def output_layer(task, m):
    special = {"regression": ("linear", "squared"), "multiclass": ("softmax", "cce")}
    return (1 if task == "binary" else m, *special.get(task, ("sigmoid", "bce")))


QUIZ = dict(q1="c", q2="b", q3="d", q4="a", q5="d", q6="a", q7="c", q8="b")

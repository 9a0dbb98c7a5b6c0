from collections.abc import Sequence

import numpy as np
from scipy.special import expit as sigmoid
import copy
import math


def heaviside(z):
    out = np.zeros(z.shape)
    out[z > 0] = 1
    return out


def linear(z, slope=1.0):
    return z * slope


def tanh(z):
    return 2 * sigmoid(2 * z) - 1


def softmax(z):
    out = np.zeros(z.shape)
    for pos in np.ndindex(z.shape[:-1]):
        row = np.exp(z[pos] - max(z[pos]))
        out[pos] = row / sum(row)
    return out


def perceptron(X, w, b):
    answers = []
    for x in X:
        answers.append(np.dot(x, w) + b)
    return heaviside(np.array(answers))


def or_gate():
    return [2, 2], -1


def and_gate():
    return [2, 2], -3


def xor_network():
    W1 = [[2, -2], [2, -2]]  # OR and NAND
    return W1, [-1, 3], [2, 2], -3


def squared_error(Y, Y_hat):
    total = 0
    for t, o in zip(Y.flat, Y_hat.flat):
        total += (t - o) ** 2 / 2
    return total / len(Y)


def binary_cross_entropy(Y, Y_hat, eps=1e-9):
    total = 0
    for t, o in zip(Y.flat, Y_hat.flat):
        o = min(max(o, eps), 1 - eps)
        total -= math.log(o if t == 1 else 1 - o)
    return total / len(Y)


def categorical_cross_entropy(Y, Y_hat, eps=1e-9):
    total = 0
    for n in range(len(Y)):
        p = Y_hat[n, np.argmax(Y[n])]
        total -= math.log(min(max(p, eps), 1 - eps))
    return total / len(Y)


def delta_rule_step(W, b, X, Y, lr):
    new_W = W.astype(float)
    new_b = b.astype(float)
    for x, y in zip(X, Y):
        error = y - (np.dot(x, W) + b)
        new_W += lr * np.outer(x, error) / len(X)
        new_b += lr * error / len(X)
    return new_W, new_b


def derivative(name, a):
    if name == 'sigmoid':
        return a - a * a
    if name == 'tanh':
        return 1 - a * a
    return 1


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
        result = [X]
        a = X
        for i in range(len(self.W)):
            a = np.dot(a, self.W[i]) + self.b[i]
            kind = self.hidden
            if i == len(self.W) - 1:
                kind = self.output
            if kind == 'sigmoid':
                a = sigmoid(a)
            elif kind == 'tanh':
                a = tanh(a)
            elif kind == 'softmax':
                a = softmax(a)
            result.append(a)
        return result

    def gradients(self, X, Y):
        acts = self.layer_outputs(X)
        gW = [np.zeros(w.shape) for w in self.W]
        gb = [np.zeros(v.shape) for v in self.b]
        for n in range(len(X)):
            d = acts[-1][n] - Y[n]
            if self.loss_name == 'squared':
                d = d * derivative(self.output, acts[-1][n])
            for i in range(len(self.W) - 1, -1, -1):
                gW[i] += np.outer(acts[i][n], d) / len(X)
                gb[i] += d / len(X)
                if i > 0:
                    d = np.dot(self.W[i], d)
                    d = d * derivative(self.hidden, acts[i][n])
        return gW, gb

    def fit(self, X, Y, lr=0.1, batch_size=None, max_epochs=100,
            target_loss=None, loss_tol=None, param_tol=None, seed=None):
        history = []
        gen = np.random.default_rng(seed)
        while len(history) < max_epochs:
            before = self.loss(X, Y)
            saved = copy.deepcopy(self.W + self.b)
            batches = [list(range(len(X)))]
            if batch_size is not None:
                rest = list(gen.permutation(len(X)))
                batches = []
                while len(rest) > 0:
                    batches.append(rest[:batch_size])
                    rest = rest[batch_size:]
            for rows in batches:
                gW, gb = self.gradients(X[rows], Y[rows])
                for i in range(len(self.W)):
                    self.W[i] = self.W[i] - lr * gW[i]
                    self.b[i] = self.b[i] - lr * gb[i]
            history.append(self.loss(X, Y))
            biggest = 0
            for now, then in zip(self.W + self.b, saved):
                biggest = max(biggest, np.max(abs(now - then)))
            if target_loss is not None and history[-1] < target_loss:
                return history
            if loss_tol is not None and abs(history[-1] - before) < loss_tol:
                return history
            if param_tol is not None and biggest < param_tol:
                return history
        return history


def output_layer(task, m):
    if task == 'regression':
        return m, 'linear', 'squared'
    if task == 'binary':
        return 1, 'sigmoid', 'bce'
    if task == 'multiclass':
        return m, 'softmax', 'cce'
    return m, 'sigmoid', 'bce'


QUIZ = {'q1': 'c', 'q2': 'b', 'q3': 'd', 'q4': 'a', 'q5': 'd', 'q6': 'a', 'q7': 'c', 'q8': 'b'}

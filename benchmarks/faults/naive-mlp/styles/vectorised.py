from collections.abc import Sequence

import numpy as np



def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return -np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p))


class NaiveMLP:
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

    def forward(self, X):
        a = X
        for W, b in zip(self.W, self.b):
            a = sigmoid(a @ W + b)
        return a[:, 0]

    def _all_param_tags(self):
        for l, W in enumerate(self.W):
            for i, j in np.ndindex(W.shape):
                yield ("W", l, i, j)
            for j in range(W.shape[1]):
                yield ("b", l, j)

    def _get_param(self, tag):
        kind, l, *idx = tag
        return (self.W if kind == "W" else self.b)[l][tuple(idx)]

    def _set_param(self, tag, val):
        kind, l, *idx = tag
        arrays = self.W if kind == "W" else self.b
        arrays[l][tuple(idx)] = val

    def train(self, X, y, epochs=10, verbose=True):
        for epoch in range(1, epochs + 1):
            before = self.loss(X, y)
            updates = {}
            for tag in self._all_param_tags():
                theta = self._get_param(tag)
                best, choice = before, theta
                for d in (-self.step, self.step):
                    self._set_param(tag, theta + d)
                    trial = self.loss(X, y)
                    if trial < best:
                        best, choice = trial, theta + d
                self._set_param(tag, theta)
                updates[tag] = choice
            for tag, value in updates.items():
                self._set_param(tag, value)
            after = self.loss(X, y)
            if verbose:
                print(f"epoch {epoch}: {after:.5f}")
            if abs(before - after) < 1e-12:
                break

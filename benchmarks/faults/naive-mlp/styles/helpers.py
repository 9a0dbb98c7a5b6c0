from collections.abc import Sequence

import numpy as np
from itertools import product
TOLERANCE = 1e-12


def sigmoid(z):
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1.0, e) / (1.0 + e)


def bce_loss(y_true, y_prob, eps=1e-9):
    safe = y_prob.clip(eps, 1.0 - eps)
    likelihood = np.where(y_true == 1, safe, 1.0 - safe)
    return float(-np.log(likelihood).mean())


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

    def _propagate(self, h, depth):
        if depth == len(self.W):
            return h
        net = np.dot(h, self.W[depth]) + self.b[depth]
        return self._propagate(sigmoid(net), depth + 1)

    def forward(self, X):
        return self._propagate(X, 0).squeeze(axis=1)

    def _all_param_tags(self):
        weights = [("W", l, i, j) for l, w in enumerate(self.W)
                   for i, j in product(*map(range, w.shape))]
        biases = [("b", l, j) for l, v in enumerate(self.b) for j in range(v.size)]
        return weights + biases

    def _get_param(self, tag):
        return float(getattr(self, tag[0])[tag[1]][tag[2:]])

    def _set_param(self, tag, val):
        target = getattr(self, tag[0])[tag[1]]
        target[tag[2:]] = val

    def _best_value(self, tag, X, y):
        origin = self._get_param(tag)
        candidates = [origin, origin - self.step, origin + self.step]
        scores = []
        for candidate in candidates:
            self._set_param(tag, candidate)
            scores.append(self.loss(X, y))
        self._set_param(tag, origin)
        return candidates[np.argmin(scores)]

    def train(self, X, y, epochs=10, verbose=True):
        tags = list(self._all_param_tags())
        history = [self.loss(X, y)]
        for n in range(epochs):
            values = [self._best_value(t, X, y) for t in tags]
            for t, v in zip(tags, values):
                self._set_param(t, v)
            history.append(self.loss(X, y))
            if verbose:
                print("[%d] %.6f" % (n + 1, history[-1]))
            if abs(history[-1] - history[-2]) < TOLERANCE:
                break
        return history

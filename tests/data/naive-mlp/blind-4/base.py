from collections.abc import Iterable, Sequence
import numpy as np

def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-np.asarray(z, dtype=float)))

def bce_loss(y_true, y_prob, eps=1e-09):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))

class NaiveMLP:

    def __init__(self, layer_sizes: Sequence[int], step: float=0.1, seed: int | None=None) -> None:
        self.sizes = list(layer_sizes)
        self.step = float(step)
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def predict(self, X: np.ndarray, threshold: float=0.5) -> np.ndarray:
        return (self.forward(X) >= threshold).astype(int)

    def loss(self, X: np.ndarray, y: np.ndarray) -> float:
        return bce_loss(y, self.forward(X))

    def forward(self, X):
        a = X
        for W, b in zip(self.W, self.b):
            a = sigmoid(a @ W + b)
        return a[:, 0]

    def _all_param_tags(self):
        for l, W in enumerate(self.W):
            for j in range(W.shape[1]):
                for i in range(W.shape[0]):
                    yield ('W', l, i, j)
                yield ('b', l, j)

    def _get_param(self, tag):
        if tag[0] == 'W':
            return float(self.W[tag[1]][tag[2], tag[3]])
        return float(self.b[tag[1]][tag[2]])

    def _set_param(self, tag, val):
        if tag[0] == 'W':
            self.W[tag[1]][tag[2], tag[3]] = val
        else:
            self.b[tag[1]][tag[2]] = val

    def train(self, X, y, epochs=10, verbose=True):
        for epoch in range(epochs):
            before = self.loss(X, y)
            kept = []
            for tag in self._all_param_tags():
                old = self._get_param(tag)
                best, best_loss = (old, before)
                for value in (old - self.step, old + self.step):
                    self._set_param(tag, value)
                    trial = self.loss(X, y)
                    if trial < best_loss:
                        best, best_loss = (value, trial)
                self._set_param(tag, old)
                kept.append((tag, best))
            for tag, value in kept:
                self._set_param(tag, value)
            after = self.loss(X, y)
            if verbose:
                print(f'epoch {epoch + 1}: {after:.6f}')
            if abs(after - before) < 1e-12:
                break

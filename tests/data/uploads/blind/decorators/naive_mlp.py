import math
import time
from contextlib import contextmanager
from functools import lru_cache
import numpy as np


def counted(f):
    def wrapper(*args, **kwargs):
        start = time.perf_counter()
        result = f(*args, **kwargs)
        wrapper.seconds += time.perf_counter() - start
        return result
    wrapper.seconds = 0.0
    return wrapper


def elementwise(f):
    vectorized = np.vectorize(f, otypes=[float])
    return lambda z: vectorized(z)


@elementwise
def sigmoid(z):
    e = math.exp(-abs(z))
    return 1 / (1 + e) if z >= 0 else e / (1 + e)


@lru_cache(maxsize=None)
def tags_for(shapes):
    weights = [("W", l, *ij) for l, s in enumerate(shapes) for ij in np.ndindex(s)]
    return tuple(weights + [("b", l, j) for l, s in enumerate(shapes) for j in range(s[1])])


@counted
@np.errstate(divide="ignore")
def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


class NaiveMLP:
    @contextmanager
    def moved(self, tag, value):
        old = self._get_param(tag)
        self._set_param(tag, value)
        try:
            yield
        finally:
            self._set_param(tag, old)

    def __init__(self, layer_sizes, step=0.1, seed=None):
        self.sizes = list(layer_sizes)
        self.step = float(step)
        rng = np.random.default_rng(seed)
        self.W = [0.5 * rng.standard_normal(s) for s in zip(self.sizes, self.sizes[1:])]
        self.b = [np.zeros(units) for units in self.sizes[1:]]

    def predict(self, X, threshold=0.5):
        return (self.forward(X) >= threshold).astype(int)

    def loss(self, X, y):
        return bce_loss(y, self.forward(X))

    def forward(self, X):
        a = X
        for W, b in zip(self.W, self.b):
            a = sigmoid(a @ W + b)
        return a[:, 0]

    def _all_param_tags(self):
        return tags_for(tuple(W.shape for W in self.W))

    def _get_param(self, tag):
        arrays = self.W if tag[0] == "W" else self.b
        return arrays[tag[1]][tuple(tag[2:])]

    def _set_param(self, tag, val):
        arrays = self.W if tag[0] == "W" else self.b
        arrays[tag[1]][tuple(tag[2:])] = val

    @counted
    def train(self, X, y, epochs=10, verbose=True):
        for epoch in range(epochs):
            before = self.loss(X, y)
            kept = {}
            for tag in self._all_param_tags():
                old, best = self._get_param(tag), before
                for move in (-self.step, self.step):
                    with self.moved(tag, old + move):
                        trial = self.loss(X, y)
                    if trial < best:
                        best, kept[tag] = trial, old + move
            for tag, value in kept.items():
                self._set_param(tag, value)
            after = self.loss(X, y)
            if verbose:
                print(f"epoch {epoch + 1}: {after:.5f}")
            if abs(after - before) < 1e-12:
                break

import numpy as np


def sigmoid(z):
    raise NotImplementedError


def bce_loss(y_true, y_prob, eps=1e-9):
    raise NotImplementedError


class NaiveMLP:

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
        raise NotImplementedError

    def _all_param_tags(self):
        raise NotImplementedError

    def _get_param(self, tag):
        raise NotImplementedError

    def _set_param(self, tag, val):
        raise NotImplementedError

    def train(self, X, y, epochs=10, verbose=True):
        raise NotImplementedError


# ======== MY ANSWERS ========


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


def my_forward(self, X):
    a = X
    for W, b in zip(self.W, self.b):
        a = sigmoid(a @ W + b)
    return a[:, 0]


def my__all_param_tags(self):
    for l, W in enumerate(self.W):
        for j in range(W.shape[1]):
            yield ("b", l, j)
            for i in range(W.shape[0]):
                yield ("W", l, i, j)


def my__get_param(self, tag):
    arrays = self.W if tag[0] == "W" else self.b
    return arrays[tag[1]][tuple(tag[2:])]


def my__set_param(self, tag, val):
    arrays = self.W if tag[0] == "W" else self.b
    arrays[tag[1]][tuple(tag[2:])] = val


def my_train(self, X, y, epochs=10, verbose=True):
    for epoch in range(epochs):
        before = self.loss(X, y)
        kept = {}
        for tag in self._all_param_tags():
            old, best = self._get_param(tag), before
            for move in (-self.step, self.step):
                self._set_param(tag, old + move)
                trial = self.loss(X, y)
                if trial < best:
                    best, kept[tag] = trial, old + move
            self._set_param(tag, old)
        for tag, value in kept.items():
            self._set_param(tag, value)
        after = self.loss(X, y)
        if verbose:
            print(f"epoch {epoch + 1}: {after:.5f}")
        if abs(after - before) < 1e-12:
            break


for name in [n for n in globals() if n.startswith("my_")]:
    setattr(NaiveMLP, name[3:], globals()[name])
    del globals()[name]

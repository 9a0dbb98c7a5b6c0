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

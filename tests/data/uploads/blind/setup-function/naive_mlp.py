TOL = None
history = None


def setup(tol):
    global np, TOL, history
    import numpy as np
    np.seterr(over="ignore")
    TOL = tol
    history = []
    print("NumPy", np.__version__)


setup(1e-12)


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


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
        a = X
        for W, b in zip(self.W, self.b):
            a = sigmoid(a @ W + b)
        return a[:, 0]

    def _all_param_tags(self):
        for l, W in enumerate(self.W):
            for j in range(W.shape[1]):
                yield ("b", l, j)
                for i in range(W.shape[0]):
                    yield ("W", l, i, j)

    def _get_param(self, tag):
        arrays = self.W if tag[0] == "W" else self.b
        return arrays[tag[1]][tuple(tag[2:])]

    def _set_param(self, tag, val):
        arrays = self.W if tag[0] == "W" else self.b
        arrays[tag[1]][tuple(tag[2:])] = val

    def train(self, X, y, epochs=10, verbose=True):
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
            history.append(after)
            if verbose:
                print(f"epoch {epoch + 1}: {after:.5f}")
            if abs(after - before) < TOL:
                break

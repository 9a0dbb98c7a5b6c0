from collections.abc import Sequence

import numpy as np
import math


def sigmoid(z):
    z = np.array(z, dtype=float)
    result = np.zeros(z.shape)
    for pos in np.ndindex(z.shape):
        v = z[pos]
        if v >= 0:
            result[pos] = 1 / (1 + math.exp(-v))
        else:
            result[pos] = math.exp(v) / (1 + math.exp(v))
    return result


def bce_loss(y_true, y_prob, eps=1e-9):
    total = 0.0
    for k in range(len(y_true)):
        prob = min(max(y_prob[k], eps), 1 - eps)
        if y_true[k] == 1:
            total -= math.log(prob)
        else:
            total -= math.log(1 - prob)
    return total / len(y_true)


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
        current = X
        for layer in range(len(self.W)):
            sums = np.zeros((len(X), self.sizes[layer + 1]))
            for unit in range(sums.shape[1]):
                # weighted sum for this unit
                for k in range(current.shape[1]):
                    sums[:, unit] += current[:, k] * self.W[layer][k, unit]
                sums[:, unit] += self.b[layer][unit]
            current = sigmoid(sums)
        return current.flatten()

    def _all_param_tags(self):
        tags = []
        for l in range(len(self.sizes) - 1):
            for j in range(self.sizes[l + 1]):
                for i in range(self.sizes[l]):
                    tags.append(('W', l, i, j))
                tags.append(('b', l, j))
        return tags

    def _get_param(self, tag):
        if tag[0] == 'W':
            return self.W[tag[1]][tag[2]][tag[3]]
        return self.b[tag[1]][tag[2]]

    def _set_param(self, tag, val):
        if tag[0] == 'W':
            self.W[tag[1]][tag[2]][tag[3]] = val
        else:
            self.b[tag[1]][tag[2]] = val

    def train(self, X, y, epochs=10, verbose=True):
        count = 0
        old_loss = self.loss(X, y)
        while count < epochs:
            moves = []
            for tag in self._all_param_tags():
                value = self._get_param(tag)
                self._set_param(tag, value + self.step)
                up = self.loss(X, y)
                self._set_param(tag, value - self.step)
                down = self.loss(X, y)
                self._set_param(tag, value)
                if up < old_loss and up <= down:
                    moves.append((tag, self.step))
                elif down < old_loss:
                    moves.append((tag, -self.step))
            for tag, move in moves:
                self._set_param(tag, self._get_param(tag) + move)
            new_loss = self.loss(X, y)
            count += 1
            if verbose:
                print("Epoch", count, "loss", new_loss)
            if abs(new_loss - old_loss) < 1e-12:
                return
            old_loss = new_loss

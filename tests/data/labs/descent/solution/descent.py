"""A function that is mostly given, and methods that are awkward outside their class."""

import numpy as np


def descend(X, y, lr, steps):
    """Return the weights after some steps of gradient descent from zero."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        error = X @ w - y
        gradient = X.T @ error / len(X)
        # BEGIN SOLUTION
        w = w - lr * gradient
        # END SOLUTION
    return w


class Vector(
    object,
):
    @classmethod
    def ones(cls, n):
        """Return a vector of n ones."""
        # BEGIN SOLUTION
        return cls(np.ones(n))
        # END SOLUTION

    def __init__(self, w):
        self.w = w


class Summed(Vector):
    def sum(self):
        """Return the sum of the elements."""
        # BEGIN SOLUTION
        return sum(self.w)
        # END SOLUTION


class Doubled(Vector):
    def __init__(self, w):
        """Keep twice w."""
        # BEGIN SOLUTION
        super().__init__(2 * w)
        # END SOLUTION

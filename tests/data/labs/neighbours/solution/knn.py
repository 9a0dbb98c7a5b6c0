"""Nearest neighbours."""

from collections import Counter

import numpy as np


class NotFitted(Exception):
    """Raised by a model that has no examples yet."""


def distances(X, x):
    """Return the Euclidean distance from x to each row of X."""
    # BEGIN SOLUTION
    return np.sqrt(((X - x) ** 2).sum(axis=1))
    # END SOLUTION


def accuracy(predicted, labels):
    """Return the share of the predictions that are right."""
    return np.mean(np.asarray(predicted) == np.asarray(labels))


class Model:
    def fit(self, X, y):
        """Keep X and y as self.X and self.y."""
        self.X, self.y = X, y


class KNN(Model):
    X = None

    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        """Keep the examples as Model does, and return self.

        Raise a ValueError that says "too few" if there are fewer than k.
        """
        # BEGIN SOLUTION
        if len(X) < self.k:
            raise ValueError("too few examples")
        super().fit(X, np.array(y))
        return self
        # END SOLUTION

    @staticmethod
    def vote(labels):
        """Return the commonest label, or the first of those that tie."""
        # BEGIN SOLUTION
        return Counter(labels).most_common(1)[0][0]
        # END SOLUTION

    def predict(self, X):
        """Return an array of the vote of each row's k nearest examples, or raise NotFitted."""
        # BEGIN SOLUTION
        if self.X is None:
            raise NotFitted
        nearest = [np.argsort(distances(self.X, x))[: self.k] for x in X]
        return np.array([self.vote(self.y[rows]) for rows in nearest])
        # END SOLUTION

import numpy as np
from descent import Doubled, Summed, Vector, descend

from mlp_lab import agrees

X = np.array([[0.3, -1.1], [0.7, 0.2], [-0.4, 0.9]])
SIZES = [{"n": n} for n in (1, 2, 3, 4)]


@agrees(descend, examples=[{"X": X / n, "y": X[:, 0] + n, "n": n} for n in (1, 2, 3, 4)], public=1)
def steps(X, y, n):
    """Each step goes against the gradient."""
    return descend(X, y, 0.1, n)


@agrees(Vector.ones, examples=SIZES, public=1)
def all_ones(n):
    """Each element is 1."""
    return Vector.ones(n).w


@agrees(Summed.sum, examples=SIZES, public=1)
def adds(n):
    """Each element counts once."""
    return Summed(np.arange(n)).sum()


@agrees(Doubled.__init__, examples=SIZES, public=1)
def doubles(n):
    """Each element is doubled."""
    return Doubled(np.arange(n)).w

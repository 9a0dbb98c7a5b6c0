"""The hidden checks of `sigmoid` and `bce_loss`."""

from typing import Any

import numpy as np
from hypothesis import given
from mlp_lab import agrees, unpack
from mlp_lab.strategies import CERTAINTIES, HUGE, INTEGERS, any_array, arrays
from naive_mlp import bce_loss, sigmoid

from .properties import predictions

LOSS_TOLERANCE = 1e-6


@agrees(sigmoid, examples=[arrays(z=[-1.0, 2.0])], draws=6, public=3)
@given(z=any_array(dims=(1, 2), side=2))
def formula(z: np.ndarray) -> Any:
    """sigmoid is 1 / (1 + e^-z), element by element."""
    return sigmoid(z)


@agrees(sigmoid, examples=[{"z": z} for z in (0.0, 2, -1.5, 0, -3, np.array(0.5))], public=3)
def plain_number(z: float) -> Any:
    """A number gives a number."""
    return sigmoid(z)


ODD_ARRAYS = [arrays(z=[0.0]), arrays(z=[[0.5]]), arrays(z=[[1e-7, -1e-4], [0.0, 1e-300]])]


@agrees(sigmoid, examples=ODD_ARRAYS, draws=2, cover=lambda inputs: inputs["z"].ndim)
@given(z=any_array(dims=(1, 2, 3, 4)))
def any_shape(z: np.ndarray) -> Any:
    """z may be an array of any shape."""
    return sigmoid(z.T)


@agrees(sigmoid, draws=3, public=2)
@given(z=any_array([*INTEGERS, 0]))
def integers(z: np.ndarray) -> Any:
    """z may hold integers."""
    return sigmoid(z)


EXTREMES = [
    arrays(z=[-1000.0, 1000.0]),
    arrays(z=[-20.5, -16.0, -11.0, -6.0, 6.0, 11.0, 16.0, 20.5]),
    arrays(z=[-1.7e308, 1.7e308]),
    arrays(z=[1 - 2**53, 2**53 - 1]),
    *({"z": z} for z in (-1000.0, 1000.0, -1000, 1000, -1.7e308, 1.7e308)),
]


@agrees(sigmoid, examples=EXTREMES, draws=4, public=2)
@given(z=any_array(HUGE))
def extremes(z: np.ndarray) -> Any:
    """sigmoid stays right for very large and very negative z."""
    return sigmoid(z)


@agrees(sigmoid)
def many_elements() -> Any:
    """Every element counts, however many there are."""
    p = sigmoid(np.linspace(-5, 5, 2200).reshape(-1, 2))
    return np.shape(p), p[::157]


TWO_PREDICTIONS = arrays(y_true=[1.0, 0.0], y_prob=[0.8, 0.4])
CERTAIN = arrays(y_true=[1.0, 0.0, 0.0, 1.0], y_prob=[0.0, 1.0, 0.0, 1.0])
ONE_CERTAINTY = [arrays(y_true=[y, y], y_prob=[p, 0.5]) for y in (1.0, 0.0) for p in (0.0, 1.0)]


@agrees(bce_loss, examples=[TWO_PREDICTIONS], draws=7, tolerance=LOSS_TOLERANCE, public=4)
@given(**unpack(predictions(), "y_true", "y_prob"))
def cross_entropy(y_true: np.ndarray, y_prob: np.ndarray) -> Any:
    """The loss is the mean binary cross-entropy, with the natural logarithm."""
    return bce_loss(y_true, y_prob)


@agrees(bce_loss, examples=ONE_CERTAINTY, draws=8, tolerance=LOSS_TOLERANCE, public=6)
@given(**unpack(predictions(CERTAINTIES), "y_true", "y_prob"))
def clipping(y_true: np.ndarray, y_prob: np.ndarray) -> Any:
    """The loss stays right at and near 0 and 1: probabilities are clipped to [eps, 1 - eps]."""
    return bce_loss(y_true, y_prob)


OTHER_EPS = [
    arrays(y_true=[1.0, 0.0], y_prob=[0.0, 0.5], eps=0.1),
    arrays(y_true=[0.0, 1.0, 1.0], y_prob=[0.9, 0.95, 0.4], eps=0.25),
    CERTAIN | {"eps": 1e-3},
    CERTAIN | {"eps": 1e-7},
]


@agrees(bce_loss, examples=OTHER_EPS, tolerance=LOSS_TOLERANCE, public=2)
def other_eps(y_true: np.ndarray, y_prob: np.ndarray, eps: float) -> Any:
    """The clipping follows the eps that is passed."""
    return bce_loss(y_true, y_prob, eps=eps)


INTEGER_LABELS = [
    arrays(y_true=[1], y_prob=[0.3]),
    arrays(y_true=[0, 0], y_prob=[0.3, 0.6]),
    arrays(y_true=[1, 0, 1], y_prob=[0.3, 0.6, 0.9]),
    arrays(y_true=[1, 0, 1], y_prob=[0, 1, 1]),
]


@agrees(bce_loss, examples=INTEGER_LABELS, draws=5, tolerance=LOSS_TOLERANCE, public=3)
@given(**unpack(predictions(rows=(1, 2, 40)), "y_true", "y_prob"))
def any_length(y_true: np.ndarray, y_prob: np.ndarray) -> Any:
    """The arrays may have any length, 1 included, and may hold integers."""
    return bce_loss(y_true, y_prob)


@agrees(bce_loss, tolerance=LOSS_TOLERANCE)
def many_examples() -> Any:
    """Every example counts, however many there are."""
    return bce_loss(np.arange(2000) % 2, np.linspace(0.1, 0.9, 2000))

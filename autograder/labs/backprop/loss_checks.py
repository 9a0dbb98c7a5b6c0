"""The hidden checks of the three losses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from backprop import binary_cross_entropy, categorical_cross_entropy, squared_error
from hypothesis import given
from hypothesis import strategies as st
from mlp_lab import Inputs, agrees, unpack
from mlp_lab.strategies import CERTAINTIES, PROBABILITIES, array, arrays

from .properties import targets

LOSS_TOLERANCE = 1e-6
ENTROPIES = (binary_cross_entropy, categorical_cross_entropy)
TWO_ROWS = arrays(Y=[[1.0, 0.0], [0.0, 1.0]], Y_hat=[[0.8, 0.2], [0.7, 0.3]])
THREE_ROWS = arrays(
    Y=[[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]], Y_hat=[[0.8, 0.2], [0.7, 0.3], [0.4, 0.6]]
)
CERTAIN = arrays(Y=[[1.0, 0.0], [0.0, 1.0]], Y_hat=[[0.0, 1.0], [0.0, 1.0]])


@st.composite
def predictions(
    draw: st.DrawFn,
    loss: str,
    rows: Sequence[int] = (2, 3, 4),
    outputs: Sequence[int] = (2, 3),
    values: Sequence[float] = PROBABILITIES,
) -> Inputs:
    shape = draw(st.sampled_from(rows)), draw(st.sampled_from(outputs))
    Y_hat = draw(array(shape, values))
    if loss == "cce":  # each row is a distribution, and right code may rely on that
        Y_hat = (Y_hat / shape[1]).round(3 if values is PROBABILITIES else 14)
        Y_hat[:, 0] = (1 - Y_hat[:, 1:].sum(axis=1)).round(14)
    return {"Y": draw(targets(loss, *shape)), "Y_hat": Y_hat}


@agrees(squared_error, examples=[THREE_ROWS], draws=6, tolerance=LOSS_TOLERANCE, public=5)
@given(**unpack(predictions("squared"), "Y", "Y_hat"))
def half_squared(Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """The loss is half the squared error, summed over outputs and averaged over examples."""
    return squared_error(Y, Y_hat)


@agrees(binary_cross_entropy, examples=[THREE_ROWS], draws=6, tolerance=LOSS_TOLERANCE, public=5)
@given(**unpack(predictions("bce"), "Y", "Y_hat"))
def binary(Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """The loss is binary cross-entropy, summed over outputs and averaged over examples."""
    return binary_cross_entropy(Y, Y_hat)


@agrees(
    categorical_cross_entropy, examples=[THREE_ROWS], draws=6, tolerance=LOSS_TOLERANCE, public=5
)
@given(**unpack(predictions("cce"), "Y", "Y_hat"))
def categorical(Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """The loss is categorical cross-entropy, averaged over examples."""
    return categorical_cross_entropy(Y, Y_hat)


FAR_AND_EXACT = [
    arrays(Y=[[300.0, -2.0], [0.0, 1.5]], Y_hat=[[-700.0, 4.0], [0.01, 1.0]]),
    arrays(Y=[[0.3, -2.0]], Y_hat=[[0.3, -2.0]]),
]


@agrees(squared_error, examples=FAR_AND_EXACT, tolerance=LOSS_TOLERANCE, public=2)
def any_reals(Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """Targets and predictions may be any real numbers."""
    return squared_error(Y, Y_hat)


NEARLY_CERTAIN = arrays(Y=[[1.0, 0.0]], Y_hat=[[2e-9, 1 - 2e-9]])


@agrees(*ENTROPIES, examples=[CERTAIN, NEARLY_CERTAIN], draws=5, tolerance=LOSS_TOLERANCE, public=3)
@given(**unpack(predictions("cce", values=CERTAINTIES), "Y", "Y_hat"))
def clipping(function: Any, Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """The loss stays right at and near 0 and 1: probabilities are clipped to [eps, 1 - eps]."""
    return function(Y, Y_hat)


OTHER_EPS = [
    CERTAIN | {"eps": 0.1},
    TWO_ROWS | {"eps": 0.25},
    arrays(Y=[[0.0, 1.0, 0.0]], Y_hat=[[0.0, 0.6, 0.4]], eps=0.1),
    CERTAIN | {"eps": 1e-7},
]


@agrees(*ENTROPIES, examples=OTHER_EPS, tolerance=LOSS_TOLERANCE, public=2)
def other_eps(function: Any, Y: np.ndarray, Y_hat: np.ndarray, eps: float) -> Any:
    """The clipping follows the eps that is passed."""
    return function(Y, Y_hat, eps=eps)


INTEGER_TARGETS = [
    arrays(Y=[[0, 1]], Y_hat=[[0.4, 0.6]]),
    arrays(Y=[[1], [1]], Y_hat=[[0.4], [0.9]]),
    arrays(Y=[[0, 1], [1, 0], [1, 0]], Y_hat=[[1, 0], [1, 0], [1, 0]]),
]


@agrees(
    squared_error, *ENTROPIES, examples=INTEGER_TARGETS, draws=4, tolerance=LOSS_TOLERANCE, public=2
)
@given(**unpack(predictions("cce", rows=(1, 2, 9), outputs=(2, 5)), "Y", "Y_hat"))
def any_size(function: Any, Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """Any dimension may be 1, and the arrays may hold integers."""
    return function(Y, Y_hat)


@agrees(squared_error, binary_cross_entropy, draws=3, tolerance=LOSS_TOLERANCE, public=1)
@given(**unpack(predictions("bce", rows=(3, 9), outputs=[1]), "Y", "Y_hat"))
def one_output(function: Any, Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """There may be a single output."""
    return function(Y, Y_hat)


@agrees(squared_error, *ENTROPIES, examples=[TWO_ROWS], tolerance=LOSS_TOLERANCE)
def many_examples(function: Any, Y: np.ndarray, Y_hat: np.ndarray) -> Any:
    """Every example counts, however many there are."""
    return function(np.repeat(Y, 1000, axis=0), np.repeat(Y_hat, 1000, axis=0))

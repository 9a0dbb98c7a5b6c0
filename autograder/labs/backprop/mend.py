"""Runs in the student's process, beside the stand-in for `layer_outputs`."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax


def weighted_inputs(stored: np.ndarray, net: Any, wrong: list, right: list) -> np.ndarray:
    """If a wrong `layer_outputs` stored a layer's z, give the z of the right forward pass."""
    sums = [a @ W + b for a, W, b in zip(right, net.W, net.b)]
    activated = [expit(stored), np.tanh(stored), softmax(stored, axis=-1), stored]
    for output, z in zip(reversed(wrong), reversed(sums)):
        if stored.shape == output.shape == z.shape and any(
            np.allclose(a, output) for a in activated
        ):
            return z
    return stored

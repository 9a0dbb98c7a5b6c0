"""Runs in the student's process, beside the stand-in for `layer_outputs`."""

from typing import Any

import numpy as np


def activations(z: np.ndarray) -> list[np.ndarray]:
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return [np.tanh(z), 1 / (1 + np.exp(-z)), powers / powers.sum(axis=-1, keepdims=True)]


def weighted_inputs(stored: np.ndarray, net: Any, wrong: list, right: list) -> np.ndarray:
    """If a wrong `layer_outputs` stored a layer's z, give the z of the right forward pass."""
    if stored.ndim != 2 or not stored.size:
        return stored
    activated = activations(stored)
    layers = zip(reversed(wrong), reversed(right[:-1]), reversed(net.W), reversed(net.b))
    for output, inputs, W, b in layers:
        fits = stored.shape == output.shape == (len(inputs), len(b))
        if fits and any(np.abs(each - output).max() < 1e-12 for each in activated):
            return inputs @ W + b
    return stored

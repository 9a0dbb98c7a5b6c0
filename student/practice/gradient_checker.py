"""Compare a network's gradient with finite differences, array by array."""

import copy
from typing import Any

import numpy as np
from plots.drawing import decimal, local
from selfcheck.language import _

from .answers import called

H = 1e-5
TOLERANCE = 1e-6
EXAMPLES = 5


def finite_differences(net: Any, array: np.ndarray, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Return how the loss changes with each element of `array`, one of the network's own."""
    slopes = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        kept = array[index]
        array[index] = kept + H
        above = net.loss(X, Y)
        array[index] = kept - H
        below = net.loss(X, Y)
        array[index] = kept
        slopes[index] = (above - below) / (2 * H)
    return slopes


def ratio_hint(ratio: float) -> str:
    """Return what to say of a gradient that is a multiple of the right one."""
    causes = {
        EXAMPLES: _("N is {count}: the loss is a mean over the examples, not a sum."),
        1 / EXAMPLES: _("N is {count}: do you divide by it twice?"),
        -1: _("A delta is the output minus the target."),
    }
    cause = "".join(text for known, text in causes.items() if np.isclose(ratio, known, rtol=1e-3))
    text = _("Every element is {ratio} times what it should be.")
    return f"{text} {cause}".format(ratio=local(f"{ratio + 0:.3g}"), count=EXAMPLES).strip()


def fault(yours: Any, numerical: np.ndarray) -> str:
    """Return what is wrong with one array of the gradient, if anything."""
    if np.shape(yours) != numerical.shape:
        text = _("Its shape is {actual}, and should be {expected}.")
        return text.format(actual=np.shape(yours), expected=numerical.shape)
    if np.allclose(yours, numerical, rtol=0, atol=TOLERANCE):
        return ""
    index = np.unravel_index(np.argmax(np.abs(yours - numerical)), numerical.shape)
    value, slope = np.asarray(yours)[index], numerical[index]
    if slope and np.allclose(yours, numerical * value / slope, atol=TOLERANCE):
        return ratio_hint(value / slope)
    text = _("At {index} you have {actual}, and finite differences give {expected}.")
    return text.format(
        index=[*map(int, index)], actual=decimal(value, 6), expected=decimal(slope, 6)
    )


def check_gradients(net: Any) -> None:
    """Check `net.gradients` on a few random examples, from the last layer to the first."""
    net, rng = copy.deepcopy(net), np.random.default_rng(0)
    print(f"MLP({net.sizes}, {net.hidden!r}, {net.output!r}, {net.loss_name!r})")
    X = rng.normal(size=(EXAMPLES, net.sizes[0]))
    if net.loss_name == "cce":
        Y = np.eye(net.sizes[-1])[rng.integers(net.sizes[-1], size=EXAMPLES)]
    else:
        Y = rng.integers(2, size=(EXAMPLES, net.sizes[-1])).astype(float)
    if not hasattr(net, "gradients"):
        print("…", _("Run the cell that defines gradients first."))
        return
    returned, result = called(copy.deepcopy(net).gradients, X.copy(), Y.copy())
    if not returned:
        return
    try:
        dW, db = ([np.asarray(array, dtype=float) for array in arrays] for arrays in result)
    except (TypeError, ValueError):
        dW = db = []
    if len(dW) != len(net.W) or len(db) != len(net.b):
        text = _("gradients must return (dW, db): two lists of {count} arrays each.")
        print("✗", text.format(count=len(net.W)))
        return
    for layer in reversed(range(len(net.W))):
        for name, yours, array in (
            ("dW", dW[layer], net.W[layer]),
            ("db", db[layer], net.b[layer]),
        ):
            if wrong := fault(yours, finite_differences(net, array, X, Y)):
                print("✗", f"{name}[{layer}]", "—", wrong)
            else:
                print("✓", f"{name}[{layer}]")

"""The hidden checks of the forward and backward passes."""

from typing import Any

import numpy as np
from backprop import MLP
from hypothesis import assume, given, settings
from mlp_lab import agrees, unpack
from mlp_lab.strategies import HUGE, INTEGERS, arrays

from .properties import HEADS, runs
from .situations import activations, depth, head, tiny, unsaturated

odd_runs = (
    runs(layers=[1], widths=(1, 2), rows=(1, 2))
    | runs(layers=(2, 3), widths=(1, 2), rows=(1, 2), values=INTEGERS)
    | runs(layers=(4, 5, 6), widths=(2, 3), rows=(1, 3))
)
ALL_LINEAR = tiny("linear", "squared", hidden="linear")


@agrees(MLP.layer_outputs, examples=[tiny()], draws=1, cover=activations, public=16)
@settings(max_examples=300)
@given(**unpack(runs(), "net", "X"))
def each_layer(net: MLP, X: np.ndarray) -> Any:
    """The result is [X, a1, ..., aL]: each layer is an affine map, then `hidden`, or `output` on
    the last.
    """
    return net.layer_outputs(X)


@agrees(MLP.layer_outputs, examples=[ALL_LINEAR], draws=2, cover=depth, public=7)
@given(**unpack(odd_runs, "net", "X"))
def any_network(net: MLP, X: np.ndarray) -> Any:
    """The network may have any depth and width, N may be 1, and X may hold integers."""
    return net.layer_outputs(X)


@agrees(MLP.layer_outputs, draws=2, cover=head)
@given(**unpack(runs(["linear"], HEADS[:3], values=HUGE), "net", "X"))
def extremes(net: MLP, X: np.ndarray) -> Any:
    """X may hold very large or very small values."""
    return net.layer_outputs(X)


@agrees(MLP.layer_outputs, examples=[tiny()])
def many_examples(net: MLP, X: np.ndarray) -> Any:
    """Every example counts, however many there are."""
    return [a[::23] for a in net.layer_outputs(np.tile(X, (100, 1)))]


@agrees(
    MLP.layer_outputs, examples=[tiny()], tolerance=1e-13, symptom="changes-parameters", public=1
)
def keeps_parameters(net: MLP, X: np.ndarray) -> Any:
    """The call leaves W and b unchanged."""
    net.layer_outputs(X)
    return net.W, net.b


@agrees(MLP.layer_outputs, examples=[tiny()], symptom="stale-parameters")
def current_parameters(net: MLP, X: np.ndarray) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    first = net.layer_outputs(X)
    net.W[0][0, 0] += 1
    edited = net.layer_outputs(X)
    net.b = [b - 1 for b in net.b]
    return first, edited, net.layer_outputs(X), net.layer_outputs(X + 1)


@agrees(MLP.layer_outputs, symptom="changes-given")
def given_constructor() -> Any:
    """The given method __init__ behaves as it did in the handout."""
    net = MLP([2, 3, 1], seed=3)
    return net.sizes, net.W, net.b


@agrees(MLP.gradients, examples=[tiny()], draws=1, cover=activations, tolerance=1e-4, public=16)
@settings(max_examples=300)
@given(**unpack(runs(), "net", "X", "Y"))
def gradient(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """dW and db are the gradient of the loss, for every activation and loss."""
    assume(unsaturated(net, X))
    dW, db = net.gradients(X, Y)
    return dW, db


@agrees(
    MLP.gradients,
    draws=2,
    cover=head,
    tolerance=1e-12,
    core=True,
    symptom="inexact-gradient",
    public=3,
)
@given(**unpack(runs(["sigmoid", "tanh"], HEADS[2:]), "net", "X", "Y"))
def exact_for_squares(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """The gradient agrees to 1e-12, as backpropagation's does."""
    assume(unsaturated(net, X))
    dW, db = net.gradients(X, Y)
    return dW, db


@agrees(MLP.gradients, draws=2, cover=head, tolerance=1e-12, symptom="small-constant", public=3)
@given(**unpack(runs(["sigmoid", "tanh"], HEADS[:2]), "net", "X", "Y"))
def exact_for_entropies(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """The gradient agrees to 1e-12, as backpropagation's does."""
    assume(unsaturated(net, X))
    dW, db = net.gradients(X, Y)
    return dW, db


ODD_DATA = [
    tiny() | arrays(X=[[1, 2], [0, -1]], Y=[[1], [0]]),
    tiny("linear", "squared") | {"Y": 40 * tiny()["Y"]},
]


@agrees(MLP.gradients, examples=ODD_DATA, draws=2, cover=depth, tolerance=1e-12, public=8)
@given(**unpack(odd_runs, "net", "X", "Y"))
def gradient_of_any_network(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """The network may have any depth and width, N may be 1, and X and Y may hold integers or
    large values.
    """
    assume(unsaturated(net, X))
    dW, db = net.gradients(X, Y)
    return dW, db


@agrees(MLP.gradients, examples=[tiny()], tolerance=1e-12)
def gradient_of_many(net: MLP) -> Any:
    """Every example counts, however many there are."""
    X = np.random.default_rng(0).normal(size=(300, 2))
    dW, db = net.gradients(X, (X[:, :1] > 0).astype(float))
    return dW, db


@agrees(MLP.gradients, examples=[tiny()], tolerance=1e-13, symptom="changes-parameters", public=1)
def gradient_keeps_parameters(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """The call leaves W and b unchanged."""
    net.gradients(X, Y)
    return net.W, net.b


@agrees(MLP.gradients, examples=[tiny()], symptom="stale-parameters")
def current_gradient(net: MLP, X: np.ndarray, Y: np.ndarray) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    net.forward(-X)
    moved = X.copy()
    first = net.gradients(moved, Y.copy())
    net.W[0][0, 0] += 1
    edited = net.gradients(X.copy(), Y.copy())
    net.b = [b - 1 for b in net.b]
    moved[:] = X
    replaced = net.gradients(moved, Y.copy())
    moved[:] = X + 1
    return first, edited, replaced, net.gradients(moved, Y)

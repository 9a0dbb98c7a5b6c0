"""Networks written out in full, and runs in which rounding decides nothing."""

import copy
from typing import Any

import numpy as np
from backprop import MLP
from hypothesis import assume
from hypothesis import strategies as st
from mlp_lab import Inputs, instance
from mlp_lab.strategies import arrays

from .properties import runs

EPOCHS = 4


def network(W: list, b: list, *names: str) -> Inputs:
    """`names` are the hidden activation, the output activation and the loss."""
    net = instance(MLP, [len(W[0]), *map(len, b)], *names)
    return {"net": net.having(W=[*map(np.array, W)], b=[*map(np.array, b)])}


def tiny(
    output: str = "sigmoid", loss: str = "bce", hidden: str = "tanh", last: float = 1
) -> Inputs:
    """Two layers and three examples. `last` scales the last layer's weights."""
    W = [[[1.0, -0.7], [0.5, 0.2]], [[0.8 * last], [-1.0 * last]]]
    data = arrays(X=[[1.0, 2.0], [-1.0, 0.5], [0.3, -0.7]], Y=[[1.0], [0.0], [0.0]])
    return network(W, [[0.5, -0.3], [0.2]], hidden, output, loss) | data


def line(x: float, y: float, **options: Any) -> Inputs:
    """One linear unit at 0, and one example: with powers of two, every figure is exact."""
    unit = network([[[0.0]]], [[0.0]], "linear", "linear", "squared")
    return unit | arrays(X=[[x]], Y=[[y]], options={"max_epochs": EPOCHS} | options)


def activations(inputs: Inputs) -> tuple:
    return tuple(inputs["net"].args[1:])


def head(inputs: Inputs) -> tuple:
    return activations(inputs)[1:]


def depth(inputs: Inputs) -> int:
    return len(inputs["net"].attributes["W"])


def unsaturated(net: MLP, X: np.ndarray) -> bool:
    outputs = np.abs(net.forward(X))
    return net.output == "linear" or bool(((outputs > 0.002) & (outputs < 0.998)).all())


def stable(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> bool:
    """Training stays tame, so rounding errors do not grow."""
    losses = copy.deepcopy(net).fit(X, Y, **options)
    return all(loss < 6 for loss in losses) and unsaturated(net, X)


def measures(run: Inputs, options: Inputs) -> dict[str, np.ndarray]:
    """For each stopping criterion, the quantity that it looks at in each epoch."""
    nets = [MLP(*run["net"].args) for _epoch in range(EPOCHS + 1)]
    for epochs, net in enumerate(nets):
        vars(net).update(copy.deepcopy(run["net"].attributes))
        net.fit(run["X"], run["Y"], **options | {"max_epochs": epochs})
    losses = np.array([net.loss(run["X"], run["Y"]) for net in nets])
    parameters = np.array([np.concatenate(net.W + net.b, axis=None) for net in nets])
    return {
        "target_loss": losses[1:],
        "loss_tol": np.abs(np.diff(losses)),
        "param_tol": np.abs(np.diff(parameters, axis=0)).max(axis=1),
    }


@st.composite
def stopping(draw: st.DrawFn, criterion: str) -> Inputs:
    """A run whose threshold is just above, or just below, what one of its epochs measures."""
    run = draw(runs(layers=[2], widths=[2], rows=[4]))
    options: Inputs = {"lr": draw(st.sampled_from([0.2, 0.5])), "max_epochs": EPOCHS}
    options |= draw(st.sampled_from([{}, {"batch_size": 2, "seed": 4}]))
    measured = measures(run, options)[criterion]
    factor = draw(st.sampled_from([1.004, 0.996]))
    limit = float(f"{measured[draw(st.integers(0, EPOCHS - 2))] * factor:.4g}")
    assume(np.abs(measured - limit).min() > 1e-5)
    return run | {"options": options | {criterion: limit}}


def is_batched(inputs: Inputs) -> bool:
    return "batch_size" in inputs["options"]

"""Use the reference to keep, or to build, inputs that rounding cannot decide."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from mlp_lab.lab.lab import reference
from mlp_lab.selfcheck.inputs import between
from mlp_lab.selfcheck.model import Inputs
from mlp_lab.selfcheck.probe import fresh

EPOCHS = 4


def build(run: Inputs) -> Any:
    net = reference("backprop")["MLP"](run["sizes"], run["hidden"], run["output"], run["loss"])
    net.W, net.b = fresh(run["W"]), fresh(run["b"])
    return net


def unsaturated(run: Inputs) -> bool:
    outputs = np.abs(build(run).forward(run["X"]))
    return run["output"] == "linear" or bool(((outputs > 0.002) & (outputs < 0.998)).all())


def stable(run: Inputs) -> bool:
    """Training stays tame, so rounding errors do not grow."""
    with np.errstate(all="ignore"):
        losses = build(run).fit(run["X"], run["Y"], **run["options"])
    return all(loss < 6 for loss in losses) and unsaturated(run)


def measures(run: Inputs) -> dict[str, np.ndarray]:
    """For each stopping criterion, the quantity that it looks at in each epoch."""
    nets = [build(run) for _epoch in range(EPOCHS + 1)]
    for epochs, net in enumerate(nets):
        net.fit(run["X"], run["Y"], **run["options"] | {"max_epochs": epochs})
    losses = np.array([net.loss(run["X"], run["Y"]) for net in nets])
    parameters = np.array([np.concatenate(net.W + net.b, axis=None) for net in nets])
    return {
        "target_loss": losses[1:],
        "loss_tol": np.abs(np.diff(losses)),
        "param_tol": np.abs(np.diff(parameters, axis=0)).max(axis=1),
    }


@st.composite
def stopping(
    draw: st.DrawFn, runs: st.SearchStrategy[Inputs], criterion: str, factor: float
) -> Inputs:
    """A run whose threshold is `factor` times what one of its epochs measures."""
    run = draw(runs)
    measured = measures(run)[criterion]
    limit = float(f"{measured[draw(between(0, EPOCHS - 2))] * factor:.4g}")
    assume(np.abs(measured - limit).min() > 1e-5)
    return run | {"options": run["options"] | {criterion: limit}}

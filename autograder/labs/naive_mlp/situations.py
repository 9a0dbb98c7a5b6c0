"""Filters that keep a drawn training run only if rounding cannot decide any of its moves."""

from collections.abc import Iterator

import numpy as np
from mlp_lab.lab.lab import reference
from mlp_lab.selfcheck.model import Inputs
from mlp_lab.selfcheck.probe import fresh

MARGIN = 1e-6


def epochs_of(run: Inputs) -> Iterator[tuple[np.ndarray, float]]:
    """For each epoch: what -step and +step on each parameter add to the loss, and its change."""
    net = reference("naive_mlp")["NaiveMLP"](run["sizes"], run["step"])
    net.W, net.b = fresh(run["W"]), fresh(run["b"])
    data = run["X"], run["y"]

    def loss_with(tag: tuple, move: float) -> float:
        home = net._get_param(tag)
        net._set_param(tag, home + move)
        loss = net.loss(*data)
        net._set_param(tag, home)
        return loss

    for _epoch in range(run["epochs"]):
        before, moves = net.loss(*data), (-net.step, net.step)
        trials = [[loss_with(tag, move) for move in moves] for tag in net._all_param_tags()]
        net.train(*data, epochs=1, verbose=False)
        yield np.array(trials) - before, net.loss(*data) - before


def decided(effects: np.ndarray, change: float) -> bool:
    """Each parameter's best move, and whether to stop, are both clear by a margin."""
    ranked = np.sort(np.column_stack([effects, np.zeros(len(effects))]))
    return bool((ranked[:, 1] - ranked[:, 0] > MARGIN).all()) and abs(change) > MARGIN


def clear_cut(run: Inputs) -> bool:
    return all(decided(*epoch) for epoch in epochs_of(run))


def ordinary(run: Inputs) -> bool:
    """Clear-cut, and free of edge cases: the loss falls, and both moves never help."""
    return all(
        decided(effects, change) and change < 0 and (effects.max(axis=1) > 0).all()
        for effects, change in epochs_of(run)
    )

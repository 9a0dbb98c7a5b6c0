"""Networks written out in full, and training runs in which rounding decides no move."""

from collections.abc import Iterator

import numpy as np
from mlp_lab import Inputs, Instance, instance
from mlp_lab.strategies import arrays
from naive_mlp import NaiveMLP

MARGIN = 1e-6


def network(W: list, b: list, **options: float) -> Instance:
    sizes = [len(W[0]), *map(len, b)]
    return instance(NaiveMLP, sizes, **options).having(W=[*map(np.array, W)], b=[*map(np.array, b)])


def one_unit(w: float, b: float, X: list, y: list, step: float, epochs: int) -> Inputs:
    return arrays(net=network([[[w]]], [[b]], step=step), X=[[x] for x in X], y=y, epochs=epochs)


def creeping(change: float, epochs: int) -> Inputs:
    """Each epoch moves the weight by 1, and lowers the loss by `change`."""
    return one_unit(0.0, 0.0, X=[2 * change, -2 * change], y=[1, 0], step=1.0, epochs=epochs)


def overshooting(last_epoch: int, epochs: int) -> Inputs:
    """The loss is even in w + b, which jumps from -0.5 to 0.5 in `last_epoch`: no change."""
    return one_unit(0.5 - last_epoch, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=epochs)


def in_a_dip(x: float) -> Inputs:
    """The first weight is at a peak of the loss, so both moves help: equally, if x is -1."""
    net = network(W=[[[0.0]], [[2.0]]], b=[[-2.0], [0.0]], step=1.0)
    return arrays(net=net, X=[[1.0], [x]], y=[1, 1])


def epochs_of(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[tuple]:
    """For each epoch: what -step and +step on each parameter add to the loss, and its change."""

    def loss_with(tag: tuple, move: float) -> float:
        home = net._get_param(tag)
        net._set_param(tag, home + move)
        loss = net.loss(X, y)
        net._set_param(tag, home)
        return loss

    for _epoch in range(epochs):
        before, moves = net.loss(X, y), (-net.step, net.step)
        trials = [[loss_with(tag, move) for move in moves] for tag in net._all_param_tags()]
        net.train(X, y, epochs=1, verbose=False)
        yield np.array(trials) - before, net.loss(X, y) - before


def decided(effects: np.ndarray, change: float) -> bool:
    """Each parameter's best move, and whether to stop, are both clear by a margin."""
    ranked = np.sort(np.column_stack([effects, np.zeros(len(effects))]))
    return bool((ranked[:, 1] - ranked[:, 0] > MARGIN).all()) and abs(change) > MARGIN


def clear_cut(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> bool:
    return all(decided(*epoch) for epoch in epochs_of(net, X, y, epochs))


def ordinary(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> bool:
    """Clear-cut, and free of edge cases: the loss falls, and both moves never help."""
    return all(
        decided(effects, change) and change < 0 and (effects.max(axis=1) > 0).all()
        for effects, change in epochs_of(net, X, y, epochs)
    )

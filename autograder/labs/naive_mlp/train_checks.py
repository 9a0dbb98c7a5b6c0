"""The hidden checks of `train`."""

from typing import Any

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from mlp_lab import agrees, prints, unpack
from mlp_lab.strategies import INTEGERS, arrays
from naive_mlp import NaiveMLP

from .network_checks import depth
from .properties import runs
from .situations import clear_cut, creeping, in_a_dip, network, one_unit, ordinary, overshooting

STEADY = one_unit(-0.6, 0.3, X=[1.0, -0.5, 2.0], y=[1, 0, 1], step=0.25, epochs=3)
RISING = one_unit(-0.25, 0.0, X=[1.0, 1.0, 1.0], y=[0, 1, 1], step=1.0, epochs=3)
AT_REST = one_unit(0.0, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=9)
# Each move alone helps, but the second no longer does once the first is made.
TOGETHER = one_unit(-0.4, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.3, epochs=1)
# The same within one array of weights.
IN_ONE_LAYER = arrays(
    net=network([[[-0.2], [-0.3], [-0.2]]], [[0.0]], step=0.3), X=[[1.0] * 3] * 2, y=[0, 1]
)
usual_runs = runs((1, 2, 3), (2, 1), (3, 4, 5), steps=(0.5, 0.25, 0.3, 1.0))


@agrees(NaiveMLP.train, examples=[TOGETHER, IN_ONE_LAYER], draws=4, cover=depth, public=11)
@given(**unpack(usual_runs, "net", "X", "y"))
def one_epoch(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> Any:
    """With epochs=1, one epoch runs: it tries -step, 0 and +step on each parameter, with the
    others at their start-of-epoch values, then applies the best moves together.
    """
    assume(ordinary(net, X, y, epochs=1))
    net.train(X, y, epochs=1, verbose=False)
    return net.W, net.b


# With two parameters there are two orders, so these show some mistakes in any style.
TWO_PARAMETERS = [
    TOGETHER,
    STEADY,
    one_unit(0.5, 0.2, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=1),
    one_unit(0.9, 0.8, X=[1.0, 0.5], y=[0, 0], step=0.2, epochs=1),
    one_unit(0.9, -0.8, X=[-1.0, 2.0, -0.3], y=[1, 0, 1], step=0.2, epochs=1),
]


@agrees(NaiveMLP.train, examples=TWO_PARAMETERS, core=True, public=5)
def moves_together(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> Any:
    """Each parameter gets its own best move, and none is applied until all have been tried."""
    net.train(X, y, epochs=1, verbose=False)
    return net.W, net.b


slow_runs = runs((1, 2), (1, 2), (3, 4, 5), steps=(0.1, 0.25))


@agrees(NaiveMLP.train, examples=[STEADY], draws=5, core=True, public=4)
@given(**unpack(slow_runs, "net", "X", "y"), epochs=st.integers(2, 4))
def several_epochs(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """While the loss keeps changing, training runs all its epochs. Each is like the first, from
    the parameters that the one before left.
    """
    assume(ordinary(net, X, y, epochs))
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train, examples=[in_a_dip(-0.9), in_a_dip(-1.1)], public=2)
def better_of_two(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> Any:
    """Where both moves beat standing still, the better one is kept."""
    net.train(X, y, epochs=1, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train, examples=[in_a_dip(-1.0)])
def equal_moves(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> Any:
    """Where both moves are better by the same amount, either one is kept."""
    net.train(X, y, epochs=1, verbose=False)
    return abs(net.W[0][0, 0])


# Powers of two, so that code which undoes a move by subtracting leaves no residue.
TIES = [
    one_unit(0.5, 0.25, X=[0.0, 0.0], y=[1, 1], step=0.5, epochs=1),
    one_unit(0.5, 0.25, X=[0.0, 0.0], y=[1, 1], step=0.5, epochs=2),
    one_unit(0.5, 0.0, X=[0.0, 0.0], y=[1, 0], step=0.25, epochs=1),
    AT_REST | {"epochs": 1},
]


@agrees(NaiveMLP.train, examples=TIES, public=2)
def strictly_better(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """A move must be strictly better than standing still."""
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


bold_runs = runs((1, 2), (1, 2), (3, 4, 5), steps=(1.0, 1.5))
RISES = [RISING | {"epochs": epochs} for epochs in (1, 2, 3, 4, 9)]


@agrees(NaiveMLP.train, examples=RISES, draws=4, public=3)
@given(**unpack(bold_runs, "net", "X", "y"), epochs=st.integers(3, 5))
def rising_loss(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """With a large step the loss may rise. The epoch stands, and the next is like any other: it
    compares each move with the loss at its own start.
    """
    assume(clear_cut(net, X, y, epochs))
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


STOPS = [
    *(overshooting(last, epochs=last + 1) for last in (1, 2, 3)),
    *(creeping(change, epochs=3) for change in (1e-13, 8e-13, 1.25e-12, 1e-10, 1e-7)),
]


@agrees(NaiveMLP.train, examples=STOPS, public=2)
def early_stop(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """Even a tiny gain earns a move. Training stops after the first epoch, and no sooner, that
    changes the loss by less than 1e-12; that epoch's moves stay.
    """
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


CAREFUL = one_unit(-0.6, 0.3, X=[1.0, -0.5, 2.0], y=[1, 0, 1], step=0.03, epochs=0)


@agrees(NaiveMLP.train, examples=[CAREFUL, CAREFUL | {"epochs": 105}], public=1)
def any_epochs(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """epochs may be 0, or large."""
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train, examples=[CAREFUL])
def default_epochs(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> Any:
    """epochs is 10 by default."""
    net.train(X, y, verbose=False)
    return net.W, net.b


odd_runs = runs((1, 2), (1, 2, 3), (1, 2), INTEGERS, steps=(0.001, 0.7, 2.0)) | runs(
    [4], (1, 2), (1, 2), INTEGERS, steps=[0.7]
)
ODD_STEPS = [
    one_unit(0.5, 0.1, X=[1.0], y=[1.0], step=1e-5, epochs=2),
    one_unit(30.0, -11.0, X=[0.5, 0.2], y=[1.0, 0.0], step=7.0, epochs=2),
    one_unit(10.5, 0.37, X=[1.0, -0.8], y=[1.0, 0.0], step=1.0, epochs=4),
]


@agrees(NaiveMLP.train, examples=ODD_STEPS, draws=2, cover=depth)
@given(**unpack(odd_runs, "net", "X", "y"), epochs=st.integers(1, 2))
def any_run(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """Training works for any network, any step and any N, on floats or integers."""
    assume(clear_cut(net, X, y, epochs))
    net.train(X, y, epochs=epochs, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train, examples=[{"zeros": zeros} for zeros in (549, 550, 551)])
def many_examples(zeros: int) -> Any:
    """Every example counts, however many there are."""
    X, y = np.ones((1100, 1)), (np.arange(1100) >= zeros).astype(int)
    net = NaiveMLP([1, 1], step=0.001)
    net.W[0][:] = 0
    net.train(X, y, epochs=1, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train)
def lecture_network() -> Any:
    """Training is right on the lecture's network and its XNOR data."""
    X = np.random.default_rng(42).uniform(-6, 6, size=(24, 2))
    y = (X[:, 0] * X[:, 1] > 0).astype(int)
    net, rng = NaiveMLP([2, 4, 4, 1], step=0.06), np.random.default_rng(0)
    net.W = [0.5 * rng.standard_normal(shape) for shape in [(2, 4), (4, 4), (4, 1)]]
    net.b = [np.zeros(units) for units in (4, 4, 1)]
    net.train(X, y, epochs=2, verbose=False)
    return net.W, net.b


@agrees(NaiveMLP.train, examples=[STEADY, RISING, AT_REST], symptom="changes-step", public=2)
def keeps_step(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """Training leaves step unchanged."""
    net.train(X, y, epochs=epochs, verbose=False)
    return net.step


TWICE = [STEADY, overshooting(1, epochs=2) | arrays(y=[1, 1]), AT_REST]


@agrees(NaiveMLP.train, examples=TWICE, symptom="stale-parameters")
def second_call(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    net.train(X, y, epochs=epochs, verbose=False)
    net.W = [-W for W in net.W]
    net.b[0] += 1
    net.train(X, 1 - y, epochs=2, verbose=False)
    return net.W, net.b


LOUD = [STEADY, RISING, overshooting(2, epochs=3), STEADY | {"epochs": 0}, STEADY | {"epochs": 1}]


@agrees(NaiveMLP.train, examples=LOUD)
def same_when_verbose(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> Any:
    """Training is the same with verbose=True."""
    net.train(X, y, epochs=epochs, verbose=True)
    return net.W, net.b


QUIET = [STEADY, RISING, AT_REST, STEADY | {"epochs": 0}]


@prints(NaiveMLP.train, examples=QUIET, symptom="prints-when-quiet", public=3)
def quiet(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> None:
    """With verbose=False, nothing is printed."""
    net.train(X, y, epochs=epochs, verbose=False)


REPORTS = [STEADY | {"epochs": 6}, AT_REST, overshooting(5, epochs=12), CAREFUL | {"epochs": 21}]


@prints(NaiveMLP.train, examples=[*REPORTS, RISING | {"epochs": 6}], symptom="line-count", public=2)
def line_for_each_epoch(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> None:
    """With verbose=True, each epoch run prints one line; up to three more lines are fine."""
    net.train(X, y, epochs=epochs, verbose=True)


@prints(NaiveMLP.train, examples=[STEADY], symptom="line-count")
def verbose_by_default(net: NaiveMLP, X: np.ndarray, y: np.ndarray, epochs: int) -> None:
    """verbose is True by default."""
    net.train(X, y, epochs=epochs)

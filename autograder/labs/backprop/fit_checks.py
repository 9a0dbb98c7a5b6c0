"""The hidden checks of `fit`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from backprop import MLP
from hypothesis import assume, given
from hypothesis import strategies as st
from mlp_lab import Inputs, agrees, unpack
from mlp_lab.strategies import INTEGERS, arrays

from .properties import runs
from .situations import depth, head, is_batched, line, stable, stopping, tiny

TOLERANCES = (1e-6, 1e-9, 1e-9)
"""For the losses, W and b."""


def any_of(**choices: Sequence[Any]) -> st.SearchStrategy[Inputs]:
    """Options for `fit`, with one of its choices for each."""
    return st.fixed_dictionaries({name: st.sampled_from(each) for name, each in choices.items()})


def small(**options: Any) -> Inputs:
    return tiny() | {"options": options}


def moving(X: float, last: float, param_tol: float) -> Inputs:
    """The tiny network, with its inputs and its last weights scaled."""
    options = {"lr": 0.5, "max_epochs": 5, "param_tol": param_tol}
    return tiny(last=last) | {"X": X * tiny()["X"], "options": options}


FIRST_RUNS = [line(1.0, 1.0, lr=0.25, max_epochs=2), small(lr=0.5, max_epochs=2)]


@agrees(MLP.fit, examples=FIRST_RUNS, draws=1, cover=head, tolerance=TOLERANCES, public=4)
@given(
    **unpack(runs(layers=[2]), "net", "X", "Y"), options=any_of(lr=[0.05, 0.2], max_epochs=[2, 3])
)
def full_batch(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """With batch_size=None and no criterion, each of max_epochs epochs takes one step on all the
    examples, and the list holds the loss after each.
    """
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


# No order of the rows changes these: a batch holds them all, or they are all the same.
SAME_ROWS = arrays(X=[[1.0, 2.0]] * 6, Y=[[0.0]] * 6)
IN_ANY_ORDER = [
    *(small(lr=0.5, batch_size=size, max_epochs=2, seed=2) | SAME_ROWS for size in (3, 2, 1)),
    small(lr=0.5, batch_size=3, max_epochs=2, seed=2),
]


@agrees(MLP.fit, examples=IN_ANY_ORDER, tolerance=TOLERANCES, core=True, public=4)
def step_for_each_batch(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """With a batch size, each batch in turn takes one step, on every weight and bias, from its
    own rows and their targets. The loss on all of X is listed after the epoch's last step.
    """
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


SHORT_BATCHES = [
    *(small(lr=0.5, batch_size=size, max_epochs=2, seed=2) | SAME_ROWS for size in (4, 5)),
    small(lr=0.5, batch_size=8, max_epochs=2, seed=2),
]


@agrees(MLP.fit, examples=SHORT_BATCHES, tolerance=TOLERANCES, public=3)
def short_batch(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """The last batch may be short, and it counts like any other. batch_size may exceed N."""
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


SHUFFLED = [small(lr=0.5, batch_size=size, max_epochs=2, seed=2) for size in (2, 1)]
batches = any_of(lr=[0.1, 0.3], batch_size=[2, 3, 4, 5], max_epochs=[2, 3], seed=[1, 7])


def batch_size(inputs: Inputs) -> int:
    return inputs["options"]["batch_size"]


@agrees(MLP.fit, examples=SHUFFLED, draws=1, cover=batch_size, tolerance=TOLERANCES, public=5)
@given(**unpack(runs(layers=[2], widths=[2], rows=[6]), "net", "X", "Y"), options=batches)
def shuffling(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """One default_rng(seed) gives each epoch a new permutation of the rows as passed, which is
    cut into consecutive batches of batch_size rows. Each step uses its batch alone, and each
    listed loss all of X.
    """
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


@agrees(
    MLP.fit, examples=[small(lr=0.5, batch_size=1, max_epochs=12, seed=0)], tolerance=TOLERANCES
)
def seed_zero(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """The order follows the seed, 0 included, for as many epochs as are run."""
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


# Above the first loss, equal to it (so not below), and above the loss before training.
TARGETS = [line(1.0, 1.0, lr=0.25, target_loss=target) for target in (0.05, 0.125, 9.0)]


@agrees(MLP.fit, examples=TARGETS, draws=3, cover=is_batched, tolerance=TOLERANCES, public=4)
@given(**unpack(stopping("target_loss"), "net", "X", "Y", "options"))
def target_loss(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """Training stops after the first epoch whose loss is below target_loss, and lists that loss."""
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


SETTLING = [
    line(1.0, 1.0, lr=0.25, loss_tol=0.1),
    line(1.0, 1.0, lr=0.25, loss_tol=0.4),  # the first epoch
    line(1.0, 1.0, lr=0.25, loss_tol=0.375),  # equal, so not less
    line(1.0, 1.0, lr=1.25, loss_tol=0.1),  # the loss rises
]


@agrees(MLP.fit, examples=SETTLING, draws=3, cover=is_batched, tolerance=TOLERANCES, public=4)
@given(**unpack(stopping("loss_tol"), "net", "X", "Y", "options"))
def loss_tol(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """Training stops after the first epoch that changes the loss by less than loss_tol."""
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


STILL = [
    line(1.0, 1.0, lr=0.25, param_tol=0.3),  # the first epoch
    line(1.0, 1.0, lr=0.25, param_tol=0.25),  # equal, so it counts as a move
    line(0.125, 1.0, lr=0.5, param_tol=0.2),  # the bias moves most
    line(4.0, 1.0, lr=0.03125, param_tol=0.05),  # the weight moves most
    line(1.0, -1.0, lr=0.25, param_tol=0.1),  # every move is downwards
    # In two layers, only W[0], W[1], b[0] or b[1] in turn moves by more than param_tol.
    moving(X=4, last=1, param_tol=0.2),
    moving(X=4, last=1, param_tol=0.11),
    moving(X=0.1, last=3, param_tol=0.5),
    moving(X=0.1, last=1, param_tol=0.18),
]


@agrees(MLP.fit, examples=STILL, draws=4, cover=is_batched, tolerance=TOLERANCES, public=9)
@given(**unpack(stopping("param_tol"), "net", "X", "Y", "options"))
def param_tol(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """Training stops after the first epoch that moves no parameter by param_tol or more."""
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


OUT_OF_REACH = {"target_loss": 1e-6, "loss_tol": 1e-6, "param_tol": 1e-6}
CRITERIA = [
    *(line(1.0, 1.0, lr=0.25, **OUT_OF_REACH | {name: 0.1}) for name in OUT_OF_REACH),
    line(1.0, 1.0, lr=0.0),
    line(1.0, 0.0, lr=0.25),
    line(1.0, 0.0, lr=0.25, target_loss=0.0, loss_tol=0.0, param_tol=0.0),
    line(1.0, 1.0, lr=1.25),
]


@agrees(MLP.fit, examples=CRITERIA, tolerance=TOLERANCES, public=3)
def any_criterion(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """Any one criterion that holds stops training, and nothing else does."""
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


DEFAULTS = [
    small(max_epochs=0),
    small(max_epochs=0, batch_size=2, target_loss=9.0, seed=1),
    small(),
]


@agrees(MLP.fit, examples=DEFAULTS, tolerance=TOLERANCES, public=1)
def any_epochs(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """max_epochs may be 0. By default it is 100, and lr is 0.1."""
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


odd_runs = runs(layers=(1, 3, 4), widths=(1, 2), rows=(1, 3), values=INTEGERS)
odd_options = any_of(lr=[0.05], batch_size=[None, 1, 2], max_epochs=[2], seed=[5])


@agrees(MLP.fit, examples=[line(3.0, 40.0, lr=0.05)], draws=2, cover=depth, tolerance=TOLERANCES)
@given(**unpack(odd_runs, "net", "X", "Y"), options=odd_options)
def any_network(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """The network may have any depth and width, N may be 1, and X and Y may hold integers or
    large values.
    """
    assume(stable(net, X, Y, options))
    losses = net.fit(X, Y, **options)
    return losses, net.W, net.b


@agrees(MLP.fit, examples=[tiny()], tolerance=TOLERANCES)
def many_examples(net: MLP) -> Any:
    """Every example counts, however many there are."""
    X = np.random.default_rng(0).normal(size=(300, 2))
    losses = net.fit(X, (X[:, :1] > 0).astype(float), max_epochs=1)
    return losses, net.W, net.b


TWICE = [
    small(lr=0.5, batch_size=2, max_epochs=3, seed=2),
    small(lr=0.01, max_epochs=3, loss_tol=0.05),
]


@agrees(MLP.fit, examples=TWICE, tolerance=TOLERANCES, symptom="stale-parameters")
def second_call(net: MLP, X: np.ndarray, Y: np.ndarray, options: Inputs) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    net.fit(X.copy(), Y.copy(), **options)
    net.W = [-W for W in net.W]
    net.b[0] += 1
    losses = net.fit(X, 1 - Y, **options)
    return losses, net.W, net.b

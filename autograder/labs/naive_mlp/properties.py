"""Hypothesis properties: facts that need no reference. Handouts carry this file and run it live."""

from collections.abc import Sequence

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from mlp_lab import Inputs, holds, instance, unpack
from mlp_lab.strategies import HUGE, LABELS, ORDINARY, PROBABILITIES, any_array, array
from naive_mlp import NaiveMLP, bce_loss, sigmoid


@st.composite
def runs(
    draw: st.DrawFn,
    layers: Sequence[int] = (1, 2, 3, 4, 6),
    widths: Sequence[int] = (1, 2, 3, 5),
    rows: Sequence[int] = (1, 2, 3),
    values: Sequence[float] = ORDINARY,
    steps: Sequence[float] = (),
) -> Inputs:
    """A network `net`, examples `X` and labels `y`. Unlike a fresh network's, no bias is 0."""
    sizes = [draw(st.sampled_from(widths)) for _layer in range(draw(st.sampled_from(layers)))] + [1]
    options = {"step": draw(st.sampled_from(steps))} if steps else {}
    net = instance(NaiveMLP, sizes, **options).having(
        W=[draw(array(shape)) for shape in zip(sizes, sizes[1:])],
        b=[draw(array([units])) for units in sizes[1:]],
    )
    count = draw(st.sampled_from(rows))
    X, y = draw(array([count, sizes[0]], values)), draw(array([count], [0, 1]))
    return {"net": net, "X": X, "y": y}


@holds(NaiveMLP.forward, draws=8)
@given(**unpack(runs(), "net", "X"))
def output_shapes(net: NaiveMLP, X: np.ndarray) -> None:
    """There is one output for each example, in an array of shape (N,), for N = 1 too."""
    p = net.forward(X)
    assert np.shape(p) == (len(X),)


@holds(NaiveMLP.forward, draws=8)
@given(**unpack(runs(values=HUGE), "net", "X"))
def probability_bounds(net: NaiveMLP, X: np.ndarray) -> None:
    """Each output is a probability, in [0, 1], however large the inputs are."""
    p = net.forward(X)
    assert np.min(p) >= 0
    assert np.max(p) <= 1


@holds(NaiveMLP._all_param_tags, draws=6)
@given(sizes=st.lists(st.integers(1, 6), min_size=1, max_size=5).map(lambda sizes: [*sizes, 1]))
@example(sizes=[2, 4, 4, 1])
def parameter_count(sizes: list[int]) -> None:
    """There is one tag for each weight and each bias: 37 for [2, 4, 4, 1]."""
    count = len(list(NaiveMLP(sizes)._all_param_tags()))
    assert count == sum((inputs + 1) * units for inputs, units in zip(sizes, sizes[1:]))


@holds(NaiveMLP.train, draws=5)
@given(seed=st.integers(0, 999))
def simultaneous_updates(seed: int) -> None:
    """All moves are chosen before any is applied, so reordering the inputs reorders the result."""
    rng = np.random.default_rng(seed)
    X, y, weights = rng.normal(1, 0.5, (4, 3)), np.array([0, 1, 1, 0]), rng.normal(0, 0.5, (3, 1))
    net, mirror = NaiveMLP([3, 1], step=0.5), NaiveMLP([3, 1], step=0.5)
    net.W, mirror.W = [weights.copy()], [weights[::-1].copy()]
    net.train(X, y, epochs=1, verbose=False)
    mirror.train(X[:, ::-1].copy(), y, epochs=1, verbose=False)
    trained, mirrored = net.W[0], mirror.W[0]
    assert np.allclose(mirrored[::-1], trained)


@holds(NaiveMLP.train, draws=4)
@given(**unpack(runs((1, 2), (1, 2), (3, 4), steps=(0.5, 0.25, 0.3)), "net", "X", "y"))
def moves_of_one_step(net: NaiveMLP, X: np.ndarray, y: np.ndarray) -> None:
    """One epoch moves each parameter by -step, 0 or +step."""
    start = np.concatenate(net.W + net.b, axis=None)
    net.train(X, y, epochs=1, verbose=False)
    moves = (np.concatenate([*net.W, *net.b], axis=None) - start) / net.step
    assert np.isin(moves.round(6), [-1, 0, 1]).all()


@holds(sigmoid, draws=6)
@given(z=any_array(dims=(0, 1, 2, 3)))
def sigmoid_shape(z: np.ndarray) -> None:
    """The result has the shape of z."""
    p = sigmoid(z)
    assert np.shape(p) == z.shape


@holds(sigmoid, draws=6)
@given(z=any_array(HUGE, dims=[1]))
def sigmoid_bounds(z: np.ndarray) -> None:
    """The result lies in [0, 1] and is never NaN, however large z is."""
    p = sigmoid(z)
    assert np.min(p) >= 0
    assert np.max(p) <= 1


@holds(sigmoid, draws=4)
@given(z=any_array())
def sigmoid_symmetry(z: np.ndarray) -> None:
    """sigmoid(z) and sigmoid(-z) add up to 1."""
    total = sigmoid(z.copy()) + sigmoid(-z)
    assert np.allclose(total, 1, rtol=0, atol=2e-9)


@st.composite
def predictions(
    draw: st.DrawFn, values: Sequence[float] = PROBABILITIES, rows: Sequence[int] = (3, 4, 5)
) -> Inputs:
    shape = [draw(st.sampled_from(rows))]
    return {"y_true": draw(array(shape, LABELS)), "y_prob": draw(array(shape, values))}


@holds(bce_loss, draws=4)
@given(**unpack(predictions(), "y_true", "y_prob"))
def loss_is_a_mean(y_true: np.ndarray, y_prob: np.ndarray) -> None:
    """The loss is a mean: repeating every example leaves it the same."""
    twice = bce_loss(np.tile(y_true, 2), np.tile(y_prob, 2))
    once = bce_loss(y_true, y_prob)
    assert np.isclose(twice, once, atol=2e-6)

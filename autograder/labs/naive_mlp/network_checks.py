"""The hidden checks of `forward`, of the given methods, and of the parameters' tags."""

from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from mlp_lab import Inputs, agrees, unpack
from mlp_lab.strategies import HUGE, INTEGERS, arrays
from naive_mlp import NaiveMLP

from .properties import runs
from .situations import network

TINY = network(W=[[[1.0, -2.0], [0.5, 1.5]], [[1.0], [-1.0]]], b=[[0.5, -0.3], [0.2]])
TINY_RUN = arrays(net=TINY, X=[[1.0, 2.0], [-1.0, 0.5], [0.3, -0.7]])
ONE_UNIT = network(W=[[[2.0]]], b=[[0.5]])
ordinary_runs = runs(layers=(2, 3), widths=(2, 3), rows=(2, 3, 4))


def depth(inputs: Inputs) -> int:
    return len(inputs["net"].attributes["W"])


@agrees(NaiveMLP.forward, examples=[TINY_RUN], draws=10, public=11)
@given(**unpack(ordinary_runs, "net", "X"))
def layers(net: NaiveMLP, X: np.ndarray) -> Any:
    """Each layer is an affine map, then sigmoid; the result has shape (N,)."""
    return net.forward(X)


SMALLEST = [arrays(net=ONE_UNIT, X=X) for X in ([[1.0]], [[1.0], [0.0]])]


@agrees(NaiveMLP.forward, examples=SMALLEST, draws=3, cover=depth, public=5)
@given(**unpack(runs(rows=(1, 2, 3, 7)), "net", "X"))
def any_network(net: NaiveMLP, X: np.ndarray) -> Any:
    """The network may have any depth and width, and N may be 1."""
    return net.forward(X)


ODD_VALUES = [
    arrays(net=TINY, X=[[1, 2], [0, -3]]),
    arrays(net=network(W=[[[1.0]]], b=[[0.0]]), X=[[-900.0], [-17.0], [1e-5], [17.0], [900.0]]),
]
odd_runs = runs((2, 3), (2, 3), (2, 3), INTEGERS) | runs((2, 3), (2, 3), (2, 3), HUGE)


@agrees(NaiveMLP.forward, examples=ODD_VALUES, draws=6, public=1)
@given(**unpack(odd_runs, "net", "X"))
def any_values(net: NaiveMLP, X: np.ndarray) -> Any:
    """X may hold integers, and very large or very small values."""
    return net.forward(X)


@agrees(NaiveMLP.forward, examples=[TINY_RUN])
def many_examples(net: NaiveMLP) -> Any:
    """Every example counts, however many there are."""
    p = net.forward(np.random.default_rng(0).normal(size=(1100, 2)))
    return np.shape(p), p[::157]


@agrees(
    NaiveMLP.forward, examples=[TINY_RUN], tolerance=1e-13, symptom="changes-parameters", public=1
)
def keeps_parameters(net: NaiveMLP, X: np.ndarray) -> Any:
    """The call leaves W and b unchanged."""
    net.forward(X)
    return net.W, net.b


@agrees(NaiveMLP.forward, examples=[TINY_RUN], symptom="stale-parameters")
def current_parameters(net: NaiveMLP, X: np.ndarray) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    X = X.copy()
    first = net.forward(X)
    net.W[0][0, 0] += 1
    edited = net.forward(X)
    net.b = [b - 1 for b in net.b]
    replaced = net.forward(X)
    X += 1
    return first, edited, replaced, net.forward(X)


@agrees(NaiveMLP.forward, symptom="changes-given")
def given_constructor() -> Any:
    """The given method __init__ behaves as it did in the handout."""
    net = NaiveMLP([2, 3, 1], step=1, seed=3)
    return net.sizes, net.step, net.W, net.b, NaiveMLP([2, 1]).step


@agrees(NaiveMLP.forward, symptom="changes-given")
def given_predict() -> Any:
    """The given method predict behaves as it did in the handout."""
    net, X = NaiveMLP([1, 1]), np.array([[-1.0], [0.0], [1.0]])
    net.W[0][0, 0] = 1
    return net.predict(X, net.forward(X)[1]), net.predict(X / 99 + 0.005)


USUAL_SIZES = [{"sizes": sizes} for sizes in ([2, 1], [1, 2, 1], [2, 4, 4, 1])]


@agrees(NaiveMLP._all_param_tags, examples=USUAL_SIZES, draws=4, public=3)
@given(sizes=st.lists(st.integers(2, 4), min_size=2, max_size=3).map(lambda sizes: [*sizes, 1]))
def each_tag_once(sizes: list[int]) -> Any:
    """Each parameter is listed once, as ('W', l, i, j) or ('b', l, j), counted from 0."""
    net = NaiveMLP(sizes)
    return sorted(net._all_param_tags())


ODD_SIZES = [{"sizes": sizes} for sizes in ([1, 1], [1] * 13, [12, 1, 11, 1], [2] * 6 + [1])]


@agrees(NaiveMLP._all_param_tags, examples=ODD_SIZES)
def tags_of_any_network(sizes: list[int]) -> Any:
    """The network may have any depth and width."""
    net = NaiveMLP(sizes)
    return sorted(net._all_param_tags())


ALL_ZERO = network(W=[[[0.0], [0.0]]], b=[[0.0]])


@agrees(NaiveMLP._all_param_tags, examples=[{"net": TINY}, {"net": ALL_ZERO}], public=1)
def tags_on_every_call(net: NaiveMLP) -> Any:
    """Every call lists all the parameters, whatever their values and the calls before."""
    first = sorted(net._all_param_tags())
    next(iter(net._all_param_tags()), None)
    again = sorted(net._all_param_tags())
    return first, again


@agrees(
    NaiveMLP._all_param_tags, examples=[TINY_RUN], tolerance=1e-13, symptom="changes-parameters"
)
def tags_keep_parameters(net: NaiveMLP) -> Any:
    """The call leaves W and b unchanged."""
    list(net._all_param_tags())
    return net.W, net.b


@st.composite
def tagged(draw: st.DrawFn, networks: st.SearchStrategy[Inputs]) -> Inputs:
    """A network, and the tag of one of its weights or biases."""
    net, kind = draw(networks)["net"], draw(st.sampled_from("Wb"))
    layer = draw(st.integers(0, len(net.attributes[kind]) - 1))
    index = [draw(st.integers(0, side - 1)) for side in net.attributes[kind][layer].shape]
    return {"net": net, "tag": (kind, layer, *index)}


def kind_of_tag(inputs: Inputs) -> str:
    return inputs["tag"][0]


TAGS = [("W", 0, 0, 1), ("b", 0, 1), ("W", 1, 1, 0), ("b", 1, 0)]
TINY_TAGS: list[Inputs] = [{"net": TINY, "tag": tag} for tag in TAGS]
FINE = -0.1234567849  # rounding it to eight places or fewer shows
ODD_PARAMETERS = [
    {"net": network(W=[[[value]]], b=[[value]]), "tag": tag}
    for value in (FINE, 0.0, -1e9)
    for tag in [("W", 0, 0, 0), ("b", 0, 0)]
]


@agrees(NaiveMLP._get_param, examples=TINY_TAGS, draws=3, cover=kind_of_tag, public=4)
@given(**unpack(tagged(ordinary_runs), "net", "tag"))
def gets(net: NaiveMLP, tag: tuple) -> Any:
    """_get_param returns the one number that the tag names."""
    return net._get_param(tag)


@agrees(NaiveMLP._get_param, examples=ODD_PARAMETERS, draws=3, cover=kind_of_tag)
@given(**unpack(tagged(runs()), "net", "tag"))
def gets_any(net: NaiveMLP, tag: tuple) -> Any:
    """A parameter may be any number, in a network of any depth and width."""
    return net._get_param(tag)


@agrees(NaiveMLP._get_param, examples=TINY_TAGS[:2], tolerance=1e-13, symptom="changes-parameters")
def get_keeps_parameters(net: NaiveMLP, tag: tuple) -> Any:
    """The call leaves W and b unchanged."""
    net._get_param(tag)
    return net.W, net.b


@agrees(NaiveMLP._get_param, examples=TINY_TAGS[:2], symptom="stale-parameters")
def gets_current(net: NaiveMLP, tag: tuple) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    first = net._get_param(tag)
    net.W[0] += 1
    net.b[0] += 1
    edited = net._get_param(tag)
    net.W, net.b = [2 * W for W in net.W], [2 * b for b in net.b]
    return first, edited, net._get_param(tag)


@agrees(NaiveMLP._set_param, examples=TINY_TAGS, draws=3, cover=kind_of_tag, public=4)
@given(**unpack(tagged(ordinary_runs), "net", "tag"))
def sets(net: NaiveMLP, tag: tuple) -> Any:
    """_set_param writes the one number that the tag names, and nothing else."""
    net._set_param(tag, 2.7)
    return net.W, net.b


ODD_SETTINGS = [inputs | {"val": val} for inputs in TINY_TAGS[:2] for val in (0.0, 3, -1e9, 1e-8)]


@agrees(NaiveMLP._set_param, examples=ODD_SETTINGS, draws=3, cover=kind_of_tag)
@given(**unpack(tagged(runs()), "net", "tag"), val=st.just(FINE))
def sets_any(net: NaiveMLP, tag: tuple, val: float) -> Any:
    """val may be any number, in a network of any depth and width."""
    net._set_param(tag, val)
    return net.W, net.b


@agrees(NaiveMLP._set_param, examples=TINY_TAGS[:2], symptom="stale-parameters")
def sets_current(net: NaiveMLP, tag: tuple) -> Any:
    """Each call uses its own inputs and the current W and b, which may be edited or replaced."""
    net._set_param(tag, 5.0)
    net.W, net.b = [np.asfortranarray(2 * W) for W in net.W], [2 * b for b in net.b]
    net._set_param(tag, 7.0)
    return net.W, net.b

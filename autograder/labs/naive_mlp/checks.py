"""The questions of `naive-mlp`, and the hidden checks of all but `train`."""

import numpy as np
from hypothesis import strategies as st
from mlp_lab.lab.common import AS_GIVEN, MANY, afresh, keeps, uses
from mlp_lab.selfcheck.inputs import (
    CERTAINTIES,
    HUGE,
    INTEGERS,
    ORDINARY,
    any_array,
    arrays,
    between,
    given,
    layers,
    network,
    with_examples,
)
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import LOSS_TOLERANCE, MOST, Check, Inputs, Part, Question

from .public import NET, any_network, predictions
from .train_checks import TRAIN_CHECKS

SIGMOID = [
    Check(
        N_("sigmoid is 1 / (1 + e^-z), element by element."),
        "sigmoid(z)",
        given(z=any_array(dims=(1, 2), side=2)),
        examples=[arrays(z=[-1.0, 2.0])],
        cost=MOST,
        public=3,
    ),
    *uses("sigmoid(z)", arrays(z=[-1.0, 2.0]), z=np.array([3.0, -0.5])),
    Check(
        N_("A number gives a number."),
        "sigmoid(z)",
        examples=[{"z": z} for z in (0.0, 2, -1.5, 0, -3, np.array(0.5))],
        public=3,
    ),
    Check(
        N_("z may be an array of any shape."),
        "sigmoid(z.T)",
        given(z=any_array(dims=(1, 2, 3, 4))),
        examples=[arrays(z=[0.0]), arrays(z=[[0.5]]), arrays(z=[[1e-7, -1e-4], [0.0, 1e-300]])],
    ),
    Check(
        N_("z may hold integers."),
        "sigmoid(z)",
        given(z=any_array([*INTEGERS, 0])),
        draws=3,
        public=2,
    ),
    Check(
        N_("sigmoid stays right for very large and very negative z."),
        "sigmoid(z)",
        given(z=any_array(HUGE)),
        examples=[
            arrays(z=[-1000.0, 1000.0]),
            arrays(z=[-20.5, -16.0, -11.0, -6.0, 6.0, 11.0, 16.0, 20.5]),
            arrays(z=[-1.7e308, 1.7e308]),
            arrays(z=[1 - 2**53, 2**53 - 1]),
            *({"z": z} for z in (-1000.0, 1000.0, -1000, 1000, -1.7e308, 1.7e308)),
        ],
        draws=4,
        public=2,
    ),
    Check(MANY, "sigmoid(np.linspace(-5, 5, N).reshape(-1, 2))", examples=[{"N": 2200}]),
    keeps("sigmoid(z)", "z", given(z=any_array(ORDINARY + HUGE, side=2))),
]

BCE = "bce_loss(y_true, y_prob)"
TWO_PREDICTIONS = arrays(y_true=[1.0, 0.0], y_prob=[0.8, 0.4])
CERTAIN = arrays(y_true=[1.0, 0.0, 0.0, 1.0], y_prob=[0.0, 1.0, 0.0, 1.0])
BCE_LOSS = [
    Check(
        N_("The loss is the mean binary cross-entropy, with the natural logarithm."),
        BCE,
        predictions(),
        examples=[TWO_PREDICTIONS],
        cost=MOST,
        tolerance=LOSS_TOLERANCE,
        public=4,
    ),
    *uses(BCE, TWO_PREDICTIONS, y_true=np.array([0.0, 1.0]), y_prob=np.array([0.1, 0.7])),
    Check(
        N_("Probabilities are clipped to [eps, 1 - eps]."),
        BCE,
        predictions(CERTAINTIES),
        examples=[arrays(y_true=[y, y], y_prob=[p, 0.5]) for y in (1.0, 0.0) for p in (0.0, 1.0)],
        tolerance=LOSS_TOLERANCE,
        public=6,
    ),
    Check(
        N_("The clipping follows the eps that is passed."),
        "bce_loss(y_true, y_prob, eps=eps)",
        examples=[
            arrays(y_true=[1.0, 0.0], y_prob=[0.0, 0.5], eps=0.1),
            arrays(y_true=[0.0, 1.0, 1.0], y_prob=[0.9, 0.95, 0.4], eps=0.25),
            CERTAIN | {"eps": 1e-3},
            CERTAIN | {"eps": 1e-7},
        ],
        tolerance=LOSS_TOLERANCE,
        public=2,
    ),
    Check(
        N_("The arrays may have any length, 1 included, and may hold integers."),
        BCE,
        predictions(counts=(1, 2, 40)),
        examples=[
            arrays(y_true=[1], y_prob=[0.3]),
            arrays(y_true=[0, 0], y_prob=[0.3, 0.6]),
            arrays(y_true=[1, 0, 1], y_prob=[0.3, 0.6, 0.9]),
            arrays(y_true=[1, 0, 1], y_prob=[0, 1, 1]),
        ],
        draws=5,
        tolerance=LOSS_TOLERANCE,
        public=3,
    ),
    Check(
        MANY,
        "bce_loss(np.arange(N) % 2, np.linspace(0.1, 0.9, N))",
        examples=[{"N": 2000}],
        tolerance=LOSS_TOLERANCE,
    ),
    keeps(BCE, "y_true, y_prob", examples=[CERTAIN, TWO_PREDICTIONS]),
]

FORWARD_CALL = NET + "net.forward(X)"
TINY = layers(W=[[[1.0, -2.0], [0.5, 1.5]], [[1.0], [-1.0]]], b=[[0.5, -0.3], [0.2]])
TINY_RUN = TINY | arrays(X=[[1.0, 2.0], [-1.0, 0.5], [0.3, -0.7]])
ordinary_network = network(layers=(2, 3), widths=(2, 3))
ordinary_run = with_examples(ordinary_network, counts=(2, 3, 4))
FORWARD = [
    Check(
        N_("Each layer is an affine map, then sigmoid; the result has shape (N,)."),
        FORWARD_CALL,
        ordinary_run,
        examples=[TINY_RUN],
        draws=10,
        cost=MOST,
        public=11,
    ),
    *uses(FORWARD_CALL, TINY_RUN, X=-2 * TINY_RUN["X"], W=[-2 * W for W in TINY["W"]]),
    Check(
        N_("The network may have any depth and width, and N may be 1."),
        FORWARD_CALL,
        with_examples(any_network, counts=(1, 2, 3, 7)),
        examples=[layers(W=[[[2.0]]], b=[[0.5]]) | arrays(X=X) for X in ([[1.0]], [[1.0], [0.0]])],
        draws=14,
        public=5,
    ),
    Check(
        N_("X may hold integers, and very large or very small values."),
        FORWARD_CALL,
        [with_examples(ordinary_network, (2, 3), values) for values in (INTEGERS, HUGE)],
        examples=[
            TINY | arrays(X=[[1, 2], [0, -3]]),
            layers(W=[[[1.0]]], b=[[0.0]]) | arrays(X=[[-900.0], [-17.0], [1e-5], [17.0], [900.0]]),
        ],
        draws=3,
        public=1,
    ),
    Check(
        MANY,
        NET + "X = np.random.default_rng(0).normal(size=(1100, 2))\nnet.forward(X)",
        examples=[TINY],
    ),
    afresh(
        NET + "first = net.forward(X)\nnet.W[0][0, 0] += 1\nedited = net.forward(X)\n"
        "net.b = [b - 1 for b in net.b]\nreplaced = net.forward(X)\nX += 1\n"
        "first, edited, replaced, net.forward(X)",
        examples=[TINY_RUN],
    ),
    keeps(FORWARD_CALL, "X", ordinary_run),
    keeps(FORWARD_CALL, "net.W, net.b", ordinary_run),
    Check(
        AS_GIVEN,
        "net = NaiveMLP(sizes, step=1, seed=3)\n"
        "net.forward = lambda X: np.array([0.2, 0.5, 0.7])\nX = np.zeros((3, 2))\n"
        "default = NaiveMLP(sizes).step\n"
        "net.sizes, net.step, default, net.W, net.b, net.predict(X), net.predict(X, 0.7)",
        examples=[{"sizes": [2, 3, 1]}],
        symptom="changes-given",
    ),
]


@st.composite
def tagged(draw: st.DrawFn, networks: st.SearchStrategy[Inputs], kind: str) -> Inputs:
    """A network, and the tag of one of its weights or biases."""
    net = draw(networks)
    layer = draw(between(0, len(net["W"]) - 1))
    index = [draw(between(0, side - 1)) for side in net[kind][layer].shape]
    return net | {"tag": (kind, layer, *index)}


TAGS = "sorted(NaiveMLP(sizes)._all_param_tags())"
ALL_TAGS = [
    Check(
        N_("Each parameter is listed once, as ('W', l, i, j) or ('b', l, j), counted from 0."),
        TAGS,
        given(sizes=st.lists(between(2, 4), min_size=2, max_size=3).map(lambda s: [*s, 1])),
        examples=[{"sizes": [2, 1]}, {"sizes": [1, 2, 1]}, {"sizes": [2, 4, 4, 1]}],
        draws=4,
        cost=MOST,
        public=3,
    ),
    *uses(TAGS, {"sizes": [2, 4, 4, 1]}, sizes=[3, 2, 1]),
    Check(
        N_("The network may have any depth and width."),
        TAGS,
        examples=[{"sizes": sizes} for sizes in ([1, 1], [1] * 13, [12, 1, 11, 1], [2] * 6 + [1])],
    ),
    Check(
        N_("Every call lists all the parameters, whatever their values and the calls before."),
        NET + "first = sorted(net._all_param_tags())\nnext(iter(net._all_param_tags()))\n"
        "first, sorted(net._all_param_tags())",
        examples=[TINY, layers(W=[[[0.0], [0.0]]], b=[[0.0]])],
        public=1,
    ),
    keeps(NET + "list(net._all_param_tags())", "net.W, net.b", examples=[TINY]),
]

ordinary_tag = tagged(ordinary_network, "W") | tagged(ordinary_network, "b")
any_tag = tagged(any_network, "W") | tagged(any_network, "b")
TINY_TAGS = [
    TINY | {"tag": tag} for tag in [("W", 0, 0, 1), ("b", 0, 1), ("W", 1, 1, 0), ("b", 1, 0)]
]
FINE = -0.1234567849  # rounding it to eight places or fewer shows
GET = NET + "net._get_param(tag)"
GET_PARAM = [
    Check(
        N_("_get_param returns the one number that the tag names."),
        GET,
        ordinary_tag,
        examples=TINY_TAGS,
        cost=MOST,
        public=4,
    ),
    *uses(GET, TINY_TAGS[0], tag=("b", 1, 0)),
    Check(
        N_("A parameter may be any number, in a network of any depth and width."),
        GET,
        any_tag,
        examples=[
            layers(W=[[[value]]], b=[[value]]) | {"tag": tag}
            for value in (FINE, 0.0, -1e9)
            for tag in [("W", 0, 0, 0), ("b", 0, 0)]
        ],
    ),
    afresh(
        NET + "first = net._get_param(tag)\nnet.W[0] += 1\nnet.b[0] += 1\n"
        "edited = net._get_param(tag)\n"
        "net.W, net.b = [2 * W for W in net.W], [2 * b for b in net.b]\n"
        "first, edited, net._get_param(tag)",
        examples=TINY_TAGS[:2],
    ),
    keeps(GET, "net.W, net.b", examples=TINY_TAGS[:2]),
]

SET = NET + "net._set_param(tag, val)\nnet.W, net.b"
SET_PARAM = [
    Check(
        N_("_set_param writes the one number that the tag names, and nothing else."),
        SET,
        ordinary_tag.map(lambda inputs: inputs | {"val": 2.7}),
        examples=[inputs | {"val": 2.7} for inputs in TINY_TAGS],
        cost=MOST,
        public=4,
    ),
    *uses(SET, TINY_TAGS[0] | {"val": 2.7}, tag=("b", 1, 0), val=-4.5),
    Check(
        N_("val may be any number, in a network of any depth and width."),
        SET,
        any_tag.map(lambda inputs: inputs | {"val": FINE}),
        examples=[t | {"val": val} for t in TINY_TAGS[:2] for val in (0.0, 3, -1e9, 1e-8)],
    ),
    afresh(
        NET + "net._set_param(tag, 5.0)\n"
        "net.W, net.b = [np.asfortranarray(2 * W) for W in net.W], [2 * b for b in net.b]\n"
        "net._set_param(tag, 7.0)\nnet.W, net.b",
        examples=TINY_TAGS[:2],
    ),
]

QUESTIONS = [
    Question("sigmoid", [Part("sigmoid", 10, SIGMOID)]),
    Question("bce_loss", [Part("bce_loss", 15, BCE_LOSS)]),
    Question("forward", [Part("NaiveMLP.forward", 20, FORWARD, seconds=4)], needs=["sigmoid"]),
    Question(
        "param_tags",
        [
            Part("NaiveMLP._all_param_tags", 8, ALL_TAGS),
            Part("NaiveMLP._get_param", 3, GET_PARAM),
            Part("NaiveMLP._set_param", 4, SET_PARAM),
        ],
    ),
    Question(
        "train",
        [Part("NaiveMLP.train", 40, TRAIN_CHECKS, seconds=20)],
        needs=["sigmoid", "bce_loss", "forward", "param_tags"],
    ),
]

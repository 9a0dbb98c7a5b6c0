"""The properties that need no reference. Handouts carry this file and run them live."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st
from mlp_lab.selfcheck.inputs import (
    HUGE,
    LABELS,
    ORDINARY,
    PROBABILITIES,
    any_array,
    array,
    between,
    given,
    network,
    with_examples,
)
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import LOSS_TOLERANCE, Check, Inputs

NET = "net = NaiveMLP(sizes)\nnet.W, net.b = W, b\n"
STEPPING_NET = "net = NaiveMLP(sizes, step=step)\nnet.W, net.b = W, b\n"

any_network = network(layers=(1, 2, 3, 4, 6), widths=(1, 2, 3, 5))
small_network = network(layers=(1, 2), widths=(1, 2))


@st.composite
def predictions(
    draw: st.DrawFn, values: Sequence[float] = PROBABILITIES, counts: Sequence[int] = (3, 4, 5)
) -> Inputs:
    shape = [draw(st.sampled_from(counts))]
    return {"y_true": array(draw, shape, LABELS), "y_prob": array(draw, shape, values)}


@st.composite
def training(
    draw: st.DrawFn,
    networks: st.SearchStrategy[Inputs] = small_network,
    counts: Sequence[int] = (3, 4, 5),
    steps: Sequence[float] = (0.5, 0.25, 0.3, 1.0),
    values: Sequence[float] = ORDINARY,
) -> Inputs:
    inputs = draw(with_examples(networks, counts, values))
    labels = array(draw, [len(inputs["X"])], [0, 1])
    return inputs | {"y": labels, "step": draw(st.sampled_from(steps))}


PROPERTIES = {
    "sigmoid": [
        Check(
            N_("The result has the shape of z."),
            "np.shape(sigmoid(z))",
            given(z=any_array(dims=(0, 1, 2, 3))),
            expect=lambda z: z.shape,
        ),
        Check(
            N_("The result lies in [0, 1] and is never NaN, however large z is."),
            "p = sigmoid(z)\nnp.all((0 <= p) & (p <= 1))",
            given(z=any_array(HUGE, dims=(1,))),
            expect=lambda z: True,
        ),
        Check(
            N_("sigmoid(z) and sigmoid(-z) add up to 1."),
            "sigmoid(z.copy()) + sigmoid(-z)",
            given(z=any_array()),
            expect=lambda z: np.ones(z.shape),
            tolerance=2e-9,
        ),
    ],
    "bce_loss": [
        Check(
            N_("The loss is a mean: repeating every example leaves it the same."),
            "bce_loss(np.tile(y_true, 2), np.tile(y_prob, 2)) - bce_loss(y_true, y_prob)",
            predictions(),
            expect=lambda **inputs: 0.0,
            tolerance=10 * LOSS_TOLERANCE,
        ),
    ],
    "NaiveMLP.forward": [
        Check(
            N_("The result has shape (N,), for N = 1 too."),
            NET + "np.shape(net.forward(X))",
            with_examples(any_network, counts=(1, 2, 3)),
            expect=lambda X, **net: (len(X),),
        ),
        Check(
            N_("Each output is a probability, in [0, 1]."),
            NET + "p = net.forward(X)\nnp.all((0 <= p) & (p <= 1))",
            with_examples(any_network, counts=(2, 3), values=HUGE),
            expect=lambda **inputs: True,
        ),
    ],
    "NaiveMLP._all_param_tags": [
        Check(
            N_("There is one tag for each weight and each bias: 37 for [2, 4, 4, 1]."),
            "len(list(NaiveMLP(sizes)._all_param_tags()))",
            given(sizes=st.lists(between(1, 6), min_size=1, max_size=5).map(lambda s: [*s, 1])),
            examples=[{"sizes": [2, 4, 4, 1]}],
            expect=lambda sizes: int(np.dot(np.add(sizes[:-1], 1), sizes[1:])),
        ),
    ],
    "NaiveMLP.train": [
        Check(
            N_("One epoch moves each parameter by -step, 0 or +step."),
            STEPPING_NET + "start = np.concatenate(W + b, axis=None)\n"
            "net.train(X, y, epochs=1, verbose=False)\n"
            "moves = (np.concatenate(net.W + net.b, axis=None) - start) / step\n"
            "np.isin(moves.round(6), [-1, 0, 1]).all()",
            training(),
            draws=4,
            expect=lambda **inputs: True,
        ),
    ],
}

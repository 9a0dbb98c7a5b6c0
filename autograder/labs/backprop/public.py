"""The properties that need no reference. Handouts carry this file and run them live."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st
from mlp_lab.selfcheck.diagnose import Failure
from mlp_lab.selfcheck.inputs import (
    HUGE,
    LABELS,
    ORDINARY,
    PROBABILITIES,
    SMALL,
    any_array,
    array,
    between,
    given,
    network,
    with_examples,
)
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import ALL, MOST, Check, Inputs

NET = "net = MLP(sizes, hidden, output, loss)\nnet.W, net.b = W, b\n"
HIDDEN = ("sigmoid", "tanh", "linear")
HEADS = [
    ("sigmoid", "bce"),
    ("softmax", "cce"),
    ("linear", "squared"),
    ("sigmoid", "squared"),
    ("tanh", "squared"),
]
QUIZ_QUESTIONS = [{"question": f"q{number}"} for number in range(1, 9)]


def targets(draw: st.DrawFn, loss: str, rows: int, outputs: int) -> np.ndarray:
    if loss == "cce":
        return np.eye(outputs)[array(draw, [rows], range(outputs))]
    return array(draw, [rows, outputs], LABELS if loss == "bce" else ORDINARY)


@st.composite
def predictions(
    draw: st.DrawFn,
    loss: str,
    counts: Sequence[int] = (2, 3, 4),
    outputs: Sequence[int] = (2, 3),
    values: Sequence[float] = PROBABILITIES,
) -> Inputs:
    shape = draw(st.sampled_from(counts)), draw(st.sampled_from(outputs))
    Y_hat = array(draw, shape, values)
    if loss == "cce":  # each row is a distribution, and right code may rely on that
        Y_hat = (Y_hat / shape[1]).round(3 if values is PROBABILITIES else 14)
        Y_hat[:, 0] = (1 - Y_hat[:, 1:].sum(axis=1)).round(14)
    return {"Y": targets(draw, loss, *shape), "Y_hat": Y_hat}


@st.composite
def model(
    draw: st.DrawFn,
    hiddens: Sequence[str] = HIDDEN,
    heads: Sequence[tuple[str, str]] = HEADS,
    layers: Sequence[int] = (2, 3),
    widths: Sequence[int] = (2, 3),
    counts: Sequence[int] = (2, 3, 4),
    values: Sequence[float] = ORDINARY,
) -> Inputs:
    """A network with its activations and loss, examples `X` and targets `Y`."""
    output, loss = draw(st.sampled_from(heads))
    outputs = [max(width, 2) for width in widths] if loss == "cce" else widths
    inputs = draw(with_examples(network(layers, widths, outputs, SMALL), counts, values))
    Y = targets(draw, loss, len(inputs["X"]), inputs["sizes"][-1])
    names = {"hidden": draw(st.sampled_from(hiddens)), "output": output, "loss": loss}
    return names | inputs | {"Y": Y}


def without_targets(inputs: Inputs) -> Inputs:
    return {name: value for name, value in inputs.items() if name != "Y"}


def truth_table(parts: Any, shapes: list[tuple], at_zero: int = 0) -> list[int] | None:
    """What (weights, biases, ...) give on 00, 01, 10 and 11; None if they are malformed."""
    try:
        tensors = [np.array(part).astype(float, casting="same_kind") for part in parts]
    except (TypeError, ValueError):
        return None
    if [tensor.shape for tensor in tensors] != shapes:
        return None
    bits = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    for weights, biases in zip(tensors[::2], tensors[1::2]):
        sums = np.array([weights[0] * first + weights[1] * second for first, second in bits])
        bits = np.select([sums > -biases, sums == -biases], [1, at_zero])
    return [int(bit) for bit in bits.flat]


def gate(call: str, shapes: list[tuple], table: list[int]) -> list[Check]:
    """Any weights are right if they give the truth table."""

    def symptom(failures: Sequence[Failure]) -> str:
        parts = failures[0].actual.value
        found = truth_table(parts, shapes)
        if found is None:
            return "gate-form"
        if truth_table(parts, shapes, at_zero=1) == table:
            return "gate-on-boundary"
        if truth_table([np.transpose(parts[0]), *parts[1:]], shapes) == table:
            return "gate-transposed"
        if truth_table([*parts[:-1], -parts[-1]], shapes) == table:
            return "gate-threshold"
        return "gate-inverted" if found == [1 - bit for bit in table] else ""

    return [
        Check(
            N_("The weights have the stated shapes, and give the gate's truth table."),
            call,
            examples=[{}],
            expect=lambda: table,
            view=lambda parts: truth_table(parts, shapes),
            subject=N_("The outputs for (0, 0), (0, 1), (1, 0) and (1, 1)"),
            symptom=symptom,
            cost=MOST,
        )
    ]


def letter(answer: Any) -> str:
    return str(answer).strip(" ().").lower()


ANSWER = "QUIZ.get(question)"
PROPERTIES = {
    "softmax": [
        Check(
            N_("The probabilities sum to 1 along the last axis."),
            "np.sum(softmax(z), axis=-1, keepdims=True)",
            given(z=any_array(ORDINARY + HUGE)),
            expect=lambda z: np.ones([*z.shape[:-1], 1]),
            tolerance=1e-8,
        ),
    ],
    "tanh": [
        Check(
            N_("tanh(-z) is -tanh(z)."),
            "tanh(z.copy()) + tanh(-z)",
            given(z=any_array(ORDINARY + HUGE)),
            expect=lambda z: np.zeros(z.shape),
            tolerance=2e-9,
            draws=4,
        ),
    ],
    "or_gate": gate("or_gate()", [(2,), ()], [0, 1, 1, 1]),
    "and_gate": gate("and_gate()", [(2,), ()], [0, 0, 0, 1]),
    "xor_network": gate("xor_network()", [(2, 2), (2,), (2,), ()], [0, 1, 1, 0]),
    "squared_error": [
        Check(
            N_("A perfect prediction has a loss of 0."),
            "squared_error(Y, Y.copy())",
            given(Y=any_array(dims=(2,))),
            expect=lambda Y: 0.0,
            tolerance=1e-6,
            draws=2,
        ),
    ],
    "MLP.layer_outputs": [
        Check(
            N_("The list holds X, then one array of shape (N, units) for each layer."),
            NET + "[np.shape(a) for a in net.layer_outputs(X)]",
            model(layers=(1, 2, 4), widths=(1, 2, 3), counts=(1, 2, 3)).map(without_targets),
            expect=lambda X, sizes, **net: [(len(X), units) for units in sizes],
            draws=4,
        ),
    ],
    "MLP.gradients": [
        Check(
            N_("dW and db are shaped like W and b."),
            NET + "dW, db = net.gradients(X, Y)\n[np.shape(g) for g in [*dW, *db]]",
            model(layers=(1, 2, 3), widths=(1, 2, 3), counts=(1, 2, 3)),
            expect=lambda W, b, **rest: [parameter.shape for parameter in W + b],
            draws=4,
        ),
    ],
    "MLP.fit": [
        Check(
            N_("With no stopping criterion, fit returns one loss for each of max_epochs epochs."),
            NET + "len(net.fit(X, Y, lr=0.01, batch_size=2, max_epochs=max_epochs))",
            st.builds(lambda run, n: run | {"max_epochs": n}, model(layers=(1, 2)), between(0, 3)),
            expect=lambda max_epochs, **run: max_epochs,
            draws=3,
        ),
    ],
    "output_layer": [
        Check(
            N_("The result is a number of units, then an activation and a loss that go together."),
            "units, activation, loss = output_layer(task, 3)\nint(units), activation, loss",
            examples=[{"task": t} for t in ("regression", "binary", "multiclass", "multilabel")],
            expect=lambda task: True,
            view=lambda answer: isinstance(answer, list) and tuple(map(str, answer[1:])) in HEADS,
            subject=N_("MLP accepts this activation with this loss"),
        ),
    ],
    "QUIZ": [
        Check(
            N_('Each question is answered with "a", "b", "c" or "d".'),
            ANSWER,
            examples=QUIZ_QUESTIONS,
            expect=lambda question: True,
            view=lambda answer: letter(answer) in list("abcd"),
            cost=ALL,
            quiz=True,
        ),
    ],
}

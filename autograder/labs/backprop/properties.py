"""Hypothesis properties: facts that need no reference. Handouts carry this file and run it live."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from backprop import (
    MLP,
    QUIZ,
    and_gate,
    or_gate,
    output_layer,
    softmax,
    tanh,
    xor_network,
)
from hypothesis import given
from hypothesis import strategies as st
from mlp_lab import Inputs, holds, instance, unpack
from mlp_lab.strategies import HUGE, LABELS, ORDINARY, SMALL, any_array, array

HIDDEN = ("sigmoid", "tanh", "linear")
HEADS = [
    ["sigmoid", "bce"],
    ["softmax", "cce"],
    ["linear", "squared"],
    ["sigmoid", "squared"],
    ["tanh", "squared"],
]
TASKS = ("regression", "binary", "multiclass", "multilabel")
QUIZ_QUESTIONS = [{"question": f"q{number}"} for number in range(1, 9)]


@st.composite
def targets(draw: st.DrawFn, loss: str, rows: int, outputs: int) -> np.ndarray:
    if loss == "cce":
        return np.eye(outputs)[draw(array([rows], range(outputs)))]
    return draw(array([rows, outputs], LABELS if loss == "bce" else ORDINARY))


@st.composite
def runs(
    draw: st.DrawFn,
    hiddens: Sequence[str] = HIDDEN,
    heads: Sequence[Sequence[str]] = HEADS,
    layers: Sequence[int] = (2, 3),
    widths: Sequence[int] = (2, 3),
    rows: Sequence[int] = (2, 3, 4),
    values: Sequence[float] = ORDINARY,
) -> Inputs:
    """A network `net`, examples `X` and targets `Y`. Unlike a fresh network's, no bias is 0."""
    hidden, (output, loss) = draw(st.sampled_from([(h, head) for h in hiddens for head in heads]))
    sizes = [draw(st.sampled_from(widths)) for _layer in range(draw(st.sampled_from(layers)) + 1)]
    if loss == "cce":
        sizes[-1] = max(sizes[-1], 2)
    net = instance(MLP, sizes, hidden, output, loss).having(
        W=[draw(array(shape, SMALL)) for shape in zip(sizes, sizes[1:])],
        b=[draw(array([units], SMALL)) for units in sizes[1:]],
    )
    count = draw(st.sampled_from(rows))
    X, Y = draw(array([count, sizes[0]], values)), draw(targets(loss, count, sizes[-1]))
    return {"net": net, "X": X, "Y": Y}


any_runs = runs(layers=(1, 2, 4), widths=(1, 2, 3), rows=(1, 2, 3))


@holds(softmax, draws=6)
@given(z=any_array(ORDINARY + HUGE))
def sums_to_one(z: np.ndarray) -> None:
    """The probabilities sum to 1 along the last axis."""
    p = softmax(z)
    assert np.allclose(np.sum(p, axis=-1), 1, rtol=0, atol=1e-8)


@holds(tanh, draws=4)
@given(z=any_array(ORDINARY + HUGE))
def odd_function(z: np.ndarray) -> None:
    """tanh(-z) is -tanh(z)."""
    total = tanh(z.copy()) + tanh(-z)
    assert np.allclose(total, 0, rtol=0, atol=2e-9)


@holds(MLP.layer_outputs, draws=4)
@given(**unpack(any_runs, "net", "X"))
def output_shapes(net: MLP, X: np.ndarray) -> None:
    """The list holds X, then one array of shape (N, units) for each layer."""
    outputs = net.layer_outputs(X)
    assert [np.shape(a) for a in outputs] == [X.shape] + [(len(X), len(b)) for b in net.b]


@holds(MLP.gradients, draws=4)
@given(**unpack(any_runs, "net", "X", "Y"))
def gradient_shapes(net: MLP, X: np.ndarray, Y: np.ndarray) -> None:
    """dW and db are shaped like W and b."""
    dW, db = net.gradients(X, Y)
    assert [np.shape(gradient) for gradient in dW] == [W.shape for W in net.W]
    assert [np.shape(gradient) for gradient in db] == [b.shape for b in net.b]


@holds(MLP.fit, draws=3)
@given(**unpack(runs(layers=(1, 2)), "net", "X", "Y"), epochs=st.integers(0, 3))
def loss_for_each_epoch(net: MLP, X: np.ndarray, Y: np.ndarray, epochs: int) -> None:
    """With no stopping criterion, fit returns one loss for each of max_epochs epochs."""
    losses = net.fit(X, Y, lr=0.01, batch_size=2, max_epochs=epochs)
    assert len(losses) == epochs


def output(gate: Any, x1: int, x2: int) -> int:
    """What (w, b), or (W1, b1, w2, b2), give for two input bits."""
    if len(gate) == 4:
        hidden_units = zip(np.transpose(gate[0]), np.ravel(gate[1]))
        x1, x2 = (output(unit, x1, x2) for unit in hidden_units)
    (w1, w2), (b,) = np.ravel(gate[-2]), np.ravel(gate[-1])
    return int(w1 * x1 + w2 * x2 + b > 0)


def table_of(gate: Any) -> list[int]:
    return [output(gate, x1, x2) for x1 in (0, 1) for x2 in (0, 1)]


def mistake_in(gate: Any, table: list[int]) -> str:
    nudged = [np.add(item, 1e-9) if k % 2 else item for k, item in enumerate(gate)]
    if table_of(nudged) == table:
        return "gate-on-boundary"
    if table_of([np.transpose(gate[0]), *gate[1:]]) == table:
        return "gate-transposed"
    if table_of([*gate[:-1], -gate[-1]]) == table:
        return "gate-threshold"
    return "gate-inverted" if table_of(gate) == [1 - bit for bit in table] else ""


def or_mistake(gate: Any) -> str:
    return mistake_in(gate, [0, 1, 1, 1])


def and_mistake(gate: Any) -> str:
    return mistake_in(gate, [0, 0, 0, 1])


def xor_mistake(gate: Any) -> str:
    return mistake_in(gate, [0, 1, 1, 0])


AGAIN_AND_AGAIN: list[Inputs] = [{}] * 4  # so that weights drawn at random are not right by luck


@holds(or_gate, examples=AGAIN_AND_AGAIN, symptom=or_mistake)
def or_table() -> None:
    """The weights give the truth table of OR."""
    gate = or_gate()
    assert output(gate, x1=0, x2=0) == 0
    assert output(gate, x1=0, x2=1) == 1
    assert output(gate, x1=1, x2=0) == 1
    assert output(gate, x1=1, x2=1) == 1


@holds(and_gate, examples=AGAIN_AND_AGAIN, symptom=and_mistake)
def and_table() -> None:
    """The weights give the truth table of AND."""
    gate = and_gate()
    assert output(gate, x1=0, x2=0) == 0
    assert output(gate, x1=0, x2=1) == 0
    assert output(gate, x1=1, x2=0) == 0
    assert output(gate, x1=1, x2=1) == 1


@holds(xor_network, examples=AGAIN_AND_AGAIN, symptom=xor_mistake)
def xor_table() -> None:
    """The weights give the truth table of XOR."""
    gate = xor_network()
    assert output(gate, x1=0, x2=0) == 0
    assert output(gate, x1=0, x2=1) == 1
    assert output(gate, x1=1, x2=0) == 1
    assert output(gate, x1=1, x2=1) == 0


@holds(or_gate, and_gate, symptom="gate-form")
def gate_shapes(function: Any) -> None:
    """The result is w, of shape (2,), then the number b."""
    gate = function()
    assert [np.shape(item) for item in gate] == [(2,), ()]


@holds(xor_network, symptom="gate-form")
def xor_shapes() -> None:
    """The result is W1, b1 and w2, of shapes (2, 2), (2,) and (2,), then the number b2."""
    gate = xor_network()
    assert [np.shape(item) for item in gate] == [(2, 2), (2,), (2,), ()]


@holds(output_layer, examples=[{"task": task} for task in TASKS])
def goes_together(task: str) -> None:
    """The result is a number of units, then an activation and a loss that MLP takes together."""
    units, activation, loss = output_layer(task, 3)
    assert units >= 1
    assert [activation, loss] in HEADS


@holds("QUIZ", examples=QUIZ_QUESTIONS)
def one_letter(question: str) -> None:
    """Each question is answered with "a", "b", "c" or "d"."""
    answer = str(QUIZ.get(question)).strip(" ().").lower()
    assert answer in ["a", "b", "c", "d"]

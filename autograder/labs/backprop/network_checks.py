"""The hidden checks of the forward and backward passes."""

from mlp_lab.lab.common import AS_GIVEN, MANY, afresh, keeps, uses
from mlp_lab.selfcheck.inputs import HUGE, INTEGERS, arrays, layers
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import CENTRAL, MOST, SLIP, Check, Inputs

from .public import HEADS, HIDDEN, NET, model, without_targets
from .situations import unsaturated
from .symptoms import wrong_piece

TINY: Inputs = (
    {"hidden": "tanh", "output": "sigmoid", "loss": "bce"}
    | layers(W=[[[1.0, -0.7], [0.5, 0.2]], [[0.8], [-1.0]]], b=[[0.5, -0.3], [0.2]])
    | arrays(X=[[1.0, 2.0], [-1.0, 0.5], [0.3, -0.7]], Y=[[1.0], [0.0], [0.0]])
)
TINY_INPUT = without_targets(TINY)
ANY_NETWORK = N_("The network may have any depth and width, N may be 1, and X may hold integers.")
odd_shapes = [
    model(layers=(1,), widths=(1, 2), counts=(1, 2)),
    model(layers=(2, 3), widths=(1, 2), counts=(1, 2), values=INTEGERS),
    model(layers=(4, 5, 6), widths=(2, 3), counts=(1, 3)),
]
EDIT = "net.W[0][0, 0] += 1\nedited = {0}\nnet.b = [b - 1 for b in net.b]\nreplaced = {0}\nX += 1\n"

OUTPUTS = NET + "net.layer_outputs(X)"
LAYER_OUTPUTS = [
    Check(
        N_("The result is [X, a1, ..., aL], with `output` on the last layer and `hidden` before."),
        OUTPUTS,
        [model([h], [head]).map(without_targets) for head in HEADS[:3] + HEADS[4:] for h in HIDDEN],
        [TINY_INPUT],
        draws=1,
        cost=MOST,
        public=13,
    ),
    *uses(OUTPUTS, TINY_INPUT, X=-2 * TINY["X"], W=[-2 * W for W in TINY["W"]]),
    Check(ANY_NETWORK, OUTPUTS, [m.map(without_targets) for m in odd_shapes], draws=4, public=6),
    Check(
        N_("X may hold very large or very small values."),
        OUTPUTS,
        [model(["linear"], [head], values=HUGE).map(without_targets) for head in HEADS[:3]],
        draws=2,
    ),
    afresh(
        NET
        + "first = net.layer_outputs(X.copy())\n"
        + EDIT.format("net.layer_outputs(X.copy())")
        + "first, edited, replaced, net.layer_outputs(X)",
        examples=[TINY_INPUT],
    ),
    Check(MANY, NET + "net.layer_outputs(np.tile(X, (100, 1)))", examples=[TINY_INPUT]),
    keeps(OUTPUTS, "X", examples=[TINY_INPUT, TINY_INPUT | {"hidden": "linear"}]),
    keeps(OUTPUTS, "net.W, net.b", examples=[TINY_INPUT]),
    Check(
        AS_GIVEN,
        "net = MLP(sizes, seed=3)\nnet.sizes, net.W, net.b",
        examples=[{"sizes": [2, 3, 1]}],
        symptom="changes-given",
    ),
]

GRADIENT = NET + "net.gradients(X, Y)"


def exact(heads: list[tuple[str, str]], cost: float, symptom: str) -> Check:
    return Check(
        N_("The gradient agrees to 1e-12, as backpropagation's does."),
        GRADIENT,
        [model(["sigmoid", "tanh"], [head]).filter(unsaturated) for head in heads],
        draws=2,
        cost=cost,
        tolerance=1e-12,
        symptom=symptom,
        public=3,
    )


GRADIENTS = [
    Check(
        N_("dW and db are the gradient of the loss, for every activation and loss."),
        GRADIENT,
        [model([hidden], [head]).filter(unsaturated) for head in HEADS for hidden in HIDDEN],
        [TINY],
        draws=1,
        cost=MOST,
        tolerance=1e-4,
        symptom=wrong_piece,
        public=16,
    ),
    *uses(GRADIENT, TINY, X=-2 * TINY["X"], Y=1 - TINY["Y"]),
    exact(HEADS[2:], CENTRAL, "inexact-gradient"),
    exact(HEADS[:2], SLIP, "small-constant"),
    Check(
        ANY_NETWORK,
        GRADIENT,
        [models.filter(unsaturated) for models in odd_shapes],
        [
            TINY | arrays(X=[[1, 2], [0, -1]], Y=[[1], [0]]),
            TINY | {"output": "linear", "loss": "squared", "Y": 40 * TINY["Y"]},
        ],
        draws=5,
        tolerance=1e-12,
        public=7,
    ),
    Check(
        MANY,
        NET + "X = np.random.default_rng(0).normal(size=(300, 2))\n"
        "net.gradients(X, (X[:, :1] > 0).astype(float))",
        examples=[{name: value for name, value in TINY_INPUT.items() if name != "X"}],
        tolerance=1e-12,
    ),
    afresh(
        NET
        + "net.forward(-X)\nfirst = net.gradients(X, Y)\n"
        + EDIT.format("net.gradients(X, Y)")
        + "first, edited, replaced, net.gradients(X, Y)",
        examples=[TINY],
    ),
    keeps(GRADIENT, "X, Y", examples=[TINY, TINY | {"output": "linear", "loss": "squared"}]),
    keeps(GRADIENT, "net.W, net.b", examples=[TINY]),
]

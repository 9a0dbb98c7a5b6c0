"""The hidden checks of what stands outside the class: activations, losses, the delta rule."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st
from mlp_lab.lab.common import MANY, keeps, uses
from mlp_lab.selfcheck.inputs import (
    CERTAINTIES,
    HUGE,
    INTEGERS,
    ORDINARY,
    any_array,
    array,
    arrays,
    given,
)
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import ALL, LOSS_TOLERANCE, MOST, SLIP, Check, Inputs

from .public import ANSWER, QUIZ_QUESTIONS, letter, predictions

SCORES = arrays(z=[[-1.0, 2.0], [0.5, 0.2]])
ANY_SIZE = N_("Any dimension may be 1, and the arrays may hold integers.")


def activation(name: str, rule: str, *edges: Check, cost: float = MOST) -> list[Check]:
    call = f"{name}(z)"
    return [
        Check(
            rule,
            call,
            given(z=any_array(dims=(2,), side=2)),
            [SCORES],
            draws=4,
            cost=cost,
            public=3,
        ),
        *uses(call, SCORES, z=np.array([[3.0, -0.5], [-0.1, 1.5]])),
        *edges,
        Check(
            N_("z may have one or more dimensions, and may hold integers."),
            call,
            [given(z=any_array(values, dims=(1, 3, 4))) for values in (ORDINARY, INTEGERS)],
            [arrays(z=[0.5]), arrays(z=[1.0, -2.0]), arrays(z=[[1, -2]]), arrays(z=[[1.0], [2.0]])],
            draws=3,
            public=6,
        ),
        Check(
            N_("The result stays right for |z| up to 1000."),
            call,
            given(z=any_array(HUGE, dims=(1, 2))),
            [
                arrays(z=[-1000.0, 1000.0]),
                arrays(z=[[1000.0, 999.0], [-1000.0, -999.0]]),
                arrays(z=[-21.0, -10.5, -6.0, 1e-7, 6.0, 10.5, 21.0]),
                arrays(z=[1000, -1000, 998]),
            ],
            draws=3,
            public=2,
        ),
        keeps(call, "z", examples=[SCORES, arrays(z=[1000.0, -1000.0]), arrays(z=[2, -1])]),
    ]


HEAVISIDE = activation(
    "heaviside",
    N_("Heaviside is 1 where z > 0, and 0 elsewhere."),
    Check(
        N_("Heaviside is 0 at 0, and 1 just above it."),
        "heaviside(z)",
        examples=[arrays(z=[0.0, 1.0]), arrays(z=[0, 1]), arrays(z=[-1e-300, -0.0, 1e-300])],
        public=1,
    ),
)
LINEAR = [
    Check(
        N_("linear is slope times z."),
        "linear(z, slope=slope)",
        given(z=any_array(side=2), slope=st.sampled_from([2.0, -0.5, 3, 0.0])),
        [SCORES | {"slope": 2.0}, arrays(z=[1, -3], slope=0.5), SCORES | {"slope": 0.0}],
        draws=3,
        cost=MOST,
        public=3,
    ),
    *uses("linear(z, slope=slope)", SCORES | {"slope": 2.0}, slope=3.0),
    *activation("linear", N_("The slope is 1 by default."), cost=SLIP),
    keeps("linear(z, slope=2.0)", "z", examples=[SCORES]),
]
TANH = activation("tanh", N_("tanh is the hyperbolic tangent, element by element."))
SOFTMAX = activation(
    "softmax", N_("Along the last axis, softmax is proportional to e^z and sums to 1.")
)


@st.composite
def unit(draw: st.DrawFn, sides: Sequence[int], values: Sequence[float]) -> Inputs:
    """A perceptron whose weighted sums are never near 0, where rounding would decide."""
    rows, inputs = draw(st.sampled_from(sides)), draw(st.sampled_from(sides))
    X, w = array(draw, [rows, inputs], values), array(draw, [inputs], values)
    return {"X": X, "w": w, "b": draw(st.sampled_from([0.505, -0.505, 1.255, -1.255]))}


FIRE = "perceptron(X, w, b)"
RAMP = arrays(X=[[k / 2, 1.0] for k in range(-4, 5)], w=[1.0, -0.5], b=1.25)
PERCEPTRON = [
    Check(
        N_("The output is Heaviside of the weighted sum plus b, with shape (N,)."),
        FIRE,
        unit((3, 4), ORDINARY),
        [RAMP, RAMP | {"b": -0.75}],
        cost=MOST,
        public=5,
    ),
    *uses(FIRE, RAMP, X=-RAMP["X"], w=-RAMP["w"]),
    Check(
        N_("A weighted sum of exactly 0 gives 0."),
        FIRE,
        examples=[arrays(X=[[1.0, 1.0], [1.0, 2.0]], w=[1.0, 1.0], b=-2.0)],
        public=1,
    ),
    Check(
        ANY_SIZE,
        FIRE,
        unit((1, 2), INTEGERS),
        [arrays(X=[[1, 2]], w=[1, 1], b=-1), arrays(X=[[1e-12], [-1e-12]], w=[1.0], b=0.0)],
        public=2,
    ),
    keeps(FIRE, "X, w", examples=[RAMP]),
]

TWO_ROWS = arrays(Y=[[1.0, 0.0], [0.0, 1.0]], Y_hat=[[0.8, 0.2], [0.7, 0.3]])
CERTAIN = arrays(Y=[[1.0, 0.0], [0.0, 1.0]], Y_hat=[[0.0, 1.0], [0.0, 1.0]])


def loss(name: str, kind: str, rule: str, *edges: Check) -> list[Check]:
    call = f"{name}(Y, Y_hat)"
    return [
        Check(
            rule, call, predictions(kind), [TWO_ROWS], cost=MOST, tolerance=LOSS_TOLERANCE, public=5
        ),
        *uses(call, TWO_ROWS, Y=1 - TWO_ROWS["Y"], Y_hat=1 - TWO_ROWS["Y_hat"]),
        *edges,
        Check(
            ANY_SIZE,
            call,
            predictions(kind, counts=(1, 2, 9), outputs=(2, 5) if kind == "cce" else (1, 5)),
            [
                arrays(Y=[[0, 1]], Y_hat=[[0.4, 0.6]]),
                arrays(Y=[[1], [1]], Y_hat=[[0.4], [0.9]]),
                arrays(Y=[[0, 1], [1, 0], [1, 0]], Y_hat=[[1, 0], [1, 0], [1, 0]]),
            ],
            draws=4,
            tolerance=LOSS_TOLERANCE,
            public=2,
        ),
        Check(
            MANY,
            f"{name}(np.tile(Y, (1000, 1)), np.tile(Y_hat, (1000, 1)))",
            examples=[TWO_ROWS],
            tolerance=LOSS_TOLERANCE,
        ),
        keeps(call, "Y, Y_hat", examples=[CERTAIN, TWO_ROWS]),
    ]


def entropy(name: str, kind: str, rule: str) -> list[Check]:
    clipped = Check(
        N_("Probabilities are clipped to [eps, 1 - eps]."),
        f"{name}(Y, Y_hat)",
        predictions(kind, values=CERTAINTIES),
        [CERTAIN, arrays(Y=[[1.0, 0.0]], Y_hat=[[2e-9, 1 - 2e-9]])],
        draws=4,
        tolerance=LOSS_TOLERANCE,
        public=3,
    )
    with_eps = Check(
        N_("The clipping follows the eps that is passed."),
        f"{name}(Y, Y_hat, eps=eps)",
        examples=[
            CERTAIN | {"eps": 0.1},
            TWO_ROWS | {"eps": 0.25},
            arrays(Y=[[0.0, 1.0, 0.0]], Y_hat=[[0.0, 0.6, 0.4]], eps=0.1),
            CERTAIN | {"eps": 1e-7},
        ],
        tolerance=LOSS_TOLERANCE,
        public=2,
    )
    return loss(name, kind, rule, clipped, with_eps)


SQUARED_ERROR = loss(
    "squared_error",
    "squared",
    N_("The loss is half the squared error, summed over outputs and averaged over examples."),
    Check(
        N_("Targets and predictions may be any real numbers."),
        "squared_error(Y, Y_hat)",
        examples=[arrays(Y=[[300.0, -2.0], [0.0, 1.5]], Y_hat=[[-700.0, 4.0], [0.01, 1.0]])],
        tolerance=LOSS_TOLERANCE,
    ),
)
BINARY_CROSS_ENTROPY = entropy(
    "binary_cross_entropy",
    "bce",
    N_("The loss is binary cross-entropy, summed over outputs and averaged over examples."),
)
CATEGORICAL_CROSS_ENTROPY = entropy(
    "categorical_cross_entropy",
    "cce",
    N_("The loss is categorical cross-entropy, averaged over examples."),
)


@st.composite
def layer(draw: st.DrawFn, sides: Sequence[int], values: Sequence[float] = ORDINARY) -> Inputs:
    rows, inputs, outputs = (draw(st.sampled_from(sides)) for _axis in range(3))
    shapes = {"W": (inputs, outputs), "b": (outputs,), "X": (rows, inputs), "Y": (rows, outputs)}
    drawn = {name: array(draw, shape, values) for name, shape in shapes.items()}
    return drawn | {"lr": draw(st.sampled_from([0.1, 0.5, 0.03]))}


STEP = "delta_rule_step(W, b, X, Y, lr)"
LINE = arrays(W=[[0.5, 1.0]], b=[1.0, -0.5], X=[[1.0], [3.0]], Y=[[2.0, 0.0], [1.0, 0.5]], lr=0.1)
DELTA_RULE = [
    Check(
        N_("The step subtracts lr times the gradient of squared_error from W and from b."),
        STEP,
        layer((2, 3)),
        [LINE],
        cost=MOST,
        public=4,
    ),
    *uses(STEP, LINE, X=-LINE["X"], Y=-LINE["Y"], lr=0.3),
    Check(
        ANY_SIZE,
        STEP,
        [layer((1, 2)), layer((1, 2, 3), INTEGERS)],
        [LINE | {"lr": 0.0}, LINE | {"Y": 1000 * LINE["Y"]}, LINE | {"lr": 1e-6}],
        draws=5,
        public=5,
    ),
    keeps(STEP, "W, b, X, Y", examples=[LINE]),
]

OUTPUT_LAYER = [
    Check(
        N_("The units, the activation and the loss suit the task."),
        "output_layer(task, m)",
        examples=[
            {"task": task, "m": m}
            for task in ("regression", "binary", "multiclass", "multilabel")
            for m in (3, 10)
        ],
        cost=MOST,
    ),
    # Not public: a stored answer here would be the solution itself.
    *uses("output_layer(task, m)", {"task": "binary", "m": 3}, public=0, task="regression"),
    Check(
        N_("m may be any count that makes sense for the task."),
        "output_layer(task, m)",
        examples=[
            {"task": task, "m": m}
            for task, m in [("regression", 1), ("multiclass", 2), ("multilabel", 1), ("binary", 2)]
        ],
    ),
]
QUIZ = [
    Check(
        N_("Each right answer earns an equal share of the quiz."),
        ANSWER,
        examples=QUIZ_QUESTIONS,
        view=letter,
        cost=ALL,
        quiz=True,
    )
]

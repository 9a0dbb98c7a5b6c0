"""The hidden checks of `fit`."""

from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st
from mlp_lab.lab.common import AFRESH, MANY, keeps, uses
from mlp_lab.selfcheck.inputs import INTEGERS, arrays, given, layers
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import CENTRAL, LOSS_TOLERANCE, MOST, Check, Inputs

from .network_checks import ANY_NETWORK, TINY
from .public import HEADS, NET, model
from .situations import EPOCHS, stable, stopping

CALL = NET + "losses = net.fit(X, Y, **options)"
RESULT = "\nlosses, net.W, net.b"


def runs(models: st.SearchStrategy[Inputs], **choices: Sequence[Any]) -> st.SearchStrategy[Inputs]:
    """Stable training runs, with one of its `choices` for each option of `fit`."""
    options = given(**{name: st.sampled_from(values) for name, values in choices.items()})
    return st.builds(lambda run, drawn: run | {"options": drawn}, models, options).filter(stable)


def fits(rule: str, *given: st.SearchStrategy[Inputs], code: str = CALL, **options: Any) -> Check:
    return Check(rule, code + RESULT, [*given], tolerance=(LOSS_TOLERANCE, 1e-9, 1e-9), **options)


def tiny(**options: Any) -> Inputs:
    return TINY | {"options": options}


def line(x: float, y: float, **options: Any) -> Inputs:
    """One linear unit at 0, and one example: with powers of two, every figure is exact."""
    unit = {"hidden": "linear", "output": "linear", "loss": "squared"} | layers([[[0.0]]], [[0.0]])
    return unit | arrays(X=[[x]], Y=[[y]]) | {"options": {"max_epochs": 4} | options}


def moving(X: float, last: float, param_tol: float) -> Inputs:
    """The tiny network, with its inputs and its last weights scaled."""
    scaled = {"X": X * TINY["X"], "W": [TINY["W"][0], last * TINY["W"][1]]}
    return tiny(lr=0.5, max_epochs=5, param_tol=param_tol) | scaled


def criterion(rule: str, name: str, *examples: Inputs) -> Check:
    """Thresholds just above and just below the true figure, in batch and mini-batch mode."""
    small = model(layers=(2,), widths=(2,), counts=(4,))
    training = runs(small, lr=[0.2, 0.5], batch_size=[None, 2], max_epochs=[EPOCHS], seed=[4])
    sides = [stopping(training, name, factor) for factor in (1.004, 0.996)]
    return fits(rule, *sides, examples=examples, draws=3, public=4)


six_rows = model(layers=(2,), widths=(2,), counts=(6,))
OUT_OF_REACH = {"target_loss": 1e-6, "loss_tol": 1e-6, "param_tol": 1e-6}
SHUFFLED = tiny(lr=0.5, batch_size=2, max_epochs=3, seed=2)
FIT = [
    fits(
        N_(
            "With batch_size=None, each epoch takes one step on all the examples, and the list "
            "holds the loss after each epoch."
        ),
        *(runs(model(heads=[h], layers=(2,)), lr=[0.05, 0.2], max_epochs=[2, 3]) for h in HEADS),
        examples=[line(1.0, 1.0, lr=0.25, max_epochs=2), tiny(lr=0.5, max_epochs=2)],
        draws=1,
        cost=MOST,
        public=4,
    ),
    *uses(
        NET + "net.fit(X, Y, lr=0.5, max_epochs=3)\nnet.W, net.b",
        TINY,
        X=-2 * TINY["X"],
        Y=1 - TINY["Y"],
    ),
    fits(
        N_(
            "With a batch size, one default_rng(seed) gives each epoch a new permutation of the "
            "rows, which is cut into consecutive batches."
        ),
        runs(six_rows, lr=[0.1, 0.3], batch_size=[2, 3], max_epochs=[2, 3], seed=[1, 7]),
        draws=4,
        cost=CENTRAL,
        public=3,
    ),
    fits(
        N_("The batch size may be 1, N or more. A short last batch counts."),
        runs(six_rows, lr=[0.2], batch_size=[4, 5], max_epochs=[2], seed=[3]),
        examples=[tiny(lr=0.5, batch_size=size, max_epochs=2, seed=2) for size in (2, 1, 3, 8)],
        draws=2,
        public=4,
    ),
    fits(
        N_("0 is a seed like any other."),
        examples=[tiny(lr=0.5, batch_size=1, max_epochs=12, seed=0)],
        symptom="seed-zero",
    ),
    criterion(
        N_("Training stops after the first epoch whose loss is below target_loss."),
        "target_loss",
        line(1.0, 1.0, lr=0.25, target_loss=0.05),
        line(1.0, 1.0, lr=0.25, target_loss=0.125),  # equal after one epoch, so not below
        line(1.0, 1.0, lr=0.25, target_loss=9.0),  # already below before training
    ),
    criterion(
        N_("Training stops after the first epoch that changes the loss by less than loss_tol."),
        "loss_tol",
        line(1.0, 1.0, lr=0.25, loss_tol=0.1),
        line(1.0, 1.0, lr=0.25, loss_tol=0.4),  # the first epoch
        line(1.0, 1.0, lr=0.25, loss_tol=0.375),  # equal, so not less
        line(1.0, 1.0, lr=1.25, loss_tol=0.1),  # the loss rises
    ),
    criterion(
        N_("Training stops after the first epoch that moves no parameter by param_tol or more."),
        "param_tol",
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
    ),
    fits(
        N_("Any one criterion that holds stops training, and none that does not."),
        examples=[
            *(line(1.0, 1.0, lr=0.25, **OUT_OF_REACH | {name: 0.1}) for name in OUT_OF_REACH),
            line(1.0, 1.0, lr=0.0),
            line(1.0, 0.0, lr=0.25),
            line(1.0, 0.0, lr=0.25, target_loss=0.0, loss_tol=0.0, param_tol=0.0),
            line(1.0, 1.0, lr=1.25),
        ],
        public=3,
    ),
    fits(
        N_("max_epochs may be 0. By default it is 100, and lr is 0.1."),
        examples=[
            tiny(max_epochs=0),
            tiny(max_epochs=0, batch_size=2, target_loss=9.0, seed=2),
            tiny(),
        ],
        public=1,
    ),
    fits(
        ANY_NETWORK,
        runs(
            model(layers=(1, 3, 4), widths=(1, 2), counts=(1, 3), values=INTEGERS),
            lr=[0.05],
            batch_size=[None, 1, 2],
            max_epochs=[2],
            seed=[5],
        ),
        examples=[line(3.0, 40.0, lr=0.05)],
        draws=5,
    ),
    fits(
        MANY,
        code=NET + "X = np.random.default_rng(0).normal(size=(300, 2))\n"
        "losses = net.fit(X, (X[:, :1] > 0).astype(float), max_epochs=1)",
        examples=[{name: value for name, value in TINY.items() if name not in ("X", "Y")}],
    ),
    fits(
        AFRESH,
        code=CALL + "\nnet.W = [-W for W in net.W]\nnet.b[0] += 1\n"
        "losses = net.fit(X, 1 - Y, **options)",
        examples=[SHUFFLED, tiny(lr=0.01, max_epochs=3, loss_tol=0.05)],
        symptom="stale-parameters",
    ),
    keeps(CALL, "X, Y", examples=[SHUFFLED, tiny(max_epochs=1)]),
]

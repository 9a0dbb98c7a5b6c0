"""The hidden checks of `train`."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from mlp_lab.lab.common import MANY, afresh, keeps, uses
from mlp_lab.selfcheck.inputs import INTEGERS, arrays, between, layers, network
from mlp_lab.selfcheck.language import N_
from mlp_lab.selfcheck.model import CENTRAL, MOST, Case, Check, Inputs

from .public import STEPPING_NET, training
from .situations import clear_cut, ordinary

CALL = STEPPING_NET + "net.train(X, y, epochs=epochs, verbose=False)"
TRAIN = CALL + "\nnet.W, net.b"
LOUD = STEPPING_NET + "net.train(X, y, epochs=epochs, verbose=True)"


def lasting(runs: st.SearchStrategy[Inputs], least: int, most: int) -> st.SearchStrategy[Inputs]:
    return st.builds(lambda run, epochs: run | {"epochs": epochs}, runs, between(least, most))


def one_unit(w: float, b: float, X: list, y: list, step: float, epochs: int) -> Inputs:
    inputs = layers(W=[[[w]]], b=[[b]]) | arrays(X=[[x] for x in X], y=y)
    return inputs | {"step": step, "epochs": epochs}


def creeping(change: float, epochs: int) -> Inputs:
    """Each epoch moves the weight by 1, and lowers the loss by `change`."""
    return one_unit(0.0, 0.0, X=[2 * change, -2 * change], y=[1, 0], step=1.0, epochs=epochs)


def overshooting(last_epoch: int, epochs: int) -> Inputs:
    """The loss is even in w + b, which jumps from -0.5 to 0.5 in `last_epoch`: no change."""
    return one_unit(0.5 - last_epoch, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=epochs)


def in_a_dip(x: float, bias: float) -> Inputs:
    """The first weight is at a peak of the loss, so both moves help: equally, if x is -1."""
    inputs = layers(W=[[[0.0]], [[2.0]]], b=[[bias], [0.0]]) | arrays(X=[[1.0], [x]], y=[1, 1])
    return inputs | {"step": 1.0, "epochs": 1}


def lecture(name: str, making: str) -> Case:
    """Two epochs of the lecture's network, on the first rows of one of its data sets."""
    rows = np.loadtxt(Path(__file__).with_name(f"{name}.csv"), delimiter=",")
    X, y = rows[:, :2], rows[:, 2].astype(int)
    return Case({"X": X, "y": y}, f"{making}\nX, y = X[:{len(X)}], y[:{len(y)}]")


LECTURE_DATA = [
    lecture(
        "circles",
        "from sklearn.datasets import make_circles\n"
        "X, y = make_circles(n_samples=1200, factor=0.35, noise=0.06, random_state=42)",
    ),
    lecture(
        "xnor",
        "X = np.random.default_rng(42).uniform(-6, 6, size=(800, 2))\n"
        "y = (X[:, 0] * X[:, 1] > 0).astype(int)",
    ),
]
STEADY = one_unit(-0.6, 0.3, X=[1.0, -0.5, 2.0], y=[1, 0, 1], step=0.25, epochs=3)
RISING = one_unit(-0.25, 0.0, X=[1.0, 1.0, 1.0], y=[0, 1, 1], step=1.0, epochs=3)
AT_REST = one_unit(0.0, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=9)
# Each move alone helps, but the second no longer does once the first is made.
TOGETHER = one_unit(-0.4, 0.0, X=[1.0, 1.0], y=[0, 1], step=0.3, epochs=1)
DEPTHS_AND_WIDTHS = [([1, 2], [1]), ([2], [2]), ([2, 3], [2])]

TRAIN_CHECKS = [
    Check(
        N_(
            "An epoch tries -step, 0 and +step on each parameter, with the others at their "
            "start-of-epoch values, then applies the best moves together."
        ),
        TRAIN,
        [lasting(training(network(*shape)), 1, 1).filter(ordinary) for shape in DEPTHS_AND_WIDTHS],
        examples=[TOGETHER],
        draws=4,
        cost=MOST,
        public=11,
    ),
    *uses(TRAIN, STEADY, X=-STEADY["X"], y=1 - STEADY["y"]),
    Check(
        N_("No move is applied until every parameter has been tried."),
        TRAIN,
        examples=[TOGETHER, one_unit(0.5, 0.2, X=[1.0, 1.0], y=[0, 1], step=0.5, epochs=1)],
        cost=CENTRAL,
    ),
    Check(
        N_("Training runs `epochs` epochs, each from the parameters that the last one left."),
        TRAIN,
        lasting(training(steps=(0.1, 0.25)), 2, 4).filter(ordinary),
        examples=[STEADY],
        draws=5,
        cost=CENTRAL,
        public=4,
    ),
    Check(
        N_("Where both moves beat standing still, the better one is kept."),
        TRAIN,
        examples=[in_a_dip(x, -2.0) for x in (-0.9, -1.1)],
        public=2,
    ),
    Check(
        N_("Where both moves are better by the same amount, either one is kept."),
        CALL + "\nabs(net.W[0][0, 0])",
        examples=[in_a_dip(-1.0, -2.0)],
    ),
    Check(
        N_("A move must be strictly better than standing still."),
        TRAIN,
        examples=[
            # Powers of two, so that code which undoes a move by subtracting leaves no residue.
            one_unit(0.5, 0.25, X=[0.0, 0.0], y=[1, 1], step=0.5, epochs=1),
            one_unit(0.5, 0.25, X=[0.0, 0.0], y=[1, 1], step=0.5, epochs=2),
            one_unit(0.5, 0.0, X=[0.0, 0.0], y=[1, 0], step=0.25, epochs=1),
            AT_REST | {"epochs": 1},
        ],
        public=2,
    ),
    Check(
        N_("The loss may rise: the epoch stands, and training goes on."),
        TRAIN,
        lasting(training(steps=(1.0, 1.5)), 3, 5).filter(clear_cut),
        examples=[RISING | {"epochs": epochs} for epochs in (1, 2, 3, 4, 9)],
        draws=4,
        public=3,
    ),
    Check(
        N_(
            "Training stops after the first epoch, and no sooner, that changes the loss by less "
            "than 1e-12. That epoch's moves stay."
        ),
        TRAIN,
        examples=[
            overshooting(1, epochs=2),
            overshooting(2, epochs=3),
            overshooting(3, epochs=4),
            *(creeping(change, epochs=3) for change in (1e-13, 8e-13, 1.25e-12, 1e-10, 1e-7)),
        ],
        public=2,
    ),
    Check(
        N_("epochs may be 0, or large, and is 10 by default."),
        STEPPING_NET + "net.train(X, y, verbose=False, **options)\nnet.W, net.b",
        examples=[
            {k: v for k, v in STEADY.items() if k != "epochs"} | {"step": 0.03, "options": options}
            for options in ({"epochs": 0}, {}, {"epochs": 130})
        ],
        public=1,
    ),
    Check(
        N_("Training works for any network, any step and any N, on floats or integers."),
        TRAIN,
        lasting(
            training(network((1, 2, 4), (1, 2, 3)), (1, 2), (0.001, 0.7, 2.0), INTEGERS), 1, 2
        ).filter(clear_cut),
        examples=[
            one_unit(0.5, 0.1, X=[1.0], y=[1.0], step=1e-5, epochs=2),
            one_unit(30.0, -11.0, X=[0.5, 0.2], y=[1.0, 0.0], step=7.0, epochs=2),
            one_unit(10.5, 0.37, X=[1.0, -0.8], y=[1.0, 0.0], step=1.0, epochs=4),
        ],
        draws=4,
    ),
    Check(
        MANY,
        "X = np.ones((1100, 1))\ny = (np.arange(1100) >= first_one).astype(int)\n"
        "net = NaiveMLP([1, 1], step=0.001)\nnet.W[0][:] = 0\n"
        "net.train(X, y, epochs=1, verbose=False)\nnet.W, net.b",
        examples=[{"first_one": first_one} for first_one in (549, 550, 551)],
        symptom="some-examples-only",
    ),
    Check(
        N_("Training is right on the lecture's network and data."),
        "net = NaiveMLP([2, 4, 4, 1], step=0.06)\nrng = np.random.default_rng(0)\n"
        "net.W = [0.5 * rng.standard_normal(shape) for shape in [(2, 4), (4, 4), (4, 1)]]\n"
        "net.b = [np.zeros(units) for units in (4, 4, 1)]\n"
        "net.train(X, y, epochs=2, verbose=False)\nnet.W, net.b",
        examples=LECTURE_DATA,
    ),
    afresh(
        CALL + "\nnet.W = [-W for W in net.W]\nnet.b[0] += 1\n"
        "net.train(X, 1 - y, epochs=2, verbose=False)\nnet.W, net.b",
        examples=[STEADY, overshooting(1, epochs=2) | arrays(y=[1, 1]), AT_REST],
    ),
    Check(
        N_("Training leaves step unchanged."),
        CALL + "\nnet.step",
        examples=[STEADY, RISING, AT_REST],
        symptom="changes-step",
        direct=True,
        public=2,
    ),
    keeps(CALL, "X, y", examples=[STEADY, RISING | arrays(y=[0.0, 1.0, 1.0])]),
    Check(
        N_("With verbose=False, nothing is printed."),
        CALL,
        examples=[STEADY, RISING, AT_REST, STEADY | {"epochs": 0}],
        prints=True,
        symptom="prints-when-quiet",
        direct=True,
        public=3,
    ),
    Check(
        N_("With verbose=True, each epoch run prints one line; up to three more lines are fine."),
        LOUD,
        examples=[
            STEADY | {"epochs": 6},
            AT_REST,
            overshooting(5, epochs=12),
            RISING | {"epochs": 6},
            STEADY | {"epochs": 25, "step": 0.1},
        ],
        prints=True,
        symptom="line-count",
        public=2,
    ),
    Check(
        N_("verbose is True by default."),
        STEPPING_NET + "net.train(X, y, epochs=epochs)",
        examples=[STEADY],
        prints=True,
        symptom="line-count",
    ),
    Check(
        N_("Training is the same with verbose=True."),
        LOUD + "\nnet.W, net.b",
        examples=[
            STEADY,
            RISING,
            overshooting(2, epochs=3),
            *(STEADY | {"epochs": n} for n in (0, 1)),
        ],
    ),
]

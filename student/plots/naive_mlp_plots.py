"""The figures of the lab naive-mlp."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from selfcheck.language import _
from sklearn.metrics import precision_score, recall_score

from .drawing import COLOURS, local, network, panels, points, show, training

__all__ = ["network", "training"]

Data = tuple[np.ndarray, np.ndarray]


def lecture_losses() -> np.ndarray:
    """The loss after each epoch on the circles, as published by Marcel Turcotte for CSI 4506."""
    path = Path(__file__).with_name("naive_mlp_lecture_losses.csv")
    return np.loadtxt(path, delimiter=",", skiprows=1)[:, 1]


def data(circles: Data, xnor: Data) -> None:
    left, right = panels(2, height=4.2)
    points(left, *circles, _("Circles"))
    points(right, *xnor, "XNOR")
    show()


def one_loss(bce_loss: Callable) -> None:
    (ax,) = panels(1, width=6)
    grid = np.linspace(0.02, 0.995, 200)

    def loss(p: float) -> float:
        return bce_loss(np.array([1.0]), np.array([p]))

    ax.plot(grid, [loss(p) for p in grid], color=COLOURS[0])
    for p in (0.51, 0.99):
        ax.plot(p, loss(p), "o", color=COLOURS[1])
        text = local(f"p = {p}\n{loss(p):.3f}")
        ax.annotate(text, (p, loss(p)), (0, 12), textcoords="offset points", ha="center")
    ax.axvline(0.5, color="0.7", linestyle=":")
    ax.set(xlabel=_("probability of class 1"), ylabel=_("loss"), xlim=(0, 1.08))
    ax.set_title(_("The loss of one example whose label is 1"))
    show()


def thresholds(net: Any, X: np.ndarray, y: np.ndarray) -> None:
    (ax,) = panels(1, width=6)
    cuts = np.linspace(0.02, 0.98, 49)
    labels = [net.predict(X, threshold=cut) for cut in cuts]
    precision = [precision_score(y, guess, zero_division=np.nan) for guess in labels]
    ax.plot(cuts, precision, color=COLOURS[0], label=_("precision"))
    ax.plot(
        cuts,
        [recall_score(y, guess) for guess in labels],
        "--",
        color=COLOURS[1],
        label=_("recall"),
    )
    ax.set(xlabel=_("threshold"), ylabel=_("share"), title=_("XNOR, on the training examples"))
    ax.legend()
    show()


def sensitivity(losses: dict[tuple[bool, float], list[float]]) -> None:
    """`losses` holds each seed's validation loss, by (scaled, step)."""
    steps = sorted({step for _scaled, step in losses})
    axes = panels(2)
    axes[1].sharey(axes[0])
    for ax, scaled, title in zip(axes, (False, True), (_("Unscaled"), _("With StandardScaler"))):
        for place, step in enumerate(steps):
            runs = losses[scaled, step]
            ax.plot([place] * len(runs), runs, "o", color=COLOURS[scaled], alpha=0.6)
        ax.set_xticks(range(len(steps)), [local(str(step)) for step in steps])
        ax.set(xlabel=_("step"), title=title, xlim=(-0.5, len(steps) - 0.5))
    axes[0].set_ylabel(_("validation loss, one dot for each seed"))
    show()

"""The figures of the lab backprop."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from selfcheck.language import _

from .drawing import (
    COLOURS,
    accuracy,
    boundary,
    decimal,
    network,
    on_grid,
    panels,
    points,
    show,
    training,
)

__all__ = ["network", "training"]

Runs = dict[str, tuple[Any, list[float]]]
"""Each trained network with its losses, by name."""

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def activations(heaviside: Callable, linear: Callable, tanh: Callable, softmax: Callable) -> None:
    z = np.linspace(-4, 4, 401)
    axes = panels(4, width=2.8, height=2.8)
    names = ("heaviside(z)", "linear(z)", "tanh(z)")
    for ax, name, function in zip(axes, names, (heaviside, linear, tanh)):
        ax.plot(z, function(z), color=COLOURS[0])
        ax.set(title=name, xlabel="$z$", ylabel="$a$")
    shares = softmax(np.column_stack([z, 0 * z, 0 * z + 1]))
    for k, style in enumerate(("-", "--", ":")):
        axes[3].plot(z, shares[:, k], style, color=COLOURS[k], label=f"$p_{k + 1}$")
    axes[3].set(title="softmax([z, 0, 1])", xlabel="$z$", ylabel=_("probability"))
    axes[3].legend()
    show()


def corners(ax: Axes, places: np.ndarray, labels: list[int], title: str, *units: tuple) -> None:
    """Four examples, and the line on which each unit's weighted sum is 0."""
    points(ax, places, np.array(labels), title, size=130)
    for (first, second), bias in units:
        x, y, _values = on_grid(lambda grid: grid[:, 0], CORNERS, margin=0.4)
        ax.contour(x, y, first * x + second * y + bias, levels=[0], colors="black")
    ax.set(xticks=[0, 1], yticks=[0, 1], aspect="equal")


def gates(
    or_gate: Callable, and_gate: Callable, xor_network: Callable, perceptron: Callable
) -> None:
    either, both, (W1, b1, w2, b2) = or_gate(), and_gate(), xor_network()
    units = list(zip(np.transpose(W1), b1))
    hidden = np.column_stack([perceptron(CORNERS, *unit) for unit in units]).astype(float)
    axes = panels(4, width=2.9, height=3.6)
    corners(axes[0], CORNERS, [0, 1, 1, 1], _("OR"), either)
    corners(axes[1], CORNERS, [0, 0, 0, 1], _("AND"), both)
    corners(axes[2], CORNERS, [0, 1, 1, 0], _("XOR: the two hidden units"), *units)
    corners(axes[3], hidden, [0, 1, 1, 0], _("XOR in hidden coordinates"), (w2, b2))
    axes[3].set(xlabel="$h_1$", ylabel="$h_2$")
    show()


def line_fitting(path: list[tuple], X: np.ndarray, Y: np.ndarray) -> None:
    """`path` holds (W, b) after each step, for a layer of one input and one unit."""
    left, right = panels(2, width=5, height=4.2)
    steps = np.array([[np.ravel(W)[0], np.ravel(b)[0]] for W, b in path])
    left.scatter(X, Y, s=16, color="black")
    for count, style in zip((0, 2, len(path) - 1), (":", "--", "-")):
        label = _("after {count} steps").format(count=count)
        left.plot(X, np.polyval(steps[count], X), style, color=COLOURS[0], label=label)
    left.set(xlabel="$x$", ylabel="$y$", title=_("The examples, and the layer's line"))
    left.legend()

    def distance(lines: np.ndarray) -> np.ndarray:
        return np.array([np.linalg.norm(np.polyval(line, X) - Y) for line in lines])

    frame = np.array([[-2.0, -2.5], [5.0, 4.5]])
    right.contour(*on_grid(distance, frame, margin=0), levels=12, colors="0.75")
    right.plot(*steps.T, "o-", markersize=4, color=COLOURS[0], label=_("your steps"))
    best = np.polyfit(X.ravel(), Y.ravel(), 1)
    right.plot(*best, "*", markersize=14, color=COLOURS[1], label=_("least squares"), zorder=1.9)
    right.set(xlabel=_("weight"), ylabel=_("bias"), title=_("The loss, seen from above"))
    right.set(xlim=frame[:, 0], ylim=frame[:, 1])
    right.legend()
    show()


def descents(runs: Runs) -> None:
    (ax,) = panels(1, width=7)
    for colour, style, (name, (_net, losses)) in zip(COLOURS, ("-", "--", ":"), runs.items()):
        ax.loglog(range(1, len(losses) + 1), losses, style, color=colour, label=name)
    ax.set(xlabel=_("epoch"), ylabel=_("loss"), title=_("Training loss"))
    ax.legend()
    show()


def boundaries(runs: Runs, X: np.ndarray, y: np.ndarray) -> None:
    for ax, (name, (net, losses)) in zip(panels(len(runs), width=4.6, height=4.4), runs.items()):
        title = _("{name}, {count} epochs\ntest accuracy: {accuracy}").format(
            name=name, count=len(losses), accuracy=decimal(accuracy(net, X, y))
        )
        boundary(ax, net.forward, X, y, title)
    show()


def overfitting(net: Any, seen: list, unseen: list, X: np.ndarray, y: np.ndarray) -> None:
    left, right = panels(2, width=5, height=4.4)
    epochs = range(1, len(seen) + 1)
    left.semilogx(epochs, seen, color=COLOURS[0], label=_("training"))
    left.semilogx(epochs, unseen, "--", color=COLOURS[1], label=_("validation"))
    best = int(np.argmin(unseen))
    label = _("lowest, at epoch {epoch}").format(epoch=best + 1)
    left.plot(best + 1, unseen[best], "o", color=COLOURS[1], label=label)
    left.set(xlabel=_("epoch"), ylabel=_("loss"), title=_("Loss on seen and unseen examples"))
    left.legend()
    boundary(right, net.forward, X, y, _("Boundary, and the training examples"))
    show()


def classifier(net: Any, X: np.ndarray, y: np.ndarray) -> None:
    (ax,) = panels(1, width=5.5, height=4.4)
    grid = on_grid(lambda examples: net.forward(examples).argmax(axis=1), X)
    ax.contourf(*grid, levels=[-0.5, 0.5, 1.5, 2.5], cmap=ListedColormap(COLOURS), alpha=0.2)
    share = decimal(np.mean(net.forward(X).argmax(axis=1) == y))
    title = _("Iris: the likeliest class\ntest accuracy: {accuracy}").format(accuracy=share)
    points(ax, X, y, title, size=35)
    ax.set(xlabel=_("petal length (standardised)"), ylabel=_("petal width (standardised)"))
    show()


def regression(Y: np.ndarray, Y_hat: np.ndarray) -> None:
    (ax,) = panels(1, width=4.8, height=4.2)
    ax.scatter(Y, Y_hat, s=16, color=COLOURS[0])
    ax.axline((0, 0), slope=1, color="black", linewidth=1, label=_("perfect prediction"))
    ax.set(
        xlabel=_("target (standardised)"),
        ylabel=_("prediction"),
        title=_("Diabetes: test examples"),
    )
    ax.legend()
    show()


def cost(counts: list[int], trying: list[float], backpropagating: list[float]) -> None:
    (ax,) = panels(1, width=6)
    ax.loglog(counts, trying, "o--", color=COLOURS[1], label=_("trying moves"))
    ax.loglog(counts, backpropagating, "o-", color=COLOURS[0], label=_("backpropagation"))
    ax.set(xlabel=_("number of parameters"), ylabel=_("seconds for one epoch"))
    ax.legend()
    show()

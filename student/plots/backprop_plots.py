"""The figures of the lab backprop."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from selfcheck.language import _

from .drawing import COLOURS, boundary, network, on_grid, panels, points

__all__ = ["network"]

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def activations(heaviside: Callable, linear: Callable, tanh: Callable, softmax: Callable) -> None:
    z = np.linspace(-4, 4, 401)
    axes = panels(4, width=2.8, height=2.8)
    for ax, name, function in zip(axes, ("heaviside", "linear", "tanh"), (heaviside, linear, tanh)):
        ax.plot(z, function(z), color=COLOURS[0])
        ax.set(title=name, xlabel="z")
    shares = softmax(np.column_stack([z, 0 * z, 0 * z + 1]))
    for k, style in enumerate(("-", "--", ":")):
        axes[3].plot(z, shares[:, k], style, color=COLOURS[k], label=f"$p_{k + 1}$")
    axes[3].set(title="softmax([z, 0, 1])", xlabel="z")
    axes[3].legend()
    plt.show()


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
    axes = panels(4, width=2.9, height=3.6)
    corners(axes[0], CORNERS, [0, 1, 1, 1], _("OR"), or_gate())
    corners(axes[1], CORNERS, [0, 0, 0, 1], _("AND"), and_gate())
    W1, b1, w2, b2 = xor_network()
    units = list(zip(np.transpose(W1), b1))
    corners(axes[2], CORNERS, [0, 1, 1, 0], _("XOR: the two hidden units"), *units)
    hidden = np.column_stack([perceptron(CORNERS, *unit) for unit in units]).astype(float)
    corners(axes[3], hidden, [0, 1, 1, 0], _("XOR in hidden coordinates"), (w2, b2))
    axes[3].set(xlabel="$h_1$", ylabel="$h_2$")
    plt.show()


def descents(runs: dict[str, tuple[Any, list[float]]], X: np.ndarray, y: np.ndarray) -> None:
    (ax,) = panels(1, width=7)
    for colour, style, (name, (_net, losses)) in zip(COLOURS, ("-", "--", ":"), runs.items()):
        ax.loglog(range(1, len(losses) + 1), losses, style, color=colour, label=name)
    ax.set(xlabel=_("epoch"), ylabel=_("loss"), title=_("Training loss"))
    ax.legend()
    for ax, (name, (net, _losses)) in zip(panels(len(runs), width=4.6, height=4), runs.items()):
        boundary(ax, net.forward, X, y, name)
    plt.show()


def classifier(net: Any, X: np.ndarray, y: np.ndarray) -> None:
    (ax,) = panels(1, width=5.5, height=4.4)
    grid = on_grid(lambda examples: net.forward(examples).argmax(axis=1), X)
    ax.contourf(*grid, levels=[-0.5, 0.5, 1.5, 2.5], cmap=ListedColormap(COLOURS), alpha=0.2)
    points(ax, X, y, _("Iris: the likeliest class, and the test examples"), size=35)
    ax.set(xlabel=_("petal length (standardised)"), ylabel=_("petal width (standardised)"))
    plt.show()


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
    plt.show()


def cost(counts: list[int], trying: list[float], backpropagating: list[float]) -> None:
    (ax,) = panels(1, width=6)
    ax.loglog(counts, trying, "o--", color=COLOURS[1], label=_("trying moves"))
    ax.loglog(counts, backpropagating, "o-", color=COLOURS[0], label=_("backpropagation"))
    ax.set(xlabel=_("number of parameters"), ylabel=_("seconds for one epoch"))
    ax.legend()
    plt.show()

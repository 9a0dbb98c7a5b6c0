"""Figures that every lab uses."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import ScalarFormatter
from selfcheck import language
from selfcheck.language import _

# Told apart by shape too, and by readers who confuse red and green.
COLOURS = ("#2166ac", "#d6604d", "#1b7837")
MARKERS = ("o", "^", "s")


def local(number: str) -> str:
    return number.replace(".", language.DECIMAL_MARKS.get(language.active, "."))


def decimal(value: float, places: int = 3) -> str:
    return local(f"{value:.{places}f}")


class LocalTicks(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return local(super().__call__(x, pos))


def show() -> None:
    """Show the figure, with the language's own decimal mark on every axis."""
    for ax in plt.gcf().axes:
        for axis in (ax.xaxis, ax.yaxis):
            if type(axis.get_major_formatter()) is ScalarFormatter:
                axis.set_major_formatter(LocalTicks(useOffset=False))
    plt.show()


def accuracy(net: Any, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((np.ravel(net.forward(X)) >= 0.5) == np.ravel(y)))


def panels(count: int, width: float = 4.0, height: float = 3.6) -> list[Axes]:
    figure = plt.figure(figsize=(count * width, height), layout="constrained")
    return [figure.add_subplot(1, count, number + 1) for number in range(count)]


def points(ax: Axes, X: np.ndarray, y: np.ndarray, title: str, size: float = 12) -> None:
    for label in np.unique(y).astype(int):
        style = {"color": COLOURS[label], "edgecolors": "white", "linewidths": 0.3}
        name = _("class {label}").format(label=label)
        ax.scatter(*X[np.ravel(y) == label].T, s=size, marker=MARKERS[label], label=name, **style)  # type: ignore[arg-type, misc]
    ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$")
    legend_below(ax)


def legend_below(ax: Axes) -> None:
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=3, frameon=False, fontsize=9)


def on_grid(
    function: Callable[[np.ndarray], np.ndarray], X: np.ndarray, margin: float = 0.06
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A grid around the examples X, and the function's value at each of its points."""
    pad = margin * np.ptp(X, axis=0)
    first, second = np.meshgrid(*np.linspace(X.min(axis=0) - pad, X.max(axis=0) + pad, 120).T)
    values = function(np.column_stack([first.ravel(), second.ravel()]))
    return first, second, np.reshape(values, first.shape)


def boundary(ax: Axes, probability: Callable, X: np.ndarray, y: np.ndarray, title: str) -> None:
    grid = on_grid(probability, X)
    shading = ax.contourf(*grid, levels=np.linspace(0, 1, 11), cmap="RdBu_r", alpha=0.2)
    if grid[2].min() < 0.5 < grid[2].max():
        ax.contour(*grid, levels=[0.5], colors="black")
        ax.plot([], [], color="black", label=local("p = 0.5"))
    plt.colorbar(shading, ax=ax, label=_("probability of class 1"), format=LocalTicks())
    points(ax, X, y, title, size=22)


def training(
    net: Any, losses: list, X: np.ndarray, y: np.ndarray, title: str, lecture: Any = None
) -> None:
    """The loss from epoch 0 on, and the boundary that it led to."""
    finite = np.isfinite(losses)
    left, *right = panels(2 if finite.all() else 1, width=5, height=4.4)
    left.plot(losses, color=COLOURS[0], label=_("your code"), zorder=3)
    if not finite.all():
        last = int(finite.argmin())
        left.plot(losses[:last], "o", color=COLOURS[0], clip_on=False)
        left.axvspan(last, len(losses), color=COLOURS[1], alpha=0.2, label=_("diverged"))
        left.legend()
    if lecture is not None:
        epochs = range(1, len(lecture) + 1)
        left.plot(epochs, lecture, color="0.75", linewidth=5, label=_("the lecture"))
        left.legend()
    left.set(xlabel=_("epoch"), ylabel=_("loss"), title=_("Training loss"))
    left.set_ylim(0, 1.1 * max(filter(np.isfinite, losses)))
    left.locator_params(axis="x", integer=True)
    if right:  # a network whose numbers overflowed has no boundary
        boundary(right[0], net.forward, X, y, title)
    show()


def network(sizes: Sequence[int]) -> None:
    """The units, the connections, and the shape of each array on the way."""
    (ax,) = panels(1, width=8, height=3.8)
    heights = [np.arange(units) - (units - 1) / 2 for units in sizes]
    top = max(sizes) / 2
    for layer, units in enumerate(heights):
        ax.scatter([layer] * len(units), units, s=520, color="white", edgecolors="black", zorder=2)
        role = {0: _("input"), len(sizes) - 1: _("output")}.get(layer, _("hidden layer"))
        ax.text(layer, top + 0.1, f"{role}\n(N, {len(units)})", ha="center")
    for layer, (before, after) in enumerate(zip(heights, heights[1:])):
        for start in before:
            for end in after:
                ax.plot([layer, layer + 1], [start, end], color="0.65", linewidth=0.8, zorder=1)
        shapes = f"W[{layer}]: ({len(before)}, {len(after)})\nb[{layer}]: ({len(after)},)"
        ax.text(layer + 0.5, -top, shapes, ha="center", va="top", family="monospace")
    ax.set(ylim=(-top - 0.9, top + 0.9), xlim=(-0.4, len(sizes) - 0.6))
    ax.axis("off")
    show()

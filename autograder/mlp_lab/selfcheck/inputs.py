"""Hypothesis strategies for the inputs that checks share.

Only `sampled_from` and `binary` are drawn: fed with bytes (see `model.draw`), `integers`
misses part of any range that does not start at 0.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from .model import Inputs

# Short enough to read in feedback, never 0, and not exact in single precision.
ORDINARY = [1.0, -1.0, *(sign * k / 10 for k in range(1, 20) if k != 10 for sign in (1, -1))]
SMALL = [value for value in ORDINARY if abs(value) <= 1]
HUGE = [1000.0, -1000.0, 0.0, 21.0, -21.0, 40.0, -40.0, 711.0, -711.0, 750.0, -750.0, 1e-300]
INTEGERS = [1, -1, 2, -2, 3, -3]
PROBABILITIES = [0.5, *(k / 20 for k in range(1, 20) if k != 10)]
CERTAINTIES = [0.0, 1.0, 1e-12, 1 - 1e-12, 3e-9, 1e-8, 1e-5, 0.999]
LABELS = [0.0, 1.0]


def between(least: int, most: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(least, most + 1))


def given(**strategies: st.SearchStrategy[Any]) -> st.SearchStrategy[Inputs]:
    return st.tuples(*strategies.values()).map(lambda values: dict(zip(strategies, values)))


def array(draw: st.DrawFn, shape: Sequence[int], values: Sequence[float] = ORDINARY) -> np.ndarray:
    """An array of `values`, which shrinks towards the first.

    It takes `draw`, since making a strategy for each array would double the cost of drawing.
    """
    size = math.prod(shape)
    picks = np.frombuffer(draw(st.binary(min_size=size, max_size=size)), np.uint8)
    return np.array(values)[picks % len(values)].reshape(shape)


@st.composite
def any_array(
    draw: st.DrawFn,
    values: Sequence[float] = ORDINARY,
    dims: Sequence[int] = (1, 2, 3),
    side: int = 1,
) -> np.ndarray:
    """An array of any of the dimensions `dims`, with sides of at least `side`."""
    shape = [draw(between(side, 3)) for _axis in range(draw(st.sampled_from(dims)))]
    return array(draw, shape, values)


@st.composite
def network(
    draw: st.DrawFn,
    layers: Sequence[int],
    widths: Sequence[int],
    outputs: Sequence[int] = (1,),
    values: Sequence[float] = ORDINARY,
) -> Inputs:
    """`sizes`, and `W` and `b` to match. The biases are not 0, unlike a fresh network's."""
    sizes = [draw(st.sampled_from(widths)) for _layer in range(draw(st.sampled_from(layers)))]
    sizes.append(draw(st.sampled_from(outputs)))
    return {
        "sizes": sizes,
        "W": [array(draw, shape, values) for shape in zip(sizes, sizes[1:])],
        "b": [array(draw, [units], values) for units in sizes[1:]],
    }


@st.composite
def with_examples(
    draw: st.DrawFn,
    networks: st.SearchStrategy[Inputs],
    counts: Sequence[int],
    values: Sequence[float] = ORDINARY,
) -> Inputs:
    """A network, and `X` with one of `counts` rows."""
    net = draw(networks)
    return net | {"X": array(draw, [draw(st.sampled_from(counts)), net["sizes"][0]], values)}


def arrays(**values: Any) -> Inputs:
    """An example written by hand: each list becomes an array."""
    return {name: np.array(v) if isinstance(v, list) else v for name, v in values.items()}


def layers(W: list, b: list) -> Inputs:
    """A network written by hand."""
    sizes = [len(W[0]), *map(len, b)]
    return {"sizes": sizes, "W": [*map(np.array, W)], "b": [*map(np.array, b)]}

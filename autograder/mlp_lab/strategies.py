"""Hypothesis strategies for arrays whose values are short enough to read in feedback."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

# Never 0, and not exact in single precision.
ORDINARY = [1.0, -1.0, *(sign * k / 10 for k in range(1, 20) if k != 10 for sign in (1, -1))]
SMALL = [value for value in ORDINARY if abs(value) <= 1]
HUGE = [1000.0, -1000.0, 0.0, 21.0, -21.0, 40.0, -40.0, 711.0, -711.0, 750.0, -750.0, 1e-300]
INTEGERS = [1, -1, 2, -2, 3, -3]
PROBABILITIES = [0.5, *(k / 20 for k in range(1, 20) if k != 10)]
CERTAINTIES = [0.0, 1.0, 1e-12, 1 - 1e-12, 3e-9, 1e-8, 1e-5, 0.999]
LABELS = [0.0, 1.0]


@st.composite
def array(draw: st.DrawFn, shape: Sequence[int], values: Sequence[float] = ORDINARY) -> np.ndarray:
    """An array of `values`. Its elements differ even in Hypothesis's simplest draw."""
    size = math.prod(shape)
    picks = np.frombuffer(draw(st.binary(min_size=size, max_size=size)), np.uint8)
    return np.array(values)[(picks + 7 * np.arange(size)) % len(values)].reshape(shape)


@st.composite
def any_array(
    draw: st.DrawFn,
    values: Sequence[float] = ORDINARY,
    dims: Sequence[int] = (1, 2, 3),
    side: int = 1,
) -> np.ndarray:
    """An array of any of the dimensions `dims`, with sides from `side` to 3."""
    shape = [draw(st.integers(side, 3)) for _axis in range(draw(st.sampled_from(dims)))]
    return draw(array(shape, values))


def arrays(**values: Any) -> dict[str, Any]:
    """An example written out in full: each list becomes an array."""
    return {name: np.array(v) if isinstance(v, list) else v for name, v in values.items()}

"""The hidden checks of the activations, the perceptron and the delta rule."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from backprop import delta_rule_step, heaviside, linear, perceptron, softmax, tanh
from hypothesis import given
from hypothesis import strategies as st
from mlp_lab import Inputs, agrees, unpack
from mlp_lab.strategies import HUGE, INTEGERS, ORDINARY, any_array, array, arrays

SCORES = arrays(z=[[-1.0, 2.0], [0.5, 0.2]])
tables = any_array(dims=[2], side=2)


@agrees(heaviside, examples=[SCORES], draws=5, public=3)
@given(z=tables)
def step_function(z: np.ndarray) -> Any:
    """Heaviside is 1 where z > 0, and 0 elsewhere."""
    return heaviside(z)


NEAR_ZERO = [arrays(z=[0.0, 1.0]), arrays(z=[0, 1]), arrays(z=[-1e-300, -0.0, 1e-300])]


@agrees(heaviside, examples=NEAR_ZERO, public=1)
def at_zero(z: np.ndarray) -> Any:
    """Heaviside is 0 at 0, and 1 just above it."""
    return heaviside(z)


@agrees(linear, examples=[SCORES | {"slope": 2.0}], draws=4, public=3)
@given(z=tables, slope=st.sampled_from([2.0, -0.5, 3]))
def scales(z: np.ndarray, slope: float) -> Any:
    """linear is slope times z."""
    return linear(z, slope=slope)


@agrees(linear, examples=[arrays(z=[1, -3], slope=0.5), SCORES | {"slope": 0.0}], public=2)
def any_slope(z: np.ndarray, slope: float) -> Any:
    """The slope may be any number, 0 included, and z may hold integers."""
    return linear(z, slope=slope)


@agrees(linear, examples=[SCORES], public=1)
def default_slope(z: np.ndarray) -> Any:
    """The slope is 1 by default."""
    return linear(z)


@agrees(tanh, examples=[SCORES], draws=4, public=3)
@given(z=tables)
def hyperbolic_tangent(z: np.ndarray) -> Any:
    """tanh is the hyperbolic tangent, element by element."""
    return tanh(z)


@agrees(
    softmax, examples=[SCORES, arrays(z=[[0.3, -1.2, 0.8], [1.5, 0.1, 0.4]])], draws=4, public=4
)
@given(z=tables)
def proportional(z: np.ndarray) -> Any:
    """Along the last axis, softmax is proportional to e^z and sums to 1."""
    return softmax(z)


ODD_SHAPES = [arrays(z=z) for z in ([0.5], [1.0, -2.0], [[1, -2]], [[1.0], [2.0]], [2, -1])]
odd_arrays = any_array(dims=(1, 3, 4)) | any_array(INTEGERS, dims=(1, 3, 4))


def dimensions(inputs: Inputs) -> int:
    return inputs["z"].ndim


@agrees(heaviside, linear, tanh, softmax, examples=ODD_SHAPES, draws=2, cover=dimensions, public=9)
@given(z=odd_arrays)
def any_dimensions(function: Any, z: np.ndarray) -> Any:
    """z may have one or more dimensions, and may hold integers."""
    return function(z)


EXTREMES = [
    arrays(z=[-1000.0, 1000.0]),
    arrays(z=[[1000.0, 999.0], [-1000.0, -999.0]]),
    arrays(z=[-21.0, -10.5, -6.0, 1e-7, 6.0, 10.5, 21.0]),
    arrays(z=[1000, -1000, 998]),
]


@agrees(heaviside, linear, tanh, softmax, examples=EXTREMES, draws=3, public=2)
@given(z=any_array(HUGE, dims=(1, 2)))
def extremes(function: Any, z: np.ndarray) -> Any:
    """The result stays right for |z| up to 1000."""
    return function(z)


@st.composite
def units(draw: st.DrawFn, sides: Sequence[int], values: Sequence[float]) -> Inputs:
    """A perceptron whose weighted sums are never near 0, where rounding would decide."""
    rows, inputs = draw(st.sampled_from(sides)), draw(st.sampled_from(sides))
    X, w = draw(array([rows, inputs], values)), draw(array([inputs], values))
    return {"X": X, "w": w, "b": draw(st.sampled_from([0.505, -0.505, 1.255, -1.255]))}


RAMP = arrays(X=[[k / 2, 1.0] for k in range(-4, 5)], w=[1.0, -0.5], b=1.25)


@agrees(perceptron, examples=[RAMP, RAMP | {"b": -0.75}], draws=7, public=5)
@given(**unpack(units((4, 5, 6), ORDINARY), "X", "w", "b"))
def fires(X: np.ndarray, w: np.ndarray, b: float) -> Any:
    """The output is Heaviside of the weighted sum plus b, with shape (N,)."""
    return perceptron(X, w, b)


@agrees(perceptron, examples=[arrays(X=[[1.0, 1.0], [1.0, 2.0]], w=[1.0, 1.0], b=-2.0)], public=1)
def on_the_line(X: np.ndarray, w: np.ndarray, b: float) -> Any:
    """A weighted sum of exactly 0 gives 0."""
    return perceptron(X, w, b)


ODD_UNITS = [arrays(X=[[1, 2]], w=[1, 1], b=-1), arrays(X=[[1e-12], [-1e-12]], w=[1.0], b=0.0)]


@agrees(perceptron, examples=ODD_UNITS, draws=6, public=2)
@given(**unpack(units((1, 2), INTEGERS), "X", "w", "b"))
def any_unit(X: np.ndarray, w: np.ndarray, b: float) -> Any:
    """Any dimension may be 1, and the arrays may hold integers or tiny values."""
    return perceptron(X, w, b)


@st.composite
def layers(draw: st.DrawFn, sides: Sequence[int], values: Sequence[float] = ORDINARY) -> Inputs:
    rows, inputs, outputs = (draw(st.sampled_from(sides)) for _axis in range(3))
    shapes = {"W": (inputs, outputs), "b": (outputs,), "X": (rows, inputs), "Y": (rows, outputs)}
    drawn = {name: draw(array(shape, values)) for name, shape in shapes.items()}
    return drawn | {"lr": draw(st.sampled_from([0.1, 0.5, 0.03]))}


LINE = arrays(W=[[0.5, 1.0]], b=[1.0, -0.5], X=[[1.0], [3.0]], Y=[[2.0, 0.0], [1.0, 0.5]], lr=0.1)


@agrees(delta_rule_step, examples=[LINE], draws=8, public=4)
@given(**unpack(layers((2, 3, 4)), *LINE))
def gradient_step(W: np.ndarray, b: np.ndarray, X: np.ndarray, Y: np.ndarray, lr: float) -> Any:
    """The step subtracts lr times the gradient of squared_error from W and from b."""
    return delta_rule_step(W, b, X, Y, lr)


ODD_STEPS = [LINE | {"lr": 0.0}, LINE | {"Y": 1000 * LINE["Y"]}, LINE | {"lr": 1e-6}]


@agrees(delta_rule_step, examples=ODD_STEPS, draws=5, cover=lambda i: i["X"].dtype, public=6)
@given(**unpack(layers((1, 2)) | layers((1, 2, 3), INTEGERS), *LINE))
def any_layer(W: np.ndarray, b: np.ndarray, X: np.ndarray, Y: np.ndarray, lr: float) -> Any:
    """Any dimension may be 1, lr may be any number, and the arrays may hold integers."""
    return delta_rule_step(W, b, X, Y, lr)

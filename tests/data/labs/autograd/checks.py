from engine import Layer, Neuron, Value

from mlp_lab import agrees

PAIRS = [{"a": a, "b": b} for a, b in [(0.3, -0.7), (1.1, 0.4), (-0.6, -0.2)]]


def summary(value):
    return value.data, sorted((parent.data, slope) for parent, slope in value.parents)


@agrees(Value.__add__, Value.__mul__, examples=PAIRS, public=1)
def value_and_slopes(function, a, b):
    """The result has its value, and a slope for each parent."""
    return summary(function(Value(a), Value(b)))


@agrees(Value.tanh, examples=PAIRS, public=1)
def tanh_and_slope(a):
    """The result has its value, and its slope."""
    return summary(Value(a).tanh())


EXPRESSIONS = {"sum": lambda x, y: x + y, "neuron": lambda x, y: (x * y + x).tanh()}


@agrees(Value.backward, examples=[p | {"name": n} for p in PAIRS for n in EXPRESSIONS], public=1)
def gradients(name, a, b):
    """Each input gets its derivative, over every path."""
    x, y = Value(a), Value(b)
    EXPRESSIONS[name](x, y).backward()
    return x.grad, y.grad


@agrees(Neuron.forward, examples=PAIRS, public=1)
def fires(a, b):
    """A neuron squashes its weighted input."""
    return Neuron(a).forward(Value(b)).data


@agrees(Layer.forward, examples=PAIRS, public=1)
def each_fires(a, b):
    """Each neuron gets the input."""
    return [out.data for out in Layer([a, b]).forward(Value(0.5))]

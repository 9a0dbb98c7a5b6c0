"""A small automatic differentiation engine."""

import math
from dataclasses import dataclass


class Value:
    def __init__(self, data, parents=()):
        """parents holds pairs: an input, and the derivative with respect to it."""
        self.data, self.parents, self.grad = data, parents, 0.0

    def __add__(self, other):
        """Return the sum, as a Value with both parents."""
        # BEGIN SOLUTION
        return Value(self.data + other.data, [(self, 1.0), (other, 1.0)])
        # END SOLUTION

    def __mul__(self, other):
        """Return the product, as a Value with both parents."""
        # BEGIN SOLUTION
        return Value(self.data * other.data, [(self, other.data), (other, self.data)])
        # END SOLUTION

    def tanh(self):
        """Return the hyperbolic tangent, as a Value with its parent."""
        # BEGIN SOLUTION
        t = math.tanh(self.data)
        return Value(t, [(self, 1 - t * t)])
        # END SOLUTION

    def backward(self, upstream=1.0):
        """Add to the grad of each Value behind this one the derivative with respect to it."""
        # BEGIN SOLUTION
        self.grad += upstream
        for parent, slope in self.parents:
            parent.backward(upstream * slope)
        # END SOLUTION


@dataclass
class Neuron:
    weight: float

    def forward(self, x):
        """Return tanh(weight * x)."""
        # BEGIN SOLUTION
        return (Value(self.weight) * x).tanh()
        # END SOLUTION


class Layer:
    def __init__(self, weights):
        self.neurons = [Neuron(weight) for weight in weights]

    def forward(self, x):
        """Return the list of each neuron's output."""
        # BEGIN SOLUTION
        return [neuron.forward(x) for neuron in self.neurons]
        # END SOLUTION

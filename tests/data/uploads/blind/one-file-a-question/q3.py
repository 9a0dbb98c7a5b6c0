from base import NaiveMLP
from q1 import sigmoid


def forward(self, X):
    a = X
    for W, b in zip(self.W, self.b):
        a = sigmoid(a @ W + b)
    return a[:, 0]

NaiveMLP.forward = forward

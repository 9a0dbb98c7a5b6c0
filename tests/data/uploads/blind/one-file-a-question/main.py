from importlib import import_module

from base import NaiveMLP
from q1 import sigmoid
from q2 import bce_loss

for n in (3, 4, 5):
    import_module(f"q{n}")

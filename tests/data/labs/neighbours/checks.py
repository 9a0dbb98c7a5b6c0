import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from knn import KNN, NotFitted, accuracy, distances

from mlp_lab import agrees, holds
from mlp_lab.strategies import array

few = settings(max_examples=15)
labels = st.lists(st.sampled_from(["cat", "dog", "owl"]), min_size=5, max_size=5)
POINTS = np.array([[0.0, 0.1], [1.0, 0.3], [-1.1, 0.7], [0.4, -1.3], [1.7, 1.9]])


@agrees(distances, public=2)
@few
@given(X=array([3, 2]), x=array([2]))
def euclidean(X, x):
    """Each distance is the root of a sum of squares."""
    return distances(X, x)


@agrees(KNN.fit, examples=[{"n": n} for n in (5, 4, 3)], public=1)
def keeps_examples(n):
    """fit keeps the examples, and returns the model."""
    model = KNN(1).fit(POINTS[:n], [*"abcab"][:n])
    return model.X, model.y


@holds(KNN.fit, examples=[{"k": 6}, {"k": 9}], public=1, symptom="any-k")
def too_few(k):
    """With fewer than k examples, fit raises a ValueError that says "too few"."""
    with pytest.raises(ValueError, match="too few"):
        KNN(k).fit(POINTS, [*"abcab"])


@agrees(KNN.vote, public=2)
@few
@given(y=labels)
def commonest(y):
    """The commonest label wins."""
    return KNN(1).vote(y)


@agrees(KNN.predict, public=2)
@few
@given(X=array([3, 2]), y=labels, k=st.sampled_from([1, 3]))
def nearest(X, y, k):
    """The k nearest examples vote."""
    predicted = KNN(k).fit(POINTS, y).predict(X)
    return predicted, accuracy(predicted, y[:3])


@holds(KNN.predict, symptom="never-raises")
def not_fitted():
    """Before fit, predict raises NotFitted."""
    with pytest.raises(NotFitted):
        KNN(1).predict(POINTS)

from pathlib import Path

import pandas as pd
from churn import accuracy, load, mean_bills, predict

from mlp_lab import agrees, holds

TEST = pd.read_csv(Path(__file__).parent / "heldout/test.csv")
BILLS = pd.DataFrame({"plan": ["plus", "basic", "plus"], "bill": [1.0, 2.5, 4.0]}, index=[7, 5, 3])


@agrees(load, public=1)
def fills_in():
    """Every row is there, and a missing bill is the median."""
    return load()


@agrees(mean_bills, examples=[{"table": BILLS}], public=1)
def by_plan(table):
    """Each plan has its own mean."""
    means = mean_bills(table)
    return means.index, means


HELD_OUT = [{"X": TEST.drop(columns="left"), "y": TEST["left"]}]


@holds(predict, examples=HELD_OUT, secret=True, symptom="majority")
def accurate(X, y):
    """At least 80% of the held-out customers are predicted rightly."""
    predicted = predict(X)
    assert accuracy(predicted, y) >= 0.8

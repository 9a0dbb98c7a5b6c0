"""Which customers leave?"""

import pandas as pd
from sklearn.linear_model import LogisticRegression

FEATURES = ["months", "bill"]


def accuracy(predicted, labels):
    """Return the share of the predictions that are right."""
    return sum(a == b for a, b in zip(predicted, labels, strict=True)) / len(labels)


def load():
    """Return data/train.csv as a DataFrame, with each missing bill set to the median bill."""
    # BEGIN SOLUTION
    table = pd.read_csv("data/train.csv")
    return table.fillna({"bill": table["bill"].median()})
    # END SOLUTION


def mean_bills(table):
    """Return a Series of the mean bill of each plan, in the order of the plans' names."""
    # BEGIN SOLUTION
    return table.groupby("plan")["bill"].mean()
    # END SOLUTION


def predict(customers):
    """Return "left" or "stayed" for each row, from a model fitted to load(). Get 80% right."""
    # BEGIN SOLUTION
    table = load()
    return LogisticRegression().fit(table[FEATURES], table["left"]).predict(customers[FEATURES])
    # END SOLUTION

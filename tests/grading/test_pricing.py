"""The table of partial credit, from a finding and the evidence on it."""

import pytest
from findings import finding_for
from mlp_lab.grading.levels import kept
from mlp_lab.lab.loading import load
from mlp_lab.repair.evidence import Evidence

FIXED = Evidence([("a.py", 1)], earns=True)
UNKNOWN = {"sigmoid": "return np.cos(z)"}
SEQUENTIAL = {"train": {"(tag, home)": "(tag, best_value)"}}


@pytest.mark.parametrize(
    ("edit", "evidence", "share"),
    [
        ({"sigmoid": "raise NotImplementedError"}, Evidence(), 0),
        (UNKNOWN, Evidence(), 0),
        (UNKNOWN, Evidence(steps=0.5), 0.25),
        (UNKNOWN, Evidence(steps=0.8), 0.5),
        (UNKNOWN, Evidence(near=True), 0.5),
        (UNKNOWN, FIXED, 0.75),
        (UNKNOWN, Evidence([("a.py", 1)], earns=False), 0),
        ({"sigmoid": "return 1 / (1 + np.exp(z))"}, Evidence(), 0.75),
        (SEQUENTIAL, FIXED, 0.5),
        (SEQUENTIAL, Evidence(), 0.5),
        ({"train": "pass"}, Evidence(), 0),
        ({"train": {"range(epochs)": "range(min(epochs, 50))"}}, Evidence(), 0.75),
        ({"train": {"< 1e-12": "< 0", "if verbose": "if True"}}, Evidence(), 0.5),
    ],
)
def test_price(edit, evidence, share):
    assert kept(finding_for("naive-mlp", **edit), evidence, load("naive-mlp").mistakes) == share


@pytest.mark.parametrize(
    "order", ["np.arange(len(X))", "np.random.permutation(len(X))", "rng.permutation(len(X))[::-1]"]
)
def test_shuffling_imperfectly_earns_no_less_than_not_shuffling(order):
    finding = finding_for("backprop", fit={"rng.permutation(len(X))": order})
    assert kept(finding, Evidence(), load("backprop").mistakes) == 0.75

"""Slips in labs about objects, closures and tables are found as those in arrays are."""

import pytest
from helpers import write
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited

SOLUTION = '''"""Counters."""


class Counter:
    def start(self, items):
        """Keep the items as self.items, and give the counter back. Refuse an empty list."""
        # BEGIN SOLUTION
        if not items:
            raise ValueError("empty")
        self.items = list(items)
        return self
        # END SOLUTION

    def later(self, step):
        """Set self.run to a function that adds step to self.total."""
        # BEGIN SOLUTION
        self.total = step * 2

        def run():
            self.total += step

        self.run = run
        # END SOLUTION


def totals(orders):
    """Return the total of the orders' prices."""
    # BEGIN SOLUTION
    return sum(order.price for order in orders) + 0.5
    # END SOLUTION
'''
CHECKS = '''
from types import SimpleNamespace

import pytest
from counters import Counter, totals
from hypothesis import given, strategies as st
from mlp_lab import agrees, holds


@agrees(Counter.start, public=1, examples=[{"n": 1}, {"n": 2}])
def keeps(n):
    """The items are kept."""
    counter = Counter()
    return counter.start([4, 5]) is counter, counter.items


@holds(Counter.start)
def refuses():
    """No items are refused."""
    with pytest.raises(ValueError):
        Counter().start([])


@agrees(Counter.later, public=1)
@given(step=st.integers(1, 99))
def adds(step):
    """It adds when it is run."""
    counter = Counter()
    counter.later(step)
    counter.run()
    return counter.total


@agrees(totals, public=1)
@given(prices=st.lists(st.integers(1, 99), min_size=1, max_size=4))
def sums(prices):
    """The prices are added."""
    return totals([SimpleNamespace(price=price, weight=1) for price in prices])
'''
QUESTIONS = """
from mlp_lab import Part, Question

QUESTIONS = [
    Question("start", [Part("Counter.start", 40)]),
    Question("later", [Part("Counter.later", 40)]),
    Question("totals", [Part("totals", 20)]),
]
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    files = {"solution/counters.py": SOLUTION, "checks.py": CHECKS, "questions.py": QUESTIONS}
    return load(write(tmp_path_factory.mktemp("lab") / "counters", files))


@pytest.mark.parametrize(
    ("name", "old", "new", "fix"),
    [
        ("Counter.start", "return self", "self.ready = True", "return self"),
        ("Counter.start", "ValueError", "Exception", "raise ValueError('empty')"),
        ("Counter.later", "self.run = run", "self.run = run()", "self.run = run"),
        ("totals", "order.price", "order.weight", "order.price"),
    ],
)
def test_a_slip_gets_its_natural_fix(grade, lab, name, old, new, fix):
    source = edited(lab.solution, {name: {old: new}})
    (part,) = (p for mark in grade(source, lab).marks for p in mark.parts if not p.is_right)
    assert part.level == "one_fault"
    assert any(fix in line for line in part.fix.split("\n") if line.startswith("+"))


def test_passing_a_check_that_always_expects_one_value_is_not_held_against_the_code(grade, lab):
    source = edited(lab.solution, {"Counter.start": "self.items = [*items]\nreturn self"})
    assert grade(source, lab).total == 90

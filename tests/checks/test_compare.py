"""Comparison, and the words for a difference, with no sandbox."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst
from mlp_lab.checks import storing
from mlp_lab.checks.compare import Failure, how_wrong
from mlp_lab.checks.feedback import as_text, explain, what_happened
from mlp_lab.checks.model import Case, Check
from mlp_lab.checks.naming import examine
from mlp_lab.checks.outcome import Error, Outcome, outcome_of
from mlp_lab.checks.showing import literal
from mlp_lab.cli import LABS
from mlp_lab.lab.loading import load
from mlp_lab.sandbox.running import read_reply
from mlp_lab.sandbox.trials import as_reply


def check_of(result="f()", kind="agrees", **options):
    return Check("name", kind, "A rule.", "", result, **options)


@pytest.mark.parametrize(
    ("expected", "actual", "is_right"),
    [
        (1.0, np.float64(1), True),
        (1.0, np.array(1.0), True),
        (1.0, True, True),
        (1.0, np.ones(1), False),
        (1.0, "1.0", False),
        (0.5, 0.5 + 9e-10, True),
        (0.5, 0.5 + 2e-9, False),
        (1e6, 1e6 + 9e-4, True),
        (1e6, np.inf, False),
        (0.5, np.nan, False),
        ([1, [2, 3]], (1, (2, 3)), True),
        ([1, [2, 3]], [1, 2, 3], False),
        (np.ones(2), [1.0, 1.0], False),
        (np.ones((2, 1)), np.ones(2), False),
        (np.eye(2), np.eye(2, dtype=bool), True),
        (np.arange(4.0).reshape(2, 2), np.asfortranarray(np.arange(4).reshape(2, 2)), True),
        (("W", 0), (np.str_("W"), np.int32(0)), True),
        ({"m": 1, "v": 2}, {"v": 2, "m": 1}, True),
        ({"m": 1, "v": 2}, {"m": 2, "v": 1}, False),
    ],
)
def test_what_counts_as_the_same(expected, actual, is_right):
    wrong = how_wrong(check_of(), Case({}, outcome_of(expected)), outcome_of(actual))
    assert wrong == (None if is_right else "value")


def test_each_item_of_a_result_has_its_own_tolerance():
    check, case = check_of(tolerance=(1e-6, 1e-9)), Case({}, outcome_of(([1.0, 1.0], 1.0)))
    assert how_wrong(check, case, outcome_of(([1.0, 1 + 1e-7], 1.0))) is None
    assert how_wrong(check, case, outcome_of(([1.0, 1.0], 1 + 1e-7))) == "value"


@pytest.mark.parametrize(("ours", "theirs", "wrong"), [(0, 1, 1), (2, 1, 1), (2, 5, 0), (2, 6, 1)])
def test_up_to_three_more_lines_may_be_printed(ours, theirs, wrong):
    found = how_wrong(check_of(kind="prints"), Case({}, Outcome(lines=ours)), Outcome(lines=theirs))
    assert found == ("lines" if wrong else None)


def test_a_property_is_judged_on_our_own_inputs():
    check, case = check_of("[p]", "holds", assertions=["len(p) == len(X)"]), Case({"X": [1, 2]})
    assert how_wrong(check, case, outcome_of([[5, 6]])) is None
    assert how_wrong(check, case, outcome_of([[5], [9]])) == "value"
    assert how_wrong(check, case, outcome_of([None])) == "value"


def words(result, expected, actual):
    case = Case({}, outcome_of(expected))
    return as_text(what_happened(Failure(check_of(result), case, outcome_of(actual), "value")))


def test_the_right_layers_are_named():
    right = [np.ones((3, 3)), np.ones((3, 1))]
    text = words("(dW, db)", (right, right), ([2 * right[0], right[1]], right))
    assert "dW[0][0, 0]\n  expected: 1.0\n  actual:   2.0" in text
    assert "Right: dW[1], db[0], db[1]\nWrong: dW[0]" in text


def test_a_tag_is_shown_as_a_tuple():
    text = words("tags", [("W", 0, 0, 1)], [("W", 0, 1, 0)])
    assert text == "tags[0]\n  expected: ('W', 0, 0, 1)\n  actual:   ('W', 0, 1, 0)"


arrays = npst.arrays(
    npst.integer_dtypes(endianness="=") | npst.floating_dtypes(endianness="="),
    npst.array_shapes(min_dims=0, min_side=0),
)
scalars = st.none() | st.floats() | st.integers() | st.text(max_size=3)
values = st.recursive(
    scalars | arrays,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner)
        | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(values)
def test_an_input_is_stored_and_pasted_exactly(value):
    assert repr(storing.loads(storing.dumps(value))) == repr(value)
    assert repr(eval(literal(value))) == repr(value)


PARTS = [(lab, part) for lab in map(load, LABS) for part in lab.parts if len(part.known) < 30]
forged = st.builds(
    Outcome,
    st.lists(
        st.sampled_from(["list 2", "list -1", "array (2,)", "array ()", "array (x", "dict", "text"])
    ).map("\n".join),
    st.text("ftibl-", max_size=6),
    st.sampled_from([np.zeros(0), np.full(3, np.nan)]),
)


@settings(max_examples=150)
@given(st.sampled_from(PARTS), values.map(outcome_of) | forged | st.just(Outcome(error=Error("E"))))
def test_no_value_makes_the_grader_fail(lab_and_part, outcome):
    lab, part = lab_and_part
    item = part.checks[0], part.checks[0].cases[0]
    received = read_reply(json.loads(json.dumps(as_reply(outcome))), item, trust_text=True)
    finding = examine(
        part, {c: dict.fromkeys(c.cases, received) for c in part.checks}, lab.mistakes
    )
    assert finding.is_wrong
    assert explain(finding)

"""A lab lives in any folder, and each error in it gets a message with the file and the cause."""

import os
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from helpers import ROOT, lost, mlp_lab, run, write
from mlp_lab.authoring import cases
from mlp_lab.authoring.audit import audit, catches
from mlp_lab.authoring.key import key_of
from mlp_lab.authoring.new import STARTER, write_lab
from mlp_lab.lab.errors import LabError
from mlp_lab.lab.loading import KEY, KEY_FORMAT, load
from mlp_lab.lab.markers import marker_errors
from mlp_lab.lab.paths import BUILT_IN
from mlp_lab.lab.solution import edited
from mlp_lab.sandbox.confine import Confinement


def new_lab(folder, *changes):
    write_lab(folder, None)
    for name, old, new in changes:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))
    return folder


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return new_lab(tmp_path_factory.mktemp("labs") / "mine")


def test_a_new_lab_audits_builds_in_its_one_language_and_grades(starter, tmp_path):
    assert "7 of 7 solutions" in mlp_lab("audit", "--lab", starter)
    mlp_lab("build", "--lab", starter, "--out", tmp_path)
    assert sorted(p.name for p in tmp_path.glob("mine/*.zip")) == [
        "autograder.zip",
        "handout-en.zip",
    ]
    write(tmp_path, {"a.py": edited(load(starter).solution, {"centre": {"X - X": "X + X"}})})
    assert "Total: 90 / 100" in mlp_lab("check", tmp_path / "a.py", "--lab", starter)


def test_the_general_rules_hold_without_being_asked_for(starter, grade):
    source = edited(load(starter).solution, {"centre": "X -= X.mean(axis=0)\nreturn X"})
    result = grade(source, load(starter))
    assert (lost(result), result.diagnoses) == ({"centre": 10}, ["changes-argument"])


def test_a_copy_of_a_built_in_lab_is_whole_and_grades_alike(tmp_path, grade):
    write_lab(tmp_path / "next-term", "naive-mlp")
    copy, original = load(tmp_path / "next-term"), load("naive-mlp")
    assert (copy.files.keys(), copy.fingerprint) == (original.files.keys(), original.fingerprint)
    assert grade(original.solution, copy).total == 100
    with pytest.raises(LabError, match="not empty"):
        write_lab(copy.folder, None)


def test_any_strategy_works_and_an_edit_needs_no_refresh(tmp_path):
    page = (ROOT / "docs/author.md").read_text(encoding="utf-8")
    example = next(
        code for code in re.findall(r"(?s)```python\n(.*?)```", page) if "@holds" in code
    )
    ranges = '''
@agrees(centre, draws=100)
@given(low=st.integers(5, 10), high=st.integers(10, 12), odd=st.fractions(0, 1))
def in_range(low, high, odd):
    """A rule."""
    return centre(np.array([[low, high], [0.5, float(odd)]]))
'''
    folder = write(
        new_lab(tmp_path / "lab"),
        {"more_checks.py": (example + ranges).replace("def subtracts", "def again")},
    )
    write(folder, {KEY: load("naive-mlp").files[KEY].read_bytes()})
    checks = {check.name: check for check in load(folder).checks}
    assert {case.inputs["low"] for case in checks["in_range"].cases} == {*range(5, 11)}
    assert {case.inputs["high"] for case in checks["in_range"].cases} == {10, 11, 12}
    assert all(c.inputs["X"].shape == c.inputs["Y"].shape for c in checks["is_additive"].cases)
    passed, report = audit(load(folder), Confinement.LANDLOCK)
    assert not passed
    assert "is_additive catches no known mistake" in report
    assert report.endswith("The audit failed, for the reasons above.")


@pytest.mark.slow
def test_only_the_checks_that_an_edit_can_touch_are_drawn_again(tmp_path):
    def drawn(folder):
        return {c.name: str([case.inputs for case in c.cases]) for c in load(folder).checks}

    before = drawn(new_lab(tmp_path / "same"))
    after = drawn(new_lab(tmp_path / "check", ("checks.py", "public=3", "public=3, draws=5")))
    assert [name for name in before if before[name] != after[name]] == ["subtracts_the_mean"]
    after = drawn(new_lab(tmp_path / "strategy", ("properties.py", "count / 10", "count / 4")))
    assert [name for name in before if before[name] == after[name]] == ["other_eps"]


ERRORS = {
    "checks": (
        [
            ("checks.py", '    """Each column has its own mean subtracted from it."""\n', ""),
            (
                "checks.py",
                "@agrees(standardise, public=3)",
                '@agrees(standardise, symptom="one-maen")',
            ),
            (
                "checks.py",
                "    return standardise(X, eps=eps)",
                "    assert standardise(X, eps=eps)",
            ),
            ("properties.py", "np.sum(centred, axis=0)", "np.sum(centre(X), axis=0)"),
        ],
        [
            r"checks.py, line \d+: subtracts_the_mean needs a docstring",
            "'one-maen' is not a mistake.* Did you mean 'one-mean'",
            "other_eps is declared with @agrees, so its last line must be `return",
            r"properties.py, line \d+: zero_means uses centre inside an assert",
        ],
    ),
    "prerequisite": (
        [("questions.py", 'needs=["centre"]', 'needs=["center"]')],
        ["questions.py: standardise needs 'center'.* Did you mean 'centre'"],
    ),
    "edits": (
        [
            ("solution/scaling.py", "X.mean(axis=0)", "X.mean(0)"),
            ("solution/scaling.py", "std(axis=0)", "std(0)"),
        ],
        [
            "solutions.yaml, line 16: one-mean: the edit does not fit",
            "solutions.yaml, line 21: sample-deviation: the edit",
        ],
    ),
    "marker": (
        [("solution/scaling.py", "# END SOLUTION", "# END SOLUTON")],
        [r"scaling.py, line \d+: write '# END SOLUTON' exactly as '# END SOLUTION'"],
    ),
    "lost in silence": (
        [
            ("checks.py", "@agrees(centre, public=3)", "@agrees"),
            ("checks.py", "def other_eps", "def divides_by_the_spread"),
            ("properties.py", "tenths =", "from .questions import QUESTIONS\ntenths ="),
        ],
        ["say what subtracts_the_mean checks", "divides_by_the_spread is taken", "this file alone"],
    ),
    "points": ([("questions.py", "40)", '"40")')], ["points of centre must be a number"]),
    "demo": (
        [("solution/scaling.py", "def standardise", "centre(np.eye(2))\ndef standardise")],
        ["the skeleton raises NotImplementedError.* under `if __name__"],
    ),
    "own file": (
        [("checks.py", "from .properties", "from properties")],
        ["with `from .properties import"],
    ),
    "no part": (
        [("questions.py", '[Part("standardise", 60)]', "[]")],
        ["standardise needs a list of parts"],
    ),
    "yaml": (
        [
            ("solutions.yaml", "cost: central", "cots: central"),
            ("solutions.yaml", "sample-deviation:", "one-mean:"),
            ("solutions.yaml", "    centre: |", "    center: |"),
        ],
        ["line 17: 'one-mean' is given twice", "line 6: .*no 'center'. Did you mean 'centre'"],
    ),
    "value": (
        [("checks.py", "return standardise(X, eps=eps)", "return {*standardise(X).flat}")],
        [r"cannot compare `{\*standardise\(X\).flat}`, which holds a value of type set"],
    ),
    "function as input": (
        [("checks.py", '"eps": 0.5', '"eps": lambda: 0.5')],
        ["other_eps has an input that cannot be stored, a function"],
    ),
    "whole module": (
        [
            ("checks.py", "import numpy as np", "import numpy as np, scaling"),
            ("checks.py", "return centre(X)", "return scaling.centre(X)"),
        ],
        ["checks.py: write `from ... import name` for each name that a check takes from scaling"],
    ),
    "secret": (
        [("checks.py", "public=3", "public=3, secret=True")],
        ["subtracts_the_mean is secret, so it can be neither public"],
    ),
    "option": (
        [("checks.py", "public=3", "pubic=3")],
        ["no option 'pubic'. Did you mean 'public'"],
    ),
    "precision": (
        [("checks.py", "2.0]])", "2.0]], 'float32')")],
        ["other_eps has inputs in single"],
    ),
    "import": (
        [("checks.py", "import numpy as np", "import nunpy as np")],
        ["checks.py, line 3: .*nunpy"],
    ),
}


def error_in(tmp_path, *changes):
    """The error of making a key, in a fork: a new Python would import everything again."""
    with ProcessPoolExecutor(1, get_context("fork"), os.chdir, [tmp_path]) as pool:
        error = pool.submit(key_of, new_lab(tmp_path / "lab", *changes)).exception()
    assert isinstance(error, LabError | cases.NeverEnds), error
    return str(error)


@pytest.mark.parametrize("kind", ERRORS)
def test_errors_are_all_listed_at_once(tmp_path, kind):
    changes, messages = ERRORS[kind]
    error = error_in(tmp_path, *changes)
    assert [message for message in messages if not re.search(message, error)] == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("solutions.yaml", '- "axis=0": ""', '- "while True: pass"'), "16: one-mean never ends"),
        (
            ("solution/scaling.py", "return X -", "while 1: pass\n    return X -"),
            "subtracts_the_mean",
        ),
        (("checks.py", "return standardise(X, e", "while 1: pass\n    return dict(e"), "other_eps"),
        (("checks.py", "import numpy as np", "while 1: print('x' * 10**6)"), "importing the"),
    ],
)
def test_code_that_never_ends_is_named(tmp_path, monkeypatch, change, message):
    monkeypatch.setattr(cases, "PATIENCE", 0.05)
    assert re.search(f"(?=.*never).*{message}", error_in(tmp_path, change))


def test_a_package_that_is_not_installed_is_named(tmp_path):
    folder = new_lab(tmp_path, ("questions.py", "QUESTIONS =", 'IMPORTS = ["nunpy"]\nQUESTIONS ='))
    with pytest.raises(LabError, match="IMPORTS has nunpy, which is not installed"):
        load(folder)


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("# BEGIN SOLUTION", ""),
        ("", "# END SOLUTION"),
        ("# BEGIN SOLUTON", "# END SOLUTON"),
        ("#begin solution", "#end solution"),
        ("# BEGIN SOLUTION", "return 2  # END SOLUTION"),
        ("# BEGIN SOLUTION", "\ndef g():\n    # END SOLUTION\n    pass"),
        ("x = 1  # SOLUTION", ""),
    ],
)
def test_a_marker_that_could_leak_an_answer_is_refused(begin, end):
    assert [*marker_errors(f'def f():\n    """Doc."""\n    {begin}\n    return 1\n    {end}\n')]


@pytest.mark.parametrize("lab", [*BUILT_IN.values(), STARTER])
def test_the_committed_key_is_fresh(lab):
    """Loading a lab makes its key again, so only git still has a stale one."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    path = (lab / KEY).relative_to(ROOT)
    start = f'{{"fingerprint":"{load(lab).fingerprint}","format":{KEY_FORMAT},'
    assert run("git", "show", f":{path}", cwd=ROOT)[: len(start)] == start, f"git add {path}"


def test_each_of_the_four_properties_catches_a_known_mistake_by_itself():
    caught = catches(load("naive-mlp"))
    assert "column-output" in caught["output_shapes"]
    assert "linear-output" in caught["probability_bounds"]
    assert "tags-no-biases" in caught["parameter_count"]
    assert "sequential-updates" in caught["simultaneous_updates"]


@pytest.mark.slow
@pytest.mark.parametrize("lab", BUILT_IN)
def test_audit_is_perfect(lab):
    passed, report = audit(load(lab), Confinement.LANDLOCK)
    assert passed, report

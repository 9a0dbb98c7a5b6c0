"""Otter's test cases decide the score."""

import pickle
import sys

import pytest
from helpers import RIGHT, naive, run
from mlp_lab.grading import scoring
from mlp_lab.lab.loading import load
from mlp_lab.otter import results

LAB = load("naive-mlp")
SLIP = naive(sigmoid="return 1 / (1 + np.exp(z))")


@pytest.fixture
def tests(tmp_path):
    for question in LAB.questions:
        (tmp_path / f"{question.id}.py").write_text(scoring.test_source(question, LAB))
    return tmp_path


def test_breaking_a_case_lowers_the_score(grade, tests):
    result, path = grade(RIGHT), tests / "train.py"
    assert '"simultaneous_updates" not in' in path.read_text()
    path.write_text(path.read_text().replace("assert ", "assert False and ", 1))
    scoring.run_tests(LAB, result, tests)
    assert results.gradescope(result)["score"] == 92


def test_otter_itself_gives_the_same_partial_credit(grade, tests):
    from otter.test_files import ExceptionTestFile

    result = grade(SLIP)
    part = result.marks[0].parts[0]
    file = ExceptionTestFile.from_file(str(tests / "sigmoid.py"))
    file.run({"marks": {"sigmoid": scoring.Verdict(part.level, tuple(part.failed))}})
    assert file.score == result.marks[0].score == 7.5


def test_the_pickle_is_otters_own(grade):
    result = grade(SLIP)
    content = results.pickled(scoring.run_tests(LAB, result), result)
    loaded = pickle.loads(content)
    assert b"mlp_lab" not in content
    assert type(loaded.get_result("sigmoid")).__module__ == "otter.test_files.exception_test"
    assert (loaded.total, loaded.possible) == (97.5, 100)
    assert "sigmoid of -z" in loaded.summary()


def test_importing_and_scoring_change_nothing_global():
    program = """
import gc, os, sys
before = dict(os.environ), gc.get_threshold()
from mlp_lab.grading import scoring
scoring.exception_test()
assert before == (dict(os.environ), gc.get_threshold())
print(sorted({"otter", "hypothesis"} & sys.modules.keys()))
"""
    assert run(sys.executable, "-c", program).strip() == "[]"

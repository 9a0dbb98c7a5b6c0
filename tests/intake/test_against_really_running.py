"""The grader gives full marks exactly where really running the code leaves right definitions."""

import json
import os
import subprocess
import sys

import dressing
import pytest
from helpers import ROOT, words


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 150), marks=pytest.mark.slow)])
def test_the_grader_agrees(grade, seeds):
    command = [sys.executable, dressing.__file__, *map(str, seeds)]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    verdicts = json.loads(subprocess.check_output(command, env=environment))
    assert {*verdicts} == {True, False}
    for seed, is_right in zip(seeds, verdicts):
        result = grade(dressing.upload(seed))
        assert not result.fault, result.fault
        assert (result.total == 100) == is_right, f"seed {seed}\n{words(result)}"

"""Gradescope's setup.sh says why it stops."""

import os
import sys

import pytest
from helpers import run, write
from mlp_lab.lab.paths import PACKAGE

PYTHON = """#!{real}
import sys
sys.version_info = (3, {minor}, 0)
print("Python 3.{minor}.0") if sys.argv[1] == "--version" else exec(sys.argv[2])
"""


@pytest.mark.parametrize("minor", [9, 15])
def test_a_python_that_is_not_supported_is_named(tmp_path, minor):
    script = (PACKAGE / "build/gradescope/setup.sh").read_text()
    python = PYTHON.format(real=sys.executable, minor=minor)
    (write(tmp_path, {"source/setup.sh": script, "python3": python}) / "python3").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.defpath}"}
    message = run("bash", tmp_path / "source/setup.sh", ok=False, env=env)
    assert f"needs Python 3.10 to 3.14, but this image has Python 3.{minor}.0" in message

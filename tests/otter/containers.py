"""Lay out and run an autograder.zip as Gradescope and `otter grade` do."""

import json
import os
import shutil
import sys

from helpers import BIN, run, unzip, write

PATH = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}


def container(root, archive, files, venv=sys.prefix):
    """What Otter's Dockerfile copies after setup.sh, and then the upload.

    Our own venv has all that setup.sh would install. The zip's engine comes before its.
    """
    unzip(archive, root / "zip")
    write(root, {"submission_metadata.json": "", "results/results.pkl": ""})
    shutil.copy(root / "zip/run_autograder", root)
    late = ("otter_config.json", "run_otter.py")
    write(root / "source", {name: (root / "zip" / name).read_bytes() for name in late})
    for name in ("files", "tests"):
        shutil.copytree(root / "zip" / name, root / "source" / name)
    shutil.rmtree(root / "zip")
    (root / "venv").symlink_to(venv)
    write(root / "submission", files)
    return root


def run_autograder(root, *prefix, ok=True):
    run(*prefix, "bash", root / "run_autograder", ok=ok)
    return json.loads((root / "results/results.json").read_text())


def otter_run(upload, archive):
    command = [sys.executable, "-m", "otter", "run", upload.name, "-a", archive]
    return run(*command, cwd=upload.parent, env=PATH)

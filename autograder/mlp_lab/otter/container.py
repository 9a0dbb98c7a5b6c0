"""Grade the one upload in Otter's folder layout: on Gradescope, `otter grade` and `otter run`."""

import json
import os
import pickle
import traceback
from contextlib import closing
from pathlib import Path
from typing import Any

from ..intake.files import Entry
from ..lab.catalogue import activate
from ..lab.loading import load
from ..marking.grades import Grade, faulted
from ..marking.grading import grade
from ..otter import results as otter_results
from ..sandbox.client import Sandbox
from ..sandbox.confine import NO_LANDLOCK, Confinement, has_landlock

PLUGIN = "mlp_lab.otter.plugin.Plugin"
SUPPORT_FOLDER = "mlp_lab_grader"
"""The zip's `files/` holds only this, which holds the package."""


def grade_alone(
    entries: list[Entry], settings: dict[str, Any], fallback: Confinement | None
) -> Grade:
    """`fallback` is the confinement to use without Landlock, if any will do."""
    lab = load(settings["lab"])
    activate(settings["lang"], lab)
    confinement = Confinement.LANDLOCK if has_landlock() else fallback
    if confinement is None:
        return faulted(lab, NO_LANDLOCK)
    try:
        with closing(Sandbox(confinement)) as sandbox:
            return grade(entries, lab, sandbox, public=True)
    except OSError:
        return faulted(lab, traceback.format_exc())


def main(root: Path) -> None:
    settings = json.loads((root / "source/otter_config.json").read_bytes())["plugins"][0][PLUGIN]
    is_root = os.geteuid() == 0
    if is_root:  # the metadata holds earlier results, hidden ones included
        for path in map(
            root.joinpath, ("source", "results", "submission", "submission_metadata.json")
        ):
            if path.exists():
                os.chown(path, 0, 0)
                path.chmod(0o700)
    lab = load(settings["lab"])
    fallback = Confinement.OTHER_USER if is_root else None
    result = grade_alone([Entry("", root / "submission")], settings, fallback)
    results = otter_results.grading_results(lab, result)
    data = otter_results.gradescope(results, result, settings["practice"])
    if result.fault:
        print(result.fault)
        results = otter_results.test_files().GradingResults.without_results(
            RuntimeError(result.fault)
        )
    (root / "results/results.pkl").write_bytes(pickle.dumps(results))
    partial = root / "results/results.partial"
    partial.write_text(json.dumps(data, indent=1))
    partial.replace(root / "results/results.json")

"""Lets `otter run` use the engine, in place of running the upload in Otter's own kernel."""

import pickle
import shutil
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError

from ..intake.files import Entry
from .container import SUPPORT_FOLDER, Autograder

EMPTY_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'


class Plugin(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        """Grade the upload, then leave Otter an empty file to run, and nothing else."""
        chosen = Path(self.submission_path)
        paths = sorted(chosen.parent.iterdir())
        otters = (SUPPORT_FOLDER, "tests", "__init__.py")
        entries = [Entry(path.name, path) for path in paths if path.name not in otters]
        # Not the copy of its files that Otter puts beside the upload, which could replace them.
        autograder = Autograder(Path(config.autograder_dir) / "source")
        grade = autograder.grade(entries, fallback=None)
        if grade.fault:
            raise OtterRuntimeError(
                f"The grader failed; the upload is not at fault.\n{grade.fault}"
            )
        self.results = pickle.loads(autograder.otter_results(grade))
        for path in paths:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        (chosen.parent / "tests").mkdir()
        chosen.write_text(EMPTY_NOTEBOOK if chosen.suffix == ".ipynb" else "")

    def after_grading(self, results: Any) -> None:
        vars(results).update(vars(self.results), notebook=results.notebook)

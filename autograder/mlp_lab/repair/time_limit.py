"""The processor time that one upload may take."""

import time

from ..sandbox.client import Sandbox

UPLOAD_SECONDS = 45
"""Counts bound each search. This is for very slow code, so that any upload ends in 3 minutes."""


class Deadline:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.end = sandbox.cpu_seconds + time.process_time() + UPLOAD_SECONDS
        self.was_met = False
        """Whether a search has been cut short by a clock."""

    @property
    def left(self) -> float:
        return self.end - self.sandbox.cpu_seconds - time.process_time()

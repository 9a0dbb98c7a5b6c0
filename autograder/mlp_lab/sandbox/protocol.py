"""What the grader and a worker tell each other. Requests are pickled; replies are lines of JSON."""

import struct
from dataclasses import dataclass, field
from typing import NamedTuple

from ..intake.places import Unit

REPLY = struct.Struct("id")
"""The zygote's answer: a worker's pid, or its exit code and CPU seconds."""


@dataclass
class StandIns:
    """The right versions of a question's prerequisites, where the student's are wrong."""

    source: str = ""
    """The skeleton, with only the question's prerequisites filled in."""
    names: list[str] = field(default_factory=list)
    """The definitions that replace the student's."""
    safe_to_run: list[str] = field(default_factory=list)
    """Those whose wrong version is safe to run beside the right one."""
    menders: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The source and name of each `Part.mend`, which corrects what a wrong method stored."""


class CompiledStep(NamedTuple):
    """One top-level statement of the upload."""

    module: str
    code: bytes
    cell: Unit | None
    """None in a plain script."""
    replaces: int | None
    """The first step that wrote a name which this one defines again."""


@dataclass
class Load:
    """The upload. The worker reports ["started", step] before each step, ["failed", step, line,
    exception, message] after a failure, and ["loaded"] at the end."""

    steps: dict[int, CompiledStep]
    modules: list[str]
    packages: set[str]
    entry_points: list[str]
    units: set[str]
    graded: list[str]
    checked_names: list[str]
    data_files: dict[str, bytes]
    """The handout's, by their paths in it."""
    given: dict[str, str]
    """The source of the given methods, for a class that has lost one."""
    stand_ins: StandIns
    imports: tuple[str, ...]
    as_main: bool
    bound: set[str]
    """Every name that the upload binds, with "*" if it imports names that it does not spell."""
    saved_errors: dict[Unit, str]
    """The exception that each cell raised when the student last ran it."""

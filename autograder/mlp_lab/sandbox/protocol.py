"""What the grader sends to a worker. It is pickled; what comes back is lines of JSON."""

import struct
from dataclasses import dataclass, field
from typing import Any

REPLY = struct.Struct("id")
"""The zygote's answer: a worker's pid, or its exit code and CPU seconds."""


@dataclass
class StandIns:
    source: str = ""
    """The skeleton, with only the question's prerequisites filled in."""
    names: list[str] = field(default_factory=list)
    """The definitions that replace the student's."""
    shadowed: list[str] = field(default_factory=list)
    """Those whose wrong version is safe to run beside the right one."""
    menders: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For some of them, the source and the name of a `Part.mend`."""


@dataclass
class Load:
    """Answered by `[step]` before each step, `[step, line, reason]` if it fails, then `[]`."""

    steps: dict[int, tuple[str, bytes]]
    """The module and the marshalled code of each statement."""
    modules: list[str]
    packages: set[str]
    entry_points: list[str]
    units: set[str]
    graded: list[str]
    given: dict[str, str]
    """The source of the given methods, for a class that has lost one."""
    stand_ins: StandIns


@dataclass
class Run:
    """Answered by whether `name` is defined, then, if it is, by one outcome for each call."""

    name: str
    calls: list[tuple[str, dict[str, Any]]]

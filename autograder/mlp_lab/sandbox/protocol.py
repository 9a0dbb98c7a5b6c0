"""What the grader and a worker tell each other. Requests are pickled; replies are lines of JSON."""

import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..intake.places import Unit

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
    """Answered by `Started` before each step, `Failed` after one that fails, then `Loaded`."""

    steps: dict[int, CompiledStep]
    modules: list[str]
    packages: set[str]
    entry_points: list[str]
    units: set[str]
    graded: list[str]
    given: dict[str, str]
    """The source of the given methods, for a class that has lost one."""
    stand_ins: StandIns
    imports: tuple[str, ...]
    as_main: bool
    bound: set[str]
    """Every name that the upload binds, with "*" if it imports names that it does not spell."""
    saved_errors: dict[Unit, str]
    """The exception that each cell raised when the student last ran it."""


@dataclass
class Confined:
    """A worker's first words."""


@dataclass
class Started:
    step: int


@dataclass
class Failed:
    step: int
    line: int
    """That of the statement inside the step that failed, or 0 for the step itself."""
    error: str
    """The exception's type."""
    message: str


@dataclass
class Loaded:
    """Every step has been tried."""


Report = Confined | Started | Failed | Loaded
REPORTS = {kind.__name__: kind for kind in (Confined, Started, Failed, Loaded)}


def pack(report: Report) -> dict[str, Any]:
    return {"is": type(report).__name__, **vars(report)}


def unpack(data: Any) -> Report | None:
    """The data may be forged, so its fields may be of any type. None if it is no report."""
    try:
        return REPORTS[data["is"]](**{key: data[key] for key in data if key != "is"})
    except (KeyError, TypeError):
        return None

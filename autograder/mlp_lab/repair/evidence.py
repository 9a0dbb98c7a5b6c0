"""What a search finds out about a wrong definition."""

from dataclasses import dataclass, field, replace

from ..checks.naming import GENERAL_MISTAKES, Finding
from ..intake.places import Place

MOST_LINES = 2


@dataclass
class Evidence:
    places: list[Place] = field(default_factory=list)
    """The lines where an edit was confirmed to make everything pass."""
    fix: str = ""
    is_missing: bool = False
    """Whether the fix adds a statement."""
    earns: bool = False
    """False too where the fix would be the whole answer, or picks among several."""
    near: bool = False
    """Whether an edit mends the first check to fail, though not everything."""
    steps: float = 0
    """The share of the reference's steps that the code reaches."""
    repaired: Finding | None = None
    """For code that does not run: what is still wrong once it does."""


def borne_out(finding: Finding, evidence: Evidence) -> Finding:
    """The finding, without a name that the fix does not bear out.

    A mistake that gives the very same wrong values is what the fix undoes. A slip that gives only
    some of them, or one that only raises, or says only that nothing happens, may be anything.
    """
    mistake = finding.mistake
    if not (evidence.places and mistake) or mistake in GENERAL_MISTAKES or mistake.told_by:
        return finding
    only_raises = all(failure.how == "raised" for failure in finding.failures)
    is_partial_slip = finding.partial and mistake.cost == "slip"
    if is_partial_slip or only_raises or mistake.cost == "unpriced":
        return replace(finding, mistake=None)
    return finding

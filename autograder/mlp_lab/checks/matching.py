"""Recognise a known mistake: it is one that goes wrong in the very same way, case by case."""

import zlib
from collections.abc import Collection, Sequence

import numpy as np

from .compare import Failure, close, lines_allowed, tolerances
from .model import Fingerprint, Mistake, Part

# Errors are often round numbers, which would sit on the very edge between two roundings.
OFF_ROUND = 1.0471975511965976
LEVELS = 4096


def four_digits(numbers: np.ndarray) -> bytes:
    """Return the numbers to about four digits, so that the order of additions does not show."""
    with np.errstate(all="ignore"):
        fractions, exponents = np.frexp(np.nan_to_num(numbers * OFF_ROUND, nan=1e300))
    return (np.rint(fractions * LEVELS).astype("<i8") + 4 * LEVELS * exponents).tobytes()


def failure_digest(failure: Failure) -> str:
    actual, expected = failure.actual, failure.case.expected
    if actual.error:
        shown = actual.error.type_name.encode()
    elif failure.how == "lines" and expected:  # the wording is free, so the count tells little
        shown = b"fewer" if actual.lines < lines_allowed(expected).start else b"more"
    elif failure.how == "value" and expected:
        numbers = actual.numbers
        if numbers.size == expected.numbers.size:  # the errors, since they may be tiny
            right = close(expected.numbers, numbers, tolerances(failure.check, expected))
            with np.errstate(all="ignore"):
                numbers = np.where(right, 0, numbers - expected.numbers)
        shown = actual.form.encode(errors="replace") + four_digits(numbers)
    else:
        shown = failure.how.encode()
    return f"{zlib.crc32(shown) % 2**16:x}"


def fingerprint(failures: Sequence[Failure]) -> Fingerprint:
    found: Fingerprint = {}
    for failure in failures:
        check = failure.check
        digests = found.setdefault(check.name, [""] * len(check.cases))
        if failure.case in check.cases:  # not one that a live search found
            digests[check.cases.index(failure.case)] = failure_digest(failure)
    return found


def same_on(checks: Collection[str], theirs: Fingerprint, known: Fingerprint) -> bool:
    """True if both fail some of these checks, and each of them alike."""
    fails = any(name in known for name in checks)
    return fails and all(theirs.get(name) == known.get(name) for name in checks)


def exact_matches(part: Part, theirs: Fingerprint) -> set[str]:
    """Return the mistakes that fail alike. How one breaks a property depends on style."""
    compared = [check.name for check in part.checks if check.kind != "holds"]
    return {id for id, known in part.known if same_on(compared, theirs, known)}


def told_matches(part: Part, theirs: Fingerprint, mistakes: dict[str, Mistake]) -> set[str]:
    """Return the mistakes that one check is enough to recognise."""
    return {id for id, known in part.known if same_on([mistakes[id].told_by], theirs, known)}


def core_matches(part: Part, theirs: Fingerprint) -> set[str]:
    """Return the mistakes that match on the central idea, though something else is wrong too."""
    core = [check.name for check in part.checks if check.core and check.kind != "holds"]
    return {id for id, known in part.known if same_on(core, theirs, known)}

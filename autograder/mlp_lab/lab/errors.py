"""Report the errors in a lab's files, or in a course's."""

import difflib
from collections.abc import Iterable


class LabError(Exception):
    """Each line of the message names a file and a cause."""


def refuse(errors: Iterable[str]) -> None:
    """Raise one LabError that lists all the errors, if there are any."""
    if found := [*dict.fromkeys(errors)]:
        raise LabError("\n".join(found))


def suggestion(wrong: str, known: Iterable[str]) -> str:
    closest = difflib.get_close_matches(wrong, [*known], n=1)
    return f" Did you mean {closest[0]!r}?" if closest else ""

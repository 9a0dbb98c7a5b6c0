"""How a slip of a lab's author is reported."""

import difflib
from collections.abc import Iterable


class LabError(Exception):
    """Each line of the message names a file and a cause."""


def refuse(slips: Iterable[str]) -> None:
    """Raise all of them at once, if there are any."""
    if found := [*dict.fromkeys(slips)]:
        raise LabError("\n".join(found))


def suggestion(wrong: str, known: Iterable[str]) -> str:
    closest = difflib.get_close_matches(wrong, [*known], n=1)
    return f" Did you mean {closest[0]!r}?" if closest else ""

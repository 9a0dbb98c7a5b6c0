"""Read the dates that platforms write, in English or French."""

import re
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

from .names import words

# Brightspace writes 1:20 as `120`, and French writes 21:30 as `21 h 30`.
CLOCK = re.compile(
    r"\b(?P<year>\d{4})\D+(?P<hour>\d\d?)\s?[:h_.-]?\s?(?P<minute>\d\d)(:\d\d)?"
    r"\s*((?P<half>[ap])\.?\s?m\.?)?$",
    re.IGNORECASE,
)
ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T-](\d\d)[:-](\d\d)(?:[:-](\d\d))?[.\d]* ?(Z|[+-]\d\d:\d\d)?")


@cache
def months() -> dict[str, int]:
    return {
        words(name)[0]: number
        for language in ("en", "fr", "fr_CA")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()  # type: ignore[arg-type]
    }


def moment(text: str) -> datetime | None:
    """Return the date and time, or None. One that reads two ways, as 01-02-2026, is None."""
    try:
        if iso := ISO.fullmatch(text):
            day, hour, minute, second, zone = iso.groups("")
            zone = zone.replace("Z", "+00:00")
            return datetime.fromisoformat(f"{day} {hour}:{minute}:{second or '00'}{zone}")
        return written_out(text)
    except ValueError:
        return None


def written_out(text: str) -> datetime | None:
    """Return a date that names its month, as `15 janv. 2026 14 h 05` does, or None."""
    clock = CLOCK.search(text)
    if not clock:
        return None
    before = words(text[: clock.start()])
    days = [int(word) for word in before if word.isdecimal()]
    named = [months()[word] for word in before if word in months()]
    if len(days) != 1 or not named:
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] in "pP" else 0)
    # The last that is named, because `mar.` may be a French Tuesday.
    return datetime(int(clock["year"]), named[-1], days[0], hour, int(clock["minute"]))

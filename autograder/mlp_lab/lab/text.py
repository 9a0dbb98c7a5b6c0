"""Turn the bytes of a file that someone saved into text."""

import math

import charset_normalizer

USUAL = ["ascii", "utf_8", "cp1252", "latin_1"]  # the last reads any bytes at all
WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]


def rank(reading: charset_normalizer.CharsetMatch) -> int:
    """Put the usual encodings first. The library's own order mistakes some files of a few words."""
    is_usual = reading.encoding in USUAL and "\0" not in str(reading)
    return USUAL.index(reading.encoding) if is_usual else len(USUAL)


def decoded(content: bytes) -> str:
    """Return the text of a file in UTF-8, 16 or 32, or as Windows saves it."""
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=USUAL + WIDE, threshold=math.inf, preemptive_behaviour=False
    )
    return str(min(readings, key=rank))

"""Turn the bytes of a file that someone saved into text."""

import math

import charset_normalizer

UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Listing ASCII makes the library settle on UTF-8 whenever that reads well. Latin-1 reads any
# bytes at all, so there is always an answer.
ENCODINGS = ["ascii", *UNICODE, "cp1252", "latin_1"]


def decoded(content: bytes) -> str:
    """Return the text of a file in UTF-8, 16 or 32, or as Windows saves it."""
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return str(readings.best())

"""Turn the bytes of a file that someone saved into text."""

import json


def decoded(content: bytes) -> str:
    """Text in UTF-8, 16 or 32, or else as Windows saves it."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")

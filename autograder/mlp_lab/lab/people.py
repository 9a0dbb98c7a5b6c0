"""Compare a student's name or id with what a person typed for it."""

import re
import unicodedata


def folded(text: str) -> str:
    """Without case or accents, so that É sorts beside E."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def plain_name(text: str) -> str:
    """Only its words, and none of the leading zeros that a spreadsheet drops from an id."""
    return " ".join(re.findall(r"[^\W_]+", folded(text).lstrip("'#0")))


def spellings(typed: str) -> set[str]:
    """The plain names that it may mean: the surname may come first, and Canvas joins the words."""
    words = plain_name(typed).split()
    if any(word.isdigit() for word in words):
        return {plain_name(typed)}
    orders = [words[start:] + words[:start] for start in range(len(words))]
    return {gap.join(order) for order in orders for gap in (" ", "")}

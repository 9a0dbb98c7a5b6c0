"""Find people by a name or an id, as someone typed it. Names match whole, or not at all."""

import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import Generic, TypeVar

Item = TypeVar("Item")
UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def folded(text: str) -> str:
    """Return the text without case or accents, so that É sorts beside E."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(UNACCENTED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(100_000)
def plain_name(text: str) -> str:
    """Return its words alone, less the leading zeros that a spreadsheet drops from an id."""
    letters = folded(text).lstrip("'#0")
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return " ".join("".join(kept).split())


def given_name_first(name: str) -> str:
    """Return `Ann Lee` for `Lee, Ann`."""
    last, _comma, first = name.partition(",")
    return f"{first} {last}".strip()


def spellings(name: str) -> list[str]:
    """Return its other spellings: the surname may come first, and Canvas joins the words."""
    words = plain_name(name).split()
    if "@" in name or any(word.isdigit() for word in words):
        return []
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


class Directory(Generic[Item]):
    """People, or whatever stands for them, by each of their names and ids."""

    def __init__(self) -> None:
        self.exact: dict[str, list[Item]] = defaultdict(list)
        self.loose: dict[str, list[Item]] = defaultdict(list)

    def add(self, item: Item, *names: str) -> None:
        for name in filter(plain_name, names):
            self.exact[plain_name(given_name_first(name))].append(item)
            for spelling in spellings(name):
                self.loose[spelling].append(item)

    def find(self, typed: str) -> list[Item]:
        """Return all who have this name or id or, if nobody has, another spelling of it."""
        found = self.exact.get(plain_name(given_name_first(typed)))
        found = found or [item for each in spellings(typed) for item in self.loose.get(each, ())]
        return [*dict.fromkeys(found)]

"""The language of everything that people read. Words stay data until they are shown."""

from dataclasses import dataclass, field
from typing import Any

DECIMAL_MARKS = {"en": ".", "fr": ","}

active = "en"
translations: dict[str, str] = {}


def use(lang: str, catalogue: dict[str, str]) -> None:
    global active, translations
    active, translations = lang, catalogue


def _(text: str) -> str:
    return translations.get(text, text)


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated when it is shown."""
    return text


def rounded(points: float) -> float:
    """Round to two decimals, halves up, whichever float stands for the half."""
    return round(points + 1e-9, 2)


def number(value: float) -> str:
    """Return points or seconds as the active language writes them."""
    return f"{rounded(value):g}".replace(".", DECIMAL_MARKS.get(active, "."))


@dataclass(frozen=True)
class Message:
    """A sentence in no language yet: `str` translates it, and fills in its values."""

    template: str
    values: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        shown = {k: number(v) if isinstance(v, float) else v for k, v in self.values.items()}
        # A lab's rules have no values, and may hold braces.
        return _(self.template).format(**shown) if shown else _(self.template)


def say(template: str, /, **values: Any) -> Message:
    return Message(template, values)

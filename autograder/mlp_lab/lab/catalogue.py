"""Load the translations: each folder of the engine has its own, and so has each lab."""

from functools import cache
from pathlib import Path

from ..checks import language
from .lab import Lab
from .paths import PACKAGE


@cache
def read(path: Path) -> dict[str, str]:
    """Return the finished entries of a gettext catalogue."""
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        entries = read_po(file)
    return {str(e.id): str(e.string) for e in entries if e.id and e.string and not e.fuzzy}


@cache
def translations(lang: str, lab: Lab) -> dict[str, str]:
    paths = sorted([*PACKAGE.glob(f"*/{lang}.po"), *PACKAGE.glob(f"*/*/{lang}.po")])
    if f"{lang}.po" in lab.files:
        paths.append(lab.files[f"{lang}.po"])
    return {text: translation for path in paths for text, translation in read(path).items()}


def activate(lang: str, lab: Lab) -> None:
    """Show every text in this language from now on."""
    language.use(lang, translations(lang, lab))

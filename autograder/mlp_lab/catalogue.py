"""Load a language's gettext catalogue. `shipping.messages` lists what it must hold."""

import gettext
import io
from collections.abc import Collection
from functools import cache
from typing import Any

from .kit import language
from .solution_text import PACKAGE

LANGUAGES = ["en", *sorted(path.stem for path in (PACKAGE / "locale").glob("*.po"))]


def read(lang: str) -> Any:
    from babel.messages.pofile import read_po

    with (PACKAGE / "locale" / f"{lang}.po").open("rb") as file:
        return read_po(file)


def compiled(lang: str, only: Collection[str] | None = None) -> bytes:
    """The catalogue as a .mo file, which needs nothing but the standard library."""
    from babel.messages.mofile import write_mo

    catalogue, file = read(lang), io.BytesIO()
    for id in [m.id for m in catalogue if m.id and only is not None and m.id not in only]:
        catalogue.delete(id)
    write_mo(file, catalogue)
    return file.getvalue()


@cache
def translations(lang: str) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(compiled(lang)))


def activate(lang: str) -> None:
    language.use(translations(lang))

"""Gather the texts of a lab that students read, and keep its catalogues in step with them."""

import io
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import PoFileError, read_po, write_po

from ..lab import catalogue
from ..lab.errors import LabError
from ..lab.lab import Lab
from ..lab.loading import text_in
from ..lab.markers import prose_for_students
from ..lab.paths import PACKAGE
from .notebook import guide_cells
from .translation import in_code, in_prose

HEADER = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
MOST_LISTED = 10


def in_python(source: bytes) -> Iterator[str]:
    """Yield the texts that Python code marks for translation."""
    marks = {"_": None, "N_": None, "say": None}
    return (str(found[1]) for found in extract("python", io.BytesIO(source), marks))


def texts(lab: Lab) -> list[str]:
    """Return a lab's texts in reading order, with the solution's: a course may give that out."""
    found: list[str] = []

    def collect(text: str) -> str:
        found.append(text)
        return text

    guide_cells(lab, collect)
    in_prose(prose_for_students(lab, "rules.md"), collect)
    in_code(lab.solution, collect)
    for name, path in lab.files.items():
        if name.endswith(".py"):
            found += in_python(path.read_bytes())
    found += lab.texts
    return [*dict.fromkeys(found)]


def update(path: Path, wanted: list[str]) -> list[str]:
    """Give the catalogue an entry for each text, and return those that await a translation.

    No translation is lost: that of a reworded text is marked fuzzy, and an unused one obsolete.
    A catalogue that has all its entries is left as it is.
    """
    try:
        entries = read_po(io.StringIO(text_in(path)), abort_invalid=True)
    except (PoFileError, LabError) as error:
        raise LabError(f"{path} is not a gettext catalogue in UTF-8: {error}") from error
    if any(text not in entries for text in wanted):
        needed = Catalog()
        for text in wanted:
            needed.add(text)
            if text in entries.obsolete and text not in entries:
                entries[text] = entries.obsolete.pop(text)
        entries.update(needed)
        entries.obsolete = {id: entry for id, entry in entries.obsolete.items() if entry.string}
        content, draft = io.BytesIO(), path.with_name(f".{path.name}")
        write_po(content, entries, width=100, omit_header=True)
        with suppress(OSError):  # a lab that may only be read still builds
            draft.write_bytes(HEADER + content.getvalue())
            draft.replace(path)
    return [text for text in wanted if not entries[text].string or entries[text].fuzzy]


def refresh(lab: Lab) -> list[str]:
    """Update the lab's catalogues, and return lines that tell staff what is untranslated."""
    lines = []
    for lang in lab.languages[1:]:
        shared = {text for po in PACKAGE.glob(f"*/{lang}.po") for text in catalogue.read(po)}
        path = lab.files[f"{lang}.po"]
        if missing := update(path, [text for text in texts(lab) if text not in shared]):
            lines.append(f"Untranslated or fuzzy in {path}, so left in English: {len(missing)}")
            lines += [f"  {textwrap.shorten(text, 90)}" for text in missing[:MOST_LISTED]]
    return lines

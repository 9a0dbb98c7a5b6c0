"""`python -m mlp_lab.shipping.refresh` rewrites the generated files that are committed."""

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from .. import catalogue
from ..content import load
from ..solution_text import PACKAGE, ROOT, modules
from .messages import everything
from .skeleton import script


def main() -> None:
    for module in modules():
        (ROOT / "student" / f"{module}.py").write_text(script(load(module)), encoding="utf-8")
    messages = everything()
    for lang in catalogue.LANGUAGES[1:]:
        old = catalogue.read(lang)
        new = Catalog(lang, header_comment="# What students read.", fuzzy=False)
        new.mime_headers = old.mime_headers
        for id in messages:
            # Babel takes any % for a placeholder; ours are in braces, which a test compares.
            new.add(id, old[id].string if id in old else "").flags.clear()
        with (PACKAGE / "locale" / f"{lang}.po").open("wb") as file:
            write_po(file, new, width=100)
        print(f"{lang}.po: {sum(not message.string for message in new)} texts to translate")


if __name__ == "__main__":
    main()

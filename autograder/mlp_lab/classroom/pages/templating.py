"""Fill in a page's template, and what all the pages share."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...checks import language
from ...checks.feedback import Block, as_html
from ...checks.outcome import printable
from ...grading.grades import PartMark
from ...lab.lab import Lab

FOLDER = Path(__file__).parent / "templates"


def unquoted(part: PartMark) -> list[Block]:
    """Return a function's feedback without the faulty lines, which its listing shows."""
    numbered = [(e, enumerate(e.lines, e.first)) for e in part.code]
    faulty = {line.strip() for e, lines in numbered for number, line in lines if number in e.faulty}
    blocks: list[Block] = []
    for block in part.blocks:
        if block.kind != "code" or str(block.text).strip() not in faulty:
            blocks.append(block)
        elif blocks and (sentence := str(blocks[-1].text)).endswith(":"):
            blocks[-1] = Block(blocks[-1].kind, sentence[:-1].rstrip() + ".")
    return blocks


TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
TEMPLATES.globals.update(_=language._)
TEMPLATES.filters.update(
    points=lambda number: "–" if number is None else language.number(number),
    blocks=lambda blocks: Markup(as_html(blocks)),
    printable=lambda text: printable(str(text), 2000),
    unquoted=unquoted,
)


def write_page(path: Path, template: str, lab: Lab, *scripts: str, **values: Any) -> None:
    """Write a page in the active language. Its policy lets no script run but these."""
    script = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in scripts)
    page = TEMPLATES.get_template(template).generate(
        lab=lab,
        lang=language.active,
        title=lab.course.title.get(language.active, lab.name),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(page)

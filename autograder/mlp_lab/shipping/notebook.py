"""The guided notebook: a lab's guide, with the skeleton's stubs put in their places."""

import ast
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..lab.lab import Lab
from ..lab.places import ROOT
from ..lab.solution import definitions, text_of
from ..selfcheck.language import _
from .skeleton import Translate, rules, terms, translated

Cell = nbformat.NotebookNode
GUIDES = ROOT / "student/guides"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def stub(lab: Lab, name: str) -> str:
    """A method stands on its own, and is then attached to its class."""
    source = lab.skeleton()
    text = textwrap.dedent(text_of(source, name))
    return f"{text}\n\n{name} = {name.rpartition('.')[2]}" if "." in name else text.rstrip()


def given_class(lab: Lab) -> str:
    source = lab.skeleton()
    node = next(node for node in ast.parse(source).body if isinstance(node, ast.ClassDef))
    text = ast.get_source_segment(source, node) or ""
    for name in definitions(source).keys() & lab.graded_names:
        text = (text + "\n").replace("\n" + text_of(source, name), "").rstrip()
    return text


def expanded(lab: Lab, code: str, translate: Translate) -> Iterator[Cell]:
    """A cell that is just `INSERT something` stands for cells that come from elsewhere."""
    what = code.removeprefix("INSERT ")
    questions = {question.id: question for question in lab.questions}
    if what == code:
        sources = [code]
    elif what.endswith(".md"):
        yield from cells(lab, GUIDES / what, translate)
        return
    elif what == "rules":
        yield new_markdown_cell("\n".join(f"- {paragraph}" for paragraph in rules(translate)))
        return
    elif what == "imports":
        sources = ["\n".join(re.findall(r"(?m)^(?:import|from) .*", lab.skeleton()))]
    elif what == "class":
        sources = [given_class(lab)]
    else:
        yield new_markdown_cell(f"> {terms(questions[what])}")
        sources = [
            *(stub(lab, part.name) for part in questions[what].parts),
            f'grader.check("{what}")',
        ]
    yield from (new_code_cell(translated(source, translate)) for source in sources)


def cells(lab: Lab, guide: Path, translate: Translate) -> Iterator[Cell]:
    for cell in jupytext.read(guide, fmt="md").cells:
        if cell.cell_type == "code":
            yield from expanded(lab, cell.source, translate)
        else:
            paragraphs = cell.source.split("\n\n")
            prose = (text if text.startswith("$$") else translate(text) for text in paragraphs)
            yield new_markdown_cell("\n\n".join(prose))


def notebook(lab: Lab, translate: Translate = _) -> str:
    guide = cells(lab, lab.files["guide.md"], translate)
    numbered = [Cell(cell, id=f"cell-{number}") for number, cell in enumerate(guide)]
    return nbformat.writes(new_notebook(cells=numbered, metadata={"kernelspec": KERNEL}))

"""A lab's guide: as a notebook with the stubs in their places, and as a page beside the script."""

import ast
import re
from collections.abc import Iterator

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..checks import language
from ..checks.language import _, say
from ..checks.model import Question
from ..checks.statements import IMPORTS
from ..intake.answers import PARTNERS, prompts_of
from ..lab.errors import LabError
from ..lab.lab import Lab
from ..lab.markers import prose_for_students
from .skeleton import Piece, pieces, source
from .terms import answer_place, course_lines, quoted, rules, shared_text, template_text, terms
from .translation import Translate, in_code, in_prose

Cell = nbformat.NotebookNode
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
LOCKED = {"editable": False, "deletable": False}
MARKDOWN = {"extension": ".md", "split_at_heading": True}
GRADER = "from selfcheck.notebook import Notebook\n\ngrader = Notebook()"
INSERT = re.compile(r"\s*INSERT +(answer +\S+|\S+)\s*")


def marker(lab: Lab) -> str:
    """Return the name of the empty file by which a notebook tells its handout from another."""
    return f"selfcheck/{lab.module}-{language.active}"


def guide_cells(lab: Lab, translate: Translate = _) -> list[Cell]:
    """Return the cells of the lab's guide.md, if it has one."""
    return [
        new_code_cell(in_code(cell.source, translate))
        if cell.cell_type == "code"
        else new_markdown_cell(in_prose(cell.source, translate))
        for cell in jupytext.reads(prose_for_students(lab, "guide.md"), MARKDOWN).cells
        if cell.source
    ]


def opening(lab: Lab, cells: list[Cell]) -> list[Cell]:
    """Return the first cell: the title that it takes from `cells`, or else one that it makes."""
    if cells and cells[0].cell_type == "markdown" and not cells[0].source.startswith("##"):
        text = cells.pop(0).source
    else:
        docstring = ast.get_docstring(ast.parse(source(lab))) or lab.name
        title, _newline, rest = docstring.partition("\n")
        text = f"# {title.removesuffix('.')}\n{rest}"
    course = [re.sub(r"([\\`*_<\[$#])", r"\\\1", str(line)) for line in course_lines(lab)]
    return [new_markdown_cell("\n\n".join([*(f"**{line}**" for line in course), text]))]


class ForNotebook:
    """Makes the cells that hold code. Each piece of the skeleton is placed once, in order."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.left = lab, pieces(lab)
        self.names = {piece.name for piece in self.left}
        self.imports = [piece for piece in self.left if isinstance(piece.node, IMPORTS)]

    def introduction(self) -> Iterator[Cell]:
        yield new_markdown_cell(shared_text(self.lab, "introduction.md"))
        comment = _("Move to the handout's folder, if the kernel started above it.")
        find = template_text("find_handout.txt").format(comment=comment, marker=marker(self.lab))
        yield new_code_cell(f"{find}\n{GRADER}")
        yield from self.place(self.imports)

    def place(self, wanted: list[Piece]) -> Iterator[Cell]:
        self.left = [piece for piece in self.left if piece not in wanted]
        if any(name.startswith(f"{piece.name}.") for piece in wanted for name in self.names):
            yield new_markdown_cell(shared_text(self.lab, "class.md"))
        if wanted:
            yield new_code_cell("\n".join(piece.code for piece in wanted).strip())

    def through(self, name: str) -> Iterator[Cell]:
        """Place the definition `name`, after the given code that comes before it."""
        for index, piece in enumerate(self.left):
            if piece.name == name:
                before = [p for p in self.left[:index] if p.name not in self.lab.graded_names]
                yield from self.place(before)
                yield from self.place([piece])
                return

    def question(self, question: Question) -> Iterator[Cell]:
        yield new_markdown_cell(f"> {terms(self.lab, question)}")
        for part in question.parts:
            # A method has no cell of its own if its class stays whole.
            name = part.name if part.name in self.names else part.name.partition(".")[0]
            yield from self.through(name)
        if question.id not in self.lab.given:
            yield new_code_cell(f'grader.check("{question.id}")')

    def answer(self, id: str) -> Iterator[Cell]:
        label, placeholder = answer_place(self.lab, id)
        yield new_markdown_cell(f"> {label} <!-- [answer: {id}] -->", metadata=LOCKED)
        yield new_markdown_cell(f"*{placeholder}*")

    def ending(self) -> Iterator[Cell]:
        yield from self.place(self.left)
        yield new_markdown_cell(shared_text(self.lab, "ending.md"))
        yield new_code_cell("grader.check_all()")


class ForScript(ForNotebook):
    """Makes the cells of GUIDE.md, which point to the script instead of holding its code."""

    def introduction(self) -> Iterator[Cell]:
        yield new_markdown_cell(shared_text(self.lab, "introduction_script.md"))
        code = "\n".join(piece.code for piece in self.imports).strip()
        yield new_code_cell(f"{code}\nfrom {self.lab.module} import *\n{GRADER}".strip())

    def place(self, wanted: list[Piece]) -> Iterator[Cell]:
        yield from ()

    def question(self, question: Question) -> Iterator[Cell]:
        yield new_markdown_cell(f"> {terms(self.lab, question)}")
        if question.id not in self.lab.given:
            task = say(
                "Fill in {names} in `{module}.py`, then run `pytest -k {question}`.",
                names=quoted([part.name for part in question.parts]),
                module=self.lab.module,
                question=question.id,
            )
            yield new_markdown_cell(str(task))

    def answer(self, id: str) -> Iterator[Cell]:
        where = say("Its place is in `{module}.py`.", module=self.lab.module)
        yield new_markdown_cell(f"> {answer_place(self.lab, id)[0]} {where}")

    def ending(self) -> Iterator[Cell]:
        yield new_markdown_cell(shared_text(self.lab, "ending_script.md"))


def assembled(lab: Lab, code: ForNotebook) -> Iterator[Cell]:
    """Yield the guide's cells, with each `INSERT` replaced by what `code` makes for it."""
    cells, questions = guide_cells(lab), {question.id: question for question in lab.questions}
    yield from opening(lab, cells)
    if lab.course.group_size > 1:
        yield from code.answer(PARTNERS)
    yield from code.introduction()
    answers = iter(prompts_of(lab))
    for cell in cells:
        if cell.cell_type != "code" or not (insert := INSERT.fullmatch(cell.source)):
            yield cell
        elif insert[1] in questions:
            yield from code.question(questions.pop(insert[1]))
        elif insert[1].split()[0] == "answer":
            yield from code.answer(next(answers))
        elif insert[1] in code.names - {*lab.graded_names}:
            yield from code.through(insert[1])
        else:
            raise LabError(
                f"{lab.files['guide.md']}: `INSERT {insert[1]}` must name `answer`, a given "
                f"definition, or a question not yet inserted ({', '.join(questions)})."
            )
    for question in questions.values():  # those that the guide leaves out
        yield new_markdown_cell(f"## `{question.id}`")
        yield from code.question(question)
    yield from code.ending()
    listed = "\n".join(f"- {rule}" for rule in rules(lab))
    yield new_markdown_cell("## " + _("The rules in full") + f"\n\n{listed}")


def notebook(lab: Lab) -> str:
    cells = assembled(lab, ForNotebook(lab))
    numbered = [Cell(cell, id=f"cell-{number}") for number, cell in enumerate(cells)]
    return nbformat.writes(new_notebook(cells=numbered, metadata={"kernelspec": KERNEL}))


def guide(lab: Lab) -> str:
    blocks = [
        f"```python\n{cell.source}\n```" if cell.cell_type == "code" else cell.source
        for cell in assembled(lab, ForScript(lab))
    ]
    return "\n\n".join(blocks) + "\n"

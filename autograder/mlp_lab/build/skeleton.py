"""The skeleton that students fill in: as one script, and in pieces for a notebook's cells."""

import ast
import builtins
import re
import textwrap
from dataclasses import dataclass

from ..checks.language import _
from ..checks.statements import names_bound
from ..intake.answers import END, PARTNERS, prompts_of
from ..lab.lab import Lab
from ..lab.solution import text_of
from .terms import answer_place, course_lines, rules, shared_text, terms
from .translation import in_code

MARKER = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n", re.MULTILINE)
# A bare super(), a private name or a property's setter.
ONLY_IN_A_CLASS = re.compile(r"\bsuper\(\)|\.__\w*[^_\W]\b|@\w+\.setter")
WIDTH = 88


@dataclass(frozen=True)
class Piece:
    """A statement of the skeleton, with the comments above it."""

    name: str
    code: str
    node: ast.stmt


def source(lab: Lab) -> str:
    """Return the skeleton's code. A dropped question is given, except for a quiz's answers."""
    dropped = [part for q in lab.questions if q.id in lab.given for part in q.parts]
    given = [part.name for part in dropped if not part.is_quiz]
    return in_code(MARKER.sub("", lab.skeleton(given)), _)


def pieces_in(lines: list[str], body: list[ast.stmt], start: int) -> list[Piece]:
    """Return a piece for each statement of `body`, which begins after line `start`."""
    found = []
    for node in body:
        end = node.end_lineno or node.lineno
        name = next(iter(names_bound(node)), "")
        found.append(Piece(name, "\n".join(lines[start:end]), node))
        start = end
    return found


def needs_its_class(lab: Lab, name: str) -> bool:
    """True for a method that would not work outside its class, or would hide another name there."""
    taken = [*names_bound(*ast.parse(lab.solution).body), *dir(builtins)]
    taken += [part.short_name for part in lab.parts if part.name != name]
    is_taken = name.rpartition(".")[2] in taken
    return is_taken or bool(ONLY_IN_A_CLASS.search(text_of(lab.solution, name)))


def class_pieces(lab: Lab, lines: list[str], whole: Piece) -> list[Piece]:
    """Return a class without its graded methods, then each with a line that attaches it.

    Any other statement stays whole, and so does a class that one of those methods needs.
    """
    graded = [name for name in lab.graded_names if name.startswith(f"{whole.name}.")]
    if not isinstance(whole.node, ast.ClassDef) or any(needs_its_class(lab, n) for n in graded):
        return [whole]
    code, methods, first = whole.code, [], whole.node.body[0]
    header_end = min(node.lineno for node in [first, *getattr(first, "decorator_list", ())]) - 1
    members = pieces_in(lines, whole.node.body, header_end)
    for member in members:
        if (name := f"{whole.name}.{member.name}") in graded:
            code = code.replace("\n" + member.code, "")
            attached = f"{textwrap.dedent(member.code)}\n\n\n{name} = {member.name}"
            methods.append(Piece(name, attached, member.node))
    if len(methods) == len(members):
        code += "\n    pass"
    return [Piece(whole.name, code, whole.node), *methods]


def pieces(lab: Lab) -> list[Piece]:
    """Return all of the skeleton but its docstring."""
    text = source(lab)
    lines, module = text.split("\n"), ast.parse(text)
    statements = pieces_in(lines, module.body, 0)[1 if ast.get_docstring(module) else 0 :]
    return [piece for whole in statements for piece in class_pieces(lab, lines, whole)]


def commented(paragraphs: list[str]) -> str:
    lines = []
    for paragraph in paragraphs:
        for item in paragraph.replace("**", "").split("\n"):
            indent = "#   " if item.startswith("- ") else "# "
            lines += textwrap.wrap(
                item, WIDTH, initial_indent="# ", subsequent_indent=indent, break_on_hyphens=False
            )
        lines.append("#")
    return "\n".join(lines[:-1]).replace("\N{NO-BREAK SPACE}", " ")  # editors flag it in code


def place_for(lab: Lab, id: str, *prompt: str) -> str:
    """Return a string to write an answer in. It is raw, so that LaTeX is no syntax error."""
    label, placeholder = answer_place(lab, id)
    return f'{commented([*prompt, label])}\n# [answer: {id}]\nr"""\n{placeholder}\n"""\n# {END}'


def script(lab: Lab) -> str:
    """Return the skeleton, with how to work and the points above it, and the rules below."""
    questions = "\n".join(f"- {terms(lab, question)}" for question in lab.questions)
    advice = shared_text(lab, "script.md").split("\n\n")
    above = commented([*map(str, course_lines(lab)), *advice, questions])
    below = commented([_("The rules in full"), *rules(lab)])
    if lab.course.group_size > 1:
        above = f"{place_for(lab, PARTNERS)}\n\n{above}"
    places = [place_for(lab, id, _(prompt)) for id, prompt in prompts_of(lab).items()]
    below = "\n\n".join([*places, below])
    text = source(lab)
    lines, module = text.rstrip().split("\n"), ast.parse(text)
    start = (module.body[0].end_lineno or 0) if ast.get_docstring(module) else 0
    # No string may come before an import from __future__.
    futures = [node for node in module.body if getattr(node, "module", "") == "__future__"]
    start = max([start, *(node.end_lineno or 0 for node in futures)])
    return "\n".join([*lines[:start], "", above, *lines[start:], "", "", below, ""]).lstrip()

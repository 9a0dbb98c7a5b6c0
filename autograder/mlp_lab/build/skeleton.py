"""The skeleton that students fill in: as one script, and in pieces for a notebook's cells."""

import ast
import re
import textwrap
from dataclasses import dataclass

from ..checks.language import _
from ..checks.statements import names_bound
from ..intake.answers import END, PARTNERS, prompts_of
from ..lab.lab import Lab
from .terms import answer_place, course_lines, rules, shared_text, terms
from .translation import in_code

MARKER = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n", re.MULTILINE)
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


def split(lines: list[str], body: list[ast.stmt], start: int) -> list[Piece]:
    """Return a piece for each statement of `body`, which begins after line `start`."""
    found = []
    for node in body:
        end = node.end_lineno or node.lineno
        name = next(iter(names_bound(node)), "")
        found.append(Piece(name, "\n".join(lines[start:end]), node))
        start = end
    return found


def class_pieces(lab: Lab, lines: list[str], whole: Piece, taken: set[str]) -> list[Piece]:
    """Return the class without its graded methods, then each with a line that attaches it."""
    assert isinstance(whole.node, ast.ClassDef)
    code, methods = whole.code, []
    members = split(lines, whole.node.body, whole.node.lineno)
    for member in members:
        name = f"{whole.name}.{member.name}"
        if name in lab.graded_names:
            code = code.replace("\n" + member.code, "")
            # Outside its class, a method must not replace a function of the same name.
            alone = name.replace(".", "_") if member.name in taken else member.name
            text = textwrap.dedent(member.code).replace(f"def {member.name}(", f"def {alone}(", 1)
            methods.append(Piece(name, f"{text}\n\n\n{name} = {alone}", member.node))
    if len(methods) == len(members):
        code += "\n    pass"
    return [Piece(whole.name, code, whole.node), *methods]


def pieces(lab: Lab) -> list[Piece]:
    """Return all of the skeleton but its docstring."""
    text = source(lab)
    lines, module = text.split("\n"), ast.parse(text)
    statements = split(lines, module.body, 0)
    if ast.get_docstring(module):
        del statements[0]
    taken = {piece.name for piece in statements}
    found = []
    for piece in statements:
        is_class = isinstance(piece.node, ast.ClassDef)
        found += class_pieces(lab, lines, piece, taken) if is_class else [piece]
    return found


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
    above = commented([*course_lines(lab), *advice, questions])
    below = commented([_("The rules in full"), *rules(lab)])
    if lab.group_size > 1:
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

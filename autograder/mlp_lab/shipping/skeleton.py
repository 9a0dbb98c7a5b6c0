"""The skeleton that students fill in, in their language, with the rules and points on top."""

import ast
import re
import textwrap
from collections.abc import Callable

from ..lab.lab import Lab
from ..lab.places import ROOT
from ..selfcheck.language import _
from ..selfcheck.model import Question

Translate = Callable[[str], str]
DOCSTRING = re.compile(r'^( *)"""(.*?)"""', re.MULTILINE | re.DOTALL)
COMMENT = re.compile(r"^( *)# .*(?:\n\1# .*)*", re.MULTILINE)
MARKED = re.compile(r'\b_\(("[^"\n]*")\)')


def translated(code: str, translate: Translate) -> str:
    """Python with its docstrings, its comment lines and each `_("text")` translated."""

    def docstring(match: re.Match[str]) -> str:
        indent = match[1]
        text = translate(textwrap.dedent(indent + match[2]).strip())
        return textwrap.indent(f'"""{text}\n"""' if "\n" in text else f'"""{text}"""', indent)

    def comment(match: re.Match[str]) -> str:
        text = translate(re.sub(r"(?m)^ *# ", "", match[0]))
        return textwrap.indent(text, f"{match[1]}# ")

    code = COMMENT.sub(comment, DOCSTRING.sub(docstring, code))
    return MARKED.sub(lambda match: f'"{translate(ast.literal_eval(match[1]))}"', code)


def rules(translate: Translate) -> list[str]:
    text = (ROOT / "student/rules.txt").read_text(encoding="utf-8")
    return [translate(" ".join(paragraph.split())) for paragraph in text.split("\n\n")]


def readme(translate: Translate) -> str:
    paragraphs = (ROOT / "student/README.md").read_text(encoding="utf-8").strip().split("\n\n")
    return "\n\n".join(p if p.startswith("    ") else translate(p) for p in paragraphs) + "\n"


def terms(question: Question) -> str:
    """What a question is worth, how long each part may take, and what it builds on."""
    parts = ", ".join(
        _("{name} ({points} pt, {seconds} s)").format(
            name=f"`{part.short_name}`", points=f"{part.points:g}", seconds=f"{part.seconds:g}"
        )
        for part in question.parts
    )
    text = _("{question}, {points} points: {parts}.")
    text = text.format(question=f"`{question.id}`", points=f"{question.points:g}", parts=parts)
    needs = _("Prerequisites: {questions}.").format(questions=", ".join(question.needs))
    return f"{text} {needs}" if question.needs else text


def script(lab: Lab) -> str:
    intro = _(
        "Run `pytest` in this folder to check your work, and hand in this file. "
        "Each part has a share of the points, and a limit of processor time for all its checks."
    )
    questions = [
        textwrap.fill(terms(q), 88, initial_indent="- ", subsequent_indent="  ")
        for q in lab.questions
    ]
    paragraphs = [textwrap.fill(paragraph, 88) for paragraph in [*rules(_), intro]]
    header = "\n\n".join([*paragraphs, "\n".join(questions)])
    return translated(lab.skeleton(), _).replace('\n"""\n', f'\n\n{header}\n"""\n', 1)

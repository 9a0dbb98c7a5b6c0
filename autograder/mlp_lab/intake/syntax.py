"""Parse code so that a syntax error costs only the definition that it is in.

Python's own parser is asked again without each broken definition, so the two never disagree
on what is valid (parso, for one, has no `match` statement).
"""

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass

# What one text may cost in repeated parsing before the rest of it is given up.
MOST_PARSED_CHARACTERS = 5_000_000
TOP_LEVEL = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
MEMBER = re.compile(r"([ \t]+)(?:def |async def |@)")
MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[A-Za-z]|![^=]|\w+ *= *[%!]\w|\?).*", re.MULTILINE)
RUN = re.compile(r"^%run +(?:-i +)?[\"']?(?:[\w.]+/)*([^\W\d]\w*)\b.*", re.MULTILINE)
DEFINED = re.compile(r"^\s*(?:def|class) +(\w+)|^(\w+) *=", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    line: int
    message: str
    names: frozenset[str]
    """What the dropped lines would have defined."""


def attempt(lines: list[str]) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            source = "\n".join(lines) + "\n"
            compile(source, "<upload>", "exec", dont_inherit=True)  # finds a stray `break` too
            return ast.parse(source)
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError, ValueError) as error:
        longest = max(range(len(lines)), key=lambda index: len(lines[index]))
        return SyntaxError(type(error).__name__, ("<upload>", longest + 1, 0, ""))


def requoted(line: str) -> str:
    """f"{a["b"]}" is right from Python 3.12 on. Spell it so that the grader's Python agrees."""
    if not (opening := re.search(r"\bf([\"'])", line)):
        return line
    quote, other = opening[1], "'\"".replace(opening[1], "")
    return re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(quote, other), line)


def boundaries(lines: list[str]) -> dict[int, str]:
    """Where a top-level statement or a method seems to start, with its indentation."""
    found: dict[int, str] = {0: ""}
    in_class, indent, decorated = False, None, False
    for index, line in enumerate(lines):
        if TOP_LEVEL.match(line):
            if line.startswith(("class ", "def ")):
                in_class, indent = line.startswith("class "), None
            start = ""
        elif in_class and (member := MEMBER.match(line)):
            start = indent = indent or member[1]
            if len(member[1].expandtabs(4)) >= 2 * len(indent.expandtabs(4)):
                continue  # a function inside a method
        else:
            continue
        if not decorated:
            found[index] = start
        decorated = line.lstrip().startswith("@")
    return found


def parse(text: str, most_errors: int) -> tuple[list[ast.stmt], list[Broken]]:
    """The statements that parse, on their original lines, and those that do not."""
    text = text.replace("\0", " ")
    if isinstance(tree := attempt(text.split("\n")), ast.Module):
        return tree.body, []
    text = RUN.sub(r"from \1 import *", textwrap.dedent(text))
    lines = MAGIC.sub(r"\1pass", text).split("\n")
    broken: list[Broken] = []
    budget = min(MOST_PARSED_CHARACTERS // (len(text) + 1), 2 * most_errors)
    while isinstance(error := attempt(lines), SyntaxError):
        starts, line = boundaries(lines), min(error.lineno or 1, len(lines))
        if budget > 0 and (older := requoted(lines[line - 1])) != lines[line - 1]:
            budget -= 2
            retry = attempt([*lines[: line - 1], older, *lines[line:]])
            if isinstance(retry, ast.Module) or retry.lineno != error.lineno:
                lines[line - 1] = older
                continue
        # The error may be reported late, as when a docstring is left open: go back to sound code.
        for start in [index for index in reversed(starts) if index < line]:
            budget -= 2
            if budget < -50:
                start = 0
            if start == 0 or isinstance(
                attempt([*lines[:start], starts[start] + "pass"]), ast.Module
            ):
                break
        whole_class = lines[start].startswith("class ")
        later = (i for i in starts if i > start and not (whole_class and starts[i]))
        end = len(lines) if budget < 0 else next(later, len(lines))
        if whole_class and line > start + 1 and budget >= 0:
            start, end = line - 1, line  # a stray line between the header and the methods
        found = DEFINED.findall("\n".join(lines[start:end]))
        names = frozenset(a or b for a, b in found)
        broken.append(Broken(line if line <= end + 1 else start + 1, error.msg, names))
        lines[start:end] = [""] * (end - start)
        if starts.get(start) and budget >= 0:
            lines[start] = starts[start] + "pass"  # a class must not be left empty
    return error.body, broken

"""Small repairs of the text, for code that does not parse or that misspells a name."""

import ast
import builtins
import difflib
import keyword
import math
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..checks.model import Part
from ..checks.outcome import Error
from ..intake.places import Unit
from ..intake.program import Program
from ..intake.syntax import enclosing, indent_of

MOST_PARSED_LINES = 75_000
MOST_EARLIER = 30
LONGEST_LINE = 300
TOKEN = re.compile(r"\w+(?:\.\d*)?|[=<>!+*/-]=|\*\*|\S")
LOOKALIKES = str.maketrans("“”„«»‘’−–—×·÷\u00a0", '"""""\'\'---**/ ')
MISTYPED = {
    "=": ["=="], "==": ["="], ";": [":", ","], ",": ["."], ".": [","], "else": ["elif"],
    "(": ["["], "[": ["("], ")": ["]"], "]": [")"], "}": [")", "]"],
    "'": ['"'], '"': ["'"], "!": ["not "],
}  # fmt: skip
FOREIGN = {
    r"\belse if\b|\belseif\b|\belsif\b": "elif", r"&&": "and", r"\|\|": "or", r"\+\+": " += 1",
    "=<|≤": "<=", "=>|≥": ">=", "<>|=!": "!=", r"\bprint +([^(].*)": r"print(\1)",
}  # fmt: skip


@dataclass
class Repair:
    unit: Unit
    line: int
    text: str
    """The whole script or cell, repaired."""


def error_line(lines: list[str], span: range) -> int | None:
    """Where the lines of `span` stop parsing, counted as in the whole text."""
    opening = "if 1:" if lines[span.start][:1].isspace() else ""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse("\n".join([opening, *lines[span.start : span.stop], ""]))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return span.start + (getattr(error, "lineno", None) or 2) - 1
    return None


def common_repairs(line: str, indents: list[int]) -> Iterator[str]:
    code = line.partition("  #")[0].rstrip()
    yield line.translate(LOOKALIKES)
    yield from (code + ending for ending in (":", ")", "]", ",", '"', "'", "):", '"""', "}"))
    yield from (re.sub(pattern, new, line) for pattern, new in FOREIGN.items())
    yield from (" " * indent + line.lstrip() for indent in indents)
    for token in TOKEN.finditer(line):
        word = token[0]
        meant = difflib.get_close_matches(word, keyword.kwlist, 2, 0.65) if word.isalpha() else []
        for new in MISTYPED.get(word, meant):
            yield line[: token.start()] + new + line[token.end() :]


def rare_repairs(line: str, indents: list[int]) -> Iterator[str]:
    """One token less, or one more."""
    for token in [*TOKEN.finditer(line)][::-1]:
        before, after = line[: token.start()], line[token.end() :]
        yield before + after
        yield from (before + token[0] + new + after for new in ")],*(\"'")
        if number := re.fullmatch(r"(\d+)([^\W\d]\w*)", token[0]):
            yield f"{before}{number[1]} * {number[2]}{after}"
    yield " " * indent_of(line) + "# " + line.lstrip()


def far_repairs(line: str, indents: list[int]) -> Iterator[str]:
    """Slips that Python may notice only many lines later."""
    if sum(map(line.count, "([{")) > sum(map(line.count, ")]}")):
        yield from (line.partition("  #")[0].rstrip() + bracket for bracket in ")]}")
    for indent in (indent_of(line) + 4, indent_of(line) - 4):
        if indent >= 0:
            yield " " * indent + line.lstrip()


def changed_lines(lines: list[str], span: range, number: int) -> Iterator[tuple[int, str]]:
    """Each as an index and a new line, the likeliest first."""
    written = [k for k in span if lines[k].strip() and len(lines[k]) < LONGEST_LINE]
    # Python often blames a line after the faulty one.
    nearby = sorted(written, key=lambda k: number - 1 - k if k < number else k - number + 1.5)[:3]
    earlier = [k for k in written[::-1] if k < number][:MOST_EARLIER]
    depths = {indent_of(lines[k]) + more for k in written for more in (0, 4)}
    for family, indices in (common_repairs, nearby), (far_repairs, earlier), (rare_repairs, nearby):
        for index in indices:
            indents = sorted(
                depths, key=lambda depth: (abs(depth - indent_of(lines[index])), depth)
            )
            yield from (
                (index, new) for new in family(lines[index], indents) if new != lines[index]
            )


def syntax_repairs(unit: Unit, text: str, number: int, name: str) -> Iterator[Repair]:
    """Those after which the definition parses."""
    lines = text.split("\n")
    span, parsed = enclosing(lines, number, name), 0
    if error_line(lines, span) is None:  # alone it parses, so the fault is in what comes before
        span = range(span.stop)
    for index, new in dict.fromkeys(changed_lines(lines, span, number)):
        parsed += len(span)
        if parsed > MOST_PARSED_LINES:
            break
        repaired = [*lines[:index], new, *lines[index + 1 :]]
        if error_line(repaired, span) is None:
            yield Repair(unit, index + 1, "\n".join(repaired))
    # The same slip on several lines.
    for everywhere in (text.translate(LOOKALIKES), text.expandtabs(4)):
        if everywhere != text and error_line(everywhere.split("\n"), span) is None:
            yield Repair(unit, number, everywhere)


@cache
def library_words() -> set[str]:
    owners = [builtins, np, np.ndarray, np.random, np.random.Generator, math, list, dict]
    return {word for owner in owners for word in dir(owner)} | {"axis", "keepdims", "dtype"}


def renamed(text: str, old: str, new: str, line: int | None = None) -> str:
    lines = text.split("\n")
    for index in range(len(lines)) if line is None else [line - 1]:
        lines[index] = re.sub(rf"\b{old}\b", new, lines[index])
    return "\n".join(lines)


def code_words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d]\w*", re.sub(r'(?s)""".*?"""|#[^\n]*', "", text)))


def closest(word: str, words: set[str], count: int) -> list[str]:
    same_letters = [other for other in words if other.lower() == word.lower()]
    close = difflib.get_close_matches(word, sorted(words), count + 1, 0.66)
    return [other for other in dict.fromkeys([*sorted(same_letters), *close]) if other != word][
        :count
    ]


def line_with(text: str, pattern: str) -> int:
    """The first that matches, or 0."""
    return next((n for n, line in enumerate(text.split("\n"), 1) if re.search(pattern, line)), 0)


def spelling_repairs(program: Program, error: Error) -> Iterator[Repair]:
    """For the name that an exception quotes. It is misspelt there, or where it is defined."""
    if not (place := program.place_of(error)):
        return
    word, unit, text = error.subject, place.unit, program.sources[place.unit]
    words = code_words("\n".join(program.sources.values()))
    for other in closest(word, set(words), 2):
        if words[other] == 1 and other not in library_words():
            for home, source in program.sources.items():
                if line := line_with(source, rf"^[^#]*\b{other}\b"):
                    yield Repair(home, line, renamed(source, other, word, line))
    for other in dict.fromkeys(closest(word, set(words), 3) + closest(word, library_words(), 2)):
        yield Repair(unit, error.line, renamed(text, word, other, error.line))
        if words[word] > 1 and error.type_name in ("NameError", "AttributeError"):
            yield Repair(unit, error.line, renamed(text, word, other))
    if error.type_name == "NameError":
        for prefix in ("self.", "np."):
            yield Repair(
                unit, error.line, renamed(text, rf"(?<!\.){word}", prefix + word, error.line)
            )
        if word in sys.stdlib_module_names or word == "np":
            yield Repair(
                unit, error.line, f"{text}\nimport {'numpy as np' if word == 'np' else word}"
            )
    elif error.type_name == "AttributeError":
        yield Repair(unit, error.line, renamed(text, rf"\w+\.{word}", word, error.line))
        if line := line_with(text, rf"^\s+{word} *="):
            yield Repair(unit, line, renamed(text, rf"(?<!\.){word}(?= *=)", f"self.{word}", line))


def definition_repairs(program: Program, part: Part) -> Iterator[Repair]:
    """The definition is there, but misnamed, without its self, or not attached to its class."""
    name = part.short_name
    for unit, text in reversed(program.sources.items()):
        for other in closest(name, set(re.findall(r"def +(\w+)", text)), 1):
            if not line_with(text, rf"def +{name}\b"):
                line = line_with(text, rf"def +{other}\b")
                yield Repair(unit, line, renamed(text, other, name, line))
        if name != part.name and (line := line_with(text, rf"def +{name}\((?!\s*(self|$))")):
            yield Repair(unit, line, text.replace(f"def {name}(", f"def {name}(self, "))
        if name != part.name and (line := line_with(text, rf"^def +{name}\b")):
            yield Repair(unit, line, f"{text}\n{part.name} = {name}")

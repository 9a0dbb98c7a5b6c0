"""Small repairs of the text, for a definition that does not parse or is not found."""

import difflib
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..checks.feedback import failure_to_show
from ..checks.model import Part
from ..checks.naming import Finding
from ..intake.places import Unit
from ..intake.program import Program
from ..intake.syntax import attempt, enclosing, indent_of
from .variations import near_words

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
class TextEdit:
    unit: Unit
    line: int
    text: str
    """The whole script or cell, repaired."""


def error_line(lines: list[str], span: range) -> int | None:
    """Return the number of the line at which the lines of `span` stop parsing, if they do."""
    opening = "if 1:" if lines[span.start][:1].isspace() else ""
    error = attempt([opening, *lines[span.start : span.stop]])
    return span.start + (error.lineno or 2) - 1 if isinstance(error, SyntaxError) else None


def common_repairs(line: str, indents: list[int]) -> Iterator[str]:
    """Yield the line with another ending, indentation, bracket or spelling."""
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
    """Yield the line with one token less, or one more."""
    for token in [*TOKEN.finditer(line)][::-1]:
        before, after = line[: token.start()], line[token.end() :]
        yield before + after
        yield from (before + token[0] + new + after for new in ")],*(\"'")
        if number := re.fullmatch(r"(\d+)([^\W\d]\w*)", token[0]):
            yield f"{before}{number[1]} * {number[2]}{after}"
    yield " " * indent_of(line) + "# " + line.lstrip()


def far_repairs(line: str, indents: list[int]) -> Iterator[str]:
    """Yield the line without a slip that Python may notice only many lines later."""
    if sum(map(line.count, "([{")) > sum(map(line.count, ")]}")):
        yield from (line.partition("  #")[0].rstrip() + bracket for bracket in ")]}")
    for indent in (indent_of(line) + 4, indent_of(line) - 4):
        if indent >= 0:
            yield " " * indent + line.lstrip()


def changed_lines(lines: list[str], span: range, number: int) -> Iterator[tuple[int, str]]:
    """Yield an index and a new line for each repair of an error at `number`, likeliest first."""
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


def syntax_repairs(unit: Unit, text: str, number: int, name: str) -> Iterator[TextEdit]:
    """Yield the edits after which the definition parses or, failing those, parses further."""
    lines = text.split("\n")
    span, parsed = enclosing(lines, number, name), 0
    further: dict[int, TextEdit] = {}
    if error_line(lines, span) is None:  # alone it parses, so the fault is in what comes before
        span = range(span.stop)
    for index, new in dict.fromkeys(changed_lines(lines, span, number)):
        parsed += len(span)
        if parsed > MOST_PARSED_LINES:
            break
        repaired = [*lines[:index], new, *lines[index + 1 :]]
        if (next_error := error_line(repaired, span)) is None:
            yield TextEdit(unit, index + 1, "\n".join(repaired))
        elif next_error > max(number, index + 1):
            further.setdefault(next_error, TextEdit(unit, index + 1, "\n".join(repaired)))
    # The same slip on several lines.
    for everywhere in (text.translate(LOOKALIKES), text.expandtabs(4)):
        if everywhere != text and error_line(everywhere.split("\n"), span) is None:
            yield TextEdit(unit, number, everywhere)
    if further:
        yield further[max(further)]


def line_with(text: str, pattern: str) -> int:
    """Return the number of the first line that matches, or 0."""
    return next((n for n, line in enumerate(text.split("\n"), 1) if re.search(pattern, line)), 0)


def definition_repairs(program: Program, part: Part) -> Iterator[TextEdit]:
    """Yield the edits for a definition that is misnamed, has no self, or is not attached."""
    name = part.short_name
    for unit, text in reversed(program.sources.items()):
        for other in near_words(name, re.findall(r"def +(\w+)", text), 1)[:1]:
            if not line_with(text, rf"def +{name}\b"):
                line = line_with(text, rf"def +{other}\b")
                yield TextEdit(unit, line, re.sub(rf"(?<=def ){other}\b", name, text))
        takes_self = re.search(rf"def {name}\(\s*self", program.lab.solution)
        if takes_self and (line := line_with(text, rf"def +{name}\((?!\s*(self|$))")):
            yield TextEdit(unit, line, text.replace(f"def {name}(", f"def {name}(self, "))
        if name != part.name and (line := line_with(text, rf"^def +{name}\b")):
            yield TextEdit(unit, line, f"{text}\n{part.name} = {name}")


def text_edits(program: Program, finding: Finding) -> Iterator[TextEdit]:
    """Yield the edits for code that does not run at all."""
    part = finding.part
    error = failure_to_show(finding.failures).actual.error if finding.failures else None
    missing = {*part.name.split("."), error.subject if error else ""}
    for broken in program.broken:
        for name in sorted(broken.names & missing)[:1]:
            yield from syntax_repairs(broken.unit, program.sources[broken.unit], broken.line, name)
    if finding.is_absent or error and not program.place_of(error):
        yield from definition_repairs(program, part)

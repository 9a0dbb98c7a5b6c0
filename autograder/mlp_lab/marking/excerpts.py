"""Cut a definition out of the student's text, to show it with its faulty lines."""

import ast
import re

from ..intake.program import Program
from ..selfcheck.model import Part
from ..selfcheck.outcome import printable
from .evidence import Place
from .grades import Excerpt
from .suspects import Definition

MOST_EXCERPT_LINES = 300
HEADER = re.compile(r"[ \t]*(def|class) +(\w+)|[ \t]*@")


def indent_of(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def enclosing(lines: list[str], number: int, name: str = "") -> range:
    """The indices of the definition that a line is in. It need not parse."""
    before = range(min(number, len(lines)) - 1, -1, -1)
    named = (k for k in before if re.match(rf"[ \t]*(def +)?{name or '$^'} *[(=:]", lines[k]))
    headers = (k for k in before if HEADER.match(lines[k]))
    start = next(named, next(headers, 0))
    for end in range(max(start + 1, number), len(lines)):
        text = lines[end].strip()
        if indent_of(lines[end]) <= indent_of(lines[start]) and re.match(r"[\w@]", text):
            return range(start, end)
    return range(start, len(lines))


def excerpts(
    program: Program, part: Part, everything: list[Definition], places: list[Place]
) -> list[Excerpt]:
    own = [d for d in everything if d.name == part.short_name]
    own.sort(key=lambda definition: isinstance(definition.node, ast.FunctionDef))
    spans: dict[tuple[str, range], list[int]] = {}

    def span_of(definition: Definition) -> tuple[str, range]:
        return definition.unit, range(definition.node.lineno - 1, definition.node.end_lineno or 0)

    for unit, line in places:
        holders = [span_of(d) for d in everything if d.unit == unit and line - 1 in span_of(d)[1]]
        unparsed = unit, enclosing(program.sources[unit].split("\n"), line)
        spans.setdefault(holders[0] if holders else unparsed, []).append(line)
    if own and not any(part.short_name in broken.names for broken in program.broken):
        spans = {span_of(own[-1]): []} | spans
    found = []
    for (unit, span), faulty in spans.items():
        lines = program.sources[unit].split("\n")[span.start : span.stop][:MOST_EXCERPT_LINES]
        text = [printable(line.expandtabs(4)) for line in lines]
        found.append(Excerpt(*program.locate(unit), span.start + 1, text, faulty))
    return found

"""Cut a definition out of the student's text, to show it with its faulty lines."""

import ast

from ..checks.model import Part
from ..checks.outcome import printable
from ..intake.places import Place, Unit
from ..intake.program import Program
from ..intake.syntax import enclosing
from ..repair.suspects import Definition
from .grades import Excerpt

MOST_EXCERPT_LINES = 300


def excerpts(
    program: Program, part: Part, everything: list[Definition], places: list[Place]
) -> list[Excerpt]:
    own = [d for d in everything if d.name == part.short_name]
    own.sort(key=lambda definition: isinstance(definition.node, ast.FunctionDef))
    spans: dict[tuple[Unit, range], list[int]] = {}

    def span_of(definition: Definition) -> tuple[Unit, range]:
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
        found.append(Excerpt(*unit, span.start + 1, text, faulty))
    return found

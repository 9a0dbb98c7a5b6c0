"""Cut a definition out of the student's text, to show it with its faulty lines."""

from collections.abc import Sequence

from ..checks.outcome import printable
from ..intake.places import Place, Unit
from ..intake.program import Program
from ..intake.syntax import enclosing
from ..repair.definitions import Definition
from .grades import Excerpt

MOST_EXCERPT_LINES = 300
MOST_EXCERPTS = 8


def excerpts(
    program: Program, definitions: list[Definition], places: Sequence[Place] = ()
) -> list[Excerpt]:
    """Return the definitions, and any other code that holds one of the faulty places."""
    spans: list[tuple[Unit, range]] = [
        (each.unit, range(each.node.lineno - 1, each.node.end_lineno or 0))
        for each in definitions[:MOST_EXCERPTS]
    ]
    for unit, line in places:
        if not any(unit == own and line - 1 in span for own, span in spans):
            spans.append((unit, enclosing(program.sources[unit].split("\n"), line)))
    found = []
    for unit, span in dict.fromkeys(spans):
        lines = program.sources[unit].split("\n")[span.start : span.stop][:MOST_EXCERPT_LINES]
        faulty = [place.line for place in places if place.unit == unit and place.line - 1 in span]
        text = [printable(line.expandtabs(4)) for line in lines]
        found.append(Excerpt(unit.file, unit.cell, span.start + 1, text, faulty))
    return found

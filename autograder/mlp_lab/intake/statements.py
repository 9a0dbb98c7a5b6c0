"""The top-level statements of a script or a cell, and the definitions that they make."""

import ast
import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ..checks.statements import definitions_made, is_stub
from ..checks.steps import compile_node, one_import_each
from .footprints import Actions, GlobalNames, actions_of, executed, scope_of
from .magics import Parser
from .places import Unit

MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
EXPORTED_CELL = re.compile(r"# In\[[ \d*]*\]:")


@dataclass(frozen=True, eq=False)
class Statement:
    unit: Unit
    node: ast.stmt
    cell: Unit | None = None
    """The same for the statements of one cell, even in a script that Jupyter exported."""
    could_run: bool = True
    """False in a cell that has a syntax error."""
    as_main: bool | None = None
    """True under `if __name__ == "__main__":`, and False under its `else`."""
    text: str = ""
    """Its source, if it is plain Python on lines of its own."""

    def with_node(self, node: ast.stmt) -> "Statement":
        return replace(self, node=node, text="")

    @cached_property
    def scope(self) -> GlobalNames:
        return scope_of(self.node, self.text)

    @cached_property
    def actions(self) -> Actions:
        return actions_of(executed([self.node]))

    @cached_property
    def code(self) -> bytes:
        return compile_node(self.node, self.unit.filename)

    @cached_property
    def definitions(self) -> dict[str, ast.AST]:
        """Its functions, methods and plain assignments, by their names without a class."""
        return dict(definitions_made(self.node))

    @cached_property
    def written(self) -> set[str]:
        """The names to which it gives something more than a stub."""
        stubs = {name for name, node in self.definitions.items() if is_stub(node)}
        return (self.scope.binds | self.definitions.keys()) - stubs


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def unguarded(nodes: list[ast.stmt]) -> Iterator[tuple[ast.stmt, bool | None]]:
    for node in nodes:
        if isinstance(node, ast.If) and ast.unparse(node.test) in MAIN_GUARDS:
            yield from ((line, True) for line in node.body)
            yield from ((line, False) for line in node.orelse)
        else:
            yield node, None


class ParsedUnit:
    """A script or a cell, parsed."""

    def __init__(self, name: Unit, text: str, is_cell: bool, most_errors: int) -> None:
        parser, lines = Parser(name, text, most_errors), text.split("\n")
        self.broken, self.files = parser.broken, parser.written
        starts = [n for n, line in enumerate(lines, start=1) if EXPORTED_CELL.match(line)]

        def cell_at(line: int) -> Unit | None:
            if is_cell:
                return name
            return Unit(name.file, bisect.bisect(starts, line)) if starts else None

        broken_cells = {cell_at(error.line) for error in self.broken} - {None}
        # A script shows no cells. There, it is what follows junk directly, as in a pasted chat.
        after_junk = {
            error.dropped.stop
            for error in self.broken
            if error.dropped and "".join(lines[error.dropped.stop - 2 :][:1]).strip()
        }
        self.statements: list[Statement] = []
        shared = {b.lineno for a, b in pairwise(parser.nodes) if a.end_lineno == b.lineno}
        for node, as_main in unguarded(parser.nodes):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue
            cell = cell_at(node.lineno)
            could_run = cell not in broken_cells and node.lineno not in after_junk
            is_alone = node.col_offset == 0 and node.end_lineno not in shared
            for single in one_import_each(node):
                is_verbatim = parser.is_plain and is_alone and single is node
                source = (
                    "\n".join(lines[first_line(node) - 1 : node.end_lineno]) if is_verbatim else ""
                )
                self.statements.append(Statement(name, single, cell, could_run, as_main, source))
        self.strings = [
            node.value.value
            for node in parser.nodes
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ]
        """A script's docstring, and the Markdown of one that Colab exported."""

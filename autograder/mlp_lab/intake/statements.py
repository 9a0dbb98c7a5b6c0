"""The top-level statements of a script or a cell."""

import ast
import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..checks.statements import (
    FUNCTIONS,
    definitions_made,
    globals_used,
    is_stub,
    names_bound,
    run_at_once,
)
from ..checks.steps import compile_node, one_import_each
from .actions import Actions, actions_of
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

    @cached_property
    def binds(self) -> set[str]:
        return {*names_bound(self.node)}

    @cached_property
    def reads(self) -> set[str]:
        return {*globals_used(self.node)}

    @cached_property
    def actions(self) -> Actions:
        return actions_of(run_at_once(self.node))

    @cached_property
    def code(self) -> bytes:
        return compile_node(self.node, self.unit.filename)

    @cached_property
    def definitions(self) -> dict[str, ast.AST]:
        return dict(definitions_made(self.node))

    @cached_property
    def written(self) -> set[str]:
        """The names to which it gives something more than a stub."""
        stubs = {name for name, node in self.definitions.items() if is_stub(node)}
        return (self.binds | self.definitions.keys()) - stubs


def bare_code(node: ast.AST | None) -> list[str]:
    """Return a definition as text, less its docstring and annotations, which handouts reword."""
    if not isinstance(node, FUNCTIONS):
        return [ast.dump(node)] if node else []
    body = node.body[1:] if ast.get_docstring(node) else node.body
    return [ast.dump(each) for each in [*node.args.defaults, *body]]


def unguarded(nodes: list[ast.stmt]) -> Iterator[tuple[ast.stmt, bool | None]]:
    """Yield each statement with its `as_main`, those under a main guard one by one."""
    for node in nodes:
        if isinstance(node, ast.If) and ast.unparse(node.test) in MAIN_GUARDS:
            yield from ((line, True) for line in node.body)
            yield from ((line, False) for line in node.orelse)
        else:
            yield node, None


class ParsedUnit(Parser):
    """A script or a cell, as statements."""

    def __init__(self, unit: Unit, text: str, most_errors: int) -> None:
        super().__init__(unit, text, most_errors)
        starts = [n for n, line in enumerate(self.lines, start=1) if EXPORTED_CELL.match(line)]

        def cell_at(line: int) -> Unit | None:
            if unit.cell:
                return unit
            return Unit(unit.file, bisect.bisect(starts, line)) if starts else None

        broken_cells = {cell_at(error.line) for error in self.broken} - {None}
        # A script shows no cells. There, it is what follows junk directly, as in a pasted chat.
        ends = [error.dropped[-1] for error in self.broken if error.dropped]
        after_junk = {end + 1 for end in ends if "".join(self.lines[end - 1 : end]).strip()}
        self.statements: list[Statement] = []
        self.strings: list[str] = []
        """A script's docstring, and the Markdown of one that Colab exported."""
        for node, as_main in unguarded(self.nodes):
            cell = cell_at(node.lineno)
            could_run = cell not in broken_cells and node.lineno not in after_junk
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                self.strings.append(str(node.value.value))
                continue
            for single in one_import_each(node):
                self.statements.append(Statement(unit, single, cell, could_run, as_main))

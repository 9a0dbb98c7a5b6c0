"""Turn a script or a notebook into statements, and see which of a lab's definitions it has."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from bs4.dammit import UnicodeDammit

from ..sandbox.loader import allowed
from ..selfcheck.language import _
from . import syntax
from .files import Refused
from .slicing import footprint

MOST_CODE_KB = 500
MOST_SYNTAX_ERRORS = 300
MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|writefile|prun)")


@dataclass(frozen=True)
class Statement:
    unit: str
    """The script, or the notebook's cell, as tracebacks name it."""
    node: ast.stmt


def is_stub(node: ast.AST | None) -> bool:
    """Whether a definition is still as handed out, or as good as empty."""
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Dict):
        return all(isinstance(v, ast.Constant) and not v.value for v in node.value.values)
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or isinstance(line, ast.Expr | ast.Return)
        and isinstance(line.value, ast.Constant | None)
        for line in node.body
    )


def is_allowed_import(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return allowed(f"{node.module}.{node.names[0].name}")
    return isinstance(node, ast.Import) and allowed(node.names[0].name)


def unguarded(nodes: list[ast.stmt], runs_as_main: bool) -> list[ast.stmt]:
    """Open `if __name__ == "__main__":`. In a script it may add names, but not change any."""
    guards = [
        node for node in nodes if isinstance(node, ast.If) and ast.unparse(node.test) in MAIN_GUARDS
    ]
    taken: set[str] = set()
    if guards and not runs_as_main:
        taken = taken.union(*(footprint(n, set()).writes for n in nodes if n not in guards))
    opened: dict[ast.stmt, list[ast.stmt]] = {
        guard: [line for line in guard.body if taken.isdisjoint(footprint(line, set()).writes)]
        + ([] if runs_as_main else guard.orelse)
        for guard in guards
    }
    return [line for node in nodes for line in opened.get(node, [node])]


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split `import a, b`, so that a missing `a` does not take `b` with it."""
    if isinstance(node, ast.Try):  # there, too, the allowed imports must not wait on another
        singles = [single for line in node.body for single in one_name_each(line)]
        return [*filter(is_allowed_import, singles), node]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        singles = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
        return [ast.copy_location(single, node) for single in singles]
    return [node]


def bindings(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """The functions, methods and plain assignments in a statement, without entering functions."""
    if isinstance(node, ast.FunctionDef):
        yield node.name, node
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            yield getattr(target, "id", None) or getattr(target, "attr", ""), node
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname, node) for alias in node.names if alias.asname)
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from bindings(child)


def imported(statements: Iterable[Statement]) -> set[str]:
    """Every name in an import, at any depth, that could be one of the upload's modules."""
    names: set[str] = set()
    for statement in statements:
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                dotted = [getattr(node, "module", None) or "", *(a.name for a in node.names)]
                names.update(part for name in dotted for part in name.split("."))
    return names


class Document:
    """A file of the upload. It is parsed only if it turns out to matter."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.path = name, PurePosixPath(name)
        text = UnicodeDammit(content or b" ", user_encodings=["utf-8", "cp1252", "mac-roman"])
        self.text = (text.unicode_markup or "").lstrip("\ufeff")
        looks_like_one = self.text.lstrip().startswith("{") and '"cells"' in self.text[:10_000]
        self.is_notebook = (
            looks_like_one
            or name.lower().endswith(".ipynb")
            and (self.text.lstrip().startswith("{") or "def " not in self.text)
        )
        self.broken: list[tuple[str, syntax.Broken]] = []

    @cached_property
    def units(self) -> dict[str, str]:
        """The code, by script or cell. Raises `Refused` if it cannot be had."""
        if self.text.startswith("{\\rtf"):
            raise Refused(
                _("{file} was saved as rich text, not as plain text.").format(file=self.name)
            )
        units = {self.name: self.text}
        if self.is_notebook:
            try:
                cells = [c for c in json.loads(self.text)["cells"] if c["cell_type"] == "code"]
                sources = ["".join(cell.get("source") or "") for cell in cells]
            except (ValueError, KeyError, TypeError, RecursionError):
                message = _("{file} is a damaged or incomplete notebook.")
                raise Refused(message.format(file=self.name)) from None
            numbered = enumerate(sources, start=1)
            units = {
                f"{self.name}#{n}": code for n, code in numbered if not FOREIGN_CELL.match(code)
            }
        if sum(len(code) + 20 for code in units.values()) > MOST_CODE_KB * 1000:
            message = _("{file} holds more than {limit} kB of code.")
            raise Refused(message.format(file=self.name, limit=MOST_CODE_KB))
        return {unit: re.sub(r"\r+\n?", "\n", code) for unit, code in units.items()}

    @cached_property
    def statements(self) -> list[Statement]:
        found = []
        for unit, code in self.units.items():
            nodes, broken = syntax.parse(code, MOST_SYNTAX_ERRORS - len(self.broken))
            self.broken += [(unit, error) for error in broken]
            for node in unguarded(nodes, self.is_notebook):
                found += [Statement(unit, single) for single in one_name_each(node)]
        return found

    @cached_property
    def definitions(self) -> dict[str, ast.AST | None]:
        """The last definition of each name, without its class; None if that one does not parse."""
        found: dict[str, ast.AST | None] = {}
        for statement in self.statements:
            for name, node in bindings(statement.node):
                attaches = isinstance(node, ast.Assign) and getattr(node.value, "id", "") == name
                if not attaches:
                    found[name] = node
        for _unit, error in self.broken:
            unparsed = (name for name in error.names if name not in found or is_stub(found[name]))
            found |= dict.fromkeys(unparsed)
        return found

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each `import ... name as alias`, as (alias, name)."""
        for statement in self.statements:
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                alias = statement.node.names[0]
                yield alias.asname or alias.name, alias.name.rpartition(".")[2]

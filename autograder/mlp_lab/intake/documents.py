"""A script or a notebook: its code, by cell, and which of a lab's definitions it has."""

import ast
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from ..checks.language import say
from ..checks.statements import is_stub
from ..lab.text import decoded
from .archives import safe_path
from .files import NAMED_AS_CODE, Refused
from .magics import RUN
from .places import Unit
from .statements import ParsedUnit, Statement
from .syntax import MOST_PARSED_CHARACTERS, Broken

MOST_CODE_KB = 500
MOST_SYNTAX_ERRORS = 300
LINE_END = re.compile(r"\r+\n?")
IMPORTING_CALLS = (RUN, "import_module", "__import__")


@dataclass(eq=False)
class Document:
    """A script or a notebook. It is parsed only if it turns out to matter."""

    name: str
    sources: dict[Unit, str]
    is_notebook: bool = False
    prose: list[tuple[int, str]] = field(default_factory=list)
    """Each Markdown or raw cell, after the number of code cells above it."""
    saved_errors: dict[Unit, str] = field(default_factory=dict)
    """The exception that a cell raised when the student last ran it."""
    parsed: dict[Unit, ParsedUnit] = field(default_factory=dict)

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def units(self) -> list[ParsedUnit]:
        longest = max(map(len, self.sources.values()), default=0)
        errors_left = min(MOST_SYNTAX_ERRORS, MOST_PARSED_CHARACTERS // (3 * longest + 1))
        for name, text in self.sources.items():
            if name not in self.parsed:
                self.parsed[name] = ParsedUnit(name, text, errors_left)
            errors_left -= len(self.parsed[name].broken)
        return [self.parsed[name] for name in self.sources]

    @property
    def broken(self) -> list[Broken]:
        return [error for unit in self.units for error in unit.broken]

    @property
    def is_prose(self) -> bool:
        """True for a file that is not named as code and does not parse, such as a README."""
        return not (self.is_notebook or NAMED_AS_CODE.search(self.name)) and bool(self.broken)

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for unit in self.units for statement in unit.statements]

    @cached_property
    def definitions(self) -> dict[str, ast.AST | None]:
        """The last definition of each name, without its class; None if that one does not parse."""
        found: dict[str, ast.AST | None] = {}
        for statement in self.statements:
            for name, node in statement.definitions.items():
                if name not in found or not is_stub(node):  # the work is there, even if replaced
                    found[name] = node
        for error in self.broken:
            unparsed = [name for name in error.names if name not in found or is_stub(found[name])]
            found |= dict.fromkeys(unparsed)
        return found

    @cached_property
    def imports(self) -> set[str]:
        """Every name, at any depth, that could bring in another file of the upload."""
        dotted: list[str] = []
        for node in (node for each in self.statements for node in ast.walk(each.node)):
            match node:
                case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                    dotted += [getattr(node, "module", None) or "", *(a.name for a in aliases)]
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(text)]):
                    dotted += [str(text)] if name in IMPORTING_CALLS else []
        return {*dotted, *(part for name in dotted for part in name.split("."))}

    def written_files(self) -> list["Document"]:
        """Return the files that its cells write. In a notebook, their lines stay the cells'."""
        files: dict[str, dict[Unit, str]] = {}
        for name, unit in zip(self.sources, self.units):
            for file in unit.written:
                path = f"{self.name}/{safe_path(file.name)}"
                earlier = files.get(path, {}) if file.appends else {}
                key = name if self.is_notebook else Unit(path)
                files[path] = earlier | {key: earlier.get(key, "") + file.text}
        return [Document(path, sources) for path, sources in files.items()]

    def with_source(self, unit: Unit, text: str) -> "Document":
        others = {name: parsed for name, parsed in self.parsed.items() if name != unit}
        return replace(self, sources=self.sources | {unit: text}, parsed=others)


def cells_of(text: str) -> list[dict[str, Any]]:
    """Return the cells of a notebook of any format."""
    notebook = json.loads(text)
    if "cells" in notebook:  # today's format needs no converting, and nbformat is slow to import
        return notebook["cells"]
    import nbformat

    return nbformat.convert(nbformat.reader.reads(text), 4).cells


def notebook_in(name: str, text: str) -> Document:
    document = Document(name, {}, is_notebook=True)
    for cell in cells_of(text):
        source = LINE_END.sub("\n", "".join(cell.get("source") or ""))
        if cell["cell_type"] != "code":
            document.prose.append((len(document.sources), source))
            continue
        unit = Unit(name, len(document.sources) + 1)
        document.sources[unit] = source.encode(errors="replace").decode()  # no lone surrogates
        for output in cell.get("outputs") or ():
            if "ename" in output:
                document.saved_errors[unit] = str(output["ename"])
    return document


def document_in(name: str, content: bytes) -> Document:
    """Return the script or notebook in a file, or raise `Refused` for a damaged notebook."""
    text = LINE_END.sub("\n", decoded(content))
    is_named_so = name.lower().endswith(".ipynb")
    if text.lstrip().startswith("{"):
        is_notebook = is_named_so or bool(re.search(r'"(cell_type|nbformat)"\s*:', text))
    else:
        is_notebook = is_named_so and "def " not in text
    try:
        return notebook_in(name, text) if is_notebook else Document(name, {Unit(name): text})
    except Exception:  # nbformat's converters raise whatever a damaged file leads them to
        raise Refused(say("{file} is a damaged or incomplete notebook.", file=name)) from None

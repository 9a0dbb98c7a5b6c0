"""Read and rewrite the text of a lab's reference solution."""

import ast
import re
import textwrap
from collections.abc import Collection
from functools import cache, lru_cache

REGION = re.compile(r"# BEGIN SOLUTION.*?# END SOLUTION", re.DOTALL)
ANSWER = re.compile(r'"[^"\n]*",  # SOLUTION')

Edit = str | dict[str, str]
"""A whole new body, or replacements within the body."""


@lru_cache(8)
def definitions(source: str) -> dict[str, ast.FunctionDef | ast.Assign]:
    """Each function, method and assignment, as `name` or `Class.name`."""
    found: dict[str, ast.FunctionDef | ast.Assign] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign):
            found[ast.unparse(node.targets[0])] = node
        elif isinstance(node, ast.ClassDef):
            found |= {
                f"{node.name}.{m.name}": m for m in node.body if isinstance(m, ast.FunctionDef)
            }
    return found


def text_of(source: str, name: str) -> str:
    node = definitions(source)[name]
    return "".join(source.splitlines(keepends=True)[node.lineno - 1 : node.end_lineno])


@cache
def graded_names(source: str) -> list[str]:
    return [name for name in definitions(source) if "SOLUTION" in text_of(source, name)]


def skeleton(source: str, keep: Collection[str] = ()) -> str:
    """The solution with a stub for each graded definition, but for those in `keep`."""
    kept = [text_of(source, name) for name in keep]

    def stub(region: re.Match[str]) -> str:
        written = region[0].rpartition("\n")[0]
        return region[0] if any(written in text for text in kept) else "raise NotImplementedError"

    return ANSWER.sub('"",', REGION.sub(stub, source))


def edited(source: str, edits: dict[str, Edit]) -> str:
    """The solution with some bodies changed. Definitions are named without their class."""
    lines = source.splitlines(keepends=True)
    nodes = {name.rpartition(".")[2]: node for name, node in definitions(source).items()}
    for name in sorted(edits, key=lambda name: -nodes[name].lineno):
        node, edit = nodes[name], edits[name]
        first = node.body[1] if isinstance(node, ast.FunctionDef) else node  # past the docstring
        span = slice(first.lineno - 1, node.end_lineno)
        if isinstance(edit, str):
            body = textwrap.indent(edit.strip(), " " * first.col_offset) + "\n"
        else:
            body = "".join(lines[span])
            for old, new in edit.items():
                if body.count(old) != 1:
                    raise ValueError(f"{old!r} must occur once in {name}")
                line = body[: body.index(old)].rpartition("\n")[2] + old
                indent = " " * (len(line) - len(line.lstrip()))
                body = body.replace(old, new.rstrip("\n").replace("\n", "\n" + indent))
        lines[span] = [body]
    return "".join(lines)

"""Read and rewrite the text of a lab's reference solution."""

import ast
import re
import textwrap
from collections.abc import Collection
from functools import lru_cache

from .errors import suggestion

REGION = re.compile(r"# BEGIN SOLUTION.*?# END SOLUTION", re.DOTALL)
ANSWER = re.compile(r'"[^"\n]*",  # SOLUTION')

DefinitionNode = ast.FunctionDef | ast.Assign | ast.AnnAssign
BodyEdit = str | dict[str, str]
"""A whole new body, or replacements within the body."""


@lru_cache(8)
def definitions(source: str) -> dict[str, DefinitionNode]:
    """Return each function, method and assignment, as `name` or `Class.name`."""
    found: dict[str, DefinitionNode] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.Assign):
            found[ast.unparse(node.targets[0])] = node
        elif isinstance(node, ast.AnnAssign):
            found[ast.unparse(node.target)] = node
        elif isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            found |= {f"{node.name}.{method.name}": method for method in methods}
    return found


def top_level_names(source: str) -> set[str]:
    """Return the names of the functions, classes and variables that a solution defines."""
    classes = re.findall(r"(?m)^class (\w+)", source)
    return {*classes, *(name for name in definitions(source) if "." not in name)}


def full_name(source: str, name: str) -> str:
    """Return the definition that `name` means. A method that is unique may go without its class."""
    names = [*definitions(source)]
    found = [name] if name in names else [each for each in names if each.endswith(f".{name}")]
    if len(found) > 1:
        raise LookupError(f"{name!r} could be {' or '.join(found)}: say which.")
    if not found:
        known = [*names, *(each.rpartition(".")[2] for each in names)]
        raise LookupError(f"the reference defines no {name!r}.{suggestion(name, known)}")
    return found[0]


def text_of(source: str, name: str) -> str:
    node = definitions(source)[name]
    return "".join(source.splitlines(keepends=True)[node.lineno - 1 : node.end_lineno])


def graded_names(source: str) -> list[str]:
    """Return the names of the definitions that have a marked answer."""
    texts = {name: text_of(source, name) for name in definitions(source)}
    return [n for n, text in texts.items() if "# BEGIN SOLUTION" in text or ANSWER.search(text)]


def marked_lines(source: str) -> set[int]:
    """Return the numbers of the lines that the handout leaves out."""
    spans = [[source.count("\n", 0, at) + 1 for at in r.span()] for r in REGION.finditer(source)]
    return {line for first, last in spans for line in range(first, last + 1)}


def skeleton(source: str, keep: Collection[str] = ()) -> str:
    """Return the solution with a stub for each graded definition, but for those in `keep`."""
    kept = [definitions(source)[name] for name in keep]

    def is_kept(marked: re.Match[str]) -> bool:
        line = marked.string.count("\n", 0, marked.start()) + 1
        return any(node.lineno <= line <= (node.end_lineno or 0) for node in kept)

    blanked = ANSWER.sub(lambda answer: answer[0] if is_kept(answer) else '"",', source)
    return REGION.sub(lambda r: r[0] if is_kept(r) else "raise NotImplementedError", blanked)


def edited(source: str, edits: dict[str, BodyEdit]) -> str:
    """Return the solution with the bodies of some definitions changed."""
    lines = source.splitlines(keepends=True)
    nodes = {name: definitions(source)[full_name(source, name)] for name in edits}
    for name in sorted(edits, key=lambda name: -nodes[name].lineno):
        node, edit = nodes[name], edits[name]
        first: ast.stmt = node
        if isinstance(node, ast.FunctionDef):
            first = node.body[1] if ast.get_docstring(node) else node.body[0]
        span = slice(first.lineno - 1, node.end_lineno)
        if isinstance(edit, str):
            body = textwrap.indent(edit.strip(), " " * first.col_offset) + "\n"
        else:
            body = "".join(lines[span])
            for old, new in edit.items():
                if (count := body.count(old)) != 1:
                    raise ValueError(f"{old!r} must occur once in {name}, not {count} times")
                line = body[: body.index(old)].rpartition("\n")[2] + old
                indent = " " * (len(line) - len(line.lstrip()))
                body = body.replace(old, new.rstrip("\n").replace("\n", "\n" + indent))
        lines[span] = [body]
    return "".join(lines)

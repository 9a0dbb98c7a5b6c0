"""Translate Python and Markdown, one text at a time. What has no translation stays as it is."""

import ast
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator

Translate = Callable[[str], str]
Replacement = tuple[tuple[int, int], tuple[int, int], str]
"""Where a text starts and ends, as (line, column), and what takes its place."""

DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
FOR_TOOLS = re.compile(r"# *((BEGIN |END )?SOLUTION|noqa|type:)")
# A formula needs translating only for its words and its decimal points.
BARE_FORMULA = re.compile(r"\$\$(?!.*(\\text|\d\.\d))", re.DOTALL)


def strings(code: str, translate: Translate) -> Iterator[Replacement]:
    """Yield the translation of each docstring, and of each `_("text")`."""
    lines = code.split("\n")

    def column(line: int, offset: int) -> tuple[int, int]:
        return line, len(lines[line - 1].encode()[:offset].decode())  # ast counts bytes

    def replacing(node: ast.AST, text: str) -> Replacement:
        assert isinstance(node, ast.expr | ast.stmt) and node.end_lineno and node.end_col_offset
        start = column(node.lineno, node.col_offset)
        return start, column(node.end_lineno, node.end_col_offset), text

    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Name("_"), [ast.Constant(str(text))]):
                yield replacing(node, json.dumps(translate(text), ensure_ascii=False))
        if isinstance(node, DOCUMENTED) and (english := ast.get_docstring(node)):
            if (text := translate(english)) == english:
                continue
            text = text.replace("\\", "\\\\").replace('"""', "'''")
            end = '\n"""' if "\n" in text or text.endswith('"') else '"""'
            indent = " " * node.body[0].col_offset
            yield replacing(node.body[0], textwrap.indent(f'"""{text}{end}', indent).lstrip())


def comments(code: str, translate: Translate) -> Iterator[Replacement]:
    """Yield the translation of each comment. Lines that follow each other are one comment."""
    runs: list[list[tokenize.TokenInfo]] = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type != tokenize.COMMENT or FOR_TOOLS.match(token.string):
            continue
        line, column = token.start
        if runs and runs[-1][-1].start == (line - 1, column) and not token.line[:column].strip():
            runs[-1].append(token)
        else:
            runs.append([token])
    for run in runs:
        english = "\n".join(token.string[1:].removeprefix(" ") for token in run)
        if english.strip() and (text := translate(english)) != english:
            indent = " " * run[0].start[1]
            yield run[0].start, run[-1].end, "# " + text.replace("\n", f"\n{indent}# ")


def in_code(code: str, translate: Translate) -> str:
    try:
        replacements = [*strings(code, translate), *comments(code, translate)]
    except SyntaxError:  # a cell with IPython's magics
        return code
    lines = code.split("\n")
    for (first, start), (last, end), text in sorted(replacements, reverse=True):
        lines[first - 1 : last] = [lines[first - 1][:start] + text + lines[last - 1][end:]]
    return "\n".join(lines)


def in_prose(markdown: str, translate: Translate) -> str:
    """Translate each paragraph, except formulas and indented commands."""
    paragraphs = re.split(r"\n{2,}", markdown.strip("\n"))
    return "\n\n".join(
        text if not text or BARE_FORMULA.match(text) or text.startswith("    ") else translate(text)
        for text in paragraphs
    )

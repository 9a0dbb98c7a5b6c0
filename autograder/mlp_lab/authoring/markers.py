"""Make sure that the reference's markers cut every answer out of the handout."""

import ast
import difflib
import io
import tokenize
from collections.abc import Iterator

from ..lab.solution import ANSWER, definitions

BEGIN, END, ONE_LINE = "# BEGIN SOLUTION", "# END SOLUTION", "# SOLUTION"


def meant_marker(comment: str) -> str | None:
    """The marker that a comment is, or very nearly is."""
    words = "# " + " ".join(comment.upper().lstrip("#").split())
    if words.startswith((BEGIN, END)):
        return BEGIN if words.startswith(BEGIN) else END
    return next(iter(difflib.get_close_matches(words, [BEGIN, END, ONE_LINE], cutoff=0.8)), None)


def marker_slips(source: str) -> Iterator[str]:
    """Each as `line: cause`."""
    nodes = definitions(source).values()
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]

    def function_at(line: int) -> ast.FunctionDef | None:
        """The one that the line is in, or is among the comments at the end of."""
        started = [node for node in nodes if node.lineno <= line]
        last = max(started, key=lambda node: node.lineno, default=None)
        return last if isinstance(last, ast.FunctionDef) else None

    opened = 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        marker = meant_marker(token.string) if token.type == tokenize.COMMENT else None
        line = token.start[0]
        if marker and token.string != marker:
            yield f"{line}: write {token.string!r} exactly as {marker!r}."
        elif marker == ONE_LINE and not ANSWER.search(token.line):
            yield f'{line}: {ONE_LINE} marks only a quiz\'s answer, as in "q1": "a",  {ONE_LINE}'
        if marker in (BEGIN, END) and token.line[: token.start[1]].strip():
            yield f"{line}: {marker} must be alone on its line."
        if marker == BEGIN:
            if opened:
                yield f"{opened}: this {BEGIN} has no {END}."
            opened = line
        elif marker == END:
            if not opened:
                yield f"{line}: this {END} has no {BEGIN}."
            elif function_at(opened) is None or function_at(opened) is not function_at(line):
                yield f"{opened}: {BEGIN} and its {END} must be inside one function."
            opened = 0
    if opened:
        yield f"{opened}: this {BEGIN} has no {END}."
    for function in functions:
        is_graded = BEGIN in (ast.get_source_segment(source, function) or "")
        if is_graded and not ast.get_docstring(function):
            yield f"{function.lineno}: {function.name} needs a docstring: it is the contract."

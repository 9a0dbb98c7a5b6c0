"""Make sure that no marked solution reaches the handout, from the reference or another file."""

import ast
import difflib
import io
import re
import tokenize
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .errors import LabError
from .lab import Lab
from .solution import ANSWER, definitions
from .text import decoded

BEGIN, END, ONE_LINE = "# BEGIN SOLUTION", "# END SOLUTION", "# SOLUTION"
# In a comment of Python or of Markdown. It does not reach over another BEGIN.
ANY_REGION = re.compile(
    rb"(?si)(#|<!--) *BEGIN SOLUTION(?:(?!BEGIN SOLUTION).)*?(#|<!--) *END SOLUTION( *-->)?"
)
ANY_MARKER = re.compile(rb"(?i:(#|<!--)\W*(BEGIN|END)[ _-]*SOL(U|\w*ION|N\b))|# *SOLUTION")


def for_students(path: Path) -> bytes:
    """Return a file without its marked solutions. Raises if a marker would be left in it."""
    content = path.read_bytes()
    if path.suffix in (".md", ".py", ".txt"):  # a notebook's outputs would still give them away
        content = ANY_REGION.sub(lambda region: b"..." if region[1] == b"#" else b"", content)
    if left := ANY_MARKER.search(content.replace(b"\0", b"")):  # as UTF-16 has
        line = left.string[left.string.rfind(b"\n", 0, left.end()) + 1 :].splitlines()[0][:100]
        raise LabError(
            f"{path} goes to students, but marks a solution that cannot be cut out of it: "
            f"{line.decode(errors='replace').strip()!r}. Remove it or, in a .md or .py file, put "
            f"it between {BEGIN} and {END}."
        )
    return content


def prose_for_students(lab: Lab, name: str) -> str:
    """Return the lab's guide.md or rules.md without its marked solutions, or "" if it has none."""
    content = for_students(lab.files[name]) if name in lab.files else b""
    return decoded(content).replace("\r\n", "\n")


def meant_marker(comment: str) -> str | None:
    """Return the marker that a comment is, or very nearly is."""
    words = "# " + " ".join(comment.upper().lstrip("#").split())
    if words.startswith((BEGIN, END)):
        return BEGIN if words.startswith(BEGIN) else END
    return next(iter(difflib.get_close_matches(words, [BEGIN, END, ONE_LINE], cutoff=0.8)), None)


def marker_errors(source: str) -> Iterator[str]:
    """Yield what is wrong with the reference's markers, each as `line: cause`."""
    bounds = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        marker = meant_marker(token.string) if token.type == tokenize.COMMENT else None
        line = token.start[0]
        if marker and token.string != marker:
            yield f"{line}: write {token.string!r} exactly as {marker!r}."
        elif marker == ONE_LINE and not ANSWER.search(token.line):
            yield f'{line}: {ONE_LINE} marks only a quiz\'s answer, as in "q1": "a",  {ONE_LINE}'
        if marker in (BEGIN, END):
            bounds.append((line, marker))
            if token.line[: token.start[1]].strip():
                yield f"{line}: {marker} must be alone on its line."
    for (line, marker), (next_line, following) in pairwise([(0, END), *bounds, (0, BEGIN)]):
        if marker == following == END:
            yield f"{next_line}: this {END} has no {BEGIN}."
        elif marker == following:
            yield f"{line}: this {BEGIN} has no {END}."
        elif marker == BEGIN:
            function = function_at(source, line)
            if function is None or function is not function_at(source, next_line):
                yield f"{line}: {BEGIN} and its {END} must be inside one function."
            elif not ast.get_docstring(function):
                yield f"{function.lineno}: {function.name} needs a docstring: it is the contract."


def function_at(source: str, line: int) -> ast.FunctionDef | None:
    """Return the function that a line is in, or among the last comments of."""
    started = [node for node in definitions(source).values() if node.lineno <= line]
    last = max(started, key=lambda node: node.lineno, default=None)
    return last if isinstance(last, ast.FunctionDef) else None

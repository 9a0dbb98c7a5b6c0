"""Parse code so that a syntax error costs only the definition that it is in.

Python's own parser is asked again without each broken definition, so the two never disagree
on what is valid (parso, for one, has no `match` statement).
"""

import ast
import re
from dataclasses import dataclass

from ..checks.probe import quietly
from .places import Unit

# What one text may cost in repeated parsing before the rest of it is given up.
MOST_PARSED_CHARACTERS = 5_000_000
TOP_LEVEL = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
# The first line of a function, even with its `def` misspelt or missing.
HEADER = r"(?:(?:async )?def +|(?!(?:if|elif|while|with|for|match|case)\b)(?:\w+ +)?(?=\w+\(.*:$))"
MEMBER = re.compile(rf"([ \t]+)(?:{HEADER}|@)")
DEFINITION = re.compile(rf"[ \t]*(?:{HEADER}|class |@)")
DEFINED = re.compile(rf"^[ \t]*(?:{HEADER}|class +)(\w+)|^(\w+) *=", re.MULTILINE)
OPENING = re.compile(r"[ \t]*(def|class) +(\w+)|[ \t]*@")
LONG_STRING = re.compile(r"""#.*|(^[ \t]*)?("{3}|'{3})(?s:.*?)\2""", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    """A syntax error."""

    unit: Unit
    line: int
    message: str
    names: frozenset[str] = frozenset()
    """What the lines around it were meant to define."""
    dropped: range = range(0)
    """The numbers of the lines that were left out for it."""


@quietly()
def attempt(lines: list[str]) -> ast.Module | SyntaxError:
    """Return the code's tree, or its first error."""
    source = "\n".join(lines) + "\n"
    try:
        # Compiling finds what parsing does not, such as a stray `break`.
        compile(source, "<upload>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        return ast.parse(source)
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError, ValueError) as error:
        longest = max(range(len(lines)), key=lambda index: len(lines[index]))
        return SyntaxError(type(error).__name__, ("<upload>", longest + 1, 0, ""))


def requoted(lines: list[str], line: int) -> list[str]:
    """Return the lines with f"{a["b"]}", which needs Python 3.12, spelt for older ones."""
    if not (opening := re.search(r"\bf([\"'])", lines[line - 1])):
        return lines
    quote, other = opening[1], "'\"".replace(opening[1], "")
    older = re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(quote, other), lines[line - 1])
    return [*lines[: line - 1], older, *lines[line:]]


def without_escapes(lines: list[str]) -> list[str]:
    """Return the lines with no backslash in a docstring, as of a Windows path or of LaTeX."""

    def plain(string: re.Match[str]) -> str:
        return string[0] if string[1] is None else string[0].replace("\\", "/")

    return LONG_STRING.sub(plain, "\n".join(lines)).split("\n")


def boundaries(lines: list[str]) -> dict[int, str]:
    """Return the index and indentation of each line that seems to start a statement or method."""
    found: dict[int, str] = {0: ""}
    in_class, indent, decorated = False, None, False
    for index, line in enumerate(lines):
        if TOP_LEVEL.match(line):
            if line.startswith(("class ", "def ")):
                in_class, indent = line.startswith("class "), None
            start = ""
        elif in_class and (member := MEMBER.match(line)):
            start = indent = indent or member[1]
            if len(member[1].expandtabs(4)) >= 2 * len(indent.expandtabs(4)):
                continue  # a function inside a method
        else:
            continue
        if not decorated:
            found[index] = start
        decorated = line.lstrip().startswith("@")
    return found


def defined_in(lines: list[str]) -> frozenset[str]:
    """Return the names that these lines seem to define. They need not parse."""
    return frozenset(function or name for function, name in DEFINED.findall("\n".join(lines)))


class Recovery:
    """Takes the broken parts out of some code, one at a time. The rest keeps its lines."""

    def __init__(self, unit: Unit, text: str, most_errors: int) -> None:
        self.unit, self.lines = unit, text.split("\n")
        self.broken: list[Broken] = []
        self.attempts = min(MOST_PARSED_CHARACTERS // (len(text) + 1), 3 * most_errors)

    def statements(self) -> list[ast.stmt]:
        """Return those that parse. Once the attempts run out, the rest of the code is dropped."""
        while isinstance(result := attempt(self.lines), SyntaxError):
            line = min(result.lineno or 1, len(self.lines))
            if self.attempts <= 0 or not self.respell(result, line):
                self.drop(result, line)
        return result.body

    def respell(self, error: SyntaxError, line: int) -> bool:
        """True if the error went away once the same code was spelt another way."""
        is_escape = "unicode error" in error.msg
        lines = without_escapes(self.lines) if is_escape else requoted(self.lines, line)
        if lines == self.lines:
            return False
        self.attempts -= 2
        retry = attempt(lines)
        if isinstance(retry, SyntaxError) and retry.lineno == error.lineno:
            return False
        if is_escape:
            self.broken.append(Broken(self.unit, line, error.msg))
        self.lines = lines
        return True

    def last_valid_start(self, starts: dict[int, str], line: int) -> int:
        """Return the last start before which all parses. An error may be reported well after it."""
        for start in reversed(starts):
            if 0 < start < line and self.attempts > -50:
                self.attempts -= 2
                if isinstance(attempt([*self.lines[:start], starts[start] + "pass"]), ast.Module):
                    return start
        return 0

    def drop(self, error: SyntaxError, line: int) -> None:
        """Blank the statement or method that holds the error, and record it."""
        lines, starts = self.lines, boundaries(self.lines)
        start = self.last_valid_start(starts, line)
        self.attempts -= 1
        gives_up, is_class = self.attempts < 0, lines[start].startswith("class ")
        later = (index for index in starts if index > start and not (is_class and starts[index]))
        end = len(lines) if gives_up else next(later, len(lines))
        if is_class and line > start + 1 and not gives_up:
            start, end = line - 1, line  # a stray line between the header and the methods
        names = defined_in(lines[start:end])
        is_misplaced = isinstance(error, IndentationError) or "outside" in error.msg
        if is_misplaced and start and not DEFINITION.match(lines[start]):
            # A line that lost its indentation belongs to the definition above it.
            line = start + 1
            if self.broken and self.broken[-1].dropped.stop == line:
                names = self.broken.pop().names
            else:
                headers = (i for i in reversed(starts) if i < start and DEFINITION.match(lines[i]))
                names |= defined_in(lines[next(headers, start) : start])
        line = line if line <= end + 1 else start + 1
        self.broken.append(Broken(self.unit, line, error.msg, names, range(start + 1, end + 1)))
        lines[start:end] = [""] * (end - start)
        if starts.get(start) and not gives_up:
            lines[start] = starts[start] + "pass"  # a class must not be left empty


def indent_of(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def enclosing(lines: list[str], number: int, name: str = "") -> range:
    """Return the indices of the definition that a line is in. It need not parse."""
    before = range(min(number, len(lines)) - 1, -1, -1)
    named = (k for k in before if re.match(rf"[ \t]*(def +)?{name or '$^'} *[(=:]", lines[k]))
    headers = (k for k in before if OPENING.match(lines[k]))
    start = next(named, next(headers, 0))
    for end in range(max(start + 1, number), len(lines)):
        text = lines[end].strip()
        if indent_of(lines[end]) <= indent_of(lines[start]) and re.match(r"[\w@]", text):
            return range(start, end)
    return range(start, len(lines))

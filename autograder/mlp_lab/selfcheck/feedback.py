"""Put findings into words, in blocks that a terminal, a notebook and a page can each show."""

import ast
import html
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from .compare import Difference, close, widest
from .diagnose import NOT_WRITTEN, Failure, Finding
from .language import Message, _
from .model import Mistake
from .outcome import Error, Other, printable

MOST_SHOWN = 12
SourceLine = Callable[[str, int], tuple[str, str]]
"""From a file and a line number to where that is, in words, and the line's text."""


class Block(NamedTuple):
    kind: Literal["heading", "text", "code", "mistake"]
    text: Message | str


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(str(block.text) for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    tags = {"heading": "h4", "text": "p", "code": "pre", "mistake": "blockquote"}
    style = "white-space: pre-wrap; overflow-wrap: anywhere"
    return "".join(
        f'<{tags[kind]} style="{style}">{html.escape(str(text))}</{tags[kind]}>'
        for kind, text in blocks
    )


def literal(value: Any) -> str:
    """Python that rebuilds an input exactly."""
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return f"[{', '.join(map(literal, value))}]" if isinstance(value, list) else repr(value)


def show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # 0.1, not 0.09999999999999998
    if isinstance(value, list):
        items = [show(item) for item in value[:MOST_SHOWN]] + ["..."] * (len(value) > MOST_SHOWN)
        return printable(f"[{', '.join(items)}]", 400)
    return f"<{value.type_name}>" if isinstance(value, Other) else repr(value)


def type_in_words(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return _("an array of shape {shape}").format(shape=value.shape)
    if isinstance(value, list):
        return _("a list or tuple of length {length}").format(length=len(value))
    if isinstance(value, int | float):
        return _("a number")
    return show(value)


def lines_to_paste(failure: Failure) -> str:
    inputs, check = failure.case.inputs, failure.check
    made = failure.case.source or "\n".join(f"{k} = {literal(v)}" for k, v in inputs.items())
    *setup, last = check.code.split("\n")
    return "\n".join([made, *setup, last if check.prints else f"print({last})"]).strip()


def expression_at(code: str, path: tuple[int, ...]) -> str:
    """How a student would write the piece of the result that `path` leads to."""
    last = ast.parse(code.split("\n")[-1], mode="eval").body
    if isinstance(last, ast.Tuple) and path:
        last, path = last.elts[path[0]], path[1:]
    return ast.unparse(last) + "".join(f"[{index}]" for index in path)


def expected_and_actual(difference: Difference, tolerance: float) -> tuple[str, str, str]:
    """An index into the result, if one is needed, and the two sides in words."""
    expected, actual = difference.expected, difference.actual
    if difference.kind != "value":
        words = [type_in_words(expected), type_in_words(actual)]
        if difference.kind == "length":
            words = [f"{text}, {show(side)}" for text, side in zip(words, (expected, actual))]
        return "", words[0], words[1]
    if isinstance(expected, np.ndarray) and expected.size > 4:
        index = tuple(np.argwhere(~close(expected, actual, tolerance))[0].tolist())
        return str(list(index)), show(expected[index].item()), show(actual[index].item())
    return "", show(expected), show(actual)


def raised(error: Error, source_line: SourceLine) -> list[Block]:
    what = f"{error.type_name}: {error.message}" if error.message else error.type_name
    place, text = source_line(error.file, error.line)
    if not place:
        return [Block("text", _("These lines raised {error}").format(error=what))]
    sentence = _("Your code raised {error}\nIt came from {place}:")
    return [Block("text", sentence.format(error=what, place=place)), Block("code", text)]


def what_happened(failure: Failure, source_line: SourceLine) -> list[Block]:
    check, actual, difference = failure.check, failure.actual, failure.difference
    if actual.stopped:
        return [Block("text", actual.stopped)]
    if actual.error:
        return raised(actual.error, source_line)
    if difference.kind == "lines":
        least, most = difference.expected
        expected = _("from {least} to {most}").format(least=least, most=most) if most else "0"
        what, got = _("Lines printed"), str(difference.actual)
    else:
        index, expected, got = expected_and_actual(difference, widest(check.tolerance))
        what = expression_at(check.code, difference.path) + index
        what = _(check.subject) if check.subject else what
    sides = _("{what}\n  expected: {expected}\n  actual:   {actual}")
    return [Block("code", sides.format(what=what, expected=expected, actual=got))]


def named(mistake: Mistake) -> Block:
    text = _("Diagnosis: {name}\nHint: {hint}")
    return Block("mistake", text.format(name=_(mistake.name), hint=_(mistake.hint)))


def explain(finding: Finding, source_line: SourceLine) -> list[Block]:
    failure, mistake = finding.failures[0], finding.mistake
    blocks = []
    if failure.check.quiz and not failure.actual.error:
        which = ", ".join(str(*f.case.inputs.values()) for f in finding.failures)
        again = _("Look again at: {questions}").format(questions=which)
        return [Block("text", f"{_(failure.check.rule)}\n{again}")]
    if mistake is not NOT_WRITTEN:
        rule = _("Rule: {rule}").format(rule=_(failure.check.rule))
        rule = rule.replace("{input}", failure.check.varies)
        blocks += [Block("text", rule + "\n" + _("To see it fail, run:"))]
        blocks += [Block("code", lines_to_paste(failure)), *what_happened(failure, source_line)]
    return [*blocks, named(mistake)] if mistake else blocks

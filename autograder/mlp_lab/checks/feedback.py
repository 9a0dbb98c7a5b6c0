"""Put a finding into words, in blocks that a terminal, a notebook and a page can each show."""

import ast
import html
import textwrap
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Literal, NamedTuple

import numpy as np

from .compare import Failure, evaluated, false_assertion, lines_allowed, names_sent, variables
from .language import Message, say
from .model import Mistake
from .naming import NOT_DEFINED, NOT_WRITTEN, UNFINISHED, Finding
from .outcome import Outcome
from .showing import (
    Difference,
    arrays_by_name,
    assignments,
    difference,
    factor,
    result_items,
    show,
    side_by_side,
)

COMPARISONS = ("np.allclose", "np.array_equal", "np.isclose", "math.isclose")
RULER = "-" * 40
HTML = {
    "heading": ("h4", ""),
    "text": ("p", ""),
    "code": ("pre", "margin: .6em 0; padding: .6em; border: 1px solid #8888; background: #8882"),
    "values": ("pre", "margin: .6em 0; padding: 0 .6em; background: none"),
    "mistake": ("blockquote", ""),
}


class Block(NamedTuple):
    kind: Literal["heading", "text", "code", "values", "mistake"]
    """Code is there to be read or pasted. Values are what it gives."""
    text: Message | str


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(
        f"{RULER}\n{text}\n{RULER}" if kind == "code" else str(text) for kind, text in blocks
    )


def as_html(blocks: Iterable[Block]) -> str:
    parts = []
    for kind, text in blocks:
        tag, style = HTML[kind]
        style = f"white-space: pre-wrap; overflow-wrap: anywhere; {style}"
        parts.append(f'<{tag} style="{style}">{html.escape(str(text))}</{tag}>')
    return "".join(parts)


def differences(failure: Failure, expected: Outcome) -> dict[str, Difference | None]:
    """Return how each array of the result differs, by the expression that gives it."""
    check, found = failure.check, {}
    whole = result_items(check.result, expected.value, failure.actual.value)
    for piece, tolerance in zip(whole, np.resize(check.tolerance, len(whole))):
        for name, ours, theirs in arrays_by_name(*piece):
            found[name] = difference(ours, theirs, tolerance)
    return found


def named_pieces(failure: Failure, expected: Outcome) -> list[tuple[str, Any, Any]]:
    """Return each array of the result: its expression, and its expected and actual values."""
    whole = result_items(failure.check.result, expected.value, failure.actual.value)
    return [array for piece in whole for array in arrays_by_name(*piece)]


def last_lines(failure: Failure) -> list[str]:
    """Return the lines that print the failure, with every digit that it takes."""
    check, expected, changed = failure.check, failure.case.expected, failure.actual.changed
    result = [] if check.kind in ("holds", "prints") else [check.result]
    if failure.how == "changed":
        return [*result, f"print({changed})"]
    if failure.how != "value":
        return result
    if expected is None:
        assertion = false_assertion(check, failure.case, failure.actual)
        values = [f'print("{name} =", {name})' for name in names_sent(check)]
        return [check.assertion_helpers, *values, f"assert {assertion}"]
    wrong = [(name, found) for name, found in differences(failure, expected).items() if found]
    if not wrong:
        return [f"print({check.result})"]
    name, found = wrong[0]
    # The calls that come before this piece may be what makes it wrong.
    items = map(ast.unparse, getattr(ast.parse(check.result, mode="eval").body, "elts", []))
    calls = [item for item in takewhile(lambda i: not name.startswith(i), items) if "(" in item]
    return [*calls, f"print({ast.unparse(ast.parse(found.view.format(name + found.index)))})"]


def lines_to_paste(failure: Failure) -> str:
    """Return the lines that show a failure, in a function: a global `W` would hide slips."""
    before = f"print({failure.actual.changed})" if failure.how == "changed" else ""
    lines = [*assignments(failure.case.inputs), before, failure.check.setup, *last_lines(failure)]
    body = "\n".join(filter(None, lines))
    if "np." in body:
        body = f"import numpy as np\n{body}"
    return f"def see_the_failure():\n{textwrap.indent(body, '    ')}\n\nsee_the_failure()"


def sides(what: Message | str, expected: Message | str, actual: Message | str) -> Block:
    values = {"what": what, "expected": expected, "actual": actual}
    return Block("values", say("{what}\n  expected: {expected}\n  actual:   {actual}", **values))


def wrong_value(failure: Failure, expected: Outcome) -> list[Block]:
    """Describe the first difference, and say which of several arrays are right."""
    every = differences(failure, expected)
    right = [name for name, found in every.items() if not found]
    wrong = {name: found for name, found in every.items() if found}
    blocks = [sides(name + d.index, d.expected, d.actual) for name, d in [*wrong.items()][:1]]
    for name, ours, theirs in named_pieces(failure, expected):
        if name in [*wrong][:1] and (remark := factor(ours, theirs)):
            blocks.append(Block("text", remark))
    if right and wrong:
        text = say("Right: {right}\nWrong: {wrong}", right=", ".join(right), wrong=", ".join(wrong))
        blocks.append(Block("text", text))
    return blocks


def broken_property(failure: Failure) -> list[Block]:
    check = failure.check
    assertion = false_assertion(check, failure.case, failure.actual)
    scope = variables(check, failure.case, failure.actual)
    match ast.parse(assertion, mode="eval").body:
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            pass
        case ast.Call(func=func, args=[left, right, *_]) if ast.unparse(func) in COMPARISONS:
            pass
        case _:
            values = [f"\n  {name} = {show(scope.get(name))}" for name in names_sent(check)]
            text = say("This is false: {assertion}", assertion=assertion + "".join(values))
            return [Block("values", text)]
    what = ast.unparse(left)
    expected, actual = evaluated(ast.unparse(right), scope), evaluated(what, scope)
    return [sides(what, *side_by_side(expected, actual))]


def what_happened(failure: Failure) -> list[Block]:
    actual, expected = failure.actual, failure.case.expected
    if actual.stopped:
        return [Block("text", actual.stopped)]
    if actual.error and failure.check.secret:
        return [Block("text", say("Your code raised an exception."))]
    if error := actual.error:
        what = f"{error.type_name}: {error.message}" if error.message else error.type_name
        return [Block("text", say("These lines raised {error}", error=what))]
    if failure.how == "changed":
        return [Block("text", say("After the call, {name} has changed.", name=actual.changed))]
    if expected is None:
        return broken_property(failure)
    if failure.how == "lines":
        allowed = lines_allowed(expected)
        span = say("from {least} to {most}", least=allowed[0], most=allowed[-1])
        return [sides(say("Lines printed"), span if expected.lines else "0", str(actual.lines))]
    return wrong_value(failure, expected)


def named(mistake: Mistake) -> Block:
    name, hint = say(mistake.name), say(mistake.hint)
    return Block("mistake", say("Diagnosis: {name}\nHint: {hint}", name=name, hint=hint))


def failure_to_show(failures: list[Failure]) -> Failure:
    """Return the smallest failure of the first check to fail: later ones may follow from it."""
    same_check = [failure for failure in failures if failure.check is failures[0].check]
    return min(same_check, key=lambda failure: (not failure.actual.stopped, failure.case.size))


def broken_rule(failure: Failure) -> Message | None:
    if failure.how == "changed":
        return say("A function leaves the arrays passed to it unchanged.")
    # On ordinary inputs, an exception does not show which rule the code gets wrong.
    if failure.how == "raised" and failure.check.core:
        return None
    return say(failure.check.rule)


def explain(finding: Finding) -> list[Block]:
    """Return the rule, the lines that show it broken, what they give, and any known mistake."""
    part = finding.part
    if finding.mistake is NOT_DEFINED:
        return [Block("text", say("{name} is not defined.", name=part.name)), named(NOT_DEFINED)]
    if finding.mistake is NOT_WRITTEN or finding.mistake is UNFINISHED:
        return [named(finding.mistake)]
    failure = failure_to_show(finding.wrong_results or finding.failures)
    if failure.check.kind == "quiz" and failure.actual.returned:
        which = ", ".join(f.case.label for f in finding.failures if f.check is failure.check)
        again = say("Look again at: {questions}", questions=which)
        return [Block("text", say(failure.check.rule)), Block("text", again)]
    if failure.check.secret:
        secret = say(
            "Rule: {rule}\nThis check's inputs and expected values are secret.",
            rule=broken_rule(failure) or say(failure.check.rule),
        )
        ended = [] if failure.actual.returned else what_happened(failure)
        return [Block("text", secret), *ended, *map(named, finding.mistakes)]
    if rule := broken_rule(failure):
        opening = say("Rule: {rule}\nTo see it fail, run:", rule=rule)
    else:
        opening = say("To see it fail, run:")
    blocks = [Block("text", opening), Block("code", lines_to_paste(failure))]
    return [*blocks, *what_happened(failure), *map(named, finding.mistakes)]

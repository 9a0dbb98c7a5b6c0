"""Run the self-checks on the definitions of one notebook or script, and word what they find."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import dropwhile
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from ..checks.compare import Failure
from ..checks.feedback import Block, explain, failure_to_show
from ..checks.imports import USUAL_IMPORTS
from ..checks.language import Message, _, say
from ..checks.model import Case, Check, Part
from ..checks.naming import NOT_DEFINED, NOT_WRITTEN, Finding, examine
from ..checks.outcome import Error, Outcome, printable
from ..checks.probe import TAP, Flood, call, compiled, find, probe, quietly
from .hints import hint_on
from .refusing import Refusal
from .sources import Namespace, is_own, was_written

if TYPE_CHECKING:
    from .local import Handout

MOST_PRINTED_LINES = 20


def place_of(file: str, line: int) -> Message:
    if Path(file).exists():
        return say("{file}, line {line}", file=Path(file).name, line=line)
    return say("line {line} of its cell", line=line)


def source_of(error: Error | None) -> list[Block]:
    """The student's line that an exception came from."""
    if not error or not (text := linecache.getline(error.file, error.line).strip()):
        return []
    place = place_of(error.file, error.line)
    return [Block("text", say("It came from {place}:", place=place)), Block("values", text)]


class Interrupted(KeyboardInterrupt):
    """It still stops "Run all", but IPython shows one line for it."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        stack = traceback.extract_tb(interrupt.__traceback__)
        called = dropwhile(lambda frame: frame.filename != "<check>", stack)
        frames = [frame for frame in called if is_own(frame.filename)]
        if not frames:
            raise Interrupted(_("The check was interrupted.")) from None
        # The innermost function is often a right one, called by a loop that never ends.
        message = say(
            "The check was interrupted in {functions}, from {place}. Does every loop there end?",
            functions=" > ".join(dict.fromkeys(frame.name for frame in frames)),
            place=place_of(frames[0].filename, frames[0].lineno or 0),
        )
        raise Interrupted(message) from None


class LocalChecks:
    def __init__(self, handout: "Handout", namespace: Namespace) -> None:
        self.handout, self.namespace = handout, namespace
        self.refusal = Refusal(namespace, handout.imports, handout.folders)

    def run(self, check: Check, case: Case, part: Part | None = None) -> Outcome:
        """With `part`, what the other graded functions print is left out."""
        others = {name for name in self.handout.names if part and name != part.short_name}
        code = compiled(check.setup, check.result)
        with quietly():
            return probe(self.namespace, code, case.inputs, is_own, others)

    def examine(self, part: Part) -> Finding:
        mistakes = self.handout.mistakes
        with self.refusal.in_force():
            if find(self.namespace, part.name) is None or self.refusal.cause_of(part.name):
                return examine(part, None, mistakes)
            outcomes = {c: {case: self.run(c, case, part) for case in c.cases} for c in part.checks}
            if not outcomes:  # all of its checks are hidden
                return Finding(part)
            if not examine(part, outcomes, mistakes).is_wrong:
                for check in part.checks:
                    outcomes[check] |= self.handout.search(check, partial(self.run, part=part))
        return examine(part, outcomes, mistakes)

    def runs(self, failure: Failure, part: Part) -> bool:
        code = getattr(inspect.unwrap(find(self.namespace, part.name)), "__code__", None)
        if code is None:  # such as one of NumPy's functions under another name
            return True
        entered = set()

        def note(frame: FrameType, event: str, argument: Any) -> None:
            entered.add(frame.f_code)

        before = sys.getprofile()
        with self.refusal.in_force():
            sys.setprofile(note)
            try:
                self.run(failure.check, failure.case)
            finally:
                sys.setprofile(before)
        return code in entered

    def printed(self, failure: Failure) -> list[Block]:
        with self.refusal.in_force():
            self.run(failure.check, failure.case)
        lines = TAP.kept.decode(errors="replace").splitlines()
        shown = [printable(line.expandtabs()) for line in lines[:MOST_PRINTED_LINES]]
        if len(lines) > MOST_PRINTED_LINES:
            shown.append("...")
        if not "".join(shown).strip():
            return []
        return [Block("text", say("Your code printed:")), Block("values", "\n".join(shown))]

    def on_exception(self, failure: Failure) -> list[Block]:
        """The case is run again, since an outcome keeps no traceback."""
        check, words = failure.check, ""
        try:
            with self.refusal.in_force(), quietly():
                call(self.namespace, compiled(check.setup, check.result), failure.case.inputs)
        except (Exception, SystemExit, Flood) as error:
            words = hint_on(error)
        return [Block("mistake", words)] if words else []

    def forbidden(self, part: Part, module: str) -> Block:
        text = say(
            "{name} depends on {module}, which the grader will not import. Graded code may import "
            "only {packages}, the standard library and your own modules.",
            name=part.name,
            module=module,
            packages=", ".join([*USUAL_IMPORTS, *self.handout.imports]),
        )
        return Block("mistake", text)

    def on_missing(self, finding: Finding) -> list[Block]:
        part = finding.part
        owner = part.name.rpartition(".")[0]
        if module := self.refusal.cause_of(part.name) or self.refusal.cause_of(owner):
            return [self.forbidden(part, module)]
        if owner in self.namespace and was_written(part.short_name, self.namespace):
            text = say(
                "You wrote {method}, but the class does not have it. Running the class's cell "
                "again drops all its methods. Run the cell of {method} again, and those of the "
                "others. It must end with this line, unindented: {name} = {method}",
                method=part.short_name,
                name=part.name,
            )
            return [Block("mistake", text)]
        if owner in self.namespace:
            return explain(finding)
        text = say(
            "{name} is not defined. Has the code that defines it been run, under that very name?",
            name=owner or part.name,
        )
        return [Block("mistake", text)]

    def explain(self, finding: Finding) -> list[Block]:
        part = finding.part
        if finding.mistake is NOT_DEFINED:
            return self.on_missing(finding)
        if finding.mistake is NOT_WRITTEN:
            if not was_written(part.short_name, self.namespace):
                return explain(finding)
            text = say(
                "You wrote {name}, but a stub of that name ran afterwards and took its place. "
                "Keep one definition: move your code into the stub, or delete the stub.",
                name=part.short_name,
            )
            return [Block("mistake", text)]
        for failure in finding.failures:
            if module := self.refusal.behind(failure.actual.error):
                return [self.forbidden(part, module), *source_of(failure.actual.error)]
        failure = failure_to_show(finding.wrong_results or finding.failures)
        blocks = explain(finding)
        details = [*source_of(failure.actual.error), *self.printed(failure)]
        if failure.actual.error:
            details += self.on_exception(failure)
        hints = [block for block in blocks if block.kind == "mistake"]
        return [*(block for block in blocks if block not in hints), *details, *hints]

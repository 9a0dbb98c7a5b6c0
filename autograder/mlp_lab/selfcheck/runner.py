"""Run the self-checks on the definitions of one notebook or script, and word what they find."""

import inspect
import linecache
import re
import sys
from contextlib import suppress
from functools import partial
from traceback import FrameSummary
from typing import TYPE_CHECKING

from ..checks.compare import Failure
from ..checks.feedback import Block, explain, failure_to_show
from ..checks.imports import USUAL_IMPORTS, ForbiddenImport
from ..checks.language import Message, say
from ..checks.model import Case, Check, Part
from ..checks.naming import Finding, examine, stub_mistake
from ..checks.outcome import Error, Outcome, printable
from ..checks.probe import MOST_OUTPUT_MB, TAP, Flood, call, compiled, find, probe, quietly
from .definitions import not_in_use, versions, why_absent
from .hints import hint_on, hint_on_notation
from .importing import ImportRule
from .sources import Namespace, is_own, place_of
from .stopping import OutOfTime, running, time_limit, where_it_was

if TYPE_CHECKING:
    from .local import Handout

MOST_PRINTED_LINES = 20
LEAST_SECONDS = 4
"""For one call, which may be the first to import a library on a slow computer."""


class CutShort(BaseException):
    """A call was stopped, which ends its part's checks. Hypothesis lets this through."""

    def __init__(self, check: Check, case: Case, reason: Message, frames: list[FrameSummary]):
        self.frames = frames
        self.outcomes = {check: {case: Outcome(stopped=f"{reason} {where_it_was(frames)}".strip())}}


def source_of(error: Error | None) -> list[Block]:
    """Return the student's line that an exception came from."""
    if not error or not (text := linecache.getline(error.file, error.line).strip()):
        return []
    place = place_of(error.file, error.line)
    return [Block("text", say("It came from {place}:", place=place)), Block("values", text)]


def printed() -> list[Block]:
    """Return the first lines that the latest call printed."""
    lines = TAP.kept[:100_000].decode(errors="replace").splitlines()
    shown = [printable(line.expandtabs()) for line in lines[:MOST_PRINTED_LINES]]
    if len(lines) > MOST_PRINTED_LINES:
        shown.append("...")
    if not "".join(shown).strip():
        return []
    return [Block("text", say("Your code printed:")), Block("values", "\n".join(shown))]


class Runner:
    def __init__(self, handout: "Handout", namespace: Namespace) -> None:
        self.handout, self.namespace = handout, namespace
        self.imports = ImportRule(namespace, handout.imports, handout.folders)
        self.stopped: dict[Case, tuple[set[str], list[Block]]] = {}
        """For each call that was cut short, the functions under way and what they had printed."""

    def run(self, part: Part, check: Check, case: Case) -> Outcome:
        """Run one case. It may take as long as the grader gives to all the public ones."""
        others = {name.rpartition(".")[2] for name in self.handout.stubs} - {part.short_name}
        code, seconds = compiled(check.setup, check.result), max(part.seconds, LEAST_SECONDS)
        try:
            with quietly(), time_limit(seconds):
                outcome = probe(self.namespace, code, case.inputs, is_own, others)
        except OutOfTime as stop:
            reason = say("One call was stopped after {seconds} s.", seconds=float(seconds))
            raise CutShort(check, case, reason, running(stop)) from None
        if (error := outcome.error) and error.type_name == Flood.__name__:
            reason = say("One call was stopped after printing {size} MB.", size=MOST_OUTPUT_MB)
            frame = FrameSummary(error.file, error.line, error.function)
            raise CutShort(check, case, reason, [frame])
        return outcome

    def examine(self, part: Part) -> Finding:
        """Run a part's stored cases and, if they pass, search for one that breaks a property."""
        mistakes, run = self.handout.mistakes, partial(self.run, part)
        if find(self.namespace, part.name) is None or not_in_use(part, self.namespace):
            return examine(part, None, mistakes)
        if not part.checks:  # they are all hidden
            return Finding(part)
        try:
            outcomes = {c: {case: run(c, case) for case in c.cases} for c in part.checks}
            if not examine(part, outcomes, mistakes).is_wrong:
                for check in part.checks:
                    outcomes[check] |= self.handout.search(check, run)
        except CutShort as stop:
            finding = examine(part, stop.outcomes, mistakes)
            self.stopped[finding.failures[0].case] = {f.name for f in stop.frames}, printed()
            return finding
        finding = examine(part, outcomes, mistakes)
        if finding.failures and (written := versions(part, self.namespace)):
            finding.mistake = stub_mistake(finding, written[-1], self.handout.stubs[part.name])
        return finding

    def run_again(self, failure: Failure) -> str:
        """Run a failed case, for what an outcome does not keep. Return a hint on its exception."""
        check = failure.check
        TAP.reset(())
        try:
            with suppress(OutOfTime, Flood), quietly(), time_limit(LEAST_SECONDS):
                call(self.namespace, compiled(check.setup, check.result), failure.case.inputs)
        except (Exception, SystemExit) as error:
            return hint_on(error)
        return ""

    def runs(self, failure: Failure, part: Part) -> bool:
        """True if a failed case calls this part, or may."""
        if failure.case in self.stopped:
            return part.short_name in self.stopped[failure.case][0]
        code = getattr(inspect.unwrap(find(self.namespace, part.name)), "__code__", None)
        entered, before = set(), sys.getprofile()
        sys.setprofile(lambda frame, event, argument: entered.add(frame.f_code))
        try:
            self.run_again(failure)
        finally:
            sys.setprofile(before)
        return code is None or code in entered  # NumPy's own functions have no code to look for

    def import_behind(self, error: Error | None) -> str:
        """Return the forbidden module that an exception comes from, or ""."""
        if error and error.type_name == ForbiddenImport.__name__:
            return error.message
        if error and re.search("NameError|AttributeError|NoneType", str(error)):
            line = linecache.getline(error.file, error.line)
            return self.imports.cause_of(*re.findall(r"\w+", line))
        return ""

    def forbidden(self, part: Part, module: str) -> Block:
        text = say(
            "{name} depends on {module}, which the grader will not import. Graded code may import "
            "only {packages}, the standard library and your own modules.",
            name=part.name,
            module=module,
            packages=", ".join([*USUAL_IMPORTS, *self.handout.imports]),
        )
        return Block("mistake", text)

    def explain(self, finding: Finding) -> list[Block]:
        """Return the grader's feedback, with what only the student's own process can add."""
        part, namespace = finding.part, self.namespace
        if finding.is_absent:
            if module := self.imports.cause_of(part.name, *part.name.split(".")):
                return [self.forbidden(part, module)]
            reason = not_in_use(part, namespace) or why_absent(part, namespace)
            return [Block("mistake", reason)] if reason else explain(finding)
        for failure in finding.failures:
            if module := self.import_behind(failure.actual.error):
                return [self.forbidden(part, module), *source_of(failure.actual.error)]
        failure = failure_to_show(finding.wrong_results or finding.failures)
        blocks = explain(finding)
        if failure.case in self.stopped:
            return [*blocks, *self.stopped[failure.case][1]]
        hints = [block for block in blocks if block.kind == "mistake"]
        facts = [block for block in blocks if block not in hints]
        if hint := self.run_again(failure) or hint_on_notation(*versions(part, namespace)[-1:]):
            hints.insert(0, Block("mistake", hint))
        return [*facts, *source_of(failure.actual.error), *printed(), *hints]

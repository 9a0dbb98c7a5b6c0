"""Turn what is known of one wrong definition into its `PartMark`: lines, names and words."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ..checks.feedback import Block, explain, failure_to_show, named
from ..checks.language import Message, say
from ..checks.naming import GENERAL_MISTAKES, NOT_WRITTEN, Finding
from ..checks.outcome import Error, printable
from ..intake.places import Place
from ..intake.program import Problem, Program
from ..lab.credit import NOTHING
from ..repair.definitions import Definition, definition_of, definitions_behind
from ..repair.result import Repair
from ..sandbox.session import IMPORT_ERRORS, Session, import_rule
from .excerpts import MOST_EXCERPT_LINES, excerpts
from .grades import IS_ESTIMATE, PartMark
from .levels import Level

MOST_CAUSES = 3
MOST_LINES = 3


def shown_error(finding: Finding) -> Error | None:
    """Return the exception of the failure that the student is shown, if it raised."""
    wrong = finding.wrong_results
    return failure_to_show(wrong).actual.error if wrong else None


def causes(session: Session, finding: Finding) -> list[Problem]:
    """Return why the lines that would have given a missing definition or name could not run."""
    program, names = session.program, set()
    problems = [*program.problems, *session.problems.values()]
    if finding.is_absent:
        names = set(finding.part.name.split("."))
    elif (error := shown_error(finding)) and error.type_name in ("NameError", "AttributeError"):
        place = program.place_of(error)
        names = set(re.findall(r"\w+", program.text_at(place) if place else ""))
    found = [problem for problem in problems if problem.names & names][:MOST_CAUSES]
    if found and finding.is_absent:  # it may itself have failed for want of an earlier import
        found += [p for p in problems if p.diagnosis == "forbidden-import" and p not in found]
    return found


def uses_forbidden_import(session: Session, finding: Finding) -> bool:
    error = shown_error(finding)
    in_causes = any(cause.diagnosis == "forbidden-import" for cause in causes(session, finding))
    return in_causes or error is not None and error.type_name in IMPORT_ERRORS


def drop_unconfirmed_diagnosis(repair: Repair, level: Level) -> Finding:
    """Return the finding, less a diagnosis where the search suggests another cause.

    A mistake that gives the very same wrong values is what a fix undoes. One that gives only some
    of them, or only raises, or says only that nothing happens, may be anything.
    """
    finding = repair.stages[0].finding
    mistake = finding.mistake
    if not mistake or mistake in GENERAL_MISTAKES or mistake.told_by:
        return finding
    if repair.fix:
        only_raises = all(failure.how == "raised" for failure in finding.failures)
        is_doubtful = finding.partial and mistake.cost == "slip" or only_raises
        is_doubtful |= mistake.cost == "unpriced"
    else:  # as where a table of the public cases fails the first hidden one
        is_doubtful = level.name == NOTHING and not finding.exact and mistake.cost != "unpriced"
    return replace(finding, mistake=None) if is_doubtful else finding


def raising_places(finding: Finding, program: Program, own: list[Definition]) -> list[Place]:
    """Return the lines that an exception came through. Those in a right function come last."""
    error = shown_error(finding)
    if not error or finding.mistake is NOT_WRITTEN:
        return []
    frames = (Error("", file=file, line=line) for file, line in reversed(error.callers))
    places = [*filter(None, map(program.place_of, frames))]
    in_question = [place for place in places if any(each.holds(place) for each in own)]
    return in_question + places


def faulty_lines(
    repair: Repair, level: Level, program: Program, own: list[Definition]
) -> Iterator[tuple[Place, Message]]:
    """Yield each line that there is evidence against, with the sentence that leads to it."""
    finding = repair.stages[0].finding
    faults = sorted(level.stage.faults, key=lambda fault: fault.places[0].line)
    for number, fault in enumerate(faults, start=1):
        place, *others = fault.places
        values = {"place": place.words, "number": number, "count": len(faults)}
        if fault.is_missing:
            yield place, say("One statement seems to be missing beside {place}:", **values)
        elif not repair.fix:
            yield place, say("A small change brings it nearer to right. Look at {place}:", **values)
        elif len(faults) == 1:
            yield place, say("One small change makes every check pass. Look at {place}:", **values)
        else:
            yield place, say("Fault {number} of {count} is in {place}:", **values)
        yield from ((each, say("Or the fault is in {place}:", place=each.words)) for each in others)
    if repair.fix:
        return
    error = shown_error(finding)
    names = {*finding.part.name.split("."), error.subject if error else ""}
    places = [Place(each.unit, each.line) for each in program.broken if each.names & names]
    for raising in places or raising_places(finding, program, own)[:1]:
        yield raising, say("It came from {place}:", place=raising.words)
    if departure := repair.departure:
        at = departure.words
        sentence = say("Your values first leave those of a right solution in {place}:", place=at)
        yield departure, sentence


def signature(finding: Finding) -> str:
    """Return a hash of the wrong values, or "" if the code only raises, as any code can."""
    if not any(failure.how == "value" and failure.case.expected for failure in finding.failures):
        return ""
    text = json.dumps([finding.part.name, finding.fingerprint])
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def explanation(
    session: Session, finding: Finding, repair: Repair
) -> tuple[list[Block], list[str]]:
    """Return the feedback on the failure itself, and the ids of its diagnoses."""
    found = causes(session, finding)
    blocks, diagnoses = [], []
    if not (finding.is_absent and (found or repair.stages[1:])):  # then it is written after all
        blocks, diagnoses = explain(finding), [mistake.id for mistake in finding.mistakes]
    for mistake in (each for each in dict.fromkeys(repair.undone) if each.id not in diagnoses):
        blocks.append(named(mistake))
        diagnoses.append(mistake.id)
    if (error := shown_error(finding)) and error.type_name in IMPORT_ERRORS:
        blocks.append(Block("text", say("The rule: {rule}.", rule=import_rule(session.lab))))
        diagnoses.append("forbidden-import")
    blocks += [block for cause in found for block in cause.blocks]
    return blocks, diagnoses + [cause.diagnosis for cause in found if cause.diagnosis]


def wrong_mark(
    session: Session, repair: Repair, level: Level, cleared: Collection[str]
) -> PartMark:
    """Return the mark of a wrong definition, with all that the student and the staff are told."""
    finding, program = drop_unconfirmed_diagnosis(repair, level), session.program
    part, own = finding.part, definitions_behind(finding, program, cleared)
    blocks, diagnoses = explanation(session, finding, repair)
    places: list[Place] = []
    quoted = [(each.unit, each.line) for each in program.broken if "syntax-error" in diagnoses]
    for place, sentence in faulty_lines(repair, level, program, own):
        if place not in places and len(places) < MOST_LINES:
            places.append(place)
            if place not in quoted:
                blocks += [Block("text", sentence), Block("code", program.text_at(place))]
    is_unwritten = repair.stages[-1].finding.is_absent and "syntax-error" not in diagnoses
    is_estimate = level.is_estimate and not is_unwritten and "forbidden-import" not in diagnoses
    if is_estimate:
        blocks.append(Block("text", IS_ESTIMATE))
    failures = level.stage.finding.failures if part.is_quiz else finding.failures
    failed = [failure.check.name for failure in failures]
    failed += [failure.case.label for failure in failures if failure.check.kind == "quiz"]
    is_broken = any(part.short_name in each.names for each in program.broken)
    itself = [] if is_broken else [definition_of(part, program)]
    fix = repair.fix.diff if repair.fix else ""
    return PartMark(
        name=part.name,
        level=level.name,
        blocks=blocks + program.remarks(part.name),
        failed=[*dict.fromkeys(failed)],
        diagnoses=[*dict.fromkeys(diagnoses)],
        code=excerpts(program, [*filter(None, itself), *own], places),
        fix="\n".join(map(printable, fix.split("\n")[:MOST_EXCERPT_LINES])),
        is_estimate=is_estimate,
        signature=signature(finding) if is_estimate else "",
        stopped=next((f.actual.stopped for f in finding.failures if f.actual.stopped), ""),
    )

"""Turn what is known of one definition into its `PartMark`: lines, names and words."""

import hashlib
import json
import re

from ..checks.feedback import Block, explain, failure_to_show
from ..checks.language import say
from ..checks.naming import NOT_WRITTEN, Finding
from ..checks.outcome import Error, printable
from ..intake.program import Problem
from ..repair.evidence import MOST_LINES, Evidence, Place
from ..repair.suspects import Definition
from ..sandbox.session import IMPORT_ERRORS, Session, import_rule
from .excerpts import MOST_EXCERPT_LINES, excerpts
from .grades import PartMark

MOST_CAUSES = 3


def shown_error(finding: Finding) -> Error | None:
    wrong = finding.wrong_results
    return failure_to_show(wrong).actual.error if wrong else None


def causes(session: Session, finding: Finding) -> list[Problem]:
    """Why the lines that would have given a missing definition or name could not run."""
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


def faulty_places(session: Session, finding: Finding, evidence: Evidence) -> list[Place]:
    """Only on evidence: a confirmed fix, or else an exception."""
    if evidence.places:
        return evidence.places
    error, program = shown_error(finding), session.program
    names = {*finding.part.name.split("."), error.subject if error else ""}
    if broken := [Place(each.unit, each.line) for each in program.broken if each.names & names]:
        return broken[:MOST_LINES]
    if finding.mistake is not NOT_WRITTEN and (place := program.place_of(error)):
        return [place]
    return []


def quoted(session: Session, places: list[Place], evidence: Evidence) -> list[Block]:
    blocks = []
    for number, each in enumerate(places):
        place, text = each.words, session.program.text_at(each)
        if number:
            sentence = say("Or the fault is in {place}:", place=place)
        elif evidence.is_missing:
            sentence = say("One statement seems to be missing beside {place}:", place=place)
        elif evidence.places:
            sentence = say("One small change makes every check pass. Look at {place}:", place=place)
        else:
            sentence = say("It came from {place}:", place=place)
        blocks += [Block("text", sentence), Block("code", text)]
    return blocks


def signature(finding: Finding) -> str:
    """Only wrong values tell one failure from another: any code can raise."""
    if not any(failure.how == "value" and failure.case.expected for failure in finding.failures):
        return ""
    text = json.dumps([finding.part.name, finding.fingerprint])
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def words(session: Session, finding: Finding) -> tuple[list[Block], list[str]]:
    """The feedback on the failure itself, and the ids of its diagnoses."""
    found = causes(session, finding)
    blocks, diagnoses = [], []
    if not (found and finding.is_absent):
        blocks, diagnoses = explain(finding), [mistake.id for mistake in finding.mistakes]
    if (error := shown_error(finding)) and error.type_name in IMPORT_ERRORS:
        blocks.append(Block("text", say("The rule: {rule}.", rule=import_rule(session.lab))))
        diagnoses.append("forbidden-import")
    blocks += [block for cause in found for block in cause.blocks]
    return blocks, diagnoses + [cause.diagnosis for cause in found if cause.diagnosis]


def wrong_mark(
    session: Session,
    finding: Finding,
    evidence: Evidence,
    kept: float,
    everything: list[Definition],
) -> PartMark:
    part, places = finding.part, faulty_places(session, finding, evidence)
    is_known = bool(finding.mistake and finding.mistake.cost != "unpriced" and not finding.partial)
    blocks, diagnoses = words(session, finding)
    if finding.is_absent and evidence.places and not causes(session, finding):
        blocks, diagnoses = blocks[:-1], []  # it is written, so only the line is worth saying
    already_quoted = [block.text for block in blocks if block.kind == "code"]
    if any(session.program.text_at(place) not in already_quoted for place in places):
        blocks += quoted(session, places, evidence)
    is_unwritten = finding.is_absent and "syntax-error" not in diagnoses and not evidence.repaired
    is_plain = bool(finding.failures) and (part.is_quiz or not finding.wrong_results)
    explained = (
        evidence.earns or is_known or is_unwritten or is_plain or "forbidden-import" in diagnoses
    )
    failed = [failure.check.name for failure in finding.failures]
    failed += [f.case.label for f in finding.failures if f.check.kind == "quiz"]
    level = {0.75: "one_fault", 0.5: "three_faults", 0.25: "start"}.get(kept, "nothing")
    if part.is_quiz and finding.failures and kept:
        level = "right"
    return PartMark(
        part.name,
        level,
        blocks + session.program.remarks(part.name),
        [*dict.fromkeys(failed)],
        [*dict.fromkeys(diagnoses)],
        excerpts(session.program, part, everything, places),
        printable_lines(evidence.fix),
        not explained,
        "" if explained else signature(finding),
        next(
            (failure.actual.stopped for failure in finding.failures if failure.actual.stopped), ""
        ),
    )


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")[:MOST_EXCERPT_LINES]))

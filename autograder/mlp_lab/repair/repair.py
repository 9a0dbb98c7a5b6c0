"""The way in: from a wrong function to its fewest edits or, failing those, to how far it got."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from itertools import islice

from ..checks.model import Mistake
from ..checks.naming import Finding
from ..intake.places import Place
from ..intake.program import Program
from ..lab.credit import BY_FAULTS
from ..sandbox.running import cases_of
from ..sandbox.session import Session
from .definitions import definitions_behind
from .merit import count_work, holds_several_answers, is_whole_answer, usage_of
from .progress import departure, shared_words, steps_reached, traced_cases
from .result import Fault, Repair, Stage
from .search import Search
from .text_edits import TextEdit, text_edits
from .time_limit import Deadline
from .trials import Abandoned, Trials
from .version import Version, diff

MOST_FAULTS = len(BY_FAULTS) - 1
MOST_TEXT_EDITS = 12
SURE_STEPS = 0.25
"""With fewer of the reference's steps, the code may just take another way."""
MOST_NODES = 4000
"""Larger code is not searched."""


def repair(
    session: Session, finding: Finding, cleared: Collection[str], deadline: Deadline
) -> Repair:
    """Search for the faults of a wrong definition. The `cleared` ones are known to be right."""
    result, trials = Repair([Stage(finding)]), Trials(session, finding.part, deadline)
    with suppress(Abandoned, RecursionError):
        program = make_it_run(result, trials, cleared)
        last = result.stages[-1].finding
        if last.failures and not (last.is_absent or finding.part.is_quiz):
            with closing(session.with_program(program)) as edited:
                search_edits(result, Trials(edited, finding.part, deadline), cleared)
    return result


def best_text_edit(
    finding: Finding, program: Program, trials: Trials, cleared: Collection[str]
) -> tuple[TextEdit, Program, Finding] | None:
    """Return the edit of the text that leaves the least wrong, its program, and what is wrong."""

    def exceptions(found: Finding) -> int:
        return sum(failure.how == "raised" for failure in found.failures)

    helpful = []
    for edit in islice(text_edits(program, finding), MOST_TEXT_EDITS):
        edited = program.with_source(edit.unit, edit.text)
        after = trials.examine(
            edited, {d: d.node for d in definitions_behind(finding, edited, cleared)}
        )
        runs = not after.is_absent and (finding.is_absent or not exceptions(after))
        if runs or edited.broken != program.broken:
            helpful.append((edit, edited, after))
        if not after.is_wrong:
            break
    return min(
        helpful,
        key=lambda each: (each[2].is_absent, exceptions(each[2]), len(each[2].failures)),
        default=None,
    )


def make_it_run(result: Repair, trials: Trials, cleared: Collection[str]) -> Program:
    """Add a stage for each edit of the text, such as a missing colon, and return the program."""
    program = trials.session.program
    while (last := result.stages[-1]).count < MOST_FAULTS and last.finding.is_wrong:
        if not (best := best_text_edit(last.finding, program, trials, cleared)):
            break
        edit, edited, finding = best
        faults = [*last.faults, Fault([Place(edit.unit, edit.line)])]
        changes = f"{last.diff}\n{diff(program.sources[edit.unit], edit.text)}".strip("\n")
        result.stages.append(Stage(finding, faults, last.count + 1, changes))
        program = edited
    return program


def search_edits(result: Repair, trials: Trials, cleared: Collection[str]) -> None:
    """Add the stage of the fix or, if there is none, those of the versions that got furthest."""
    start, part, program = result.stages[-1], trials.part, trials.session.program
    in_question = definitions_behind(start.finding, program, cleared)
    if not 0 < sum(len(each.nodes) for each in in_question) <= MOST_NODES:
        return
    work = count_work(each.node for each in in_question).total()
    most = min(MOST_FAULTS - start.count, 1 if part.whole_answer else max(work, 1))
    search = Search(trials, start.finding, in_question, most)

    seen = trials.watch(search.root.code, traced_cases(part), values=True)
    start.steps = steps_reached(part, seen)
    if all(check.kind == "holds" for check in part.checks) and not part.traces:
        start.steps = shared_words(search.reference, search.root.code.values())
    elif start.steps >= SURE_STEPS and start.finding.fails_throughout:
        result.departure = departure(part.traces[0], seen[0], in_question)
    with suppress(Abandoned):
        search.run()
    cases = search.sample + [item for item in cases_of(part) if item[1].effort < 1000][::4]
    before = usage_of(trials, search.root, cases)
    for version in search.fixes[:1] or search.furthest:
        after = usage_of(trials, version, cases)
        if search.fixes:
            result.holds_several_answers |= holds_several_answers(before, after)
        elif after.dead <= before.dead:  # an edit that mends nothing may leave any code dead
            result.holds_several_answers |= holds_several_answers(after, after)
        result.stages.append(stage_of(version, start, search))
    if search.fixes and part.known:
        result.undone = [*mistakes_undone(trials, search.fixes[0])]


def stage_of(version: Version, start: Stage, search: Search) -> Stage:
    """Return what a version's edits add to the stage that the search began from."""
    trials, part = search.trials, search.part
    first_edits = {each.fault: each for each in version.edits[::-1]}.values()
    faults = [Fault([each.place], is_missing=not each.edit.replace) for each in first_edits][::-1]
    faults[-1].places += [other.edits[-1].place for other in search.fixes[1:]]
    stage = Stage(
        finding=Finding(part) if search.fixes else trials.examine(search.program, version.code),
        faults=start.faults + faults,
        count=start.count + version.faults,
        diff=f"{start.diff}\n{version.diff}".strip("\n"),
        earns=not is_whole_answer(part, search.root, version, search.given),
        borrows=any(each.edit.borrowed for each in version.edits),
    )
    if not search.fixes:
        seen = trials.watch(version.code, traced_cases(part), values=True)
        stage.steps = steps_reached(part, seen)
    return stage


def mistakes_undone(trials: Trials, fix: Version) -> Iterator[Mistake]:
    """Yield each known mistake that the code makes, exactly, once its other faults are mended."""
    for edit in fix.edits if len(fix.edits) > 1 else ():
        alone = trials.examine(trials.session.program, fix.without(edit))
        if alone.mistake and alone.exact and any(f.how != "raised" for f in alone.failures):
            yield alone.mistake

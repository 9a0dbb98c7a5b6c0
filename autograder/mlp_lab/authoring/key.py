"""Make a lab's key: its checks as text, their cases, and how right and wrong solutions behave.

`loading.make_key` runs this module in a clean process. Nothing else imports a lab's own code.
"""

import inspect
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from ..checks import storing
from ..checks.compare import Outcomes, failures_in, how_wrong
from ..checks.declaring import Declaration
from ..checks.matching import fingerprint
from ..checks.model import Case, Check, Inputs, Part
from ..checks.outcome import MOST_ITEMS, Outcome
from ..checks.probe import compiled, probe, quietly
from ..lab.errors import LabError, refuse, suggestion
from ..lab.loading import files_of, fingerprint_of, solution_file, text_in
from ..lab.solution import definitions, graded_names, skeleton
from . import declarations
from .check_source import check_of, plain_function, where
from .declarations import PROPERTIES, name_of
from .drawing import inputs_of, use_repeatable_settings, written
from .markers import marker_slips
from .traces import workings_of
from .variants import FILE, Variants

REFERENCE = "<reference>"
SINGLE_PRECISION = 1e-5
"""A closer tolerance would fail right code that computes in float64."""


def execute(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, REFERENCE, "exec"), namespace)
    return namespace


def answer(namespace: dict[str, Any], check: Check, inputs: Inputs) -> Outcome:
    with quietly():
        return probe(namespace, compiled(check.setup, check.result), inputs)


def outcomes_of(source: str, part: Part) -> Outcomes:
    namespace = execute(source)
    return {c: {case: answer(namespace, c, case.inputs) for case in c.cases} for c in part.checks}


def case_of(check: Check, inputs: Inputs, reference: dict[str, Any], title: str) -> Case:
    case = Case(inputs, size=len(written(inputs)))

    def count_line(frame: FrameType, event: str, argument: Any) -> Any:
        case.effort += 1
        if event == "call":  # what the reference does to a whole array, students may do in a loop
            arguments = frame.f_locals.values()
            case.effort += sum(v.size for v in arguments if isinstance(v, np.ndarray))
        return count_line if frame.f_code.co_filename == REFERENCE else None

    sys.settrace(count_line)
    outcome = answer(reference, check, inputs)
    sys.settrace(None)
    if check.kind != "holds":
        case.expected = outcome
    is_strict = check.kind == "agrees" and np.min(check.tolerance) < SINGLE_PRECISION
    if error := outcome.error:
        cause = f"raises {error.type_name} on the reference: {error.message}"
    elif outcome.changed:
        cause = f"changes the array in its input {outcome.changed}, or the reference does"
    elif "\nother " in "\n" + outcome.form:
        cause = (
            "gives what cannot be compared. Use numbers, text, None, lists, tuples, dicts, "
            f"and arrays of up to {MOST_ITEMS} numbers"
        )
    elif check.kind == "agrees" and outcome.form == "none":
        cause = "returns None on the reference, which tells nothing"
    elif is_strict and re.search("float(16|32)", written(inputs)):
        cause = f"has inputs in single precision: use float64, or tolerance={SINGLE_PRECISION}"
    elif how_wrong(check, case, outcome):
        cause = "does not hold for the reference"
    else:
        return case
    raise LabError(f"{title} {cause}. The input:\n{written(inputs)}")


def add_checks(declaration: Declaration, public: bool, parts: dict[str, Part], source: str) -> None:
    reference, function = execute(source), plain_function(declaration)
    targets = [*map(name_of, declaration.targets)]
    own_names = {name.partition(".")[0] for name in definitions(source)}
    checks = [check_of(declaration, target, own_names) for target in targets]
    inputs = inputs_of(declaration, targets[0], reference)
    for target, check in zip(targets, checks):
        if any(other.name == check.name for other in parts[target].checks):
            raise LabError(f"{where(function)}: {target} has another check of this name.")
        check.cases = [case_of(check, each, reference, where(function)) for each in inputs]
        check.public = len(inputs) if public else declaration.public
        is_drawn = function is not declaration.function
        check.live = public and is_drawn and "assume(" not in inspect.getsource(function)
        parts[target].checks.append(check)


def finish(part: Part, variants: Variants) -> Iterator[str]:
    """Order a part's checks and see how its known mistakes fail them. Yields the author's slips."""
    if not part.checks:
        yield f"questions.py: no check is declared for {part.name}."
        return
    part.checks[0].core = True
    part.checks.sort(key=lambda check: not check.core)
    of_stub = failures_in(outcomes_of(skeleton(variants.solution), part))
    first = part.checks[0]
    if sum(failure.check is first for failure in of_stub) < len(first.cases):
        yield f"solution: the handout's own {part.name} passes {first.name}. Is an answer unmarked?"
    for wrong in variants.wrong:
        if wrong.definition == part.short_name and variants.is_own(wrong.id):
            part.known.append((wrong.id, fingerprint(failures_in(outcomes_of(wrong.source, part)))))
    names = [check.name for check in part.checks]
    for id, _fingerprint in part.known:
        if (told_by := variants.mistakes[id].told_by) and told_by not in names:
            yield f"{FILE}: {id}: no check is named {told_by!r}.{suggestion(told_by, names)}"
    if not part.whole_answer:
        part.workings = [*workings_of(part, variants.solution)]
    if part.mend:
        part.mender = inspect.getsource(sys.modules[part.mend.__module__]), part.mend.__name__
        part.mend = None


def key_of(folder: Path) -> dict[str, Any]:
    files = files_of(folder)
    path = solution_file(folder, files)
    source = text_in(path)
    use_repeatable_settings()
    modules = declarations.import_lab(folder, files, path)
    refuse(f"{path}, line {slip}" for slip in marker_slips(source))
    graded = graded_names(source)
    questions = declarations.questions_in(modules["questions.py"], graded)
    refuse(slip for name in modules for slip in declarations.source_slips(files[name], graded))
    parts = {part.name: part for question in questions for part in question.parts}
    variants = Variants(files, source)
    slips: list[str] = []
    for name, module in modules.items():
        for declaration in declarations.declared_in(module):
            public = name == PROPERTIES
            try:
                refuse(
                    declarations.declaration_slips(
                        declaration, public, graded, [*variants.mistakes]
                    )
                )
                add_checks(declaration, public, parts, source)
            except LabError as error:
                slips.append(str(error))
    refuse(slips)
    refuse(f"{folder}/{slip}" for part in parts.values() for slip in finish(part, variants))
    mistakes = {id: m for id, m in variants.mistakes.items() if variants.is_own(id)}
    return {
        "fingerprint": fingerprint_of(files, path),
        "questions": questions,
        "mistakes": mistakes,
    }


if __name__ == "__main__":
    try:
        text = storing.dumps(key_of(Path(sys.argv[1])))
    except LabError as error:
        sys.exit(str(error))
    partial = Path(f"{sys.argv[2]}.{os.getpid()}")
    partial.write_text(text + "\n", encoding="utf-8")
    partial.replace(sys.argv[2])

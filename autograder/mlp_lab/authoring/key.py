"""Make a lab's key: its checks as text, their cases, and how its known mistakes fail them.

`loading.make_key` runs this module in a clean process. Nothing else imports a lab's own code.
"""

import inspect
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks import storing
from ..checks.compare import Outcomes, failures_in
from ..checks.declaring import Declaration
from ..checks.matching import fingerprint
from ..checks.model import Inputs, Part
from ..checks.naming import examine
from ..checks.probe import quietly
from ..lab.errors import LabError, refuse, suggestion
from ..lab.loading import KEY_FORMAT, files_of, fingerprint_of, solution_file, text_in
from ..lab.markers import marker_errors
from ..lab.solution import graded_names, skeleton, text_of, top_level_names
from ..startup import tune
from . import declarations, reads
from .cases import FIRST_CALL_SECONDS, NeverEnds, answer, case_of, execute, must_end, outcomes_of
from .check_source import check_of, without_pandas
from .declarations import PROPERTIES, name_of, plain_function, where
from .drawing import inputs_of, use_repeatable_settings
from .earlier_draws import EarlierDraws
from .pasting import free_names
from .traces import right_solutions_of, traces_of
from .variants import Variant, Variants

SLOW_SECONDS = 10
"""What importing a lab's files may take, or tracing its solutions."""


def add_check(
    part: Part, declaration: Declaration, drawn: list[Inputs], *, source: str, public: bool
) -> None:
    """Give a part the declared check, with a case for each input."""
    check, function = check_of(declaration, part.name, source), plain_function(declaration)
    if any(other.name == check.name for other in part.checks):
        raise LabError(f"{where(function)}: {part.name} has another check of this name.")
    inputs, reference = without_pandas(check, drawn), execute(source)
    for each in inputs:
        with must_end(f"{where(function)}, on the reference,", part.seconds + FIRST_CALL_SECONDS):
            check.cases.append(case_of(check, each, reference, where(function)))
    check.public = len(inputs) if public else declaration.public
    is_drawn = function is not declaration.function and inputs[0].keys() == drawn[0].keys()
    check.live = public and is_drawn and "assume(" not in inspect.getsource(function)
    part.checks.append(check)


def finish(part: Part, variants: Variants, folder: Path) -> Iterator[str]:
    """Order a part's checks, trace the reference on them, and yield the author's errors."""
    if not part.checks:
        yield f"{folder / 'questions.py'}: no check is declared for {part.name}."
        return
    first, solution = part.checks[0], variants.solution
    first.core = True
    part.checks.sort(key=lambda check: (not check.core, check.secret and check is not first))
    for earlier, later in zip(part.checks, part.checks[1:]):
        later.secret |= earlier.secret  # the student's code could keep a secret, and return it
    of_stub = failures_in(outcomes_of(skeleton(solution), part, f"{folder}: the skeleton"))
    if sum(failure.check is first for failure in of_stub) < len(first.cases):
        yield f"{folder}: the handout's own {part.name} passes {first.name}. Is an answer unmarked?"
    if not part.whole_answer:
        sources = [solution, *(variant.source for variant in variants.right)]
        with must_end(f"{folder}: a right solution's {part.name}", part.seconds + SLOW_SECONDS):
            part.traces = traces_of(part, solution)
            part.right_solutions = right_solutions_of(part, sources)
    if part.mend:
        part.mender = inspect.getsource(sys.modules[part.mend.__module__]), part.mend.__name__
        part.mend = None


def learn_mistakes(part: Part, variants: Variants) -> list[Variant]:
    """Record how each known mistake fails a part. Return the ways that the audit need not grade."""
    runs, names = [], [check.name for check in part.checks]
    for way in (way for way in variants.wrong if way.definition == part.name):
        place, start = f"{variants.path}, line {way.line}: {way.id}", time.process_time()
        if (told_by := variants.mistakes[way.id].told_by) and told_by not in names:
            raise LabError(f"{place}: no check is named {told_by!r}.{suggestion(told_by, names)}")
        outcomes = outcomes_of(way.code, part, place)
        if variants.is_own(way.id):
            part.known.append((way.id, fingerprint(failures_in(outcomes))))
        if time.process_time() - start < part.seconds / 2:
            runs.append((way, outcomes))
    return [way for way, outcomes in runs if is_sure(way, part, outcomes, variants)]


def is_sure(way: Variant, part: Part, outcomes: Outcomes, variants: Variants) -> bool:
    """True if a mistake gets its own name here, and nothing suggests that the sandbox differs."""
    finding = examine(part, outcomes, variants.mistakes)
    is_named = variants.mistakes[way.id] in finding.mistakes
    if not is_named or way.source.count("import") > variants.solution.count("import"):
        return False
    # One that draws at random, or keeps state, fails differently each time.
    is_random = "random" in text_of(way.source, part.name)
    failures = finding.failures if is_random else finding.failures[:1]
    with quietly():
        names = execute(way.code)
        again = {f: answer(names, f.check, f.case.inputs) for f in failures}
    return all(f.actual.numbers.tobytes() == new.numbers.tobytes() for f, new in again.items())


def add_checks(
    modules: dict[str, ModuleType],
    parts: dict[str, Part],
    variants: Variants,
    earlier: EarlierDraws,
) -> dict[str, list[Inputs]]:
    """Give the parts every declared check. Return the drawn inputs, for the next key to keep."""
    source, draws, errors = variants.solution, {}, []
    for name, module in modules.items():
        for declaration in declarations.declared_in(module):
            function, public = plain_function(declaration), name == PROPERTIES
            label = earlier.label_of(name, function.__name__)
            try:
                declarations.validate(declaration, public, [*parts], [*variants.mistakes])
                targets = [parts[name_of(target)] for target in declaration.targets]
                inputs = earlier.inputs.get(label) or inputs_of(declaration, targets[0], source)
                for part in targets:
                    add_check(part, declaration, inputs, source=source, public=public)
                if function is not declaration.function:
                    draws[label] = inputs
            except LabError as error:
                errors.append(str(error))
    refuse(errors)
    return draws


def key_of(folder: Path) -> dict[str, Any]:
    """Return the content of a lab's key.json, or raise an error that lists what is wrong."""
    files = files_of(folder)
    path = solution_file(folder, files)
    source = text_in(path)
    for name in (name for name in files if name.startswith("handout/")):
        copy = Path(name.removeprefix("handout/"))  # the reference runs where students' code does
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(files[name], copy)
    use_repeatable_settings()
    seen = reads.watch_files()
    with must_end(f"{folder}: importing the reference and the checks", SLOW_SECONDS):
        modules = declarations.import_lab(folder, files, path)

    refuse(f"{path}, line {error}" for error in marker_errors(source))
    graded = graded_names(source)
    questions = declarations.questions_in(modules["questions.py"], graded)
    imports = declarations.imports_in(modules["questions.py"])
    refuse(error for name in modules for error in declarations.source_errors(files[name], graded))

    parts = {part.name: part for question in questions for part in question.parts}
    variants = Variants(files, source)
    draws = add_checks(modules, parts, variants, EarlierDraws(files, path))
    refuse(error for part in parts.values() for error in finish(part, variants, folder))
    sure = [way for part in parts.values() for way in learn_mistakes(part, variants)]
    lines = [f"{check.setup}\n{check.result}" for part in parts.values() for check in part.checks]
    used = {name for text in lines for name in free_names(text)} & top_level_names(source)
    patterns = reads.patterns_of(seen, folder)
    return {
        "fingerprint": fingerprint_of(folder, files, patterns),
        "format": KEY_FORMAT,
        "reads": patterns,
        "imports": imports,
        "checked_names": sorted(used | {name.partition(".")[0] for name in graded}),
        "questions": questions,
        "mistakes": {id: m for id, m in variants.mistakes.items() if variants.is_own(id)},
        "sure_ways": sorted(map(variants.wrong.index, sure)),
        # As text, which loading the lab need not decode. Data may change the draws, unseen.
        "draws": storing.dumps({} if patterns else draws),
    }


if __name__ == "__main__":
    tune()
    try:
        text = storing.dumps(key_of(Path(sys.argv[1])))
    except (LabError, NeverEnds) as error:
        sys.exit(str(error))
    partial = Path(f"{sys.argv[2]}.{os.getpid()}")
    partial.write_text(text + "\n", encoding="utf-8")
    partial.replace(sys.argv[2])

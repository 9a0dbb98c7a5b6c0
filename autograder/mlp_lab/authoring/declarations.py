"""Import a lab's Python files, and validate the questions and checks that they declare."""

import ast
import importlib
import re
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from ..checks.declaring import Declaration, Target
from ..checks.model import Kind, Part, Question
from ..lab.errors import LabError, refuse, suggestion

PACKAGE_NAME = "the_lab"
PROPERTIES = "properties.py"
RESERVED_IDS = ("submission", "name", "email", "total", "status", "diagnoses", "notes", "lines")
ON_PATHS = ". A relative path starts in handout/. For other files, use Path(__file__).parent"


def plain_function(declaration: Declaration) -> Any:
    """Return the author's function, from under Hypothesis's `@given`."""
    handle = getattr(declaration.function, "hypothesis", None)
    return handle.inner_test if handle else declaration.function


def is_reference(module: str) -> bool:
    """True for the name of the reference's module."""
    return module == vars(sys.modules[PACKAGE_NAME])["reference"]


def where(function: Any) -> str:
    """Return a function's file, line and name, to start an error with."""
    code = function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}: {function.__name__}"


def failed_import(error: Exception, paths: list[Path]) -> LabError:
    """Return an error that names the last line of the lab's own that the exception came through."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}, line {f.lineno}" for f in frames if Path(f.filename) in paths]
    if isinstance(error, SyntaxError):
        places.append(f"{error.filename}, line {error.lineno}")
    cause = f"{type(error).__name__}: {error}"
    if option := re.search(r"Declaration.* unexpected keyword argument '(\w+)'", cause):
        options = [each.name for each in fields(Declaration)]
        cause = f"a check has no option {option[1]!r}.{suggestion(option[1], options)}"
    elif "Declaration(" in cause:
        cause = "@agrees, @holds or @prints must be the top decorator, above @given."
    elif isinstance(error, FileNotFoundError):
        cause += ON_PATHS
    elif type(error) is ModuleNotFoundError and f"{error.name}.py" in {path.name for path in paths}:
        cause += f". Import a file that is beside this one with `from .{error.name} import ...`."
    return LabError(f"{(places or paths)[-1]}: {cause}")


def source_errors(path: Path, graded: list[str]) -> Iterator[str]:
    """Yield what Python allows, but would lose a check or break the handout in silence."""
    names = {name.partition(".")[0] for name in graded}
    for node in ast.parse(path.read_bytes()).body:
        place = f"{path}, line {node.lineno}"
        if isinstance(node, ast.FunctionDef):
            if node.name in names:
                yield f"{place}: the name {node.name} is taken, by a check or a graded function."
            names.add(node.name)
            for kind in (d.id for d in node.decorator_list if isinstance(d, ast.Name)):
                if kind in get_args(Kind):
                    yield f"{place}: say what {node.name} checks, as in @{kind}({graded[0]})."
        elif isinstance(node, ast.ImportFrom) and node.level and path.name == PROPERTIES:
            yield (
                f"{place}: students receive this file alone, so it cannot import the lab's other "
                "files. Move what it needs into it, and import that from the others."
            )


def import_lab(folder: Path, files: dict[str, Path], solution: Path) -> dict[str, ModuleType]:
    """Import the lab's Python files, and return them by name. The reference comes first."""
    if solution.stem in sys.modules or solution.stem in sys.stdlib_module_names:
        raise LabError(f"{solution}: Python already has a module of this name. Rename the file.")
    package = sys.modules[PACKAGE_NAME] = ModuleType(PACKAGE_NAME)
    vars(package).update(__path__=[str(folder)], reference=solution.stem)
    reference = sys.modules[solution.stem] = ModuleType(solution.stem)
    reference.__file__ = solution.name  # as in the handout, it is beside the data files
    hidden = sorted(name for name in files if name.endswith("checks.py") and "/" not in name)
    names = [name for name in ("questions.py", *hidden, PROPERTIES) if name in files]
    try:
        exec(compile(solution.read_bytes(), solution, "exec"), vars(reference))
        return {name: importlib.import_module(f"{PACKAGE_NAME}.{name[:-3]}") for name in names}
    except Exception as error:
        raise failed_import(error, [*files.values()]) from None


def name_of(target: Target) -> str:
    function = getattr(target, "fget", target)  # of a property
    return target if isinstance(target, str) else getattr(function, "__qualname__", repr(target))


def declared_in(module: ModuleType) -> list[Declaration]:
    """Return the checks that a file declares, and not those that it imports."""
    own = []
    for value in vars(module).values():
        if isinstance(value, Declaration) and value.function.__module__ == module.__name__:
            own.append(value)
        elif getattr(value, "is_hypothesis_test", False) is True:
            title = where(value.hypothesis.inner_test)
            raise LabError(f"{title} needs @agrees(...) or @holds(...) above its @given.")
    return own


def question_errors(questions: list[Question], graded: list[str]) -> Iterator[str]:
    earlier: list[str] = []
    for question in questions:
        if not (question.id.isidentifier() and question.id.isascii()):
            yield f"the id {question.id!r} may hold only letters a to z, digits and _."
        if question.id in earlier or question.id in RESERVED_IDS:
            yield f"the id {question.id!r} is taken, by a question or a column of grades.csv."
        parts = question.parts if isinstance(question.parts, list | tuple) else []
        if {*map(type, parts)} != {Part}:
            yield f'{question.id} needs a list of parts, as in [Part("{graded[0]}", 10)].'
            return
        if isinstance(question.needs, str):
            yield f"{question.id}: write needs as a list, [{question.needs!r}]."
        else:
            for id in (id for id in question.needs if id not in earlier):
                cause = f"{question.id} needs {id!r}, which is not the id of an earlier question."
                yield cause + suggestion(id, earlier)
        earlier.append(question.id)
    parts = [part for question in questions for part in question.parts]
    names = Counter(part.name for part in parts)
    for name, count in names.items():
        if name not in graded:
            yield f"the reference marks no solution in {name!r}.{suggestion(str(name), graded)}"
        if count > 1:
            yield f"{name} is a part {count} times."
    for name in (name for name in graded if name not in names):
        yield f"the reference has a solution in {name}, but it is in no question."
    for part in (p for p in parts if not isinstance(p.points, int | float) or p.points <= 0):
        yield f"the points of {part.name} must be a number above 0, not {part.points!r}."


def questions_in(module: ModuleType, graded: list[str]) -> list[Question]:
    """Return the lab's questions, each with all its prerequisites, direct or not."""
    questions = getattr(module, "QUESTIONS", None)
    if not (questions and all(isinstance(question, Question) for question in questions)):
        raise LabError(f"{module.__file__} must define QUESTIONS, a list of Question.")
    refuse(f"{module.__file__}: {error}" for error in question_errors(questions, graded))
    needs: dict[str, set[str]] = {}
    for question in questions:
        needs[question.id] = set(question.needs).union(*(needs[id] for id in question.needs))
        question.needs = [id for id in needs if id in needs[question.id]]
    return [*questions]


def imports_in(module: ModuleType) -> tuple[str, ...]:
    imports = getattr(module, "IMPORTS", [])
    if isinstance(imports, str) or not all(re.fullmatch(r"\w+(\.\w+)*", name) for name in imports):
        cause = 'IMPORTS must list names as `import` takes them, such as ["pandas", "sklearn"].'
        raise LabError(f"{module.__file__}: {cause}")
    return tuple(imports)


def validate(
    declaration: Declaration, public: bool, graded: list[str], mistakes: list[str]
) -> None:
    """Raise if a check's targets or options are wrong. A `public` one is in properties.py."""
    title, symptom = where(plain_function(declaration)), declaration.symptom
    if not declaration.targets:
        raise LabError(f"{title} must name what it checks, as in @{declaration.kind}({graded[0]}).")
    for name in map(name_of, declaration.targets):
        if name not in graded:
            raise LabError(f"{title} checks {name}, which is not graded.{suggestion(name, graded)}")
    if isinstance(symptom, str) and symptom and symptom not in mistakes:
        cause = f"its symptom {symptom!r} is not a mistake of solutions.yaml."
        raise LabError(f"{title}: {cause}{suggestion(symptom, mistakes)}")
    if public and declaration.kind != "holds":
        raise LabError(f"{title}: students receive this file, so it holds only @holds properties.")
    if declaration.secret and (public or declaration.public):
        raise LabError(f"{title} is secret, so it can be neither public nor in {PROPERTIES}.")

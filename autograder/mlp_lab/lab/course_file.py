"""Read course.toml, and name any key or value that is wrong."""

import importlib.util
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import tomli

from .course import Course
from .credit import DEFAULT_CREDIT
from .errors import LabError
from .lab import Lab
from .text import decoded

RESERVED = """submission name platform_id student_id email username members identifier id total
    status diagnoses notes lines unexplained points submitted days_late late_penalty overridden
    language group late remove"""
"""The columns of grades.csv and the words of overrides.csv, which no written question may take."""


def is_number(value: Any, most: float = 1e6) -> bool:
    return type(value) in (int, float) and 0 <= value <= most


def is_list(value: Any, *kinds: type) -> bool:
    return isinstance(value, list) and all(type(item) in kinds for item in value)


def is_groups(value: Any) -> bool:
    return is_list(value, list) and all(is_list(group, str, int) for group in value)


def is_zone(value: Any) -> bool:
    with suppress(KeyError, ValueError, TypeError, OSError):
        return bool(ZoneInfo(value))
    return False


def is_title(value: Any) -> bool:
    return is_list([*value.values()] if value and isinstance(value, dict) else [value], str)


NUMBER = is_number, "be a number that is 0 or more, with no quotes"
POSITIVE = bool, "be more than 0"
MOMENT = (
    lambda value: isinstance(value, datetime) and value.tzinfo,
    "be a date, a time and a zone, with no quotes, such as 2027-02-12T23:59:00-05:00",
)
RULES: dict[str, list[tuple[Callable[[Any], object], str]]] = {
    "title": [(is_title, 'be "a text", or { en = "...", fr = "..." }')],
    "due": [MOMENT],
    "timezone": [(is_zone, 'name a time zone, such as "America/Toronto"')],
    "late_percent_per_day": [(lambda value: is_number(value, 100), "be a number from 0 to 100")],
    "out_of": [NUMBER, POSITIVE],
    "imports": [(lambda value: is_list(value, str), 'be a list, such as ["pandas"]')],
    "group_size": [(lambda n: type(n) is int and 1 <= n <= 20, "be a whole number from 1 to 20")],
    "groups": [(is_groups, 'list the names or ids in each group: [["Ann Lee", "Bob Roy"]]')],
    "points": [NUMBER],
    "written": [NUMBER, POSITIVE],
    "credit": [(lambda value: is_number(value, 1), "be a number from 0 to 1")],
    "extensions": [MOMENT],
}
"""The tests of each setting's value, each with what it must do. In a table, of each entry's."""
TABLES = ("points", "written", "credit", "extensions")


def wrong_values(settings: dict[str, Any]) -> Iterator[str]:
    """Yield what is wrong with each key or value, whatever the lab."""
    for key, value in settings.items():
        if key not in RULES:
            yield f"`{key}` is no setting. These are: {', '.join(RULES)}"
        elif key in TABLES and not isinstance(value, dict):
            yield f"`{key}` must be a table: its name in [brackets], then a line for each entry"
        else:
            for name, entry in value.items() if key in TABLES else [("", value)]:
                if name in RULES:
                    yield f"`{name}` must come before the first [table]"
                place = f"{key}.{name}" if name else key
                shown = f'"{entry}"' if isinstance(entry, str) else entry
                for test, must in RULES[key]:
                    if not test(entry):
                        yield f"`{place}` must {must}. It is {shown}"


def wrong_names(course: Course, lab: Lab) -> Iterator[str]:
    """Yield what is wrong with each language, package, question or level that the course names."""
    if unknown := course.title.keys() - {"en", "fr", *lab.languages}:
        yield f"`title` must be in the lab's languages, and not in {', '.join(sorted(unknown))}"
    for name in course.imports:
        if not all(piece.isidentifier() for piece in name.split(".")):
            yield f"`imports` must name {name} as an import statement does"
        elif not importlib.util.find_spec(name.partition(".")[0]):  # or all who use it lose points
            yield f"`imports` allows {name}, which is not installed: install it beside mlp-lab"
    ids = [question.id for question in lab.questions]
    for id in (id for id in course.points if id not in ids):
        yield f"{lab.name} has no question `{id}`. It has {', '.join(ids)}"
    if not lab.under(course).points:
        yield "`points` drops every question"
    functions = [piece for name in lab.graded_names for piece in name.split(".")]
    names = [name.lower() for name in [*RESERVED.split(), *functions, *ids, *course.written]]
    for id in course.written:
        if not re.fullmatch(r"\w[\w-]*", id):
            yield f"`written` must name `{id}` with letters, digits, _ and - alone"
        if names.count(id.lower()) > 1:
            yield f"`written` needs another name for `{id}`, a question, function or column"
    for level in (level for level in course.credit if level not in DEFAULT_CREDIT):
        yield f"`credit` has no level `{level}`: the levels are {', '.join(DEFAULT_CREDIT)}"
    for (lower, less), (higher, more) in pairwise(course.shares.items()):
        if less > more:
            yield f"`credit` must not give {lower} ({less:g}) more than {higher} ({more:g})"


def read_course(path: Path, lab: Lab) -> Course:
    """Return the file's settings. A wrong key or value raises a LabError that names it."""
    text = decoded(path.read_bytes())
    try:
        settings = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise LabError(f"{path} is not valid TOML: {error}\n  {line!r}") from None
    if problem := next(wrong_values(settings), ""):
        raise LabError(f"{path}: {problem}.")
    if title := settings.pop("title", None):  # a language with none of its own takes the first
        titles = title if isinstance(title, dict) else {"en": title}
        first = next(iter(titles.values()))
        settings["title"] = dict.fromkeys(["en", "fr", *lab.languages], first) | titles
    if problem := next(wrong_names(course := Course(**settings, text=text), lab), ""):
        raise LabError(f"{path}: {problem}.")
    return course

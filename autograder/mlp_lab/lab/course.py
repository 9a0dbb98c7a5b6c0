"""A course's own settings, from course.toml: its title, weights, deadline and extra imports."""

import importlib.util
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from itertools import pairwise
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ..checks.language import Message, rounded, say
from .credit import DEFAULT_CREDIT, shares
from .errors import LabError
from .lab import Lab
from .text import decoded

RESERVED = """submission name platform_id student_id email username members identifier id total
    status diagnoses notes lines unexplained points submitted days_late late_penalty overridden
    language group late remove"""
"""The columns of grades.csv and the words of overrides.csv, which no written question may take."""


@dataclass(frozen=True)
class Course:
    """The settings of course.toml. With no file, each is the lab's own."""

    title: dict[str, str] | None = None
    due: datetime | None = None
    timezone: str = ""
    late_percent_per_day: float = 0
    out_of: float | None = None
    imports: Sequence[str] = ()
    points: dict[str, float] = field(default_factory=dict)
    written: dict[str, float] = field(default_factory=dict)
    credit: dict[str, float] = field(default_factory=dict)
    group_size: int = 1
    groups: Sequence[list[str | int]] = ()
    extensions: dict[str, datetime] = field(default_factory=dict)
    """By a student's name or id."""
    text: str = field(default="", compare=False, repr=False)
    """The file itself, for autograder.zip to carry."""

    def applied_to(self, lab: Lab) -> Lab:
        """Return the lab with these settings. Each function keeps its share of its question."""
        questions = []
        for question in lab.questions:
            points = self.points.get(question.id, question.points)
            if points != question.points:
                shares = [part.points / question.points for part in question.parts]
                parts = [replace(p, points=points * s) for p, s in zip(question.parts, shares)]
                question = replace(question, parts=parts)
            questions.append(question)
        given = tuple(question.id for question in questions if not question.points)
        return replace(
            lab,
            questions=questions,
            title=self.title or lab.title,
            due=self.due,
            late_percent_per_day=self.late_percent_per_day,
            out_of=self.out_of,
            imports=(*lab.imports, *self.imports),
            credit=self.credit,
            written=self.written,
            group_size=self.group_size,
            given=given,
        )

    def in_zone(self, time: datetime, due: datetime | None) -> datetime:
        """Give a time with no zone the course's `timezone` or, without one, the offset of `due`."""
        zone = ZoneInfo(self.timezone) if self.timezone else due and due.tzinfo
        return time.replace(tzinfo=time.tzinfo or zone or timezone.utc)

    def deadline(self, shown: list[datetime], extensions: list[datetime]) -> datetime | None:
        """Return a student's or a group's deadline: the latest of their due dates and extensions.

        The due dates that a platform has `shown` them replace the course's.
        """
        dates = [*(shown or filter(None, [self.due])), *extensions]
        return max((self.in_zone(date, self.due) for date in dates), default=None)

    def days_late(self, time: datetime, due: datetime) -> int:
        """Return how many periods of 24 hours have begun since the deadline."""
        seconds = self.in_zone(time, due).timestamp() - due.timestamp()
        return max(0, math.ceil(seconds / (24 * 3600)))

    def penalty(self, days: int) -> float:
        """Return the percentage of the mark that is taken."""
        return min(100.0, float(days * self.late_percent_per_day))

    def final_mark(self, lab: Lab, points: float, days_late: int = 0) -> float:
        """Return the points, scaled to `out_of`, less the late penalty."""
        scale = self.full_mark(lab) / lab.points_with_written
        return rounded(points * scale * (100 - self.penalty(days_late)) / 100)

    def full_mark(self, lab: Lab) -> float:
        return rounded(self.out_of or lab.points_with_written)

    def on_mark(self, lab: Lab, mark: float) -> Message:
        return say("Final mark: {mark} / {out_of}", mark=mark, out_of=self.full_mark(lab))

    def on_written(self, lab: Lab) -> Message:
        return say(
            "This is the code's part alone, worth {share} of the final {out_of}. The staff mark "
            "the rest by hand: {questions}.",
            share=self.final_mark(lab, lab.points),
            out_of=self.full_mark(lab),
            questions=", ".join(lab.written),
        )

    def on_lateness(self, days: int) -> Message:
        """Return a sentence that gives no score away, so that Gradescope can show it at once."""
        return say(
            "Handed in late (days begun: {days}), which costs {percent}% of the mark.",
            days=days,
            percent=self.penalty(days),
        )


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
    if unknown := (course.title or {}).keys() - {"en", "fr", *lab.languages}:
        yield f"`title` must be in the lab's languages, and not in {', '.join(sorted(unknown))}"
    for name in course.imports:
        if not all(piece.isidentifier() for piece in name.split(".")):
            yield f"`imports` must name {name} as an import statement does"
        elif not importlib.util.find_spec(name.partition(".")[0]):  # or all who use it lose points
            yield f"`imports` allows {name}, which is not installed: install it beside mlp-lab"
    ids = [question.id for question in lab.questions]
    for id in (id for id in course.points if id not in ids):
        yield f"{lab.name} has no question `{id}`. It has {', '.join(ids)}"
    if not course.applied_to(lab).points:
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
    for (lower, less), (higher, more) in pairwise(shares(course.credit).items()):
        if less > more:
            yield f"`credit` must not give {lower} ({less:g}) more than {higher} ({more:g})"


def read(path: Path, lab: Lab) -> Course:
    """Return the file's settings. A wrong key or value raises a LabError that names it."""
    import tomli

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

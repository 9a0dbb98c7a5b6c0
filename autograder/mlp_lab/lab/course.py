"""A course's own settings, from course.toml: its title, weights, deadline and extra imports."""

import importlib.util
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from ..checks.language import Message, rounded, say
from .credit import DEFAULT_CREDIT, shares
from .errors import LabError
from .lab import Lab
from .text import decoded

DATE = "2027-02-12T23:59:00-05:00"
RESERVED = """submission name platform_id student_id email username members identifier id total
    status diagnoses notes lines unexplained points submitted days_late late_penalty overridden
    language group late remove"""
"""The columns of grades.csv and the words of overrides.csv, which no written question may take."""


@dataclass(frozen=True)
class Course:
    """With no file, every setting is the lab's own."""

    title: dict[str, str] | None = None
    due: datetime | None = None
    timezone: ZoneInfo | None = None
    late_percent_per_day: float = 0
    out_of: float | None = None
    imports: tuple[str, ...] = ()
    points: dict[str, float] = field(default_factory=dict)
    written: dict[str, float] = field(default_factory=dict)
    credit: dict[str, float] = field(default_factory=dict)
    group_size: int = 1
    groups: list[list[str]] = field(default_factory=list)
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

    def penalty(self, days: int) -> float:
        """Return the percentage of the mark that is taken."""
        return min(100.0, float(days * self.late_percent_per_day))

    def final_mark(self, lab: Lab, points: float, days_late: int = 0) -> float:
        scale = self.full_mark(lab) / lab.points_with_written
        mark = points * scale * (100 - self.penalty(days_late)) / 100
        return rounded(mark)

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


def number(value: Any, most: float = 1e6) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        limits = f"from 0 to {most:g}" if most < 1e6 else "that is 0 or more"
        raise ValueError(f"must be a number {limits}, with no quotes")
    return value


def total(value: Any) -> float:
    if number(value) == 0:
        raise ValueError("must be more than 0")
    return value


def moment(value: Any) -> datetime:
    if not isinstance(value, datetime) or value.tzinfo is None:
        raise ValueError(f"must be a date, a time and a zone, with no quotes, such as {DATE}")
    return value


def zone(value: Any) -> ZoneInfo:
    try:
        return ZoneInfo(value)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError('must name a time zone, such as "America/Toronto"') from None


def size(value: Any) -> int:
    if type(value) is not int or not 1 <= value <= 20:
        raise ValueError("must be a whole number from 1 to 20, with no quotes")
    return value


def groups(value: Any) -> list[list[str]]:
    is_nested = isinstance(value, list) and all(isinstance(group, list) for group in value)
    if not is_nested or any(type(who) not in (str, int) for group in value for who in group):
        raise ValueError('must list the names or ids in each group: [["Ann Lee", "Bob Roy"]]')
    return [[str(who) for who in group] for group in value]


def written_questions(value: Any, lab: Lab) -> dict[str, float]:
    functions = [piece for name in lab.graded_names for piece in name.split(".")]
    taken = {name.lower() for name in [*RESERVED.split(), *functions]}
    taken |= {question.id.lower() for question in lab.questions}
    for id in table(value):
        if not re.fullmatch(r"\w[\w-]*", id):
            raise ValueError(f"must name `{id}` with letters, digits, _ and - alone")
        if id.lower() in taken:
            raise ValueError(f"needs another name for `{id}`, a question, function or column")
        taken.add(id.lower())
    return value


def title(value: Any, lab: Lab) -> dict[str, str]:
    """Return the title in each language. One that has none of its own takes the first."""
    titles = value if isinstance(value, dict) else {"en": value}
    languages = dict.fromkeys(["en", "fr", *lab.languages])
    if not titles or not all(k in languages and isinstance(v, str) for k, v in titles.items()):
        raise ValueError('must be "a text", or { en = "...", fr = "..." }')
    return {lang: titles.get(lang, next(iter(titles.values()))) for lang in languages}


def modules(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError('must be a list, such as ["pandas"]')
    for name in value:
        if not all(piece.isidentifier() for piece in name.split(".")):
            raise ValueError(f"must name {name} as an import statement does")
        # Otherwise every student who used it would lose points.
        if importlib.util.find_spec(name.partition(".")[0]) is None:
            raise ValueError(f"allows {name}, which is not installed: install it beside mlp-lab")
    return tuple(value)


def table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be a table: its name in [brackets], then a line for each entry")
    return value


def credit(value: Any) -> dict[str, float]:
    for level, share in table(value).items():
        if level not in DEFAULT_CREDIT:
            raise ValueError(f"has no level `{level}`: the levels are {', '.join(DEFAULT_CREDIT)}")
        number(share, most=1)
    for (lower, less), (higher, more) in pairwise(shares(value).items()):
        if less > more:
            raise ValueError(f"must not give {lower} ({less:g}) more than {higher} ({more:g})")
    return value


def read(path: Path, lab: Lab) -> Course:
    """Return the file's settings. A wrong key or value raises a LabError that names it."""
    import tomli

    def checked(key: str, value: Any, check: Callable[[Any], Any]) -> Any:
        try:
            return check(value)
        except ValueError as error:
            shown = f'"{value}"' if isinstance(value, str) else value
            raise LabError(f"{path}: `{key}` {error}. It is {shown}.") from None

    text = decoded(path.read_bytes())
    try:
        written = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise LabError(f"{path} is not valid TOML: {error}\n  {line!r}") from None
    checks: dict[str, Callable[[Any], Any]] = {
        "title": lambda value: title(value, lab),
        "due": moment,
        "timezone": zone,
        "late_percent_per_day": lambda value: number(value, most=100),
        "out_of": total,
        "imports": modules,
        "group_size": size,
        "groups": groups,
        "points": table,
        "written": lambda value: written_questions(value, lab),
        "credit": credit,
        "extensions": table,
    }
    if unknown := [key for key in written if key not in checks]:
        raise LabError(f"{path}: `{unknown[0]}` is no setting. These are: {', '.join(checks)}.")
    course = Course(**{k: checked(k, v, checks[k]) for k, v in written.items()}, text=text)
    for key in [*course.points, *course.written, *course.extensions]:
        if key in checks:
            raise LabError(f"{path}: `{key}` must come before the first [table].")
    ids = [question.id for question in lab.questions]
    for id, points in course.points.items():
        if id not in ids:
            raise LabError(f"{path}: {lab.name} has no question `{id}`. It has {', '.join(ids)}.")
        checked(f"points.{id}", points, number)
    for id, points in course.written.items():
        checked(f"written.{id}", points, total)
    for who, due in course.extensions.items():
        checked(f"extensions.{who}", due, moment)
    if not course.applied_to(lab).points:
        raise LabError(f"{path}: `points` drops every question.")
    return course

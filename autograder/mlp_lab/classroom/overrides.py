"""Read every overrides*.csv, where staff set points and add comments."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from click import ClickException

from ..checks.language import Message, say
from ..lab.lab import Lab
from ..lab.people import folded, plain_name
from ..platforms.spreadsheet import as_number, read_table
from .store import digest

TITLES = ["submission", "question", "score", "comment"]
EMPTY = f"{','.join(TITLES)}\r\n".encode("utf-8-sig")
FRENCH = {"remise": "submission", "note": "score", "commentaire": "comment"}
# What a line may set in place of a question's points. No question's id has a space.
LATE, ID, REMOVE = "days late", "student id", "remove row"
KEYWORDS = {"": "", "late": LATE, "id": ID, "remove": REMOVE}
FOR_A_FAILURE, FOR_THE_UPLOAD, FOR_ONE_MEMBER = range(3)
"""Whom a line is for. A line for fewer people wins."""
FAILURE_GROUP = re.compile(r"group-[0-9a-f]{8}")
WHO = re.compile(
    r"(?P<who>.*?) *(#(?P<number>[1-9]\d?)|@(?P<tag>[0-9a-f]{8}))? *(\((?P<scope>alone|group)\))?",
    re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class Override:
    """A line of an overrides file."""

    file: str
    where: str
    cells: list[str]
    """As typed. The next four fields are the pieces of the first, as in `Ann Lee #2 (alone)`."""
    who: str
    number: int | None
    tag: str
    scope: str
    question: str
    """Empty for a comment on the whole upload."""
    function: str
    """Empty unless it marks one of a question's several functions."""
    points: float
    written: str
    """The cell of the score."""
    comment: str

    @property
    def cell(self) -> str:
        return self.cells[0]

    @property
    def failure(self) -> str:
        """The id of the group of identical failures that it names, if it names one."""
        return self.who.lower() if FAILURE_GROUP.fullmatch(self.who.lower()) else ""

    @property
    def is_about_a_row(self) -> bool:
        """True if it gives a row an id, or removes a whole one."""
        return self.question == ID or self.question == REMOVE and not (self.number or self.tag)

    @cached_property
    def score(self) -> float | None:
        return as_number(self.written)

    @property
    def target(self) -> str:
        """What it sets. A function and a question may have one name, so the two are told apart."""
        return f"{self.function}()" if self.function else self.question

    @cached_property
    def key(self) -> str:
        """The same from run to run, however a spreadsheet saves the line."""
        more = [each for each in (self.tag, self.scope, self.function) if each]
        who = plain_name(self.who)
        return digest(who, self.number, self.question, self.score, self.comment, *more)


def label_of(lab: Lab, function: str) -> str:
    """Return how a line names this function: `softmax()` if `softmax` is a larger question."""
    is_taken = any(q.id == function and len(q.parts) > 1 for q in lab.questions)
    return f"{function}()" if is_taken else function


def targets_of(lab: Lab) -> dict[str, tuple[str, str, float]]:
    """Return the question, the function and the points that each name in a line stands for."""
    targets: dict[str, tuple[str, str, float]] = {}
    short_names = [part.short_name for part in lab.parts]
    for question in lab.questions:
        for part in question.parts:
            target = question.id, part.name if question.parts[1:] else "", part.points
            names = [part.name, *[part.short_name] * (short_names.count(part.short_name) == 1)]
            targets |= {folded(name + end): target for name in names for end in ("", "()")}
    targets |= {word: (meaning, "", 0) for word, meaning in KEYWORDS.items()}
    points = {question.id: question.points for question in lab.questions} | lab.course.written
    return targets | {folded(id): (id, "", points[id]) for id in points}


def titles_of(row: list[str]) -> list[str]:
    return [FRENCH.get(folded(cell), folded(cell)) for cell in row]


def is_header(row: list[str]) -> bool:
    titles = titles_of(row)
    return {"submission", "question", "score"} <= set(titles) and ";" not in titles[-1]


def cells_by_title(titles: list[str], row: list[str]) -> dict[str, str]:
    """Return the row's cells by title. A line that was pasted in may have another separator."""
    if row[0].count(";") >= 2:
        separator, line = ";", ",".join(filter(None, row))
    elif row[0].count(",") >= 2 and not any(row[1:3]):
        separator, line = ",", ",".join(filter(None, [row[0].removesuffix(","), *row[3:]]))
    else:
        return dict.fromkeys(TITLES, "") | dict(zip(titles, row))
    pasted = next(csv.reader([" ".join(line.splitlines())], delimiter=separator))
    pasted[3:] = [separator.join(pasted[3:])]
    return dict.fromkeys(TITLES, "") | dict(zip(TITLES, map(str.strip, pasted)))


def problem_with(line: Override, lab: Lab) -> str:
    """Return why the line cannot be recorded as it was typed, or ""."""
    question, written, score = line.question, line.written, line.score
    if question == ID:
        return "" if written else "the student's id goes in place of the score"
    if question == REMOVE or not written:
        return ""
    if written[0] in "+-":
        return f"a line sets a score and never adds to it: write the new score, not {written}"
    if score is None:
        return f"the score {written!r} is not a number, 0 or more"
    if not question:
        return "a score needs its question"
    if written.isdigit() and (decimals := line.comment.partition(",")[0]).isdigit():
        return f"if the score is {written},{decimals}, write {written}.{decimals}"
    if question == LATE:
        return "" if score.is_integer() else "the days late must be a whole number"
    if question not in lab.given and score > line.points + 0.005:
        return f"the score {written} is more than the {line.points:g} points of {line.target}"
    return ""


def read_file(path: Path, lab: Lab) -> list[Override]:
    table, targets, lines = read_table(path, is_header, ",".join(TITLES)), targets_of(lab), []
    titles = titles_of(table.header)
    names = "|".join(map(re.escape, targets))
    # An open quote puts the next line inside a cell: a line break, then a question and a score.
    swallowed = re.compile(rf"[\r\n].*[,;\t] *({names}) *[,;\t] *[\d,;\t]")
    for number, row in table.rows.items():
        where = f"{path}, row {number}"
        if any(swallowed.search(folded(cell)) for cell in row):
            raise ClickException(f"{where}: a quote is left open, and takes in the next line.")
        # The marking page and spreadsheets put ' before text that looks like a formula.
        cells = {k: re.sub(r"^'(?=[=+@-])", "", v) for k, v in cells_by_title(titles, row).items()}
        if folded(cells["question"]) not in targets:
            known = ", ".join([*lab.points_by_question, *filter(None, KEYWORDS)])
            problem = f"{cells['question']!r} is none of the questions or functions"
            raise ClickException(f"{where}: {problem}: {known}.")
        question, function, points = targets[folded(cells["question"])]
        named = WHO.fullmatch(cells["submission"])
        assert named
        line = Override(
            file=path.name,
            where=where,
            cells=[cells[title] for title in TITLES],
            who=named["who"],
            number=int(named["number"]) if named["number"] else None,
            tag=named["tag"] or "",
            scope=named["scope"] or "",
            question=question,
            function=function,
            points=points,
            written=cells["score"],
            comment=cells["comment"],
        )
        if problem := problem_with(line, lab):
            raise ClickException(f"{where}: {problem}.")
        lines.append(line)
    return lines


def read_overrides(folder: Path, lab: Lab, notices: list[Message]) -> list[Override]:
    """Return the lines of every overrides*.csv, and add a notice for what changes no mark."""
    lines = []
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if name.startswith("overrides") and name.endswith(".csv"):
            lines += read_file(path, lab) if path.stat().st_size else []
        elif "override" in name and name[0] not in ".~":
            notices.append(say("{file} is not read: only overrides*.csv are.", file=path.name))
    for line in (line for line in lines if line.written):
        if line.question in lab.given:
            reason = say("the course file drops {question}", question=line.question)
        elif line.question == LATE and not lab.course.late_percent_per_day:
            reason = say("the course file has no late penalty")
        else:
            continue
        notices.append(
            say("{where} changes no mark, as {reason}.", where=line.where, reason=reason)
        )
    return lines

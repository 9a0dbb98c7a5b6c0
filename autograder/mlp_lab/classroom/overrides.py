"""Read overrides.csv, where a teaching assistant sets points and adds comments."""

import csv
import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from click import ClickException

from ..lab.lab import Lab
from ..lab.people import folded, plain_name
from ..platforms.spreadsheet import as_number, read_table
from .people import People
from .store import digest

TITLES = ["submission", "question", "score", "comment"]
EMPTY = f"{','.join(TITLES)}\r\n".encode("utf-8-sig")
FRENCH = {"remise": "submission", "note": "score", "commentaire": "comment"}
# What a line may set in place of a question's points. No question's id has a space.
LATE, ID, REMOVE = "days late", "student id", "remove row"
KEYWORDS = {"late": LATE, "id": ID, "remove": REMOVE}
GROUP = re.compile(r"group-[0-9a-f]{8}")
NUMBERED = re.compile(r"(?P<who>.+?) *#(?P<upload>[1-9]\d?)")


@dataclass(frozen=True)
class Override:
    where: str
    who: str
    upload: int | None
    """Its number, where the line has one: `Ann Lee #2`."""
    question: str
    """Empty for a comment on the whole upload."""
    written: str
    """The cell of the score."""
    comment: str

    @property
    def score(self) -> float | None:
        return as_number(self.written)

    @property
    def key(self) -> str:
        """The same from run to run, however a spreadsheet saves the line."""
        return digest(plain_name(self.who), self.upload, self.question, self.score, self.comment)


def titles_of(row: list[str]) -> list[str]:
    return [FRENCH.get(folded(cell), folded(cell)) for cell in row]


def is_header(row: list[str]) -> bool:
    titles = titles_of(row)
    return {"submission", "question", "score"} <= set(titles) and ";" not in titles[-1]


def cells_of(titles: list[str], row: list[str]) -> dict[str, str]:
    """A line that was pasted in may not have the file's separator."""
    cells = dict(zip(titles, row))
    if row[0].count(";") >= 2:
        separator, line = ";", ",".join(filter(None, row))
    elif row[0].count(",") >= 2 and not any(row[1:3]):
        separator, line = ",", ",".join(filter(None, [row[0].removesuffix(","), *row[3:]]))
    else:
        return cells
    pasted = next(csv.reader([line], delimiter=separator))
    pasted[3:] = [separator.join(pasted[3:])]
    return dict.fromkeys(TITLES, "") | dict(zip(TITLES, map(str.strip, pasted)))


def problem_with(line: Override, lab: Lab) -> str:
    points = {question.id: question.points for question in lab.questions}
    question, written, score = line.question, line.written, line.score
    if question == ID:
        return "" if written else "the student's id goes in place of the score"
    if question == REMOVE or not written:
        return ""
    if score is None or score < 0:
        return f"the score {written!r} is not a number, 0 or more"
    if not question:
        return "a score needs its question"
    if written.isdigit() and (decimals := line.comment.partition(",")[0]).isdigit():
        return f"if the score is {written},{decimals}, write {written}.{decimals}"
    if question == LATE:
        return "" if score.is_integer() else "the days late must be a whole number"
    if question not in lab.given and score > points[question] + 0.005:
        return f"the score {written} is more than the {points[question]:g} points of {question}"
    return ""


def read_overrides(path: Path, lab: Lab) -> list[Override]:
    if not path.exists() or not path.stat().st_size:
        return []
    table = read_table(path, is_header, ",".join(TITLES))
    questions = {folded(question.id): question.id for question in lab.questions}
    meanings, lines = {"": ""} | KEYWORDS | questions, []
    for number, row in table.rows.items():
        cells, where = cells_of(titles_of(table.header), row), f"{path}, row {number}"
        question = meanings.get(folded(cells["question"]))
        if question is None:
            known = ", ".join([*questions.values(), *KEYWORDS])
            raise ClickException(
                f"{where}: {cells['question']!r} is none of the questions: {known}."
            )
        numbered = NUMBERED.fullmatch(cells["submission"])
        who = numbered["who"] if numbered else cells["submission"]
        upload = int(numbered["upload"]) if numbered else None
        line = Override(where, who, upload, question, cells["score"], cells.get("comment", ""))
        if problem := problem_with(line, lab):
            raise ClickException(f"{where}: {problem}.")
        lines.append(line)
    return lines


def by_owner(lines: list[Override], people: People) -> dict[str, list[Override]]:
    """By submission, or by the id of a group of failures, in the file's order."""
    overrides: dict[str, list[Override]] = defaultdict(list)
    for line in lines:
        whole = f"{line.who} #{line.upload}"  # as `Team #2` is, it may be a name
        if line.upload and (whole in people.students or not people.find(line.who, line.where)):
            line = replace(line, who=whole, upload=None)
        owners = [student.submission for student in people.find(line.who, line.where)]
        if not owners and GROUP.fullmatch(line.who.lower()):
            owners = [line.who.lower()]
        if not owners:
            nearest = difflib.get_close_matches(line.who, people.students, n=1, cutoff=0.8)
            guess = f" Is it {nearest[0]!r}?" if nearest else ""
            raise ClickException(
                f"{line.where}: {line.who!r} matches nobody.{guess} Write a `submission` of "
                "grades.csv or, for someone who handed in nothing, their id in the --gradebook."
            )
        for owner in owners:
            overrides[owner].append(line)
    return dict(overrides)

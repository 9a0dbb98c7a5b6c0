"""Read overrides.csv, where a teaching assistant sets points and adds comments."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..lab.lab import Lab
from ..lab.names import folded
from .people import People
from .spreadsheet import as_number, read_table

EMPTY = "submission,question,score,comment\r\n".encode("utf-8-sig")
FRENCH = {"remise": "submission", "note": "score", "commentaire": "comment"}
LATE = "late"
"""In place of a question: the score is then the number of days late."""
GROUP = re.compile(r"group-[0-9a-f]{8}")


@dataclass(frozen=True)
class Override:
    where: str
    who: str
    question: str
    """Empty for a comment on the whole upload."""
    score: float | None
    comment: str


def titles_of(row: list[str]) -> list[str]:
    return [FRENCH.get(folded(cell), folded(cell)) for cell in row]


def is_header(row: list[str]) -> bool:
    titles = titles_of(row)
    return {"submission", "question", "score"} <= set(titles) and ";" not in titles[-1]


def override_from(cells: dict[str, str], where: str, lab: Lab) -> Override:
    points = {question.id: question.points for question in lab.questions}
    ids = {folded(id): id for id in [*points, LATE, ""]}
    question, written = ids.get(folded(cells["question"])), cells["score"]
    score, comment = as_number(written), cells.get("comment", "")
    if question is None:
        problem = f"{cells['question']!r} is none of the questions: {', '.join([*points, LATE])}"
    elif not written:
        problem = ""
    elif score is None or score < 0:
        problem = f"the score {written!r} is not a number, 0 or more"
    elif not question:
        problem = "a score needs its question"
    elif written.isdigit() and comment.isdigit():
        problem = f"if the score is {written},{comment}, write {written}.{comment}"
    elif question not in points:
        problem = "" if score.is_integer() else "the days late must be a whole number"
    elif question not in lab.given and score > points[question] + 0.005:
        problem = f"the score {written} is more than the {points[question]:g} points of {question}"
    else:
        problem = ""
    if problem:
        raise ClickException(f"{where}: {problem}.")
    return Override(where, cells["submission"], question or "", score, comment)


def read_overrides(path: Path, lab: Lab, people: People) -> dict[str, list[Override]]:
    """By submission, or by the id of a group of failures, in the file's order."""
    overrides: dict[str, list[Override]] = defaultdict(list)
    if not path.exists() or not path.stat().st_size:
        return {}
    table = read_table(path, is_header, "submission,question,score,comment")
    for number, row in table.rows.items():
        cells = dict(zip(titles_of(table.header), row))
        override = override_from(cells, f"{path}, row {number}", lab)
        owners = [student.submission for student in people.find(override.who, override.where)]
        if not owners and GROUP.fullmatch(override.who.lower()):
            owners = [override.who.lower()]
        if not owners:
            nearest = difflib.get_close_matches(override.who, people.students, n=1)
            guess = f" Is it {nearest[0]!r}?" if nearest else ""
            raise ClickException(f"{override.where}: {override.who!r} matches nobody.{guess}")
        for owner in owners:
            overrides[owner].append(override)
    return dict(overrides)

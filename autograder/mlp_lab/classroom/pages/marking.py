"""Write marking.html: the stored grades, as the data that its script reads."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from ...checks.language import N_, _
from ...grading.grades import Excerpt, Mark, PartMark
from ...intake.answers import ELSEWHERE, prompts_of
from ..overrides import label_of
from ..results import Results
from ..rows import Row
from ..statuses import in_words
from ..store import digest
from .templating import unquoted, write_page

LEVEL_NAMES = [N_("nothing"), N_("a start"), N_("attempt"), N_("3 faults"), N_("2 faults")]
LEVEL_NAMES += [N_("1 fault"), N_("right")]
QUARTERS = {f"{percent}%": percent / 100 for percent in range(0, 101, 25)}
"""The levels of a written question."""
NOT_CODE = re.compile(r"(?=.{5}).*[ .\d]")
"""A name that can be hidden wherever it stands. A single word may also be a variable."""


class MarkingData:
    """Turns the course and each student into what marking.js reads."""

    def __init__(self, results: Results) -> None:
        self.results, self.lab = results, results.settings.lab
        self.texts: dict[str, int] = defaultdict(lambda: len(self.texts))
        """The number of each line of code or feedback. Most are the same across a class."""

    def course(self) -> dict[str, Any]:
        lab, files = self.lab, defaultdict(list)
        for line in self.results.lines:
            files[line.file].append(line.cells)
        levels = dict(zip(map(_, LEVEL_NAMES), lab.course.shares.values()))
        parts = [part for question in lab.counted_questions for part in question.parts]
        questions = [
            question(id, points, QUARTERS, True) for id, points in lab.course.written.items()
        ]
        questions += [question(label_of(lab, p.name), p.points, levels, False) for p in parts]
        return {
            "lab": lab.name,
            "questions": questions,
            "prompts": {id: _(text).replace("**", "") for id, text in prompts_of(lab).items()},
            "files": files,
            "texts": [*self.texts],
        }

    def student(self, team: list[Row]) -> dict[str, Any]:
        row = min(team, key=lambda row: len(row.by_hand))  # not a member with marks of their own
        grade, submissions = row.grade, [member.student.submission for member in team]
        ids = [value for member in team for value in member.student.identity.values()]
        code = [excerpt for part in grade.parts for excerpt in part.code]
        files = {excerpt.file for excerpt in grade.sources + code} | {*grade.documents}
        personal = {*files, *ids, *row.members, *grade.partners}
        personal -= {f"{self.lab.module}.py", f"{self.lab.module}.ipynb"}
        notes = [". ".join(filter(None, in_words(status))) for status in row.statuses]
        time = row.time and _("Handed in: {time}.").format(time=row.time)
        parts = {id: self.written(row, id) for id in self.lab.course.written}
        for mark in grade.marks:
            parts |= {label_of(self.lab, p.name): self.function(row, mark, p) for p in mark.parts}
        return {
            "address": team[0].address,
            "submissions": submissions,
            "name": " & ".join(row.members) or row.name,
            "search": [*dict.fromkeys(filter(None, [*submissions, *ids, *row.members]))],
            "revealing": sorted(filter(NOT_CODE.match, personal), key=lambda s: (-len(s), s)),
            "notes": [*filter(None, [time, *notes, *row.notes_in_words(), grade.fault])],
            "answers": grade.answers,
            "documents": grade.documents,
            "sources": [*map(self.listing, grade.sources)],
            "parts": parts,
        }

    def listing(self, excerpt: Excerpt) -> dict[str, Any]:
        return vars(excerpt) | {"lines": [self.texts[line] for line in excerpt.lines]}

    def batch(self, question: str, key: str) -> dict[str, Any]:
        """Return an item's id and its turn, which is stored, so that late work moves no share."""
        turns, id = self.results.store.index.dealt.setdefault(question, {}), digest(key)[:12]
        return {"batch": id, "turn": turns.setdefault(id, len(turns))}

    def written(self, row: Row, id: str) -> dict[str, Any]:
        grade, data = row.grade, recorded(row, id)
        if row.student.uploads or row.team:
            data |= self.batch(id, row.address)
        places = {id, ELSEWHERE} if id in prompts_of(self.lab) else grade.answers
        if grade.sources and not grade.documents and grade.answers.keys().isdisjoint(places):
            data["score"] = 0
        return data

    def function(self, row: Row, mark: Mark, part: PartMark) -> dict[str, Any]:
        data = recorded(row, part.name) | {"code": [*map(self.listing, part.code)]}
        if part.name in row.by_hand:  # the grader's own score, in case that mark is taken back
            data["score"] = part.points * self.lab.course.shares[part.level]
        else:
            data["score"] = part.score
        if part.name not in row.by_hand and (whole := row.by_hand.get(mark.id)):
            data["overruled"] = vars(whole) | {"question": mark.id, "points": mark.points}
        if part.is_right:
            data["right"] = True
        else:
            data["blocks"] = [(kind, self.texts[str(text)]) for kind, text in unquoted(part)]
            data["fix"] = part.fix or None
        for group in (group for group, names in row.groups.items() if names[1] == part.name):
            data |= {"estimated": True} | self.batch(part.name, f"{group} {part.level}")
        if part.name in row.disputed and "batch" not in data:
            data |= self.batch(part.name, row.address)
        return data


def question(id: str, points: float, levels: dict[str, float], written: bool) -> dict[str, Any]:
    scores = [(name, share * points) for name, share in levels.items()]
    return {"id": id, "points": points, "levels": scores, "written": written}


def recorded(row: Row, key: str) -> dict[str, Any]:
    """Return the marks that the overrides files give a function or a written question."""
    marks = [row.by_hand[key]] if key in row.by_hand else row.disputed.get(key, [])
    return {"recorded": [*map(vars, marks)]} if marks else {}


def write_marking_page(path: Path, results: Results) -> None:
    data, teams = MarkingData(results), defaultdict(list)
    for row in results.rows:
        teams[row.team or row.address].append(row)
    students = map(data.student, teams.values())
    scripts = "search.js", "marking.js"
    write_page(path, "marking.html", data.lab, *scripts, students=students, course=data.course)

"""A loaded lab. It is data alone: none of the lab's own code runs to grade with it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ..checks.language import rounded
from ..checks.model import Check, Mistake, Part, Question
from .course import Course
from .solution import skeleton

MOST_DATA_MB, MOST_DATA_FILES = 20, 500
"""Of the handout's data, for graded code to read."""


@dataclass(eq=False)
class Lab:
    name: str
    module: str
    """The name of the file that students hand in, less its extension."""
    folder: Path
    files: dict[str, Path]
    """Where each file of the lab is, by its name in the lab's folder."""
    solution: str
    questions: list[Question]
    mistakes: dict[str, Mistake]
    fingerprint: str
    """A hash of the lab's code and data, which changes whenever a mark could."""
    checked_names: list[str]
    """The student's top-level names that the checks use: the graded ones, and some given ones."""
    imports: tuple[str, ...] = ()
    """The packages that graded code may use, beside the usual ones: the lab's and the course's."""
    course: Course = field(default_factory=Course)

    def under(self, course: Course) -> "Lab":
        """Return the lab with these settings. Each function keeps its share of its question."""
        questions = []
        for question in self.questions:
            if (points := course.points.get(question.id)) is not None:
                parts = [
                    replace(p, points=points * p.points / question.points) for p in question.parts
                ]
                question = replace(question, parts=parts)
            questions.append(question)
        imports = (*self.imports, *course.imports)
        return replace(self, questions=questions, imports=imports, course=course)

    @property
    def given(self) -> list[str]:
        """The ids of the questions that the course drops. They stay in `questions`."""
        return [question.id for question in self.questions if not question.points]

    @property
    def counted_questions(self) -> list[Question]:
        """The questions that the course does not drop."""
        return [question for question in self.questions if question.points]

    @property
    def parts(self) -> list[Part]:
        return [part for question in self.questions for part in question.parts]

    @property
    def checks(self) -> list[Check]:
        return [check for part in self.parts for check in part.checks]

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def points_by_question(self) -> dict[str, float]:
        """The points of each question that counts, written ones included."""
        return {q.id: q.points for q in self.counted_questions} | self.course.written

    @property
    def points_with_written(self) -> float:
        return self.points + sum(self.course.written.values())

    @property
    def full_mark(self) -> float:
        return rounded(self.course.out_of or self.points_with_written)

    def final_mark(self, points: float, days_late: int = 0) -> float:
        """Return the points, scaled to `out_of`, less the late penalty."""
        scale = self.full_mark / self.points_with_written
        return rounded(points * scale * (100 - self.course.penalty(days_late)) / 100)

    @property
    def graded_names(self) -> list[str]:
        return [part.name for part in self.parts]

    @property
    def languages(self) -> list[str]:
        return ["en", *(name.removesuffix(".po") for name in self.files if name.endswith(".po"))]

    @property
    def texts(self) -> list[str]:
        """What its checks and known mistakes say to students."""
        words = [text for each in self.mistakes.values() for text in (each.name, each.hint)]
        return [*dict.fromkeys([*(check.rule for check in self.checks), *words])]

    @property
    def data_paths(self) -> dict[str, Path]:
        """The handout's files, but for code and prose, by their paths in it."""
        return {
            name.removeprefix("handout/"): path
            for name, path in self.files.items()
            if name.startswith("handout/") and path.suffix not in (".py", ".ipynb", ".md")
        }

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        """The data that graded code can read: as many files as fit, from the smallest."""
        sizes = {name: path.stat().st_size for name, path in self.data_paths.items()}
        names = sorted(sizes, key=sizes.__getitem__)[:MOST_DATA_FILES]
        totals = accumulate(sizes[name] for name in names)
        fitting = [name for name, total in zip(names, totals) if total <= MOST_DATA_MB * 10**6]
        return {name: self.files[f"handout/{name}"].read_bytes() for name in fitting}

    def skeleton(self, keep: Collection[str] = ()) -> str:
        """Return the reference with a stub for each graded definition that is not in `keep`."""
        return skeleton(self.solution, keep)

    @cached_property
    def public_questions(self) -> list[Question]:
        """The questions as the self-checks run them, with nothing hidden."""
        return [replace(q, parts=[*map(public_side, q.parts)]) for q in self.questions]


def public_side(part: Part) -> Part:
    """Return a part with only its public cases, and how the known mistakes fail those."""
    checks = [replace(c, cases=c.cases[: c.public], secret=False) for c in part.checks if c.public]
    known = []
    for id, fingerprint in part.known:
        shown = {check.name: fingerprint.get(check.name, [])[: check.public] for check in checks}
        if shown := {name: digests for name, digests in shown.items() if any(digests)}:
            known.append((id, shown))
    return Part(part.name, part.points, seconds=part.seconds / 2, checks=checks, known=known)

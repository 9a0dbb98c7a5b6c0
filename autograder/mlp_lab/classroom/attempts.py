"""What one upload is worth: the points of Otter's cases, then the lines of overrides."""

from dataclasses import dataclass, field, replace

from ..grading.grades import FAULT, Mark
from ..grading.scoring import run_tests
from ..lab.lab import Lab
from ..platforms.student import Upload
from .lateness import Lateness
from .overrides import LATE, Override
from .store import StoredGrade


@dataclass(eq=False)
class Attempt:
    """An upload, with its grade, its lateness and the overrides that are in force for it."""

    lab: Lab
    number: int
    upload: Upload
    stored: StoredGrade
    lateness: Lateness
    scores: dict[str, float] = field(default_factory=dict)
    """By question. One that has no mark is absent: that is no zero."""
    in_force: dict[str, list[Override]] = field(default_factory=dict)
    """By question or function: the lines that set it, which all agree."""
    disputes: dict[str, list[Override]] = field(default_factory=dict)
    """By question or function: the lines that disagree."""
    groups: dict[str, tuple[str, str]] = field(default_factory=dict)
    """As in `Row`."""

    def __post_init__(self) -> None:
        grade, questions = self.stored.grade, self.lab.counted_questions
        names = {question.id: {part.name for part in question.parts} for question in questions}
        # A stored grade may be of functions that the lab no longer has.
        fitting = [m for m in grade.marks if names.get(m.id) == {part.name for part in m.parts}]
        self.grade = replace(grade, marks=[] if FAULT in grade.statuses else fitting)
        run_tests(self.lab, self.grade)
        self.earned = {part.name: part.score for part in self.grade.parts}

    @property
    def holds_work(self) -> bool:
        """True unless its code earns nothing, and a status says why."""
        has_points = any(self.earned.values()) or any(mark.score for mark in self.grade.marks)
        return has_points or not self.grade.statuses or FAULT in self.grade.statuses

    @property
    def tag(self) -> str:
        """What the marking page calls it, after an @."""
        return self.upload.key[:8]

    def earned_in(self, question: str) -> float:
        """Return the question's points before any override."""
        marks = [mark for mark in self.grade.marks if mark.id == question]
        return sum(self.earned[part.name] for mark in marks for part in mark.parts)

    def answer(self, line: Override) -> object:
        """Return what the line marks in this upload. The same answer gets the same points."""
        if line.question in self.lab.course.written:
            return self.grade.answers.get(line.question)
        parts = [p for mark in self.grade.marks if mark.id == line.question for p in mark.parts]
        parts = [part for part in parts if line.function in ("", part.name)]
        return [(part.is_right, [excerpt.lines for excerpt in part.code]) for part in parts]

    def apply(self, lines: dict[Override, int]) -> None:
        """Set the scores from the lines that cover this upload, each with whom it is for."""
        self.choose(lines)
        self.scores = {mark.id: self.add_up(mark) for mark in self.grade.marks}
        chosen = [same[0] for same in self.in_force.values()]
        for line in chosen:
            if line.question == LATE:
                self.lateness = Lateness(int(line.score or 0), self.lateness.due)
            elif not line.function:
                # The question's own line must agree with any for its functions.
                parts = [x for x in chosen if x.function and x.question == line.question]
                parts = [part for part in parts if lines[part] >= lines[line]]
                if parts and abs(self.scores.get(line.question, 0) - (line.score or 0)) > 0.005:
                    self.disputes[line.target] = [*self.in_force.pop(line.target), *parts]
                self.scores[line.question] = min(line.score or 0, line.points)
        for disputed in self.disputes.values():
            self.scores.pop(disputed[0].question, None)
        for mark in self.grade.marks:
            mark.score = self.scores.get(mark.id, mark.score)
            if len(mark.parts) == 1:
                mark.parts[0].score = mark.score

    def choose(self, lines: dict[Override, int]) -> None:
        """Keep each file's last line for each target, of those that are for the fewest people."""
        self.in_force, self.disputes = {}, {}
        for target in dict.fromkeys(line.target for line in lines):
            same = [line for line in lines if line.target == target]
            closest = max(lines[line] for line in same)
            last = [*{line.file: line for line in same if lines[line] == closest}.values()]
            is_agreed = len({line.score for line in last}) == 1
            (self.in_force if is_agreed else self.disputes)[target] = last

    def add_up(self, mark: Mark) -> float:
        """Set the score of each of the question's functions, and return their sum."""
        scores = []
        for part in mark.parts:
            lines = self.in_force.get(f"{part.name}()", [])
            score = (lines[0].score or 0) if lines else self.earned[part.name]
            scores.append(min(score, part.points))
            part.score = max(0, scores[-1])  # only a line of format 2 can be below 0
        return max(0, round(sum(scores), 9))

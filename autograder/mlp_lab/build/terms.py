"""What a handout promises: its rules, its points and its date, taken from what is enforced."""

import re
from collections.abc import Iterator
from pathlib import Path

from babel.dates import format_date

from ..checks import language
from ..checks.imports import USUAL_IMPORTS
from ..checks.language import N_, Message, _, say
from ..checks.model import Check, Question
from ..checks.probe import MOST_OUTPUT_MB
from ..intake.answers import PARTNERS
from ..lab.lab import Lab
from ..lab.markers import prose_for_students
from ..sandbox.confine import MEMORY_MB
from ..sandbox.session import STATEMENT_SECONDS
from .translation import in_prose


def quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def template_text(name: str) -> str:
    return (Path(__file__).with_name("templates") / name).read_text(encoding="utf-8")


def shared_text(lab: Lab, name: str) -> str:
    """Return a template in the active language, with this lab's values. Other braces stay."""
    values = {
        "module": lab.module,
        "language": language.active,
        "imports": quoted([*USUAL_IMPORTS, *lab.imports]),
        "tolerance": f"{Check.tolerance:g}".replace("e-0", "e-"),
        "memory": str(MEMORY_MB),
        "loading": language.number(STATEMENT_SECONDS),
        "output": str(MOST_OUTPUT_MB),
    }
    values |= {level: language.number(100 * share) for level, share in lab.course.shares.items()}
    return re.sub(r"{(\w+)}", lambda m: values.get(m[1], m[0]), in_prose(template_text(name), _))


def rules(lab: Lab) -> list[str]:
    """Return the lab's own rules, then those of every lab, each on one line."""
    own = in_prose(prose_for_students(lab, "rules.md"), _)
    paragraphs = f"{own}\n\n{shared_text(lab, 'rules.md')}".split("\n\n")
    return [" ".join(paragraph.split()) for paragraph in paragraphs if paragraph]


def course_lines(lab: Lab) -> Iterator[Message | str]:
    """Yield the course's title, due date, late policy and total, where it has them."""
    course = lab.course
    if course.title:
        yield course.title[language.active]
    if course.due:
        day = format_date(course.due.date(), "full", locale=language.active)
        yield say("Due on {day}, at {time}", day=day, time=f"{course.due:%H:%M %Z}".strip())
    if late := float(course.late_percent_per_day):
        yield say("Each day begun after the due date costs {percent}% of the mark.", percent=late)
    if written := course.written.items():
        each = [say("{id} ({points} pt)", id=id, points=float(points)) for id, points in written]
        yield say("Marked by hand: {questions}.", questions=", ".join(map(str, each)))
    if course.out_of:
        total = N_("The {points} points are scaled to a final mark out of {out_of}.")
        yield say(total, points=float(lab.points_with_written), out_of=lab.full_mark)


def answer_place(lab: Lab, id: str) -> tuple[str, str]:
    """Return the label of a place for an answer, and the text that the student replaces."""
    if id == PARTNERS:
        label = say(
            "Partners: up to {size} of you may hand in one file.", size=lab.course.group_size
        )
        return str(label), _("Replace this text with each name and student number, one to a line.")
    if id in lab.course.written:
        points = float(lab.course.written[id])
        label = say("Written answer `{id}`, {points} pt, marked by hand.", id=id, points=points)
    else:
        label = say("Written answer `{id}`, not graded.", id=id)
    return str(label), _("Replace this text with your answer.")


def terms(lab: Lab, question: Question) -> str:
    """Return what a question is worth, how long each part may take, and what it builds on."""
    name = f"`{question.id}`"
    if question.id in lab.given:
        text = say("{question} is not graded in this course: its code is given.", question=name)
        if any(part.is_quiz for part in question.parts):
            return f"{text} " + _("Its quiz is left blank, for practice.")
        return str(text)
    each = N_("`{name}` ({points} pt, time limit {seconds} s)")
    parts = ", ".join(
        str(say(each, name=part.short_name, points=float(part.points), seconds=float(part.seconds)))
        for part in question.parts
    )
    whole = N_("Question {question}, {points} pt: {parts}.")
    text = say(whole, question=name, points=float(question.points), parts=parts)
    if needs := [id for id in question.needs if id not in lab.given]:
        return f"{text} " + str(say("Prerequisites: {questions}.", questions=quoted(needs)))
    return str(text)

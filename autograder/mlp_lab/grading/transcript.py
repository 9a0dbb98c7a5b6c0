"""A grade in words, in the active language."""

from ..checks.feedback import Block, as_text
from ..checks.language import Message, _, number, say
from ..lab.lab import Lab
from .grades import Grade, Mark


def feedback_on(mark: Mark, for_staff: bool = False) -> list[Block]:
    """Return what there is to say about one question. Only staff see the fixes."""
    blocks = []
    if mark.is_right:
        blocks.append(Block("text", say("All checks passed.")))
    for part in mark.parts:
        if part.blocks:
            blocks += [Block("heading", f"✗ {part.name}"), *part.blocks]
        if for_staff and part.fix:
            title = say("For staff only, the edit that makes it pass:")
            blocks += [Block("text", title), Block("code", part.fix)]
    if mark.stand_ins:
        names = ", ".join(mark.stand_ins)
        note = say("Marked with a right version of {questions} in place of yours.", questions=names)
        blocks.append(Block("text", note))
    return blocks


def as_transcript(grade: Grade, for_staff: bool = False) -> str:
    """Return the whole feedback as plain text."""
    blocks = [*grade.notes]
    for mark in grade.marks:
        sign = "✓" if mark.is_right else "✗"
        title = f"{sign} {mark.id}  {number(mark.score)} / {number(mark.points)} "
        blocks.append(Block("heading", title.ljust(72, "─")))
        if not mark.is_right:
            blocks += feedback_on(mark, for_staff)
    possible = sum(mark.points for mark in grade.marks)
    total = _("Total: {total} / {points}").format(
        total=number(grade.total), points=number(possible)
    )
    return as_text([*blocks, Block("heading", total)])


def on_mark(lab: Lab, mark: float) -> Message:
    return say("Final mark: {mark} / {out_of}", mark=mark, out_of=lab.full_mark)


def on_written(lab: Lab) -> Message:
    return say(
        "This is the code's part alone, worth {share} of the final {out_of}. The staff mark "
        "the rest by hand: {questions}.",
        share=lab.final_mark(lab.points),
        out_of=lab.full_mark,
        questions=", ".join(lab.course.written),
    )

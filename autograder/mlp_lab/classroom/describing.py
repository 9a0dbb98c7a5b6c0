"""Turn an owner's uploads into a row: its marks, and the words for the student and for staff."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from ..checks.language import N_, Message, say
from ..grading.grades import IS_ESTIMATE, Grade, Mark
from ..lab.course import Course
from .history import History
from .overrides import LATE, REMOVE, Override
from .pages.likeness import likenesses
from .rows import HandMark, Row
from .statuses import flags_of
from .store import basis_of

WORTH_MOST = N_("Upload {number} counts: it is worth most after any late penalty.")
LATEST = N_("Upload {number} counts: it is the latest that holds any work.")
REPLACES = N_("Upload {number} counts: it replaced an earlier one.")


def row_of(history: History) -> Row:
    lab, owner, counted = history.lab, history.owner, history.counted
    total, flags = history.mark(counted), [*flags_of(history)]
    uploads = [attempt.upload for attempt in history.attempts if attempt.upload.digest]
    student = replace(owner.student, uploads=uploads)
    # A report may have come in an upload of its own.
    documents = [name for a in history.attempts if not a.holds_work for name in a.grade.documents]
    grade = replace(counted.grade, documents=[*dict.fromkeys(counted.grade.documents + documents)])
    by_hand = {key: marks[-1] for key, marks in hand_marks(counted.in_force, grade).items()}
    grade.marks = [without_estimates(mark, by_hand) for mark in grade.marks]
    regraded = {lines[0].question for lines in counted.in_force.values()}
    sharing = [each for each in owner.group if not each.members] if owner.group[1:] else []
    uploader = history.uploader.get(counted.upload, owner).student.submission
    row = Row(
        student=student,
        grade=grade,
        address=f"{uploader} @{counted.tag}" if counted.tag else uploader,
        scores=counted.scores,
        statuses=[*dict.fromkeys([*grade.statuses, *student.flags, *dict(flags)])],
        by_hand=by_hand,
        disputed=hand_marks(counted.disputes, grade),
        regraded=[question.id for question in lab.questions if question.id in regraded],
        groups=counted.groups,
        time=time_shown(counted.upload.time, history.course),
        due=time_shown(counted.lateness.due, history.course),
        days_late=counted.lateness.days,
        total=total,
        team=f"{owner.group[0].student.submission} @{counted.upload.digest[:8]}" if sharing else "",
        members=[each.student.name for each in sharing],
        language=history.settings.lang or grade.language or "en",
        key=counted.upload.key,
        digest=counted.upload.digest,
        basis=counted.stored.basis,
        likenesses=counted.stored.likenesses,
        notes=[*student.flags.values(), *student.notes, *reasons(grade)],
        remarks=remarks_on(history),
        uploads=uploads_in_words(history),
    )
    row.notes += [reason for _status, reason in flags if reason]
    if row.basis != basis_of(lab):  # another release's digests may not compare with this one's
        row.likenesses = likenesses(lab, grade)
    if total is not None:
        row.points = round(sum(row.scores.values()), 9)
        row.before_penalty = lab.final_mark(row.points)
    return row


def without_estimates(mark: Mark, by_hand: dict[str, HandMark]) -> Mark:
    """Return the mark with no word of an estimate in the functions that staff have marked."""
    parts = [
        replace(part, blocks=[block for block in part.blocks if block.text != IS_ESTIMATE])
        if part.name in by_hand or mark.id in by_hand
        else part
        for part in mark.parts
    ]
    return replace(mark, parts=parts)


def hand_marks(lines: dict[str, list[Override]], grade: Grade) -> dict[str, list[HandMark]]:
    """Return the lines by function and by question. A question's only function has its lines."""
    alone = {mark.id: mark.parts[0].name for mark in grade.marks if len(mark.parts) == 1}
    return {
        name: [HandMark(max(0, line.score or 0), line.comment, line.file) for line in same]
        for same in lines.values()
        for name in (same[0].function or same[0].question, alone.get(same[0].question))
        if name and name != LATE
    }


def time_shown(time: datetime | None, course: Course) -> str:
    if time and time.tzinfo and course.timezone:
        time = time.astimezone(ZoneInfo(course.timezone))
    return time.isoformat(" ", "seconds") if time else ""


def remarks_on(history: History) -> list[Message]:
    """Return what the student reads of their regrades, their comments and their lateness."""
    counted, remarks = history.counted, []
    lines = [*history.failure_lines(counted), *history.owner.lines]
    commented = [line for line in lines if line.score is None and line.question != REMOVE]
    for attempt in [counted, *(each for each in history.attempts if each is not counted)]:
        for target, (line, *others) in attempt.in_force.items():
            if attempt is not counted and target in counted.in_force:
                continue
            commented += [line, *others]
            if target != LATE and target not in history.lab.course.written:
                text = say(
                    "The course staff set {question} to {score} / {points}.",
                    question=line.function or line.question,
                    score=max(0.0, line.score or 0),
                    points=float(line.points),
                )
                other = say("Upload {number}: {text}", number=attempt.number, text=text)
                remarks.append(text if attempt is counted else other)
    for line in {(x.target, x.comment): x for x in commented if x.comment}.values():
        if line.question in history.points:
            id = line.function or line.question
            remarks.append(say("Comment on {id}: {text}", id=id, text=line.comment))
        else:
            remarks.append(say("Comment: {text}", text=line.comment))
    if history.course.late_percent_per_day and counted.lateness.days:
        remarks.append(history.course.on_lateness(counted.lateness.days))
    return remarks


def uploads_in_words(history: History) -> list[Message]:
    """Return which upload counts and why, then each one's time and mark."""
    if len(history.attempts) == 1:
        return []
    number, course = history.counted.number, history.course
    is_worth_most = history.worth(history.counted) == max(map(history.worth, history.attempts))
    under_penalty = WORTH_MOST if is_worth_most else REPLACES
    words = [say(under_penalty if course.late_percent_per_day else LATEST, number=number)]
    for attempt in history.attempts:
        mark, penalty = history.mark(attempt), course.penalty(attempt.lateness.days or 0)
        values = {
            "number": attempt.number,
            "time": time_shown(attempt.upload.time, course)[:16] or say("time unknown"),
            "mark": "–" if mark is None else mark,
            "out_of": history.lab.full_mark,
            "late": say(", after a penalty of {percent}%", percent=penalty) if penalty else "",
        }
        words.append(say("Upload {number} ({time}): {mark} / {out_of}{late}.", **values))
    return words


def reasons(grade: Grade) -> list[Message | str]:
    """Return why the grade has its statuses."""
    if not (grade.statuses or grade.has_other_attempts):
        return []
    parts = [part for part in grade.parts if part.stopped]
    stops = [say("{function}: {reason}", function=p.name, reason=p.stopped) for p in parts]
    return [*stops, *(block.text for block in grade.notes), grade.fault.strip().rpartition("\n")[2]]

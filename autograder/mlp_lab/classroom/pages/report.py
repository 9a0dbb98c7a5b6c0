"""The class report."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ...checks import language
from ...checks.language import N_, _
from ...checks.naming import GENERAL_MISTAKES
from ...lab.lab import Lab
from ..results import Results
from ..rows import ONE_EDIT, UNEXPLAINED, Row, on_unexplained
from .feedback import TEMPLATES, title_of

Key = TypeVar("Key", bound=Hashable)

NAMES = {mistake.id: mistake.name for mistake in GENERAL_MISTAKES} | {
    "syntax-error": N_("The definition has a syntax error."),
    "forbidden-import": N_("It needs an import that is not allowed."),
    UNEXPLAINED: N_("Wrong in a way that nothing explains."),
    ONE_EDIT: N_("A slip that one small edit mends."),
}


def grouped(
    rows: list[Row], keys_of: Callable[[Row], Iterable[Key]]
) -> list[tuple[Key, list[Row]]]:
    """The rows that have each key, commonest key first."""
    groups = defaultdict(list)
    for row in rows:
        for key in dict.fromkeys(keys_of(row)):
            groups[key].append(row)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def mistake_name(lab: Lab, function: str, id: str) -> str:
    if id in lab.mistakes:
        return _(lab.mistakes[id].name)
    if id in NAMES:
        return _(NAMES[id])
    if any(part.name == function and part.is_quiz for part in lab.parts):
        return _("A wrong answer to question {id} of the quiz.").format(id=id)
    return id


def alike(lab: Lab, rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Members of one group hand in the same work, and a dropped question's code is given."""
    graded = {part.name for q in lab.counted_questions for part in q.parts}
    return [
        (function, same)
        for (function, _likeness), same in grouped(rows, lambda row: row.likenesses.items())
        if function in graded and len({r.student.group or r.student.submission for r in same}) > 1
    ]


def by_question(lab: Lab, graded: list[Row]) -> list[dict[str, Any]]:
    return [
        {
            "id": question.id,
            "points": question.points,
            "full": sum(row.scores[question.id] == question.points for row in graded),
            "mean": statistics.fmean([row.scores[question.id] for row in graded] or [0]),
        }
        for question in lab.counted_questions
    ]


def write_report(path: Path, results: Results) -> None:
    lab, rows, out_of = results.settings.lab, results.rows, results.out_of
    graded = [row for row in rows if row.total is not None]
    totals = [row.total or 0 for row in graded]
    bands = Counter(int(10 * total / out_of + 1e-9) for total in totals)
    script = (Path(__file__).parent / "templates/table.js").read_text(encoding="utf-8")
    page = TEMPLATES.get_template("report.html").stream(
        lang=language.active,
        title=title_of(lab),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        platforms=results.platforms,
        notices=results.settings.notices,
        rows=rows,
        missing=results.missing,
        graded=len(graded),
        out_of=out_of,
        mean=statistics.fmean(totals or [0]),
        median=statistics.median(totals or [0]),
        bands=[bands[band] for band in range(11)],
        questions=by_question(lab, graded),
        statuses=grouped(rows, lambda row: row.statuses),
        unexplained=on_unexplained(rows),
        to_mark={group for row in rows for group in row.to_mark},
        failures=grouped(rows, lambda row: row.groups.items()),
        mistakes=[
            (function, mistake_name(lab, function, id), makers)
            for (function, id), makers in grouped(rows, lambda row: row.mistakes)
        ],
        alike=alike(lab, rows),
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(page)

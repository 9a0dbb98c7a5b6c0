"""The class report."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ...checks.language import N_, _
from ...checks.naming import GENERAL_MISTAKES
from ...lab.lab import Lab
from ..overrides import label_of
from ..results import Results
from ..rows import Row, on_estimates
from ..statuses import in_words
from .templating import write_page

Key = TypeVar("Key", bound=Hashable)

GENERAL = {mistake.id: mistake.name for mistake in GENERAL_MISTAKES} | {
    "syntax-error": N_("The definition has a syntax error."),
    "forbidden-import": N_("It needs an import that is not allowed."),
}
ABSENT = ("not-written", "not-defined")


def rows_by(
    rows: list[Row], keys_of: Callable[[Row], Iterable[Key]]
) -> list[tuple[Key, list[Row]]]:
    """Return the rows that have each key, commonest key first."""
    groups = defaultdict(list)
    for row in rows:
        for key in dict.fromkeys(keys_of(row)):
            groups[key].append(row)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def mistakes_in(lab: Lab, row: Row) -> Iterator[tuple[str, str, bool]]:
    """Yield the function and the name of each known mistake, and whether it is only unwritten."""
    quizzes = {
        part.name: [check.name for check in part.checks] for part in lab.parts if part.is_quiz
    }
    for part in row.grade.parts:
        for id in part.diagnoses:
            name = lab.mistakes[id].name if id in lab.mistakes else GENERAL.get(id, id)
            yield part.name, _(name), id in ABSENT
        for id in part.failed if part.name in quizzes else ():
            if id not in quizzes[part.name]:
                yield (
                    part.name,
                    _("A wrong answer to question {id} of the quiz.").format(id=id),
                    False,
                )


def alike(lab: Lab, rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Return each long function that several uploads share, unless the course gave its code."""
    graded = {part.name for q in lab.counted_questions for part in q.parts}
    return [
        (function, same)
        for (function, _likeness), same in rows_by(rows, lambda row: row.likenesses.items())
        if function in graded and len({row.address for row in same}) > 1
    ]


def by_question(lab: Lab, rows: list[Row]) -> Iterator[dict[str, Any]]:
    for id, points in lab.points_by_question.items():
        scores = [row.scores[id] for row in rows if id in row.scores]
        mean, full = statistics.fmean(scores or [0]), scores.count(points)
        yield {"id": id, "points": points, "count": len(scores), "mean": mean, "full": full}


def write_report(path: Path, results: Results) -> None:
    lab, rows, out_of = results.settings.lab, results.rows, results.out_of
    totals = [row.total for row in rows if row.total is not None]
    bands = Counter(int(10 * total / out_of + 1e-9) for total in totals)
    statuses = dict(rows_by(rows, lambda row: row.statuses))
    waiting = statuses.pop("unmarked", [])  # it may be the whole class, so it is only counted
    mistakes = rows_by(rows, partial(mistakes_in, lab))
    write_page(
        path,
        "report.html",
        lab,
        "search.js",
        "table.js",
        results=results,
        in_words=in_words,
        label_of=partial(label_of, lab),
        mean=round(statistics.fmean(totals), 1) if totals else None,
        median=statistics.median(totals) if totals else None,
        bands=[bands[band] for band in range(11)],
        questions=[*by_question(lab, rows)],
        statuses=statuses,
        waiting=len(waiting),
        estimates=on_estimates(rows),
        to_mark={group for row in rows for group in row.to_mark},
        failures=rows_by(rows, lambda row: row.groups.items()),
        mistakes=sorted(mistakes, key=lambda mistake: mistake[0][2]),  # unwritten parts come last
        alike=alike(lab, rows),
    )

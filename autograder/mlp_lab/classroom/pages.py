"""A student's feedback page, and the class report."""

import io
import statistics
from collections import Counter, defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..lab.lab import Lab
from ..marking.grades import FAULT, Grade
from ..marking.transcript import feedback_on
from ..selfcheck.diagnose import GENERAL_MISTAKES
from ..selfcheck.feedback import as_html
from ..selfcheck.language import _
from ..selfcheck.outcome import printable
from .gradebook import Row
from .platforms.student import Student

TEMPLATES = Environment(
    loader=PackageLoader("mlp_lab.classroom"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.globals["_"] = _
TEMPLATES.globals["feedback_on"] = feedback_on
TEMPLATES.filters["points"] = lambda number: "–" if number is None else f"{number:g}"
TEMPLATES.filters["blocks"] = lambda blocks: Markup(as_html(blocks))
TEMPLATES.filters["printable"] = printable

LOADING_MISTAKES = {
    "syntax-error": "A definition has a syntax error.",
    "forbidden-import": "Graded code needs an import that is not allowed.",
}


def feedback_page(lab: Lab, student: Student, grade: Grade, lang: str) -> bytes:
    who = student.identity.get("name") or student.submission
    page = TEMPLATES.get_template("feedback.html")
    graded = FAULT not in grade.statuses
    return page.render(lab=lab, who=who, grade=grade, graded=graded, lang=lang).encode()


def report(lab: Lab, platform: str | None, rows: list[Row]) -> bytes:
    graded = [row for row in rows if row.scores]
    totals = [row.total or 0 for row in graded]
    bands = Counter(int(total // 10) for total in totals)
    names = {m.id: m.name for m in [*lab.mistakes.values(), *GENERAL_MISTAKES]} | LOADING_MISTAKES
    makers = defaultdict(list)
    for row in rows:
        for id in row.diagnoses:
            makers[id].append(row)
    questions = [
        {
            "id": question.id,
            "points": question.points,
            "full": sum(row.scores[question.id] == question.points for row in graded),
            "mean": statistics.fmean([row.scores[question.id] for row in graded] or [0]),
        }
        for question in lab.questions
    ]
    page = TEMPLATES.get_template("report.html").stream(
        lang="en",
        lab=lab,
        platform=platform,
        rows=rows,
        graded=len(graded),
        mean=statistics.fmean(totals or [0]),
        median=statistics.median(totals or [0]),
        bands=[bands[band] for band in range(11)],
        questions=questions,
        mistakes=[
            (id, names[id], makers[id])
            for id in sorted(makers, key=lambda id: (-len(makers[id]), id))
        ],
    )
    file = io.BytesIO()
    page.dump(file, "utf-8")
    return file.getvalue()

"""A student's feedback page, and the staff's version of it, which adds the fixes."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...checks import language
from ...checks.feedback import as_html
from ...checks.outcome import printable
from ...grading.grades import Grade, Mark
from ...lab.lab import Lab
from ..rows import Row
from ..settings import Settings
from ..statuses import in_words

TEMPLATES = Environment(
    loader=PackageLoader("mlp_lab.classroom.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(_=language._, in_words=in_words)
TEMPLATES.filters.update(
    points=lambda number: "–" if number is None else language.number(number),
    blocks=lambda blocks: Markup(as_html(blocks)),
    printable=lambda text: printable(str(text), 2000),
)


def title_of(lab: Lab) -> str:
    return (lab.title or {}).get(language.active, lab.name)


def is_passed(mark: Mark) -> bool:
    return mark.score == mark.points and mark.is_right


def has_details(mark: Mark) -> bool:
    return any(part.blocks or part.code for part in mark.parts if not part.is_right)


def feedback_page(settings: Settings, row: Row, grade: Grade, for_staff: bool = False) -> str:
    lab = settings.lab
    return TEMPLATES.get_template("staff.html" if for_staff else "feedback.html").render(
        lang=language.active,
        title=title_of(lab),
        row=row,
        grade=grade,
        passed=[mark for mark in grade.marks if is_passed(mark)],
        failed=[mark for mark in grade.marks if not is_passed(mark)],
        detailed=[mark for mark in grade.marks if has_details(mark)],
        points=lab.points,
        out_of=settings.course.full_mark(lab),
    )

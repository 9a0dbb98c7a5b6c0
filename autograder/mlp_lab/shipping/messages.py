"""Every text that a student may read, which is what a catalogue must translate."""

import io
from collections.abc import Iterator

from babel.messages.extract import extract

from ..lab.loading import load
from ..lab.places import BUILT_IN, PACKAGE, ROOT
from .notebook import notebook
from .skeleton import readme, translated


def in_python(source: bytes) -> Iterator[str]:
    return (
        str(found[1])
        for found in extract("python", io.BytesIO(source), {"_": None, "N_": None, "say": None})
    )


def everything() -> list[str]:
    found: list[str] = []

    def collect(message: str) -> str:
        found.append(message)
        return message

    for path in [*sorted(PACKAGE.rglob("*.py")), *sorted(ROOT.glob("student/plots/*.py"))]:
        found += in_python(path.read_bytes())
    with (PACKAGE / "classroom/templates/feedback.html").open("rb") as page:
        found += [str(message[1]) for message in extract("jinja2.ext:babel_extract", page)]
    readme(collect)
    translated((ROOT / "student/test_my_work.py").read_text(encoding="utf-8"), collect)
    for lab in map(load, BUILT_IN):
        found += [
            text for mistake in lab.mistakes.values() for text in (mistake.name, mistake.hint)
        ]
        translated(lab.skeleton(), collect)
        notebook(lab, collect)
    return [*dict.fromkeys(found)]

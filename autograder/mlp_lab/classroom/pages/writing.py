"""Keep beside a grade what staff need to mark by hand: the answers, reports and whole code."""

import re
from collections import defaultdict
from contextlib import suppress

from ...checks.outcome import printable
from ...grading.grades import Excerpt, Grade
from ...intake import files
from ...intake.answers import PARTNERS, answers_in
from ...intake.documents import LINE_END, document_in
from ...lab.lab import Lab
from ...lab.text import decoded

MOST_FILES, MOST_ANSWER_CHARACTERS, MOST_CODE_CHARACTERS = 20, 20_000, 200_000
SHOWN = (".py", ".ipynb", ".md", ".txt")
# A .docx is a zip, so its name is the start of its members' names.
REPORT = re.compile(r"(?i)^.*?\.(pdf|docx?|odt|rtf|pages|pptx|html?|tex|md|txt)(?=/|$)")
OF_THE_HANDOUT = re.compile(r"(^|/)(tests/.*|test_my_work\.py|requirements\.txt)$")


def shown_lines(text: str, most: int) -> list[str]:
    lines = text[:most].expandtabs(4).replace("\N{NO-BREAK SPACE}", " ").split("\n")
    return [printable(line, most) for line in lines] + ["[…]"] * (len(text) > most)


def add_writing(grade: Grade, upload: files.UploadedFiles, lab: Lab) -> None:
    """Fill in the grade's `answers`, `partners`, `documents` and `sources`."""
    given = tuple(name.removeprefix("handout") for name in lab.files if "handout/" in name)
    names = [name for name in [*upload.code, *upload.others] if not OF_THE_HANDOUT.search(name)]
    if any(name.endswith("test_my_work.py") for name in upload.code):
        given += ("/README.md",)  # without the rest of the handout, it is the student's own
    names = [name for name in names if not f"/{name}".endswith(given)]
    graded = {excerpt.file for part in grade.parts for excerpt in part.code}
    reports = [found[0] for name in names if name not in graded and (found := REPORT.match(name))]
    grade.documents = [name for name in dict.fromkeys(reports) if "GUIDE" not in name][:MOST_FILES]
    texts = [n for n in names if n in graded or n.lower().endswith(SHOWN)]
    texts.sort(key=lambda name: name not in graded)
    passages: dict[str, list[str]] = defaultdict(list)
    room = MOST_CODE_CHARACTERS
    for name in [name for name in texts if name in upload.code][:MOST_FILES]:
        with suppress(files.Refused):  # the grade already names a damaged notebook
            document = document_in(name, upload.code[name])
            text = LINE_END.sub("\n", decoded(upload.code[name]))
            for id, passage in answers_in(text, document.is_notebook, lab):
                passages[id] += [passage] if passage else []
            for unit, source in document.sources.items():
                if room > 0 and source.strip() and "GUIDE" not in name:
                    grade.sources.append(Excerpt(*unit, 1, shown_lines(source.rstrip(), room)))
                    room -= len(source) + 100
    for id in [id for id in passages if passages[id]][:100]:
        text = "\n\n".join(dict.fromkeys(passages[id]))
        grade.answers[id] = "\n".join(shown_lines(text, MOST_ANSWER_CHARACTERS))
    lines = grade.answers.pop(PARTNERS, "").split("\n")
    grade.partners = [line.strip()[:200] for line in lines if line.strip()][:MOST_FILES]

"""Written answers and partners are found wherever students put them."""

import io
import json
import zipfile
from dataclasses import replace

import jupytext
import pytest
from handouts import zipped
from helpers import ROOT
from mlp_lab.classroom.pages.writing import MOST_ANSWER_CHARACTERS, add_writing
from mlp_lab.grading.grades import Grade
from mlp_lab.intake.answers import ELSEWHERE, PLACEHOLDER, prompts_of
from mlp_lab.intake.files import UploadedFiles
from mlp_lab.lab.course import Course
from mlp_lab.lab.errors import LabError
from mlp_lab.lab.loading import load

RELEASED = ROOT / "tests/data/released"
NAIVE = load("naive-mlp").under(
    Course(written={"errors": 5, "report": 20}, group_size=2, out_of=10)
)
BACKPROP = load("backprop")


def handout(lab, lang):
    with zipfile.ZipFile(io.BytesIO(zipped(lab, lang))) as archive:
        return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def writing(lab, files, others=()):
    grade = Grade([], [], [])
    code = {name: text.encode() for name, text in files.items()}
    add_writing(grade, UploadedFiles(code=code, others=[*others]), lab)
    return grade


def markdown(text, id="mine"):
    return {"cell_type": "markdown", "id": id, "metadata": {}, "source": text}


def cells_in(text):
    return [cell | {"source": "".join(cell["source"])} for cell in json.loads(text)["cells"]]


WAYS = {
    "replaces": lambda cell, text: [cell | {"source": text}],
    "appends": lambda cell, text: [cell | {"source": f"{cell['source']}\n\n{text}"}],
    "adds below": lambda cell, text: [cell, markdown(text)],
    "adds above": lambda cell, text: [markdown(text), cell],
    "deletes": lambda cell, text: [markdown(text)],
    "makes it code": lambda cell, text: [cell | {"source": text, "cell_type": "code"}],
}


@pytest.mark.parametrize("keeps_ids", [True, False])
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("source", ["en", "fr", "naive_mlp-en.ipynb", "backprop-fr.ipynb"])
def test_each_answer_of_a_notebook_is_found(source, way, keeps_ids):
    lab = BACKPROP if "backprop" in source else NAIVE
    ids = [*prompts_of(lab)]
    if "." in source:
        text = (RELEASED / "2.0.0" / source).read_text(encoding="utf-8")
    else:
        text, ids = handout(lab, source)["naive_mlp.ipynb"], ["partners", *ids]
    wanted = {id: f"Where are the errors? Été {id}.\n\n$x^2$" for id in ids}
    answers, cells = iter(wanted.values()), []
    for cell in cells_in(text):
        cells += WAYS[way](cell, next(answers)) if PLACEHOLDER.match(cell["source"]) else [cell]
    cells = cells if keeps_ids else [cell | {"id": "other"} for cell in cells]
    grade = writing(lab, {"work.ipynb": json.dumps({"cells": cells})})
    assert grade.partners == [line for line in wanted.pop("partners", "").split("\n") if line]
    assert grade.answers == wanted


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_handout_that_comes_back_untouched_holds_no_answer_and_no_report(lang):
    grade = writing(NAIVE, {n: t for n, t in handout(NAIVE, lang).items() if "selfcheck" not in n})
    assert (grade.answers, grade.partners, grade.documents) == ({}, [], [])
    assert {excerpt.file for excerpt in grade.sources} == {"naive_mlp.py", "naive_mlp.ipynb"}


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_script_has_a_place_for_each_answer(lang):
    answers = iter(["Ann Lee, 1\n\nBob Roy, 2", "Near the axes.\n\nAs $\\underline x$.", "", "Big"])
    script = PLACEHOLDER.sub(lambda _: next(answers), handout(NAIVE, lang)["naive_mlp.py"])
    compile(script, "naive_mlp.py", "exec")
    grade = writing(NAIVE, {"naive_mlp.py": script.replace("\n", "\r\n")})
    assert grade.partners == ["Ann Lee, 1", "Bob Roy, 2"]
    assert grade.answers == {"errors": "Near the axes.\n\nAs $\\underline x$.", "tuning": "Big"}


def test_a_released_notebook_exported_as_a_script_keeps_its_answers():
    text = (RELEASED / "2.0.0/naive_mlp-en.ipynb").read_text(encoding="utf-8")
    script = jupytext.writes(jupytext.reads(PLACEHOLDER.sub("Mine.", text), "ipynb"), "py:percent")
    assert writing(NAIVE, {"work.py": script}).answers == dict.fromkeys(prompts_of(NAIVE), "Mine.")


def test_the_first_release_had_no_places_so_answers_follow_its_questions():
    cells = cells_in((RELEASED / "naive_mlp-fr.ipynb").read_text(encoding="utf-8"))
    cells[39]["source"] += " Vers le bas."
    cells.insert(39, markdown("## Réponse\nPrès des axes."))  # under the plot
    cells.append(markdown("Merci."))
    assert writing(NAIVE, {"work.ipynb": json.dumps({"cells": cells})}).answers == {
        "errors": "## Réponse\nPrès des axes.",
        "threshold": "Vers le bas.",
        ELSEWHERE: "Merci.",
    }


def test_the_handout_states_what_is_marked_by_hand():
    files = handout(NAIVE, "en")
    for name in ("naive_mlp.ipynb", "naive_mlp.py", "GUIDE.md"):
        assert "Marked by hand: errors (5 pt), report (20 pt)." in files[name]
        assert "The 125 points are scaled" in files[name]
        assert "`errors`, 5 pt, marked by hand" in files[name]
        assert "`tuning`, not graded" in files[name]
    assert "Partners" not in handout(BACKPROP, "en")["backprop.ipynb"]


def test_places_with_no_id_are_numbered_and_an_id_is_used_once(tmp_path):
    def with_guide(*ids):
        places = "".join(f"Why?\n\n```python\nINSERT answer {id}\n```\n\n" for id in ids)
        (tmp_path / "guide.md").write_text(f"# Lab\n\n## One\n\n{places}")
        return replace(NAIVE, files={"guide.md": tmp_path / "guide.md"}, course=Course())

    lab = with_guide("", "why", "")
    text = PLACEHOLDER.sub("So.", handout(lab, "en")["naive_mlp.ipynb"])
    assert [*writing(lab, {"work.ipynb": text}).answers] == ["answer1", "why", "answer3"]
    with pytest.raises(LabError, match="`INSERT answer why` needs an id of its own"):
        handout(with_guide("why", "why"), "en")


def test_reports_are_named_and_answers_are_bounded():
    files = {"a.py": "# [answer: errors]\n" + "so " * 10**5, "Notes.docx/word/document.xml": ""}
    files["README.md"] = "Replace this text with " * 10**5
    grade = writing(NAIVE, files | {"broken.ipynb": "{"}, ["lab/Report.PDF", "plot.png"])
    assert grade.documents == ["Notes.docx", "README.md", "lab/Report.PDF"]
    assert grade.answers["errors"][MOST_ANSWER_CHARACTERS:] == "\n[…]"

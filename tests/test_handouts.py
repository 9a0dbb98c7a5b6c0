"""The handouts work on their own, in both languages, and give nothing away."""

import json
import os
import re
import sys
import zipfile
from itertools import zip_longest

import nbformat
import pytest
from classes import submissions, write_class
from helpers import ROOT, lost, naive, run, unzip
from mlp_lab import catalogue
from mlp_lab.cli import LABS
from mlp_lab.lab.lab import load
from mlp_lab.lab.solution import REGION, graded_names, modules, skeleton, solution, text_of
from mlp_lab.shipping import messages
from mlp_lab.shipping.skeleton import script

HANDOUTS = [(lab, lang) for lab in LABS for lang in catalogue.LANGUAGES]
SELF_CHECK = """
import json, pathlib, runpy, sys
from selfcheck.local import handout
found = {}
for path in pathlib.Path(sys.argv[1]).glob("*/*.py"):
    check = handout().self_check(runpy.run_path(str(path)))
    found[path.parent.name] = [id for id in check.questions if not check.report(id)[0]]
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def python(built, tmp_path_factory):
    """The Python of a venv that has only the handout's requirements."""
    folder = unzip(built / "naive-mlp/handout-en.zip", tmp_path_factory.mktemp("student"))
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "-r", folder / "requirements.txt")
    assert "No module" in run(folder / "venv/bin/python", "-c", "import mlp_lab", ok=False)
    return folder / "venv/bin/python"


def execute(python, path):
    """Run a notebook in place, and return each cell's outputs."""
    env = {
        **os.environ,
        "PATH": f"{python.parent}:{os.environ['PATH']}",
        "OPENBLAS_NUM_THREADS": "1",
    }
    run(python, "-m", "jupyter", "execute", "--inplace", path.name, cwd=path.parent, env=env)
    return [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", ())]


def fill_in(path, module):
    notebook, source = nbformat.read(path, 4), solution(module)
    for name, region in zip_longest(graded_names(module), REGION.findall(source)):
        owner, _, short = name.rpartition(".")
        (cell,) = (
            c for c in notebook.cells if c.source.startswith((f"def {short}(", f"{short} = "))
        )
        if region:
            body = region.replace("\n    ", "\n") if owner else region
            cell.source = cell.source.replace("raise NotImplementedError", body)
        else:
            cell.source = text_of(source, name)
    nbformat.write(notebook, path)


@pytest.mark.parametrize(("lab", "lang"), HANDOUTS)
def test_notebook_untouched_then_filled_in(built, python, grade, tmp_path, lab, lang):
    folder, module = unzip(built / lab / f"handout-{lang}.zip", tmp_path / "work"), load(lab).module
    path = folder / f"{module}.ipynb"
    outputs = execute(python, path)
    assert "✓" not in str(outputs)
    assert catalogue.translations(lang).gettext("This part is not written yet.") in str(outputs)
    assert (grade(folder, lab).total, grade(folder, lab).status) == (0, "no_work")

    fill_in(path, module)
    outputs = execute(python, path)
    assert outputs[-1]["data"]["text/plain"].count("✓") == len(load(lab).questions)
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 7
    assert not [output for output in outputs if output.get("name") == "stderr"]
    result = grade(folder, lab)  # the whole folder, with the untouched script in it
    assert (lost(result), result.status, len(result.notes)) == ({}, "ok", 1)


@pytest.mark.parametrize(("lab", "lang"), HANDOUTS)
def test_script_is_checked_by_pytest(built, python, tmp_path, lab, lang):
    folder, count = unzip(built / lab / f"handout-{lang}.zip", tmp_path), len(load(lab).questions)
    printed = run(python.with_name("pytest"), cwd=folder, ok=False)
    assert f"{count} failed" in printed
    assert "selfcheck" not in printed
    (folder / f"{load(lab).module}.py").write_text(solution(load(lab).module))
    assert f"{count} passed" in run(python.with_name("pytest"), cwd=folder)


def test_check_gives_feedback_as_text(built, python, tmp_path):
    folder = unzip(built / "naive-mlp/handout-en.zip", tmp_path)
    source = naive(
        sigmoid="raise SystemExit('<b>')", bce_loss={"surprise.mean()": "surprise.sum()"}
    )
    program = "from selfcheck.notebook import Notebook\nprint(Notebook().check_all()._repr_html_())"
    (folder / "work.py").write_text(source + program)
    page = run(python, "work.py", cwd=folder)
    assert "SystemExit: &lt;b&gt;" in page
    assert "summed over the examples" in page
    assert "Fix sigmoid first" in page
    assert "Hidden checks remain. They decide this question&#x27;s 15 points." in page


@pytest.mark.parametrize("lab", LABS)
def test_self_checks_pass_right_code_and_catch_most_wrong_code(built, python, tmp_path, lab):
    entries = submissions(lab, "first")
    folder = unzip(built / lab / "handout-en.zip", tmp_path / "handout")
    printed = run(python, "-c", SELF_CHECK, write_class(entries, tmp_path / "class"), cwd=folder)
    failed = {id: set(questions) - {"concepts"} for id, questions in json.loads(printed).items()}
    assert not [entry["id"] for entry in entries if failed[entry["id"]] and not entry["fails"]]
    caught = [bool(failed[entry["id"]]) for entry in entries if entry["fails"]]
    assert sum(caught) >= 0.8 * len(caught)
    assert all(failed.get(id, True) for id in ("train-sequential", "train-aliased-copy"))


@pytest.mark.parametrize(("lab", "lang"), HANDOUTS)
def test_nothing_secret_is_in_a_handout(built, lab, lang):
    with zipfile.ZipFile(built / lab / f"handout-{lang}.zip") as archive:
        files = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    text = "\n".join(files.values())
    assert not re.search(r'SOLUTION|mlp_lab|\\?"q\d\\?": \\?"[a-d]', text)
    assert not [name for name in files if re.search(r"checks\.py|\.yaml|\.pyc|situations", name)]
    for module in modules():
        regions = "\n".join(REGION.findall(solution(module)))
        telling = [line.strip() for line in regions.split("\n") if len(line.strip()) > 21]
        assert [line for line in telling if line in text and line not in skeleton(module)] == []
    public = {c.rule for q in load(lab).public_questions for p in q.parts for c in p.checks}
    hidden = {check.rule for check in load(lab).checks} - public
    assert len(hidden) > 3
    assert [rule for rule in hidden if rule in text] == []
    stored = json.loads(files["selfcheck/stored.json"])
    assert not [
        p for q in stored["questions"] for p in q["parts"] if q["id"] == "concepts" and p["checks"]
    ]


@pytest.mark.parametrize("lab", LABS)
def test_committed_skeleton_is_fresh(lab):
    committed = (ROOT / "student" / f"{load(lab).module}.py").read_text(encoding="utf-8")
    assert committed == script(load(lab)), "run: python -m mlp_lab.shipping.refresh"


@pytest.mark.parametrize("lang", catalogue.LANGUAGES[1:])
def test_every_text_is_translated(lang):
    found = {m.id: m.string for m in catalogue.read(lang) if m.id and m.string and not m.fuzzy}
    assert found.keys() == set(messages.everything()), "run: python -m mlp_lab.shipping.refresh"
    for english, translation in found.items():
        assert sorted(re.findall(r"\{[\w:.]*\}", english)) == sorted(
            re.findall(r"\{[\w:.]*\}", translation)
        )

"""A handout works on its own, gives nothing away, and follows its lab and its course."""

import ast
import io
import re
import shlex
import sys
import zipfile
from dataclasses import replace
from datetime import datetime

import nbformat
import pytest
from handouts import HANDOUTS, LABS, executed, fill_in, generated, python, unpacked, zipped
from helpers import RIGHT, ROOT, dropping, run
from mlp_lab.build import terms
from mlp_lab.build.notebook import notebook
from mlp_lab.build.skeleton import script
from mlp_lab.checks.model import Part, Question
from mlp_lab.lab.course import Course
from mlp_lab.lab.errors import LabError
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import REGION

STARTER = ROOT / "autograder/labs/starter"


def texts_of(lab, lang="en"):
    with zipfile.ZipFile(io.BytesIO(zipped(lab, lang))) as archive:
        return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def run_cells(lab):
    """The names that a notebook defines, when its checks are left out."""
    space = {}
    for cell in nbformat.reads(notebook(lab), 4).cells:
        if cell.cell_type == "code" and "grader" not in cell.source:
            exec(cell.source, space)
    return space


@pytest.mark.parametrize(("name", "lang"), HANDOUTS)
def test_nothing_secret_is_in_a_handout(name, lang):
    lab, files = load(name), texts_of(name, lang)
    text = "\n".join(files.values())
    assert not re.search(r'SOLUTION|mlp_lab|\\?"q\d\\?": ?\\?"[a-d]', text)
    assert not [file for file in files if re.search(r"checks\.py|\.yaml|\.pyc|key\.json", file)]
    for other in map(load, LABS):
        regions = "\n".join(REGION.findall(other.solution))
        telling = [line.strip() for line in regions.split("\n") if len(line.strip()) > 21]
        assert [line for line in telling if line in text and line not in other.skeleton()] == []
    hidden = {check.rule for check in lab.checks} - {c.rule for c in lab.checks if c.public}
    assert len(hidden) > 3
    assert [rule for rule in hidden if rule in files["selfcheck/stored.json"]] == []


def test_the_student_folder_is_current_and_holds_no_template():
    for path, text in generated().items():
        assert path.read_text(encoding="utf-8") == text, "run python tests/handouts.py"
    for path in (ROOT / "student").rglob("*.md"):
        text = path.read_text(encoding="utf-8")
        assert not re.search(r"\{(module|imports|language)\}|INSERT", text)
        links = re.findall(r"\]\(([\w./]+)\)", text)
        assert links and all((path.parent / link).exists() for link in links)


@pytest.mark.parametrize(
    ("lab", "lang"),
    [("naive-mlp", "fr"), pytest.param("backprop", "en", marks=pytest.mark.slow)],
)
def test_pytest_checks_the_script_on_a_windows_code_page(tmp_path, lab, lang):
    folder, count = unpacked(tmp_path, lab, lang), len(load(lab).questions)
    printed = python(folder, "-m", "pytest", ok=False, PYTHONIOENCODING="cp1252")
    assert f"{count} failed" in printed
    assert "[x]" in printed
    assert not re.search(r"selfcheck|\\n|\\u", printed)
    (folder / f"{load(lab).module}.py").write_text(load(lab).solution)
    assert f"{count} passed" in python(folder, "-m", "pytest", PYTHONIOENCODING="cp1252")


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_colabs_line_names_its_own_zip(lang):
    (line,) = re.findall(r"!(unzip .*?) &&", texts_of("backprop", lang)["README.md"])
    assert [word for word in shlex.split(line) if ".zip" in word] == [f"handout-{lang}.zip"]


def test_the_rules_follow_the_limits(monkeypatch):
    monkeypatch.setattr(terms, "MEMORY_MB", 123)
    rules = " ".join(terms.rules(replace(load("backprop"), imports=("pandas",))))
    assert "123 MB of memory" in rules
    assert "`scipy.special`, `pandas`, the standard library" in rules
    assert "compared to 1e-9" in rules
    assert "{" not in rules
    losses = next(question for question in load("backprop").questions if question.id == "losses")
    assert losses.parts[0].checks[0].tolerance == 1e-6
    assert "Losses are compared to 1e-6" in rules


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", "keeps 75% of its points; with two, 62.5%;.*, 50%.*40% for.* 10% for.*estimate"),
        (
            "fr",
            "75 % de ses points ; avec deux, 62,5 % ;.*, 50 %.*estimation : 40 % pour.* 10 % pour",
        ),
    ],
)
def test_the_rules_state_the_courses_partial_credit(lang, said):
    files = texts_of(load(STARTER).under(Course(credit={"two_faults": 0.625, "start": 0.1})), lang)
    for name in ("scaling.py", "scaling.ipynb", "GUIDE.md"):
        assert re.search(said, " ".join(files[name].replace("\n#", "").split()))


def test_pytest_runs_in_a_folder_that_holds_several_handouts(tmp_path):
    for lab, lang in [("backprop", "en"), ("naive-mlp", "en"), ("naive-mlp", "fr")]:
        folder, module = unpacked(tmp_path / f"{lab} {lang}", lab, lang), load(lab).module
        (folder / "own.py").write_text(f"LANG = {lang!r}")
        own = f"import own\nassert own.LANG == {lang!r}\n"
        (folder / f"{module}.py").write_text(load(lab).solution + own)
    printed = python(tmp_path, "-m", "pytest", "-k", "sigmoid or losses", PYTHONUTF8="1")
    assert "3 passed" in printed
    assert printed.count("the public checks pass") == 2
    assert printed.count("les vérifications publiques") == 1


@pytest.mark.slow
def test_pytest_leaves_out_an_experiment_that_does_not_end(tmp_path):
    experiment = "while True: print('x' * 10**6)\nprint(result_of_it)\n"
    (unpacked(tmp_path, "naive-mlp", "fr") / "naive_mlp.py").write_text(experiment + RIGHT)
    printed = python(tmp_path, "-m", "pytest", "-k", "sigmoid", PYTHONUTF8="1")
    assert "1 passed" in printed and "La ligne 1 de votre fichier" in printed


def test_a_handout_follows_its_course(tmp_path):
    settings = Course(
        points={"fit": 12.5, "activations": 0, "feedforward": 0, "concepts": 0},
        title={"en": "Lab 2", "fr": 'TP """2"""'},
        due=datetime.fromisoformat("2027-02-12T23:59:00-05:00"),
        late_percent_per_day=7.5,
        out_of=20,
        imports=("yaml",),
    )
    course = load("backprop").under(settings)
    files = texts_of(course, "fr")
    for name in ("backprop.py", "backprop.ipynb", "GUIDE.md"):
        text = " ".join(files[name].replace("\n#", "").split())
        for said in ("TP ", "vendredi 12 février 2027, à 23:59", "12,5 pt", "`yaml`"):
            assert said in text
        assert "coûte 7,5 % de la note" in text
        assert "note finale sur 20" in text
        assert not re.search(r'SOLUTION|check\(\\"activations|"q\d\\?": \\?"[a-d]', text)
    assert "tests/activations.py" not in files
    assert "pyyaml" in files["requirements.txt"].lower().split()
    space = {}
    exec(files["backprop.py"], space)
    assert space["MLP"]([2, 1]).forward(space["np"].zeros((1, 2))) == 0.5
    assert space["output_layer"]("binary", 2)[0] == 1
    assert set(space["QUIZ"].values()) == {""}
    program = (
        "import yaml\nfrom backprop import *\nfrom selfcheck.notebook import Notebook\n"
        "def perceptron(X, w, b): return heaviside(X @ w + b) * yaml.safe_load('1')\n"
        "print(Notebook().ready('activations'), Notebook().check('logic_gates'))"
    )
    (unpacked(tmp_path, course, "fr") / "work.py").write_text(program)
    printed = python(tmp_path, "work.py", PYTHONUTF8="1")
    assert printed.startswith("True ✗ or_gate (logic_gates)")


def test_a_lab_needs_no_guide_and_gets_no_rule_of_ours():
    starter = load(STARTER)
    lab = replace(starter, files={n: p for n, p in starter.files.items() if n != "guide.md"})
    files = texts_of(lab)
    assert files["GUIDE.md"].startswith("# Putting features on one scale\n")
    for name in ("scaling.py", "scaling.ipynb", "GUIDE.md", "README.md"):
        assert not re.search(r"`W`|\bclass\b|[Ll]oss|plots/", files[name])
    assert {"centre", "standardise"} <= run_cells(lab).keys()


MIXED = '''\
import functools

NOTE = """
# not a comment
"""


@functools.cache
def area(side):
    # BEGIN SOLUTION
    return side * side
    # END SOLUTION


SHAPES = {"square": area}


class Shape:
    @staticmethod
    def area(side):
        # BEGIN SOLUTION
        return area(side)
        # END SOLUTION


LAST = Shape.area
'''


def test_given_code_of_any_kind_reaches_the_notebook_in_order():
    questions = [Question("one", [Part("area", 1)]), Question("two", [Part("Shape.area", 1)])]
    lab = replace(load(STARTER), files={}, solution=MIXED, questions=questions)
    space = run_cells(dropping(lab, "one", "two"))
    assert space["LAST"](3) == space["Shape"]().area(3) == 9
    assert space["SHAPES"]["square"] is space["area"]
    assert space["area"].cache_info().hits == 1
    assert ast.dump(ast.parse(script(lab))) == ast.dump(ast.parse(lab.skeleton()))


@pytest.mark.parametrize("inserts", [["centr"], ["centre", "centre"]])
def test_a_wrong_insert_is_named(tmp_path, inserts):
    (tmp_path / "guide.md").write_text("".join(f"```python\nINSERT {x}\n```\n\n" for x in inserts))
    with pytest.raises(LabError, match=r"guide\.md: `INSERT centr.*standardise"):
        notebook(replace(load(STARTER), files={"guide.md": tmp_path / "guide.md"}))


@pytest.mark.network
def test_a_handout_needs_only_its_requirements(tmp_path):
    folder, interpreter = unpacked(tmp_path, "backprop", "fr"), tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(interpreter, "-m", "pip", "install", "-r", folder / "requirements.txt")
    assert "No module" in python(folder, "-c", "import mlp_lab", interpreter=interpreter, ok=False)
    fill_in(folder / "backprop.ipynb", load("backprop"))
    assert (
        executed(folder / "backprop.ipynb", interpreter)[-1]["data"]["text/plain"].count("✓") == 8
    )
    assert "8 failed" in python(folder, "-m", "pytest", interpreter=interpreter, ok=False)

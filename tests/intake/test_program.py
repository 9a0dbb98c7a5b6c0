"""What intake makes of code, seen without running it."""

import ast
import subprocess
import sys

import pytest
from helpers import write
from mlp_lab.build import notebook as guided
from mlp_lab.build import skeleton
from mlp_lab.intake.choice import work_in
from mlp_lab.intake.files import Entry
from mlp_lab.intake.places import Place, Unit
from mlp_lab.intake.reception import take_in
from mlp_lab.lab.catalogue import activate
from mlp_lab.lab.loading import load
from uploads import CLASS, FUNCTIONS, MAIN, NOTEBOOK, RIGHT, notebook, swap

LAB = load("naive-mlp")
ENGLISH = "# This is the line that I added to the file, for each of the tests and the rest.\n"
FRENCH = "# Voici la ligne de la solution, qui est pour chaque test et pour les autres du lot.\n"


@pytest.fixture
def take(tmp_path):
    return lambda files, lab=LAB: take_in([Entry("", write(tmp_path, files))], lab)


@pytest.mark.parametrize(
    ("code", "fate"),
    [
        ("def unused(): ...", "kept"),
        ("UNUSED = 3", "kept"),
        ("np.random.seed(0)", "kept"),
        ("NaiveMLP.forward.calls = 0", "needed"),
        ("setattr(NaiveMLP, 'a', sigmoid(0))", "needed"),
        ("float = sigmoid(0)", "needed"),
        ("z = sigmoid(0)", "left out"),
        ("z = sigmoid(np.ones(1).astype(float))", "left out"),
        ("net = NaiveMLP([1, 1])\nprint(net.W)", "left out"),
        ("def demo():\n    NaiveMLP([1, 1])\ndemo()", "left out"),
        ("for n in range(9):\n    np.random.seed(n)\n    NaiveMLP([n, 1])", "left out"),
    ],
)
def test_only_demos_are_left_out(take, code, fate):
    last = ast.parse(RIGHT + code).body[-1].lineno
    steps = [s for s in take({MAIN: RIGHT + code}).steps if s.statement.node.lineno == last]
    fates = ["needed" if step.is_needed else "kept" for step in steps]
    assert (fates or ["left out"]) == [fate]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("sigmoid(z):", "sigmoid(z)", "sigmoid"),
        ("1 - eps)", "1 - eps", "bce_loss"),
        ("    return float(", "return float(", "bce_loss"),
        ("        a = X", "a = X", "forward"),
        ("        return a[:, 0]", "return a[:, 0]", "forward"),
        ("        return a[:, 0]", "    return a[:, 0]", "forward"),
        ("        return a[:, 0]", "          return a[:, 0]", "forward"),
        ('yield ("b", l, j)', 'yield ("b, l, j)', "_all_param_tags"),
        ("    def _get_param", "     def _get_param", "_get_param"),
        ("    def _get_param", "   def _get_param", "_get_param"),
        ("    def _get_param", "    df _get_param", "_get_param"),
        ("trial < lowest", "trial =< lowest", "train"),
    ],
)
def test_a_syntax_error_has_its_line_and_spares_the_other_definitions(take, old, new, name):
    line = RIGHT[: RIGHT.index(old)].count("\n") + 1
    program = take({MAIN: swap(old, new)})
    assert [(error.line, name in error.names) for error in program.broken] == [(line, True)]
    found = {n: d for step in program.steps for n, d in step.statement.definitions.items()}
    for node in ast.walk(ast.parse(RIGHT)):
        if isinstance(node, ast.FunctionDef) and node.name != name:
            assert ast.dump(found[node.name]) == ast.dump(node)
    assert not program.with_source(Unit(MAIN), RIGHT).broken


@pytest.mark.parametrize(
    "top", ["\n\n%ls\n", "\n\n%%time\n", "!a \\\n b\n\n", "%%writefile a.py\n\n\n"]
)
def test_lines_keep_their_numbers_below_magics(take, top):
    program = take({NOTEBOOK: notebook("1", top + RIGHT)})
    (step,) = (step for step in program.steps if "sigmoid" in step.statement.definitions)
    place = Place(step.statement.unit, step.statement.node.lineno)
    assert (str(place.words), program.text_at(place)) == (
        f"{NOTEBOOK}, code cell 2, line 9",
        "def sigmoid(z):",
    )


@pytest.mark.filterwarnings("error")
def test_odd_code_prints_no_warning_on_the_graders_terminal(take):
    assert not take({NOTEBOOK: notebook("%ls\n# a\u2028b = 1", "x = '\\d' is 1", RIGHT)}).broken


def test_an_edit_recompiles_only_what_it_changes(take):
    program = take({NOTEBOOK: notebook(FUNCTIONS, CLASS)})
    edit = program.with_statements({1: ast.parse("def sigmoid(z): ...").body[0]})
    assert [a.code is b.code for a, b in zip(program.steps, edit.steps)] == [1, 0, 1, 1]
    edit = program.with_source(Unit(NOTEBOOK, 2), CLASS + "\n")
    assert [a.code is b.code for a, b in zip(program.steps, edit.steps)] == [1, 1, 1, 0]


@pytest.mark.parametrize("name", ["naive-mlp", "backprop"])
@pytest.mark.parametrize(
    ("language", "comment"), [("en", FRENCH), ("fr", ENGLISH)], ids=["en", "fr"]
)
def test_the_language_is_the_handouts(tmp_path, name, language, comment):
    lab = load(name)
    activate(language, lab)
    try:
        script, cells = skeleton.script(lab), guided.notebook(lab)
    finally:
        activate("en", lab)
    essay = f"{comment * 50}def helper():\n    '''{comment * 50}'''"
    for file, text in {"a.py": script + essay, "b.ipynb": cells}.items():
        assert (
            take_in([Entry(file, write(tmp_path, {file: text}) / file)], lab).language == language
        )


def test_work_without_the_handouts_text_has_no_language(take):
    assert take({MAIN: FRENCH * 9 + RIGHT}).language is None


def test_plain_work_imports_neither_ipython_nor_nbformat(tmp_path):
    write(tmp_path, {NOTEBOOK: notebook(FUNCTIONS, CLASS, "print(5 % 2"), MAIN: RIGHT})
    code = (
        "import sys, pathlib\nfrom mlp_lab.intake import files, reception\n"
        "from mlp_lab.lab.loading import load\n"
        "reception.take_in([files.Entry('', pathlib.Path())], load('naive-mlp'))\n"
        "print({'IPython', 'nbformat'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"set()\n"


@pytest.mark.parametrize(
    "other",
    [
        "class Other:\n def train(self): return self",
        "def train(self): return self\nOther.train = train",
    ],
)
def test_another_class_may_have_a_method_of_the_same_name(take, other):
    assert take({NOTEBOOK: notebook(RIGHT, other)}).remarks("NaiveMLP.train") == []
    again = other.replace("Other", "NaiveMLP")
    assert take({NOTEBOOK: notebook(RIGHT, again)}).remarks("NaiveMLP.train") != []


def test_the_work_is_seen_in_the_files_that_grading_would_read(tmp_path):
    files = {"a.py": FUNCTIONS.encode("utf-16"), "notes.txt": "def other(): ...", "b.png": b"\0"}
    assert work_in([Entry("", write(tmp_path, files))], LAB) == {"a.py": {"sigmoid", "bce_loss"}}

"""Labs of other kinds than the built-in ones audit and grade rightly."""

import copy
import re
import shutil
import textwrap
import zipfile
from io import BytesIO

import nbformat
import pytest
from helpers import ROOT, dropping, lost, mlp_lab, words, write
from kernels import Kernel
from mlp_lab.authoring.audit import audit, warnings
from mlp_lab.authoring.new import write_lab
from mlp_lab.build.handout import handout_zip
from mlp_lab.build.notebook import notebook
from mlp_lab.lab.loading import KEY, load, load_folder
from mlp_lab.lab.solution import edited, text_of
from mlp_lab.sandbox.confine import Confinement


def changed_copy(lab, folder, name, old, new):
    write_lab(folder, lab.folder)
    text = (folder / name).read_text()
    assert old in text
    return write(folder, {name: text.replace(old, new, 1)})


SLOW = [pytest.param(name, marks=pytest.mark.slow) for name in ("churn", "released-2.0.0")]


@pytest.mark.parametrize("name", ["neighbours", "autograd", *SLOW])
def test_the_audit_passes(own_lab, name):
    passed, report = audit(own_lab(name), Confinement.LANDLOCK)
    assert passed, report


def test_a_released_lab_grades_from_a_folder_that_cannot_be_written(tmp_path, grade):
    folder = shutil.copytree(ROOT / "tests/data/labs/released-2.0.0", tmp_path / "lab")
    before = (folder / KEY).read_bytes()
    folder.chmod(0o555)
    lab = load(folder)
    assert grade(lab.solution, lab).total == 100
    assert (folder / KEY).read_bytes() == before


def test_a_stand_in_builds_the_students_class(own_lab, grade):
    lab = own_lab("autograd")
    result = grade(edited(lab.solution, {"Value.tanh": {"t * t": "t"}}), lab, search=False)
    assert (lost(result).keys(), result.diagnoses) == ({"tanh"}, ["tanh-slope"])


@pytest.mark.parametrize(
    ("slip", "question"),
    [
        (("weight) * x", "weight) + x"), "neuron"),
        (("in self.neurons]", "in self.neurons[1:]]"), "layer"),
    ],
)
def test_methods_of_one_name_are_each_repaired(own_lab, grade, slip, question):
    lab = own_lab("autograd")
    attached = lab.skeleton([name for name in lab.graded_names if "forward" not in name])
    for name in ("Neuron.forward", "Layer.forward"):
        attached += f"{textwrap.dedent(text_of(lab.solution, name))}\n{name} = forward\n"
    for source in (lab.solution, attached):
        assert lost(grade(source.replace(*slip), lab)) == {question: 2.5}


@pytest.mark.parametrize("line", ["raise NotImplementedError", "pass", "print(error)"])
def test_the_lines_that_the_handout_gives_earn_nothing(own_lab, grade, line):
    lab = own_lab("descent")
    source = edited(lab.solution, {"descend": {"w = w - lr * gradient": line}})
    result = grade(source, lab)
    assert (lost(result), result.diagnoses) == ({"descend": 40}, ["not-written"])


@pytest.mark.parametrize(("written", "loss"), [("w + lr * gradient", 10), ("w", 40)])
def test_only_the_students_own_lines_earn_credit(own_lab, grade, written, loss):
    lab = own_lab("descent")
    assert lost(grade(lab.solution.replace("w - lr * gradient", written), lab)) == {"descend": loss}


def test_methods_of_any_kind_work_in_their_cells(own_lab, grade):
    lab = own_lab("descent")
    filled = notebook(dropping(lab, *(q.id for q in lab.questions)))
    assert grade({"descent.ipynb": filled}, lab).total == 100
    stubs = grade(lab.skeleton(keep=["descend"]), lab)
    assert stubs.diagnoses == ["not-written"] and "estimate" not in words(stubs)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["autograd", "descent", "neighbours"])
def test_the_self_checks_of_another_lab_in_a_kernel(own_lab, tmp_path, name):
    lab = own_lab(name)

    def last_output(given):
        cells = nbformat.reads(notebook(dropping(lab, *given)), 4).cells
        return kernel.run(*(cell.source for cell in cells if cell.cell_type == "code"))

    with Kernel(tmp_path, str(lab.folder)) as kernel:
        assert len(re.findall("not (written|checked) yet", last_output(given=()))) == len(lab.parts)
        assert last_output(tuple(q.id for q in lab.questions)).count("✓") == len(lab.questions)


def test_a_missing_prerequisite_is_found_with_no_known_mistake(own_lab, tmp_path):
    folder = changed_copy(own_lab("autograd"), tmp_path, "questions.py", '["neuron"]', '["tanh"]')
    (folder / "solutions.yaml").unlink()
    passed, report = audit(load(folder), Confinement.LANDLOCK)
    assert not passed
    assert "Neuron.forward left unwritten also loses points in layer" in report


@pytest.mark.parametrize(
    ("raising", "told"),
    [
        ("pass", "actual:   None"),
        ('raise ValueError("k")', "actual:   'ValueError'"),
        ('raise TypeError("too few")', "raised TypeError"),
    ],
)
def test_a_check_can_require_an_exception(own_lab, grade, raising, told):
    lab = own_lab("neighbours")
    edit = {'raise ValueError("too few examples")': raising}
    result = grade(edited(lab.solution, {"KNN.fit": edit}), lab, search=False)
    assert lost(result).keys() == {"pieces"}
    assert told in words(result)
    assert "pytest" not in words(result)


def test_the_audit_warns_of_a_constant_that_passes_many_cases(own_lab):
    lab = copy.deepcopy(own_lab("autograd"))
    assert "Layer.forward" not in str([*warnings(lab)])
    first, second, _third = lab.parts[-1].checks[0].cases
    second.expected = first.expected
    lab.parts[0].checks[0].public = 3
    assert "every @agrees case of Value.__add__ is public" in str([*warnings(lab)])
    assert "a constant Layer.forward would pass 2 of the 3 cases" in str([*warnings(lab)])


def test_the_handouts_data_can_be_read_and_no_other(own_lab, grade, pandas_sandbox):
    lab = own_lab("churn")
    assert grade(lab.solution, lab, pandas_sandbox).total == 100
    for path in ("heldout/test.csv", lab.folder / "heldout/test.csv"):
        source = edited(lab.solution, {"predict": f'return pd.read_csv("{path}")["left"]'})
        assert lost(grade(source, lab, pandas_sandbox, search=False)).keys() == {"predict"}
    cheat = edited(lab.solution, {"accuracy": "return 1", "predict": "return []"})
    assert lost(grade(cheat, lab, pandas_sandbox, search=False)).keys() == {"predict"}
    (case,) = lab.parts[-1].checks[0].cases
    assert "stayed" not in f"{case.inputs} {lab.parts[-1].checks[0].setup}"


def test_held_out_labels_compare_one_by_one(own_lab):
    (case,) = own_lab("churn").parts[-1].checks[0].cases
    assert 0 < (case.withheld["y"] == ["left"] * 20).mean() < 1


def test_the_handout_has_the_imports_and_nothing_held_out(own_lab):
    lab = own_lab("churn")
    with zipfile.ZipFile(BytesIO(handout_zip(lab, "en"))) as handout:
        packages = handout.read("requirements.txt").decode().split()
        assert packages.count("pandas") == packages.count("scikit-learn") == 1
        assert "data/train.csv" in handout.namelist()
        everything = b"".join(map(handout.read, handout.namelist()))
    bill = (lab.folder / "heldout/test.csv").read_text().split()[2].split(",")[2]
    assert bill.encode() not in everything


@pytest.mark.slow
@pytest.mark.parametrize("name", ["heldout/test.csv", "handout/data/train.csv"])
def test_an_edit_of_data_makes_the_key_again(own_lab, tmp_path, name):
    folder = changed_copy(own_lab("churn"), tmp_path, name, "plus", "basic")
    assert load(folder).fingerprint != own_lab("churn").fingerprint


def test_a_file_added_to_a_folder_of_data_makes_the_key_again(tmp_path):
    write_lab(tmp_path, None)
    reading = "import pathlib\nFILES = [*(pathlib.Path(__file__).parent / 'sets').iterdir()]\n"
    write(tmp_path, {"data_checks.py": reading, "sets/a.txt": "1"})
    before = load(tmp_path).fingerprint
    assert load_folder.__wrapped__(write(tmp_path, {"notes.txt": ""})).fingerprint == before
    assert load_folder.__wrapped__(write(tmp_path, {"sets/b.txt": "2"})).fingerprint != before


@pytest.mark.slow
def test_a_forgotten_import_is_named(own_lab, tmp_path):
    folder = changed_copy(own_lab("churn"), tmp_path, "questions.py", ', "sklearn"', "")
    report = mlp_lab("audit", "--lab", folder, ok=False)
    assert "sklearn" in report
    assert "IMPORTS" in report

"""The guides run from top to bottom, and nothing optional in them touches graded code."""

import ast
import builtins
import re
import symtable

import nbformat
import pytest
from handouts import HANDOUTS, LABS, executed, fill_in, python, unpacked
from helpers import lost
from mlp_lab.build.notebook import INSERT, guide_cells
from mlp_lab.checks.statements import globals_used
from mlp_lab.lab.loading import load


def bound_by(code):
    symbols = symtable.symtable(code, "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def own_cells(lab):
    cells = [cell.source for cell in guide_cells(lab, str) if cell.cell_type == "code"]
    return [code for code in cells if not INSERT.fullmatch(code)]


@pytest.mark.parametrize("lab", [*map(load, LABS)], ids=LABS)
def test_a_guide_binds_no_name_of_the_solution(lab):
    """It would replace a graded function, or hide a forgotten `self.` or argument."""
    fields = ("id", "arg", "attr", "name")
    nodes = ast.walk(ast.parse(lab.solution))
    names = {getattr(node, field) for node in nodes for field in fields if hasattr(node, field)}
    assert {"W", "X", "sigmoid"} <= names
    assert [bound_by(code) & names for code in own_cells(lab) if bound_by(code) & names] == []


@pytest.mark.parametrize("lab", [*map(load, LABS)], ids=LABS)
def test_no_cell_needs_an_optional_one(lab):
    set_up, *optional = own_cells(lab)
    known = bound_by(set_up) | bound_by(lab.solution) | {"grader", *vars(builtins)}
    assert len(optional) > 10
    for code in optional:
        assert {*globals_used(ast.parse(code))} <= known | bound_by(code)


@pytest.mark.parametrize("lab", [*map(load, LABS)], ids=LABS)
def test_each_question_for_reflection_has_a_place_for_its_answer(lab):
    cells = [cell.source for cell in guide_cells(lab, str)]
    following = [after for text, after in zip(cells, cells[1:]) if "**Think.**" in text]
    assert len(following) >= 3
    assert {line.rpartition(" ")[0] for line in following} == {"INSERT answer"}


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), [("naive-mlp", "fr"), ("backprop", "en")])
def test_untouched_notebook_runs_and_earns_nothing(grade, tmp_path, lab, lang):
    folder = unpacked(tmp_path / "work", lab, lang)
    outputs = executed(folder / f"{load(lab).module}.ipynb")
    assert "✓" not in str(outputs)
    assert "✗" in str(outputs)
    result = grade(folder, lab)
    assert (result.total, result.status) == (0, "no_work")


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), HANDOUTS)
def test_filled_notebook_passes_everything(grade, tmp_path, lab, lang):
    folder = unpacked(tmp_path / "work", lab, lang)
    path = folder / f"{load(lab).module}.ipynb"
    fill_in(path, load(lab))
    outputs = executed(path)
    assert outputs[-1]["data"]["text/plain"].count("✓") == len(load(lab).questions)
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 9
    assert not [output for output in outputs if output.get("name") == "stderr"]
    printed = "".join(output.get("text", "") for output in outputs)
    assert printed.count("✓") > 10
    assert not re.search("[✗…]", printed)
    assert lang == "en" or not re.search(r"\d\.\d", printed)
    nbformat.validate(nbformat.read(path, 4))
    result = grade(folder, lab)  # the whole folder, with the untouched script in it
    assert (lost(result), result.status) == ({}, "ok")


@pytest.mark.slow
def test_the_code_of_the_scripts_guide_runs_on_a_windows_code_page(grade, tmp_path):
    folder = unpacked(tmp_path / "work", "backprop")
    (folder / "backprop.py").write_text(load("backprop").solution)
    page = (folder / "GUIDE.md").read_text(encoding="utf-8")
    (folder / "scratch.py").write_text("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)))
    printed = python(folder, "scratch.py", MPLBACKEND="agg", PYTHONIOENCODING="cp1252")
    assert "dW[0]" in printed
    assert "Validation accuracy" in printed
    result = grade(folder, "backprop")  # with scratch.py and the untouched notebook in it
    assert (lost(result), result.status) == ({}, "ok")

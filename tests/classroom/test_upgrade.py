"""Folders of formats 1 and 2 open with every mark as it was."""

import json
import shutil

import pytest
from helpers import ROOT, gradebook, write
from mlp_lab.classroom.upgrade import mark_of
from mlp_lab.grading.grades import Grade
from mlp_lab.grading.scoring import run_tests
from mlp_lab.lab.loading import load
from term import Term, brightspace, failure_groups, work


@pytest.fixture
def format_1(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data/format-1", tmp_path / "out")
    return Term(tmp_path, monkeypatch)


def test_a_folder_of_format_1_opens_with_every_row_and_page(format_1):
    before = gradebook(format_1.out)
    assert "edited" not in format_1.grade({"late.py": work()})
    after = gradebook(format_1.out)
    assert [*after] == ["late", *before]
    assert all(before[name].items() <= after[name].items() for name in before)
    assert "60 / 100" in format_1.page("student-three")
    assert "This part is not written yet." in format_1.page("student-three")
    assert json.loads((format_1.out / ".mlp-lab.json").read_text())["format"] == 3


def test_grades_of_format_1_take_overrides_points_and_new_uploads(format_1):
    format_1.override("student-three,train,10,")
    format_1.grade({"student-one.py": work(train=0)}, *format_1.course("[points]\nsigmoid = 0"))
    totals = {"student-one": "50", "student-three": "60", "student-two": "90"}
    assert format_1.column("total") == totals


def test_a_folder_of_format_1_refuses_another_lab(format_1):
    before = format_1.files()
    assert "another lab" in format_1.grade({"a.py": work()}, "--lab", "backprop", ok=False)
    assert format_1.files() == before


def test_a_function_of_format_1_can_be_marked(format_1):
    format_1.override("student-one,_get_param,0,")
    assert "student-one: 100 → 97 (the" in format_1.grade()


@pytest.fixture
def format_2(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data/format-2", tmp_path, dirs_exist_ok=True)
    (tmp_path / "graded").rename(tmp_path / "out")
    return Term(tmp_path, monkeypatch)


def test_a_folder_of_format_2_opens_with_every_cell_as_it_was(format_2):
    before, imported = gradebook(format_2.out), format_2.imported()
    for _run in range(2):
        assert "Marks changed" not in format_2.grade()
        after = gradebook(format_2.out)
        assert [*after] == [*before] and format_2.imported() == imported
        assert all(before[name].items() <= after[name].items() for name in before)


def test_a_folder_of_format_2_knows_its_students_and_its_files(format_2):
    upload = brightspace(51004, "Student Four", "Feb 12, 2027 1030 AM")
    assert "Student Four_51004-62001: 14 → 20 (another" in format_2.grade({upload: work()})
    assert len(gradebook(format_2.out)) == 6


@pytest.mark.parametrize("first_runs", [0, 1])
def test_a_line_that_format_2_passed_on_stays_when_its_own_upload_comes_again(format_2, first_runs):
    path, older = format_2.out / "store/class.json", work(train=0, code=["def train(): old"])
    files = {brightspace(51001, "Student One", "Feb 1, 2027 930 AM"): older}
    with pytest.MonkeyPatch.context() as patch:  # to learn the older upload's key
        (trial := Term(write(format_2.folder / "trial", {}), patch)).grade(files)
    index = json.loads(path.read_text())
    (tie,) = [tie for tie in index["ties"].values() if tie[1] == "40"]
    tie[0] = trial.index()["students"][0]["uploads"][0]["key"]
    path.write_text(json.dumps(index))
    before = format_2.by_name("total")["Student One"]
    for _run in range(first_runs):
        format_2.grade()
    format_2.grade(files)
    assert format_2.result("Student One") == (before, "stale_override")
    assert format_2.by_name("train")["Student One"] == "22.5"


def test_stored_lines_for_a_failure_and_for_a_teams_member_keep_their_meaning(
    tmp_path, monkeypatch
):
    term = Term(tmp_path, monkeypatch)
    team = brightspace(51005, "Team A - Ann Lee", "Feb 12, 2027 930 AM")
    term.grade({team: work(_get_param=0.25, unexplained="x", _all_param_tags=0)})
    term.override(f"{failure_groups(term)[0]},param_tags,14,", "Ann Lee,train,30,")
    term.grade()
    assert term.by_name("total") == {"Team A": "99", "Ann Lee": "89"}
    index = term.index()
    for origin in index["origins"].values():
        origin["is_format_2"] = True
    write(term.out, {"store/class.json": json.dumps(index)})
    term.grade()
    assert term.by_name("total") == {"Team A": "86.6"}


def test_next_labs_export_is_refused_even_in_the_run_that_upgrades(format_2):
    export = (format_2.folder / "export.csv").read_text()
    write(format_2.folder, {"export.csv": export.replace("Lab 1", "Lab 2")})
    assert "another lab's" in format_2.grade(ok=False)


@pytest.mark.parametrize("kept", [0, 0.25, 0.5, 0.75, 8 / 9, 1])
def test_each_share_of_format_2_keeps_its_points_even_in_a_quiz(kept):
    lab = load("backprop")
    marks = []
    for question in lab.questions:
        failed = ["q1"] * (kept < 1)
        parts = [{"name": part.name, "kept": kept, "failed": failed} for part in question.parts]
        marks.append(mark_of({"id": question.id, "points": question.points, "parts": parts}, lab))
    run_tests(lab, grade := Grade(marks, [], []))
    assert grade.total == pytest.approx(100 * kept)
    assert {mark.is_right for mark in marks} == {kept == 1}


def test_a_late_copy_of_a_function_that_an_earlier_release_graded_is_listed(format_2):
    record = next((format_2.out / "store/grades").glob("277e8b*.json"))
    (train,) = json.loads(record.read_text())["grade"]["marks"][-1]["parts"][0]["code"]
    upload = brightspace(51004, "Student Four", "Feb 12, 2027 1030 AM")
    format_2.grade({upload: work(code=train["lines"])})
    listed = format_2.text("report.html").partition("Long functions")[2].partition("Everyone")[0]
    assert "3 train Student Four ; Student Three ; Student Two" in listed

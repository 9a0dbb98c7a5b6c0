"""No student and no result is lost: across runs, on an upgrade, and when a run fails."""

import base64
import errno
import pickle
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest
from helpers import results, write
from mlp_lab.classroom import output, settings
from mlp_lab.lab.loading import load
from term import Term, work

CLASS = {"ann.py": work(), "bob.py": work(train=0.5), "cy.py": work(sigmoid=0)}


@pytest.fixture
def term(tmp_path, monkeypatch):
    term = Term(tmp_path, monkeypatch)
    term.grade(CLASS)
    return term


def test_a_run_adds_and_updates_its_own_students_and_keeps_the_rest(term):
    untouched = (term.out / "feedback/ann/feedback.html").stat()
    term.grade({"bob.py": work(train=0.75), "dee.py": work(forward=0)})
    assert term.column("total") == {"ann": "100", "bob": "90", "cy": "90", "dee": "80"}
    assert (term.out / "feedback/ann/feedback.html").stat().st_ino == untouched.st_ino
    assert "90 / 100" in term.page("bob")
    assert results(term.out, "bob")["score"] == 90


def test_only_changed_uploads_run_again(term):
    before = term.files()
    term.grade(CLASS)
    assert (term.ran, term.files()) == (0, before)
    term.grade(CLASS | {"bob.py": work(train=0.25)})
    assert term.ran == 1


def test_other_imports_run_every_upload_again_and_say_who_is_left(term):
    printed = term.grade({"ann.py": work()}, *term.course('imports = ["yaml"]'))
    assert term.ran == 1
    assert "the allowed imports: 2." in printed


def test_an_edited_lab_runs_every_upload_again(term, monkeypatch):
    monkeypatch.setattr(
        settings, "load", lambda *given: replace(load(*given), fingerprint="edited")
    )
    term.grade(CLASS)
    assert term.ran == 3


def test_a_fault_never_replaces_a_good_grade_of_the_same_upload(term):
    term.broken = True
    course = term.course('imports = ["yaml"]')
    assert "keep their earlier grade: 2" in term.grade(CLASS | {"cy.py": work(train=0)}, *course)
    assert term.column("total") == {"ann": "100", "bob": "80", "cy": ""}
    assert term.column("status")["cy"] == "grader_fault"
    assert results(term.out, "cy")["score"] is None
    term.broken = False
    term.grade({"cy.py": work(train=0)})
    assert term.column("total")["cy"] == "60"


def test_another_labs_folder_is_refused(term):
    before = term.files()
    assert "another lab, naive-mlp" in term.grade(CLASS, "--lab", "backprop", ok=False)
    assert term.files() == before


def test_the_folder_remembers_its_lab_and_course_even_when_moved(tmp_path, monkeypatch):
    term = Term(write(tmp_path / "old", {}), monkeypatch)
    term.grade({"a.py": work(fit=0)}, "--lab", "backprop", *term.course("out_of = 20"))
    term = Term((tmp_path / "old").rename(tmp_path / "new"), monkeypatch)
    term.course("out_of = 10")
    term.grade()
    assert term.column("total") == {"a": "8"}
    (term.folder / "course.toml").unlink()
    assert "course.toml is gone" in term.grade()
    assert term.column("total") == {"a": "8"}


def test_an_edited_file_blocks_nothing_and_is_kept(term):
    write(term.out, {"grades.csv": "my edits", "notes.txt": "mine"})
    assert "Your version is now grades.edited-1.csv" in term.grade()
    assert (term.out / "grades.edited-1.csv").read_text() == "my edits"
    assert (term.out / "notes.txt").read_text() == "mine"
    assert term.column("total")["ann"] == "100"


def test_deleted_pages_come_back(term):
    before = term.files()
    shutil.rmtree(term.out / "feedback")
    term.grade()
    assert term.files() == before


@pytest.mark.parametrize("last", ["feedback.html", "report.html", "class.json", ".mlp-lab.json"])
def test_a_full_disk_leaves_the_earlier_results_whole(term, monkeypatch, last):
    before, new = term.files(), output.Output.new

    def until_full(self, name):
        if name.endswith(last):
            raise OSError(errno.ENOSPC, "No space left on device")
        return new(self, name)

    monkeypatch.setattr(output.Output, "new", until_full)
    assert "No space left" in term.grade({"bob.py": work(train=0)}, ok=False)
    assert term.files() == before


def test_a_run_that_dies_while_it_moves_its_files_is_finished_by_the_next(term, monkeypatch):
    moves, move = iter(range(3)), shutil.move

    def dying(source, target):
        if next(moves, None) is None:
            raise OSError("killed")
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", dying)
        term.grade({"dee.py": work(train=0)}, ok=False)
    assert "edited" not in term.grade()
    assert term.column("total") == {"ann": "100", "bob": "80", "cy": "90", "dee": "60"}


def test_a_damaged_store_is_named(term):
    write(term.out, {"store/class.json": "{"})
    assert "class.json is missing or damaged" in term.grade(ok=False)


def test_a_stored_grade_is_never_unpickled(term):
    payload = base64.b64encode(pickle.dumps(Fraction(1, 2))).decode()
    for path in (term.out / "store/grades").iterdir():
        path.write_text(f'{{"@": "pickle", "items": "{payload}"}}')
    assert "is missing or damaged" in term.grade(ok=False)


def test_with_no_class_and_no_grades_there_is_nothing_to_do(tmp_path, monkeypatch):
    assert "holds no grades yet" in Term(tmp_path, monkeypatch).grade(ok=False)
    assert not (tmp_path / "out").exists()

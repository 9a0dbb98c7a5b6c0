"""Each entry of feedback.zip is named for its platform, and opens as what it is shown as."""

import ast
import io
import tarfile
import zipfile

import nbformat
import pytest
from mlp_lab.platforms.feedback import feedback_zip
from sample_downloads import opened, work

HTML = "<p>Très bien</p>"
TEXT = 'coding: latin-1\nTrès bien\r"""; raise SystemExit\n<script>\0'


def feedback_for(tmp_path, *entries):
    students = opened(tmp_path, dict.fromkeys(entries, work("x"))).students
    content = feedback_zip((each.feedback, HTML, TEXT) for each in students if each.feedback)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Ann Lee_71001_assignsubmission_file/a.py", "Ann Lee_71001_assignsubmission_file/"),
        ("Ann Lee_71001_assignsubmission_file_/a.py", "Ann Lee_71001_assignsubmission_file_"),
        ("~Team_12_assignsubmission_file_a.py", "Team_12_assignsubmission_file_"),
        ("51-62 - Ann - Jan 15, 2026 930 AM - a.py", "51-62 - Ann - Jan 15, 2026 930 AM/"),
        ("group_7_LATE_41001_9001_a.html", "group7_41001_9001_"),
        ("LATE_anon_Ab3xZ_9001_a.html", "anon_Ab3xZ_9001_"),
    ],
)
def test_names(entry, expected, tmp_path):
    assert feedback_for(tmp_path, entry) == {f"{expected}feedback.html": HTML.encode()}


def on_canvas(tmp_path, suffix):
    files = feedback_for(tmp_path, "ann_41001_9001_report.pdf", f"ann_41001_9002_work{suffix}")
    ((name, content),) = files.items()
    assert name.startswith("ann_41001_9002_")
    return content


def test_a_script_gets_comments_that_run_nothing(tmp_path):
    content = on_canvas(tmp_path, ".PY")
    assert ast.parse(content).body == [] and "# Très bien\n" in content.decode()


def test_a_notebook_gets_a_notebook(tmp_path):
    notebook = nbformat.reads(on_canvas(tmp_path, ".ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "\n    Très bien\n" in notebook.cells[0].source
    assert "\n    <script>" in notebook.cells[0].source


def test_an_archive_gets_the_page_in_an_archive(tmp_path):
    with zipfile.ZipFile(io.BytesIO(on_canvas(tmp_path, ".zip"))) as archive:
        assert archive.read("feedback.html").decode() == HTML
    with tarfile.open(fileobj=io.BytesIO(on_canvas(tmp_path, ".tar.gz"))) as archive:
        assert archive.extractfile("feedback.html").read().decode() == HTML


@pytest.mark.parametrize(
    "entry",
    ["ann_41001_9001_a.pdf", "ann_41001_text.html", "Default group_assignsubmission_file/a.py"],
)
def test_feedback_that_could_not_arrive_is_left_out_with_a_note(entry, tmp_path):
    assert feedback_for(tmp_path, entry) == {}
    (student,) = opened(tmp_path, {entry: ""}).students
    assert "by hand" in str(student.notes[0])

"""Content decides what a file is, and an unread file that may be the work is named."""

import bz2
import gzip
import lzma
import os
from pathlib import Path

import pytest
from helpers import write
from mlp_lab.intake.files import Entry, Refused
from mlp_lab.intake.reception import take_in
from mlp_lab.lab.course import Course
from mlp_lab.lab.loading import load
from uploads import MAIN, RIGHT, notebook, tarred, zipped

LAB = load("naive-mlp")
TAR = gzip.decompress(tarred("lab/" + MAIN, RIGHT))
WORD = zipped({"[Content_Types].xml": "", "word/document.xml": RIGHT})


@pytest.fixture
def take(tmp_path):
    return lambda files, lab=LAB: take_in([Entry("", write(tmp_path, files))], lab)


def notes(program):
    return "\n".join(str(block.text) for block in program.notes)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tar", TAR),
        ("a.tar.bz2", bz2.compress(TAR)),
        ("a.txz", lzma.compress(TAR)),
        ("a.zip", tarred(MAIN, RIGHT)),
        ("a.py.gz", gzip.compress(RIGHT.encode())),
        ("a.py", zipped({MAIN: RIGHT})),
        ("a.rar", zipped({"b.tgz": tarred(MAIN, RIGHT)})),
        ("a.pdf", RIGHT),
        ("a.json", notebook(RIGHT, "#" * 1000).replace("[]", f'["{"x" * 600_000}"]')),
        ("a.bin", RIGHT.encode("utf-16-le")),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_the_work_is_found_under_any_name(take, name, content):
    program = take({name: content})
    assert program.statuses == []
    assert RIGHT in program.sources.values()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rar", b"Rar!\x1a\7\0"),
        ("a.zip", b"7z\xbc\xaf\x27\x1c"),
        ("a.tgz", tarred(MAIN, RIGHT)[:200]),
        ("a.py", bytes(99)),
        ("a.docx", WORD),
        ("a.pdf", b"%PDF-1.7"),
        ("a.html", "<!DOCTYPE html>"),
    ],
    ids=range(7),
)
def test_an_unread_file_beside_the_skeleton_is_named_and_flagged(take, name, content):
    program = take({MAIN: LAB.skeleton(), name: content})
    assert program.statuses == ["unreadable"]
    assert name in notes(program)


def test_a_report_and_data_beside_finished_work_raise_no_flag(take):
    chat = "It said:\n```\ndef sigmoid(z):\n    return z\n```"
    files = {"report.docx": WORD, "chat.md": chat, "a.png": b"\x89PNG\0", "a.csv": "1,2\n" * 10**6}
    program = take({MAIN: RIGHT} | files)
    assert (program.statuses, program.has_other_attempts) == ([], False)
    assert "notebook: report.docx, chat.md" in notes(program)


@pytest.mark.parametrize(
    ("written", "done", "statuses"),
    [({}, 2, ["unreadable"]), ({"report": 25}, 2, []), ({"report": 25}, 0, ["unreadable"])],
)
def test_a_report_that_the_course_asks_for_is_no_missing_code(take, written, done, statuses):
    files = {MAIN: LAB.skeleton(keep=LAB.graded_names[:done]), "a.pdf": b"%PDF-1.7"}
    assert take(files, LAB.under(Course(written=written))).statuses == statuses


def test_a_compressed_bomb_costs_only_itself(take):
    program = take({"a.py": RIGHT, "b.gz": gzip.compress(bytes(10**6)) * 5000})
    assert program.statuses == ["unreadable"]
    assert "b.gz was not read" in notes(program)


def test_a_folder_that_cannot_be_listed_is_named(take, monkeypatch):
    def iterdir(folder):  # root may list anything, so modes would not do
        if folder.name == "closed":
            raise PermissionError(13, os.strerror(13))
        return listing(folder)

    listing = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", iterdir)
    with pytest.raises(Refused) as refusal:
        take({"closed/a.py": RIGHT})
    assert refusal.value.status == "unreadable"
    assert str(refusal.value.reasons[0]) == "closed could not be opened (Permission denied)."
    assert take({MAIN: RIGHT}).statuses == ["unreadable"]

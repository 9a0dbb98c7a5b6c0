"""Through `mlp-lab grade`: from a download and its export to the files that go back."""

import csv
import io
import zipfile

import pytest
from helpers import RIGHT, gradebook, mlp_lab, naive, write
from sample_downloads import opened, zipped
from sample_exports import BRIGHTSPACE, CANVAS, ENTRIES, MOODLE_FR

WORK = {
    100: RIGHT,
    90: naive(sigmoid="raise NotImplementedError"),
    60: naive(train="raise NotImplementedError"),
}
# For each platform: its export, each id's cell once filled in, and the entries of feedback.zip.
TRIPS = {
    "Canvas": (
        CANVAS,
        {"41001": "18", "41002": "20"},
        ["onestudent_41001_9001_feedback.py", "deuxétudiante_41002_9002_feedback.py"],
    ),
    "Moodle": (
        MOODLE_FR,
        {"Participant71001": "18", "Participant71002": "20", "Participant71003": "12,00"},
        [entry.replace("naive_mlp.py", "feedback.html") for entry in ENTRIES["Moodle"]],
    ),
    "Brightspace": (
        BRIGHTSPACE,
        {"#0300001": "18", "#0300002": "20"},
        [entry.replace("naive_mlp.py", "feedback.html") for entry in ENTRIES["Brightspace"]],
    ),
}
COLUMNS = {"Canvas": (1, 5), "Moodle": (0, 4), "Brightspace": (0, 2)}


@pytest.mark.slow
@pytest.mark.parametrize("platform", TRIPS)
def test_a_download_then_a_late_upload_go_back_to_the_platform(platform, tmp_path):
    export, expected, names = TRIPS[platform]
    one, deux = ENTRIES[platform]
    files = {"first.zip": zipped({one: WORK[90]}), f"later/{deux}": RIGHT, "export.csv": export}
    write(tmp_path, files)
    options = ["--gradebook", "export.csv", "--column", "Lab 1"]
    said = mlp_lab("grade", "first.zip", "--out", "out", *options, cwd=tmp_path)
    assert f"from {platform}" in said and "Deux" in said.partition("Handed in nothing")[2]
    mlp_lab("grade", "later", "--out", "out", cwd=tmp_path)

    _header, *rows = csv.reader(io.StringIO((tmp_path / "out/gradebook.csv").read_text("utf-8")))
    id, grade = COLUMNS[platform]
    assert {row[id]: row[grade] for row in rows} == expected
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        assert sorted(archive.namelist()) == sorted(names)
        assert "90" in archive.read(names[0]).decode()
        assert archive.read(names[0]).startswith(b"#" if platform == "Canvas" else b"<")


def test_a_gradescope_group_gets_its_mark_in_a_canvas_export(tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :sid: '0300001'\n  - :sid: '0300003'\n"
    download = {"submission_metadata.yml": metadata, "submission_1/naive_mlp.py": WORK[60]}
    write(tmp_path, {"class.zip": zipped(download), "export.csv": CANVAS})
    options = ["--gradebook", "export.csv", "--column", "7001"]
    mlp_lab("grade", "class.zip", "--out", "out", *options, cwd=tmp_path)
    assert (tmp_path / "out/gradebook.csv").read_text().splitlines()[1:] == [
        '"One, Student",41001,0300001,sone001,A00,12',
        '"Absent, Ann",41003,0300003,aabs003,A00,12',
    ]
    assert not (tmp_path / "out/feedback.zip").exists()


MATHS, _, NETWORK = RIGHT.partition("class NaiveMLP")
SPLIT = f"from maths import *\nclass NaiveMLP{NETWORK}"
UUID = "3f2b8c1e-1111-4222-8333-44445555666"


def plain(pattern, count=12):
    totals = [[*WORK][n % 3] for n in range(count)]
    names = [pattern.format(n=f"{n:02}", section=n % 2) for n in range(count)]
    return totals, {name: WORK[total] for name, total in zip(names, totals)}


# The totals of each class's rows, and its files.
CLASSES = {
    "course code and student number": plain("csi_4506_3000{n}_lab1.py"),
    "term and lab before the name": plain("2026-10 - Lab 1 - Student {n}.py"),
    "one wrapping folder": plain("lab1/student{n}.py"),
    "a folder for each section": plain("B0{section}/student{n}.py", 24),
    "a zip alone in a folder": ([*WORK] * 4, {"class.zip": zipped(plain("student{n}.py")[1])}),
    "a Canvas group graded one by one": (
        [100, 100, 60],
        {
            "onestudent_41001_9001_naive_mlp.py": SPLIT,
            "onestudent_41001_9002_maths.py": MATHS,
            "twostudent_41002_9001_naive_mlp.py": SPLIT,
            "twostudent_41002_9002_maths.py": MATHS,
            "threestudent_41003_9003_naive_mlp.py": WORK[60],
        },
    ),
    "anonymous and late on Canvas": (
        [100, 90, 60],
        {
            "anon_Ab3xZ_9003_naive_mlp.py": WORK[60],
            "anon_Cd4yW_9013_naive_mlp.py": WORK[90],
            "LATE_anon_Qq7Rt_9004_naive_mlp.py": SPLIT,
            "LATE_anon_Qq7Rt_9005_maths.py": MATHS,
        },
    ),
    "a ninth upload on Canvas": (
        [100, 60],
        {
            f"onestudent_41001_9001_naive_mlp-{UUID}6.py": SPLIT,
            f"onestudent_41001_9002_maths-{UUID}7.py": MATHS,
            "twostudent_41002_9003_naive_mlp.py": WORK[60],
        },
    ),
}


@pytest.mark.parametrize("name", CLASSES)
def test_an_awkward_class_gets_its_rows(name, tmp_path):
    totals, files = CLASSES[name]
    assert [each.flags for each in opened(tmp_path, files).students] == [{}] * len(totals)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSES)
def test_an_awkward_class_gets_its_totals(name, tmp_path):
    totals, files = CLASSES[name]
    mlp_lab("grade", write(tmp_path / "class", files), "--out", tmp_path / "out")
    rows = gradebook(tmp_path / "out").values()
    assert sorted(float(row["total"]) for row in rows) == sorted(totals)
    assert {row["status"] for row in rows} <= {"ok", "late"}

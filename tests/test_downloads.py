"""From each platform's download, zipped or unpacked, to grades.csv."""

import pytest
from helpers import RIGHT, gradebook, mlp_lab, naive, write
from mlp_lab.classroom.platforms.downloads import moment
from mlp_lab.classroom.platforms.roster import read_class
from uploads import zipped

NINETY = naive(sigmoid="pass")
METADATA = """\
---
submission_21:
  :submitters:
  - :name: Student One
    :sid: '0301'
    :email: one@example.edu
  - :name: !binary w4l0dWRpYW50ZSBEZXV4
    :sid:
    :email: two@example.edu
  :created_at: 2026-01-15 18:04:05.000000000 Z
...
submission_22:
  :submitters:
  - {":name": Student One, ":sid": 0301, ":email": one@example.edu}
  :created_at: 2026-01-14 09:00:00.000000000 Z
submission_23:
  :submitters:
  - {":name": Student Three, ":sid": 0303, ":email": three@example.edu}
  :created_at: 2026-01-14 09:00:00.000000000 -05:00
"""
# For each platform: its files, then each row's name, platform id, total and status.
DOWNLOADS = {
    "Gradescope": (
        {
            "assignment_1_export/submission_metadata.yml": METADATA,
            "assignment_1_export/submission_21/naive_mlp.py": NINETY,
            "assignment_1_export/submission_22/naive_mlp.py": RIGHT,
            "assignment_1_export/submission_24/naive_mlp.py": RIGHT,
        },
        {
            ("Student One", "21", "90", "ok"),
            ("Étudiante Deux", "21", "90", "ok"),
            ("Student Three", "23", "0", "no_work"),
            ("", "", "100", "unplaced"),
        },
    ),
    "Canvas": (
        {
            "onestudent_41001_9000001_naive_mlp.py": RIGHT,
            "onestudent_41001_9000005_naive_mlp-1.py": NINETY,
            "deuxétudiante_LATE_41002_9000002_lab1.zip": zipped({"a.py": RIGHT}),
            "group_7_41003_9000006_naive_mlp.py": naive(sigmoid="import maths\nreturn maths.f(z)"),
            "group_7_41003_9000007_maths-2.py": "from scipy.special import expit as f",
            "anon_Ab3xZ_9000003_naive_mlp.py": RIGHT,
            "fourstudent_41004_text.html": "<p>Hello</p>",
            "stray.py": RIGHT,
        },
        {
            ("onestudent", "41001", "90", "ok"),
            ("deuxétudiante", "41002", "100", "ok"),
            ("group_7", "41003", "100", "ok"),
            ("anon", "Ab3xZ", "100", "ok"),
            ("fourstudent", "41004", "0", "no_work"),
            ("", "", "100", "unplaced"),
        },
    ),
    "Brightspace": (
        {
            "51001-62001 - Student One - Jan 15, 2026 930 AM/naive_mlp.py": RIGHT,
            "51001-62001 - Student One - Jan 15, 2026 1104 PM - naive_mlp - 2.py": NINETY,
            "51002-62001 - Student Two - January 15, 2026 120 AM/naive_mlp.py": NINETY,
            "51002-62001 - Student Two - January 15, 2026 1245 AM/naive_mlp.py": RIGHT,
            "51003-62001 - Student Two - 15 janv. 2026 14 h 05/naive_mlp.py": RIGHT,
            "51004-62001 - Student Four - someday/naive_mlp.py": RIGHT,
            "51005-62001 - Student Five - Jan 15, 2026 930 AM/naive_mlp.py": RIGHT,
            "51005-62001 - Student Five - Jan 15, 2026 931 AM/report.pdf": "",
            "index.html": "",
        },
        {
            ("Student One", "51001-62001", "90", "ok"),
            ("Student Two", "51002-62001", "90", "namesake"),
            ("Student Two", "51003-62001", "100", "namesake"),
            ("Student Four", "51004-62001", "100", "undated"),
            ("Student Five", "51005-62001", "0", "no_work partial"),
        },
    ),
    "Moodle": (
        {
            "Student One_71001_assignsubmission_file/naive_mlp.py": RIGHT,
            "Student One_71001_assignsubmission_onlinetext/onlinetext.html": "",
            "Étudiante Deux_71002_assignsubmission_file_/naive_mlp.py": NINETY,
            "Participant_71003_assignsubmission_file_naive_mlp.py": RIGHT,
            "Participant_71004_assignsubmission_file/naive_mlp.py": NINETY,
        },
        {
            ("Student One", "71001", "100", "ok"),
            ("Étudiante Deux", "71002", "90", "ok"),
            ("Participant", "71003", "100", "ok"),
            ("Participant", "71004", "90", "ok"),
        },
    ),
}
IMPORT_IDS = {
    "Gradescope": ("student_id", "0301"),
    "Canvas": ("ID", "41001"),
    "Brightspace": ("name", "Student One"),
    "Moodle": ("Identifier", "Participant 71001"),
}


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("form", ["download", "download.zip"])
def test_download_to_gradebook(platform, form, tmp_path):
    files, expected = DOWNLOADS[platform]
    write(tmp_path / "download", files)
    write(tmp_path, {"download.zip": zipped(files | {"__MACOSX/._a": ""})})
    assert f"from {platform}" in mlp_lab("grade", tmp_path / form, "--out", tmp_path / "out")
    rows = gradebook(tmp_path / "out").values()
    found = [(row["name"], row["platform_id"], row["total"], row["status"]) for row in rows]
    assert sorted(found) == sorted(expected)
    column, id = IMPORT_IDS[platform]
    assert id in [row[column] for row in rows]


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("Jan 15, 2026 120 AM", "2026-01-15 01:20"),
        ("Sep 5, 2026 1205 AM", "2026-09-05 00:05"),
        ("February 5, 2026 1205 PM", "2026-02-05 12:05"),
        ("5 févr. 2026 2130", "2026-02-05 21:30"),
        ("01-02-2026 930 AM", "None"),
    ],
)
def test_dates(date, expected):
    assert str(moment(date))[:16] == expected


def test_a_folder_of_downloads_is_read_section_by_section(tmp_path):
    sections = {f"{n}.zip": zipped({f"student_4100{n}_900{n}_a.py": ""}) for n in (1, 2)}
    platform, students = read_class(write(tmp_path, sections))
    assert (platform, [student.identity["ID"] for student in students]) == (
        "Canvas",
        ["41001", "41002"],
    )


def test_numbers_in_plain_names_do_not_make_a_download(tmp_path):
    platform, students = read_class(write(tmp_path, {f"lab_1_2026_{n}.py": "" for n in "ab"}))
    assert (platform, len(students)) == (None, 2)


def test_a_plain_class_merges_and_drops_nobody(tmp_path):
    files = {"class/a.py": "", "class/A.zip": "", "class/b.c/work.py": "", "class/empty/": ""}
    write(tmp_path, {"class.zip": zipped(files)})
    platform, students = read_class(tmp_path / "class.zip")
    found = {student.submission: [*student.doubts] for student in students}
    assert (platform, found) == (
        None,
        {"A": ["namesake"], "a~2": ["namesake"], "b.c": [], "empty": []},
    )

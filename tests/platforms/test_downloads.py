"""Each platform's download: its students, their uploads, and their rows in later runs."""

import pytest
from click import ClickException
from mlp_lab.platforms.dates import moment
from sample_downloads import authors, helper, opened, rows_after, tarred, work, zipped

UUID = "3f2b8c1e-1111-4222-8333-444455556666"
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
  :results: {tests: [&1 {name: sigmoid}]}
  :created_at: 2026-01-15 18:04:05.123456000 Z
...
submission_22:
  :submitters:
  - {":name": Student One, ":sid": 0301, ":email": one@example.edu}
  :created_at: 2026-01-14 09:00:00.000000000 Z
  :history: [*1]
submission_23:
  :submitters:
  - {":name": Student Three, ":sid": 0303, ":email": three@example.edu}
  :created_at: 2026-01-14 09:00:00.000000000 -05:00
"""
# For each platform: its files, then its rows.
DOWNLOADS = {
    "Gradescope": (
        {
            "assignment_1_export/submission_metadata.yml": METADATA,
            "assignment_1_export/submission_21/naive_mlp.py": work("pair"),
            "assignment_1_export/submission_22/naive_mlp.py": work("one"),
            "assignment_1_export/submission_24/naive_mlp.py": work("who"),
        },
        {
            "Student One_0301": "pair",
            "Étudiante Deux_21": "pair",
            "Student Three_0303": "",
            "submission_24": "who unplaced",
        },
    ),
    "Canvas": (
        {
            "onestudent_41001_9000001_naive_mlp.py": work("draft"),
            "onestudent_41001_9000005_naive_mlp-1.py": work("one"),
            "deuxétudiante_LATE_41002_9000002_lab1.zip": zipped({"a.py": work("deux")}),
            f"group_7_41003_9000006_naive_mlp-{UUID}.py": work("seven"),
            "group_7_41003_9000007_maths-2.py": helper("seven"),
            "LATE_anon_Ab3xZ_9000003_naive_mlp.py": work("anon"),
            "fourstudent_41004_text.html": "<p>Hello</p>",
            "stray.py": work("who"),
        },
        {
            "onestudent_41001": "one",
            "deuxétudiante_41002": "deux",
            "group_7_41003": "seven",
            "anon_Ab3xZ": "anon",
            "fourstudent_41004": "",
            "stray": "who unplaced",
        },
    ),
    "Brightspace": (
        {
            "51001-62001 - Student One - Jan 15, 2026 930 AM/naive_mlp.py": work("draft"),
            "51001-62001 - Student One - Jan 15, 2026 1104 PM - naive_mlp - 2.py": work("one"),
            "51002-62001 - Student Two - January 15, 2026 120 AM/naive_mlp.py": work("two"),
            "51002-62001 - Student Two - January 15, 2026 1245 AM/naive_mlp.py": work("draft"),
            "51003-62001 - Student Two - 15 janv. 2026 14 h 05/naive_mlp.py": work("other"),
            "51004-62001 - Student Four - someday/naive_mlp.py": work("four"),
            "51005-62001 - Team A - Ann Lee - Jan 15, 2026 930 AM/naive_mlp.py": work("draft"),
            "51005-62001 - Team A - Bob Roy - Jan 15, 2026 931 AM/naive_mlp.py": work("team"),
            "index.html": "",
        },
        {
            "Student One_51001-62001": "one",
            "Student Two_51002-62001": "two",
            "Student Two_51003-62001": "other",
            "Student Four_51004-62001": "four ambiguous",
            "Team A_51005-62001": "team",
        },
    ),
    "Moodle": (
        {
            "Student One_71001_assignsubmission_file/naive_mlp.py": work("one"),
            "Student One_71001_assignsubmission_onlinetext/onlinetext.html": "",
            "Étudiante Deux_71002_assignsubmission_file_/naive_mlp.py": work("deux"),
            "Participant_71003_assignsubmission_file_naive_mlp.py": work("three"),
            "Participant_71004_assignsubmission_file/naive_mlp.py": work("four"),
        },
        {
            "Student One_71001": "one",
            "Étudiante Deux_71002": "deux",
            "Participant_71003": "three",
            "Participant_71004": "four",
        },
    ),
    "Blackboard": (
        {
            "Lab 1_sone001_attempt_2026-01-15-18-04-05_naive_mlp.py": work("one"),
            "Lab 1_sone001_attempt_2026-01-15-18-04-05.txt": "Name: Student One",
            "Lab 1_sone001_attempt_2026-01-14-18-04-05_naive_mlp.py": work("draft"),
            "Lab 1_stwo002_attempt_2026-01-15-09-00-00_naive_mlp.py": work("two"),
        },
        {"sone001": "one", "stwo002": "two"},
    ),
}


def students_of(tmp_path, platform):
    students = opened(tmp_path, DOWNLOADS[platform][0]).students
    return {student.submission: student for student in students}


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize(
    "wrap",
    [
        dict,
        lambda files: zipped(files | {"__MACOSX/._a": ""}),
        lambda files: tarred({"Winter term/download.zip": zipped(files)}),
    ],
)
def test_a_download_gives_its_rows(platform, wrap, tmp_path):
    files, expected = DOWNLOADS[platform]
    download = opened(tmp_path, wrap(files))
    assert rows_after(tmp_path, wrap(files)) == expected
    assert {student.platform for student in download.students} - {""} == {platform}
    assert not download.notices


@pytest.mark.parametrize("platform", ["Canvas", "Brightspace", "Moodle", "Blackboard"])
def test_one_late_entry_gets_its_row(platform, tmp_path):
    files, expected = DOWNLOADS[platform]
    for name in files.keys() - {"index.html"}:
        if not name.endswith((".txt", ".html", "maths-2.py")):  # these are not the whole upload
            assert rows_after(tmp_path, files, {name: files[name]}) == expected


def test_sections_may_come_from_different_platforms(tmp_path):
    found = rows_after(tmp_path, {f"{n}.zip": zipped(DOWNLOADS[n][0]) for n in DOWNLOADS})
    assert found == {k: v for _, each in DOWNLOADS.values() for k, v in each.items()}


@pytest.mark.parametrize(
    "own",
    [
        "x_broy_attempt_2027-02-11-10-00-00_a.py",
        "Ann Lee_71001_assignsubmission_file_a.py",
        "41001_9001_a.py",
        "x_41001_9999_a.py",
        "1-2 - Ann Lee - Feb 1, 2027 930 AM - a.py",
    ],
)
@pytest.mark.parametrize(
    ("start", "row"),
    [
        ("roybob_LATE_412_9002_", "roybob_412"),
        ("Bob Roy_71002_assignsubmission_file_", "Bob Roy_71002"),
        ("51-62 - Bob Roy - Feb 14, 2027 930 AM - ", "Bob Roy_51-62"),
        ("Lab 1_bob_roy_attempt_2027-02-14-10-00-00_", "bob_roy"),
    ],
)
def test_what_a_student_calls_their_file_never_says_whose_it_is(start, row, own, tmp_path):
    assert rows_after(tmp_path, {start + own: work("bob")}) == {row: "bob"}


def test_a_canvas_name_keeps_its_combining_marks(tmp_path):
    files = {f"{name}_4100{n}_900{n}_a.py": work("x") for n, name in enumerate(["शर्माराम", "ọ̀ṣun"])}
    students = opened(tmp_path, files).students
    assert [each.platform for each in students if each.feedback] == ["Canvas"] * 2


def test_a_title_and_a_username_on_blackboard_may_hold_underscores(tmp_path):
    def entry(who):
        return {f"Lab_1_{who}_attempt_2027-02-10-10-00-00_a.py": work(who)}

    found = rows_after(tmp_path, entry("ann_lee") | entry("bob_lee"), entry("ann_roy"))
    assert found == {who: who for who in ("ann_lee", "bob_lee", "ann_roy")}


def test_every_upload_is_kept_with_its_time(tmp_path):
    uploads = students_of(tmp_path, "Brightspace")["Student Two_51002-62001"].uploads
    assert [(authors(each), str(each.time)) for each in uploads] == [
        ("draft", "2026-01-15 00:45:00"),
        ("two", "2026-01-15 01:20:00"),
    ]
    students = students_of(tmp_path, "Gradescope")
    times = [str(upload.time) for upload in students["Student One_0301"].uploads]
    assert times == ["2026-01-14 09:00:00+00:00", "2026-01-15 18:04:05+00:00"]
    assert students["Student One_0301"].group == students["Étudiante Deux_21"].group != ""


def test_canvas_marks_late_work_and_gives_files_their_names_back(tmp_path):
    students = students_of(tmp_path, "Canvas")
    late = {key for key, student in students.items() if student.uploads[0].late}
    assert late == {"deuxétudiante_41002", "anon_Ab3xZ"}
    names = [entry.name for entry in students["group_7_41003"].uploads[0].entries]
    assert names == ["naive_mlp.py", "maths.py"]


def test_two_canvas_downloads_may_share_a_folder(tmp_path):
    files = {"ann_41001_9001_a.py": work("draft"), "ann_41001_9005_a.py": work("ann")}
    assert rows_after(tmp_path, files | {"bob_41002_9002_a.py": work("bob")}) == {
        "ann_41001": "ann",
        "bob_41002": "bob",
    }


def test_a_canvas_group_graded_one_by_one_has_a_row_for_each_member(tmp_path):
    files = {f"{who}_9001_naive_mlp.py": work("pair") for who in ("ann_41001", "bob_41002")}
    files |= {"cyd_41003_9003_naive_mlp.py": work("cyd")}
    download = opened(tmp_path, files)
    assert rows_after(tmp_path, files) == {
        "ann_41001": "pair",
        "bob_41002": "pair",
        "cyd_41003": "cyd",
    }
    assert [student.group for student in download.students] == ["9001", "9001", ""]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("team7_41001_9001_naive_mlp.py", "team7_41002_9005_naive_mlp.py"),
        (
            "51001-62001 - Ann Lee - Jan 15, 2026 930 AM/naive_mlp.py",
            "51001-62001 - Bob Roy - Jan 16, 2026 930 AM/naive_mlp.py",
        ),
    ],
)
def test_a_group_that_resubmits_under_another_name_is_one_group(first, second, tmp_path):
    draft, final = {first: work("draft")}, {second: work("final")}
    for downloads in ([draft | final], [draft, final], [final, draft]):
        assert [*rows_after(tmp_path, *downloads).values()] == ["final"]


@pytest.mark.parametrize("name", ["Student One.py", "one_student_lab1.py", "41001.py"])
def test_work_sent_by_email_joins_its_owners_row(name, tmp_path):
    files, expected = DOWNLOADS["Canvas"]
    emailed = {name: work("emailed")}
    assert rows_after(tmp_path, files, emailed) == expected | {"onestudent_41001": "emailed"}
    assert rows_after(tmp_path, emailed, files) == expected


def test_a_moodle_groups_number_is_not_given_as_a_participants(tmp_path):
    one = students_of(tmp_path, "Moodle")["Student One_71001"]
    assert one.identity["Identifier"] == "Participant 71001"
    names = ["Team A_12", "Les Neurones_13", "Default group"]
    files = {f"{name}_assignsubmission_file/naive_mlp.py": work("team") for name in names}
    students = opened(tmp_path, files).students
    assert sorted(student.submission for student in students) == sorted(names)
    assert not any("Identifier" in student.identity for student in students)


def test_the_platform_can_be_named(tmp_path):
    files = {f"kim_4100_900{n}_{name}.py": work("kim") for n, name in enumerate(["xor", "circles"])}
    unsure = opened(tmp_path, files)
    assert len(unsure.students) == 2 and "--platform canvas" in str(unsure.notices[0])
    assert rows_after(tmp_path, files, platform="canvas") == {"kim_4100": "kim"}
    plain = rows_after(tmp_path, {"annlee_41001_9001_a.py": work("ann")}, platform="none")
    assert plain == {"annlee_41001_9001_a": "ann"}
    with pytest.raises(ClickException, match="Nothing in .* moodle"):
        opened(tmp_path, files, "moodle")


@pytest.mark.parametrize("text", ["a: [", "- 1", "submission_1: 2"])
def test_damaged_metadata_is_refused(text, tmp_path):
    with pytest.raises(ClickException, match="submission_metadata.yml is damaged"):
        opened(tmp_path, {"submission_metadata.yml": text, "submission_1/a.py": work("ann")})


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("Jan 15, 2026 120 AM", "2026-01-15 01:20"),
        ("Sep 5, 2026 1205 AM", "2026-09-05 00:05"),
        ("February 5, 2026 1205 PM", "2026-02-05 12:05"),
        ("Sept. 5, 2026 9_30 p.m.", "2026-09-05 21:30"),
        ("5 févr. 2026 2130", "2026-02-05 21:30"),
        ("1er août 2026 à 9 h 05", "2026-08-01 09:05"),
        ("Thursday, 15 January 2026, 9:30\u202fPM", "2026-01-15 21:30"),
        ("mar. 13 janvier 2026, 21:30", "2026-01-13 21:30"),
        ("Extension granted until: Monday, 19 January 2026, 11:59 PM", "2026-01-19 23:59"),
        ("2026-01-15 21:30", "2026-01-15 21:30"),
        ("01-02-2026 930 AM", "None"),
        ("Feb 30, 2026 930 AM", "None"),
        ("-", "None"),
    ],
)
def test_dates(date, expected):
    assert str(moment(date))[:16] == expected

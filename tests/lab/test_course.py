"""course.toml, and the deadline on Gradescope."""

import json
from datetime import datetime

import pytest
from mlp_lab.grading.transcript import on_written
from mlp_lab.lab.course import Course
from mlp_lab.lab.course_file import read_course
from mlp_lab.lab.loading import LabError, load
from mlp_lab.otter.deadline import lateness

LAB = load("naive-mlp")
WHOLE = """title = { en = "Lab 1", fr = "Labo 1, été" }
due = 2027-02-12T23:59:00-05:00
late_percent_per_day = 10
out_of = 20
imports = ["yaml"]

[points]
param_tags = 0
train = 55

[extensions]
"Zoé Un" = 2027-02-15T23:59:00-05:00
"""


@pytest.fixture
def course(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_bytes(text.encode(encoding))
        return read_course(tmp_path / "course.toml", LAB)

    return saved


def test_it_sets_the_labs_title_imports_and_points(course):
    lab = LAB.under(course(WHOLE))
    assert (lab.course.title["fr"], lab.imports, lab.given) == (
        "Labo 1, été",
        ("yaml",),
        ["param_tags"],
    )
    assert [question.points for question in lab.questions] == [10, 15, 20, 0, 55]
    assert LAB.points == 100


def test_functions_keep_their_shares(course):
    before = [part.points for part in LAB.questions[3].parts]
    lab = LAB.under(course("[points]\nparam_tags = 30"))
    assert [part.points / 2 for part in lab.questions[3].parts] == pytest.approx(before)


def test_an_empty_file_changes_nothing(course):
    assert course("") == Course()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_the_same_as_windows_saves_it(course, encoding):
    assert course(WHOLE.replace("\n", "\r\n"), encoding) == course(WHOLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("outof = 20", "`outof` is no setting"),
        ("out_of = 0", "`out_of` must be more than 0"),
        ('out_of = "20"', "`out_of` must be a number"),
        ("out_of = nan", "`out_of` must be a number"),
        ("out_of = 12,5", "out_of = 12,5"),
        ("late_percent_per_day = 110", "from 0 to 100"),
        ("due = 2027-02-12", "`due` must be a date, a time and a zone"),
        ("due = 2027-02-12T23:59:00", "`due` must be a date, a time and a zone"),
        ('title = { de = "x" }', "`title` must be"),
        ('imports = "yaml"', "`imports` must be a list"),
        ('imports = ["scikit-learn"]', "as an import statement does"),
        ('imports = ["no_such_package"]', "not installed"),
        ('timezone = "Ottawa"', "`timezone` must name a time zone"),
        ("group_size = 0", "`group_size` must be a whole number"),
        ('groups = ["Ann", "Bob"]', "`groups` must list the names or ids in each group"),
        ("[written]\ntrain = 5", "another name for `train`"),
        ("[written]\nTotal = 5", "another name for `Total`"),
        ("[written]\n_get_param = 5", "another name for `_get_param`"),
        ("[written]\nreport = 0", "`written.report` must be more than 0"),
        ("points = 20", "`points` must be a table"),
        ("[points]\nfit = 5", "no question `fit`"),
        ("[points]\ntrain = -5", "`points.train` must be a number"),
        ("[points]\nout_of = 20", "`out_of` must come before"),
        ("[points]\nsigmoid=0\nbce_loss=0\nforward=0\nparam_tags=0\ntrain=0", "every question"),
        ("[extensions]\nann = 3", "`extensions.ann` must be a date"),
    ],
)
def test_a_wrong_key_or_value_is_named(course, text, cause):
    with pytest.raises(LabError) as error:
        course(text)
    assert cause in str(error.value)


def test_final_marks_are_rounded_to_two_decimals_with_halves_up():
    assert LAB.under(Course(out_of=20)).final_mark(80.625) == 16.13
    assert (
        LAB.under(Course(out_of=10, late_percent_per_day=15)).final_mark(77.5, days_late=1) == 6.59
    )
    assert LAB.under(Course(late_percent_per_day=15)).final_mark(100, days_late=7) == 0


def due(day):
    return {"due_date": f"2027-02-{day}T20:59:00.000000-08:00"}


@pytest.mark.parametrize(
    ("metadata", "days"),
    [
        ({}, 2),
        ({"assignment": due(13)}, 1),
        ({"assignment": due(10), "users": [{"name": "A", "assignment": due(14)}]}, 0),
        (
            {"assignment": due(10), "users": [{"name": "A"}, {"name": "B", "assignment": due(13)}]},
            1,
        ),
        ({"assignment": due(10), "users": [{"name": "Un, Zoe", "sid": None}]}, 0),
        ({"created_at": "2027-02-13T04:59:00Z"}, 0),
        ({"created_at": None}, 0),
    ],
)
def test_gradescope_counts_from_the_students_own_due_date(course, tmp_path, metadata, days):
    path = tmp_path / "submission_metadata.json"
    path.write_text(json.dumps({"created_at": "2027-02-14T10:04:05.123456-08:00"} | metadata))
    assert lateness(path, course(WHOLE))[0] == days


def test_the_due_date_that_gradescope_shows_is_kept_for_its_export(tmp_path):
    path = tmp_path / "submission_metadata.json"
    path.write_text(json.dumps({"assignment": due(10), "users": [{"assignment": due(14)}]}))
    assert lateness(path, Course()) == (0, "2027-02-14T20:59:00-08:00")


def test_written_questions_take_their_share_of_the_mark(course):
    settings = course("out_of = 20\n[written]\nreport = 25")
    lab = LAB.under(settings)
    assert (lab.final_mark(100), lab.full_mark) == (16, 20)
    assert "worth 16 of the final 20" in str(on_written(lab))


def test_otter_grade_gives_no_metadata_and_so_no_penalty(tmp_path):
    (tmp_path / "empty.json").touch()
    long_ago = datetime.fromisoformat("2000-01-01T00:00:00+00:00")
    course = Course(due=long_ago, late_percent_per_day=10)
    assert lateness(tmp_path / "empty.json", course) == (0, "")

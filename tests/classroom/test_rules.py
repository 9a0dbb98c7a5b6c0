"""Terms of several runs, under the rules that keep a class's marks right."""

from itertools import permutations

import pytest
from helpers import write
from mlp_lab.grading import scoring
from term import EXPORT, POLICY, Term, brightspace, work

WORK = {100: work(), 90: work(sigmoid=0), 80: work(forward=0), 60: work(train=0)}
CANVAS = (
    "Student,ID,Section,Lab 1 (7001)\n    Points Possible,,,100\n"
    '"Lee, Ann",41001,A,\n"Roy, Bob",41002,A,\n'
)
MOODLE_ANN = "Ann Lee_71001_assignsubmission_file/naive_mlp.py"
FRIDAY, SUNDAY = "Friday, 12 February 2027, 9:30 PM", "Sunday, 14 February 2027, 10:05 PM"


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


def ann(when="Feb 12, 2027 930 AM"):
    return brightspace(51001, "Ann Lee", when)


def worksheet(time, status="Submitted for grading", due="-", number=71001):
    return (
        "Identifier,Full name,Status,Due date,Grade,Maximum Grade,Last modified (submission)\n"
        f'Participant {number},Ann Lee,"{status}","{due}",,100,"{time}"\n'
    )


def gradescope(score, results="{}"):
    metadata = (
        "submission_1:\n  :submitters: [{':name': Ann Lee, ':email': a@example.edu}]\n"
        f"  :created_at: 2027-02-14 18:00:00.000000000 Z\n  :score: {score}\n  :results: {results}"
    )
    return {"submission_metadata.yml": metadata, "submission_1/naive_mlp.py": WORK[100]}


# Uploads only accumulate.


@pytest.mark.parametrize(
    "names",
    [("leeann_41001_9001_a.py", "leeann_41001_9050_a.py"), (ann(), ann("Feb 13, 2027 930 AM"))],
)
@pytest.mark.parametrize("order", [(0, 1, 0), (1, 0)])
def test_dated_downloads_may_come_in_any_order(term, names, order):
    for n in order:
        term.grade({names[n]: WORK[[100, 60][n]]})
    assert [*term.column("total").values()] == ["60"]


@pytest.mark.parametrize("name", ["Ann Lee.py", MOODLE_ANN])
def test_an_undated_upload_seen_before_never_displaces_a_later_one(term, name):
    printed = [term.grade({name: WORK[total]}) for total in (60, 100, 60)]
    assert term.result() == ("100", "ok")
    assert "60 → 100 (another upload counts)" in printed[1]
    assert "A later upload is already here" in printed[2]


def test_emailed_work_joins_its_row_whichever_comes_first(tmp_path, monkeypatch):
    downloads = [{ann(): WORK[60]}, {"0301.py": WORK[90]}]
    for n, order in enumerate(permutations(downloads)):
        term = Term(write(tmp_path / str(n), {}), monkeypatch)
        for download in order:
            term.grade(download, *term.export(EXPORT), *term.course(POLICY))
        assert (term.result(), term.imported()) == (("90", "late"), {"#0301": "90"})


def test_two_undated_uploads_of_one_run_are_flagged(term):
    term.grade({f"first/{MOODLE_ANN}": WORK[60], f"second/{MOODLE_ANN}": WORK[100]})
    assert term.result()[1] == "ambiguous"


def active(*submissions):
    """An export from Gradescope. Each submission is its day in February, total and members."""
    files = {f"submission_{day}/naive_mlp.py": WORK[total] for day, total, *_ in submissions}
    files["submission_metadata.yml"] = "".join(
        f"submission_{day}:\n  :created_at: 2027-02-{day} 10:00:00 Z\n"
        f"  :submitters: {[{':name': name, ':email': f'{name}@x.ca'} for name in names]}\n"
        for day, _total, *names in submissions
    )
    return files


def test_an_upload_that_gradescope_no_longer_shows_as_active_is_flagged(term):
    earlier, later = active((11, 100, "Ann")), active((12, 60, "Ann"))
    for export, status in [(later, "ok"), (earlier, "ambiguous"), (later, "ok")]:
        term.grade(export)
        assert term.result("Ann") == ("60", status)
    term.override("Ann #2,remove,,")
    term.grade(earlier)
    assert term.result("Ann") == ("100", "ok")


@pytest.mark.parametrize("own", [[], [(10, 60, "Bob")]])
def test_a_member_who_was_taken_off_a_submission_is_flagged(term, own):
    term.grade(active((11, 100, "Ann", "Bob")))
    term.grade(active((11, 100, "Ann", "Cy"), *own))
    assert term.by_name("status") == {"Ann": "ok", "Bob": "ambiguous", "Cy": "ok"}


def test_a_moodle_upload_that_the_worksheet_does_not_date_is_flagged(term):
    term.grade({MOODLE_ANN: WORK[100]}, *term.export(worksheet(FRIDAY)))
    term.grade({MOODLE_ANN: WORK[60]})
    assert term.result() == ("60", "ambiguous")
    term.grade(None, *term.export(worksheet(FRIDAY.replace("9:30", "8:30"))))
    assert term.result() == ("100", "ok")


def test_a_resubmission_takes_the_place_of_an_upload_that_is_no_later(term):
    for n, total in enumerate([100, 90]):
        term.grade({f"leeann_41001_900{n}_a.py": WORK[total]}, *term.course(POLICY))
    assert term.result("leeann") == ("90", "ok")
    assert "Upload 2 counts: it replaced" in term.page("leeann_41001")


def test_the_days_of_a_resubmission_are_not_escaped_through_the_upload_that_it_replaced(term):
    for n in (1, 2):
        term.grade({f"leeann_LATE_41001_900{n}_a.py": work(n=n)}, *term.course(POLICY))
    term.override("Ann Lee,late,3,")
    term.grade()
    assert term.result("leeann") == ("70", "ok")


def test_a_line_beside_a_removal_is_for_the_upload_that_is_left(term):
    for total in (60, 100):
        term.grade({"Ann Lee.py": WORK[total]})
    term.override("Ann Lee,train,10,", "Ann Lee #2,remove,,")
    term.grade()
    assert term.result() == ("70", "ok")


# Nothing that a student chooses says whose work it is, or when it came.


def test_a_file_named_after_a_classmate_leaves_her_mark_alone(term):
    term.grade({"Ann Lee.py": WORK[100], "Bob Roy.py": WORK[100]})
    term.grade({"Dee Fox.py": WORK[90], "Max Orr/Ann Lee.py": WORK[60]})
    assert (term.result(), term.result("Max")) == (("100", "ok"), ("60", "ok"))


def test_a_files_name_does_not_remove_its_lateness(term):
    his = "roybob_LATE_41002_9002_x_broy_attempt_2027-02-11-10-00-00_a.py"
    term.grade({his: WORK[100]}, *term.course(POLICY), *term.export(CANVAS))
    assert term.result("Bob") == ("100", "late")


def test_usernames_that_end_alike_are_two_students(term):
    entry = "Lab 1_{}_attempt_2027-02-10-10-00-00_a.py"
    term.grade({entry.format("ann_lee"): WORK[60], entry.format("bob_lee"): WORK[100]})
    assert term.column("total") == {"ann_lee": "60", "bob_lee": "100"}


@pytest.mark.parametrize("has_receipts", [True, False])
def test_usernames_that_start_alike_keep_their_start(term, has_receipts):
    entry, usernames = "Lab_1_{}_attempt_2027-02-10-10-00-00", ["a_lee", "a_wu"]
    files = {f"{entry.format(name)}_a.py": WORK[60] for name in usernames}
    if has_receipts:
        term.grade(files | {f"{entry.format(n)}.txt": f"Name: A B ({n})" for n in usernames})
    else:
        rows = "".join(f"#{name},,#\n" for name in [*usernames, "lee"])
        term.grade(files, *term.export(f"Username,L Points Grade,End-of-Line Indicator\n{rows}"))
    assert [*term.column("total")] == usernames


def test_an_id_line_never_passes_to_another_file_that_names_nobody(term):
    write(term.folder, {"ann/naive_mlp.py": WORK[100], "bob/naive_mlp.py": WORK[60]})
    term.grade(None, "ann/naive_mlp.py", *term.export(EXPORT))
    term.override("naive_mlp,id,0301,")
    term.grade(None, "ann/naive_mlp.py")
    assert "Name this one after its owner" in term.grade(None, "bob/naive_mlp.py", ok=False)
    assert term.imported() == {"#0301": "100"}


# One rule for time.


def test_a_time_is_read_in_the_offset_of_the_students_own_deadline(term):
    course = (
        POLICY.replace("02-12", "03-12") + '[extensions]\n"Ann Lee" = 2027-03-15T23:59:00-04:00'
    )
    term.grade({ann("Mar 15, 2027 1130 PM"): WORK[100]}, *term.course(course))
    assert term.result() == ("100", "ok")


def test_a_time_is_read_in_the_courses_zone(term):
    course = 'due = 2027-03-16T03:59:00Z\nlate_percent_per_day = 10\ntimezone = "America/Toronto"'
    bob = brightspace(51002, "Bob Roy", "Mar 16, 2027 1200 AM")
    term.grade({ann("Mar 15, 2027 1159 PM"): WORK[100], bob: WORK[100]}, *term.course(course))
    assert term.by_name("total") == {"Ann Lee": "100", "Bob Roy": "90"}


def test_a_time_in_the_worksheet_stays_with_the_upload_that_it_was_given_for(term):
    term.grade({MOODLE_ANN: WORK[60]}, *term.course(POLICY), *term.export(worksheet(FRIDAY)))
    late = worksheet(SUNDAY, "Submitted for grading - 1 day 22 hours late")
    term.grade(None, *term.export(late))
    assert term.result() == ("60", "ambiguous")
    term.grade({MOODLE_ANN: WORK[100]})
    assert term.result() == ("80", "ok")
    term.grade({MOODLE_ANN: WORK[60]}, *term.export(worksheet(FRIDAY)))
    assert term.result() == ("80", "ok")


def test_a_new_upload_does_not_take_the_time_in_an_old_worksheet(term):
    term.grade({MOODLE_ANN: WORK[60]}, *term.course(POLICY), *term.export(worksheet(FRIDAY)))
    term.grade({MOODLE_ANN: WORK[100]})
    assert term.result() == ("100", "late")


# The platform's own word stands.


@pytest.mark.parametrize(
    ("export", "result"),
    [
        (worksheet(SUNDAY, due="Monday, 15 February 2027, 11:59 PM"), ("100", "ok")),
        (worksheet(SUNDAY, due="15/02/27"), ("100", "late")),
        (worksheet(SUNDAY, "Submitted - Extension granted until: 15/02/27"), ("100", "late")),
        (worksheet(FRIDAY, "Submitted - 1 day late", "11 February 2027, 11:59 PM"), ("90", "late")),
        (worksheet(FRIDAY, "Submitted - 1 day late"), ("100", "late")),
        (worksheet(SUNDAY), ("80", "late")),
        (worksheet("-", "Submitted - 1 day late"), ("100", "late")),
        (worksheet(FRIDAY, "Draft (not submitted)"), ("100", "ambiguous")),
    ],
)
def test_moodles_own_dates_count_and_a_contradiction_is_flagged(term, export, result):
    term.grade({MOODLE_ANN: WORK[100]}, *term.course(POLICY), *term.export(export))
    assert term.result() == result


@pytest.mark.parametrize(
    ("download", "result"),
    [
        (gradescope(100, "{extra_data: {due: '2027-02-15T20:59:00-08:00'}}"), ("100", "ok")),
        (gradescope(100, "{extra_data: {due: '2027-02-12T20:59:00-08:00'}}"), ("80", "ok")),
        (gradescope(100), ("100", "late")),
        (gradescope(90), ("90", "late")),
        (gradescope(80), ("80", "ok")),
    ],
)
def test_an_extension_on_gradescope_counts_in_its_export(term, download, result):
    term.grade(download, *term.course(POLICY))
    assert term.result() == result


def test_an_exempt_students_grade_is_left_alone(term):
    term.grade({ann(): WORK[90]}, *term.export(EXPORT.replace("Ann,,", "Ann,Exempt,")))
    assert (term.result(), term.imported()) == (("90", "locked"), {})


def test_the_columns_maximum_is_read_however_it_is_spaced(term):
    export = CANVAS.replace("    Points Possible,,,100", "\xa0Points\xa0Possible,,,12.50")
    term.grade({"leeann_41001_9001_a.py": WORK[100]}, *term.export(export))
    assert term.table("gradebook.csv")[1][-1] == "12.5"


@pytest.mark.parametrize(
    ("upload", "export", "cause"),
    [
        (ann(), "OrgDefinedId,L Points Grade,End-of-Line Indicator\n#0301,,#", "has no names"),
        (MOODLE_ANN, worksheet(""), "gives no time"),
        (MOODLE_ANN, EXPORT, "in its grading worksheet"),
    ],
)
def test_what_an_export_lacks_is_named(term, upload, export, cause):
    assert cause in term.grade({upload: WORK[100]}, *term.course(POLICY), *term.export(export))


# No mark changes in silence.


@pytest.mark.parametrize(
    ("upload", "file", "first", "second"),
    [
        (ann(), "export.csv", EXPORT, EXPORT.replace("Lab 1", "Lab 2")),
        ("Ann Lee.py", "export.csv", CANVAS, CANVAS.replace("7001", "7002")),
        (MOODLE_ANN, "export.csv", worksheet(FRIDAY), worksheet(FRIDAY, number=72001)),
        (ann(), "course.toml", POLICY, f'title = "Lab 2"\n{POLICY}'),
    ],
)
def test_next_labs_file_is_refused_until_it_is_given_again(term, upload, file, first, second):
    give = term.export if file == "export.csv" else term.course
    term.grade({upload: WORK[100]}, *give(first))
    before, again = term.files(), give(second)
    assert "another lab's" in term.grade(ok=False)
    assert term.files() == before
    term.grade(None, *again)
    term.grade()


def test_an_export_that_gains_a_column_or_another_maximum_is_still_this_labs(term):
    term.grade({ann(): WORK[90]}, *term.export(EXPORT))
    wider = EXPORT.replace(",End", ",Lab 2 Points Grade,End").replace(",#\n", ",,#\n")
    term.export(wider.replace("MaxPoints:100", "MaxPoints:10"))
    assert "Ann Lee (0301): 90 → 9 (in gradebook.csv: the export changed" in term.grade()
    assert term.imported() == {"#0301": "9"}


def test_each_run_lists_the_marks_that_it_changed_and_why(term):
    assert "Marks changed" not in term.grade(
        {ann("Feb 13, 2027 930 AM"): WORK[60], "Bob.py": WORK[90]}
    )
    term.override("Ann Lee,train,10,")
    assert "60 → 70 (the overrides changed)" in term.grade()
    assert "70 → 63 (the days late changed)" in term.grade(None, *term.course(POLICY))
    assert "63 → 6.3 (the course file changed)" in term.grade(
        None, *term.course(f"{POLICY}out_of=10")
    )
    term.override("Ann Lee,train,10,", "Bob,remove,,")
    assert "Bob: 9 → no mark (the row is gone)" in term.grade()
    assert "Marks changed" not in term.grade()


@pytest.mark.parametrize(
    "name", ["store/class (conflicted copy).json", ".mlp-lab-LAPTOP.json", "overrides.xlsx"]
)
def test_a_file_that_is_not_read_is_named(term, name):
    term.grade({"Ann Lee.py": WORK[60]})
    write(term.out, {name: "{}"})
    assert name in term.grade()


def test_otters_cases_give_a_stored_grade_its_points(term, monkeypatch):
    term.grade({"Ann Lee.py": WORK[100]})
    source = scoring.test_source

    def broken(question, lab):
        return source(question, lab).replace('marks["sigmoid"].reaches("right")', "False")

    monkeypatch.setattr(scoring, "test_source", broken)
    term.grade()
    assert term.result() == ("97.5", "ok")

"""A course's settings and deadline, from the download to the gradebook and the feedback zip."""

import zipfile

import pytest
from helpers import results, write
from mlp_lab import cli
from mlp_lab.platforms.layouts import LAYOUTS
from term import FIX, POLICY, Term, brightspace, work

ON_TIME, A_MINUTE_LATE = "Feb 12, 2027 1159 PM", "Feb 13, 2027 1200 AM"
TWO_DAYS_BEGUN = "Feb 14, 2027 930 AM"


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


def test_points_and_dropped_questions_apply_to_stored_grades(term):
    term.grade({"a.py": work(train=0.75, _get_param=0)})
    first = term.column("total")
    term.grade(None, *term.course("out_of = 20\n[points]\nparam_tags = 0\ntrain = 55"))
    assert (term.ran, term.column("train"), term.column("total")) == (
        0,
        {"a": "41.25"},
        {"a": "17.25"},
    )
    assert "17.25 / 20" in term.page("a")
    assert "param_tags" not in term.page("a") + term.text("report.html")
    term.grade(None, *term.course(""))
    assert term.column("total") == first


def test_each_day_begun_costs_its_share_unless_there_is_an_extension(term):
    times = [ON_TIME, A_MINUTE_LATE, TWO_DAYS_BEGUN, TWO_DAYS_BEGUN, "Mar 14, 2027 930 AM"]
    names = ["Ann Lee", "Bob Roy", "Cy Wu", "Dee Côté", "Ed Fox"]
    uploads = {
        brightspace(51000 + n, name, time): work(train=0.5)
        for n, (name, time) in enumerate(zip(names, times))
    }
    term.grade(uploads)
    assert set(term.column("total").values()) == {"80"}
    assert term.by_name("submitted")["Bob Roy"] == "2027-02-13 00:00:00"
    extensions = '[extensions]\n"Cote, Dee" = 2027-02-15T23:59:00-05:00\nzed = 2027-02-15T23:59:00Z'
    assert "'zed' matches no upload" in term.grade(None, *term.course(POLICY + extensions))
    assert term.by_name("total") == dict(zip(names, ["80", "72", "64", "80", "0"]))
    assert term.by_name("days_late") == dict(zip(names, ["", "1", "2", "", "30"]))
    late = next(who for who, name in term.column("name").items() if name == "Cy Wu")
    assert "costs 20% of the mark" in term.page(late)
    assert results(term.out, late)["score"] == 64


def test_of_several_uploads_the_one_worth_most_counts_whichever_run_brought_it(term):
    term.grade(
        {
            brightspace(51001, "Ann Lee", ON_TIME): work(sigmoid=0),
            brightspace(51002, "Bob Roy", ON_TIME): work(train=0),
        }
    )
    term.grade(
        {
            brightspace(51001, "Ann Lee", TWO_DAYS_BEGUN): work(),
            brightspace(51002, "Bob Roy", TWO_DAYS_BEGUN): work(),
        }
    )
    assert term.by_name("total") == {"Ann Lee": "100", "Bob Roy": "100"}
    term.grade(None, *term.course(POLICY))
    assert term.by_name("total") == {"Ann Lee": "90", "Bob Roy": "80"}
    term.override("Ann Lee,late,0,Medical note")
    term.grade()
    assert (term.by_name("total")["Ann Lee"], term.by_name("status")["Ann Lee"]) == ("100", "ok")


def test_a_later_upload_with_no_work_does_not_hide_the_work(term):
    report = brightspace(51001, "Ann Lee", TWO_DAYS_BEGUN).replace("naive_mlp.py", "report.pdf")
    term.grade({brightspace(51001, "Ann Lee", ON_TIME): work(), report: ""})
    assert (term.by_name("total"), term.by_name("status")) == (
        {"Ann Lee": "100"},
        {"Ann Lee": "ambiguous"},
    )


def test_an_unknown_lateness_is_flagged_and_costs_nothing_until_it_is_given(term):
    uploads = {"leeann_41001_9000001_a.py": work(), "roybob_LATE_41002_9000002_a.py": work()}
    term.grade(uploads, *term.course(POLICY))
    assert term.by_name("total") == {"leeann": "100", "roybob": "100"}
    assert term.by_name("status") == {"leeann": "ok", "roybob": "late"}
    assert term.by_name("days_late")["roybob"] == "late"
    term.override("Bob Roy,late,3,")
    term.grade()
    assert (term.by_name("total")["roybob"], term.by_name("status")["roybob"]) == ("70", "ok")


def test_each_student_reads_their_handouts_language_unless_one_is_set(term):
    lost = {"sigmoid": 0.75, "train": 0.5}
    term.grade({"a.py": work(**lost), "b.py": work(**lost, language="fr")})
    assert "77.5 / 100" in term.page("a")
    assert "77,5 / 100" in term.page("b")
    assert "Class report" in term.text("report.html")
    term.grade(None, "--report-lang", "fr")
    assert "Moyenne : 77,5" in term.text("report.html").replace("\xa0", " ")
    assert term.column("language") == {"a": "en", "b": "fr"}
    term.grade(None, "--lang", "fr")
    term.grade()
    assert "77,5 / 100" in term.page("a")
    assert term.column("total")["a"] == "77.5"
    term.grade(None, "--lang", "auto")
    assert "77.5 / 100" in term.page("a")


def test_a_page_that_the_bulk_upload_cannot_carry_is_named(term):
    uploads = {"leeann_41001_9000001_a.py": work(), "roybob_41002_9000002_report.pdf": ""}
    assert "send their pages by hand: roybob_41002." in term.grade(uploads)


def test_the_command_offers_every_platform():
    assert set(cli.PLATFORMS) == {*map(str.lower, LAYOUTS), "none"}


PLATFORMS = {
    "canvas": (
        ["leeann_41001_9000001_naive_mlp.py", "roybob_41002_9000002_naive_mlp.py"],
        "Student,ID,Section,Lab 1 (7001)\n    Points Possible,,,20.00\n"
        '"Lee, Ann",41001,A,\n"Roy, Bob",41002,A,\n"Wu, Cy",41003,A,\n',
        "Lab 1 (7001)",
    ),
    "moodle": (
        [f"{who}_assignsubmission_file/naive_mlp.py" for who in ("Ann Lee_71001", "Bob Roy_71002")],
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)\n"
        'Participant 71001,Ann Lee,Submitted for grading,,20.00,Yes,"Friday, 12 February 2027, 9:30 PM",-\n'  # noqa: E501
        'Participant 71002,Bob Roy,Submitted for grading,,20.00,Yes,"Friday, 12 February 2027, 9:30 PM",-\n'  # noqa: E501
        "Participant 71003,Cy Wu,No submission,,20.00,Yes,-,-\n",
        "Grade",
    ),
    "brightspace": (
        [brightspace(51001, "Ann Lee", ON_TIME), brightspace(51002, "Bob Roy", ON_TIME)],
        "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:20>,"
        "End-of-Line Indicator\n#01,Lee,Ann,,#\n#02,Roy,Bob,,#\n#03,Wu,Cy,,#\n",
        "Lab 1 Points Grade",
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_two_downloads_and_a_regrade_reach_the_import_file_and_the_zip(term, platform):
    (ann, bob), export, column = PLATFORMS[platform]
    write(term.folder, {"export.csv": export})
    options = ["--gradebook", "export.csv", *term.course(POLICY + "out_of = 20")]
    term.grade({ann: work(train=0.5)}, "--platform", platform, *options)
    term.override("Ann Lee,train,30,Well argued")
    printed = term.grade({bob: work(sigmoid=0.75)}, "--platform", platform)
    assert "Wu" in printed.partition("Handed in nothing")[2]
    assert "Wu" in term.text("report.html")
    header, *rows = term.table("gradebook.csv")
    index = next(n for n, title in enumerate(header) if title.startswith(column))
    assert [float(row[index]) for row in rows if row[index] and "Possible" not in row[0]] == [
        18,
        19.5,
    ]
    with zipfile.ZipFile(term.out / "feedback.zip") as archive:
        first, second = (archive.read(name).decode() for name in archive.namelist())
    assert "18 / 20" in first
    assert "Well argued" in first
    assert "19.5 / 20" in second
    assert FIX.split()[-1] not in first + second

"""Regrades beside several uploads, work sent by email, and the rows that staff must put right."""

import re

import pytest
from helpers import write
from term import EXPORT, POLICY, Term, brightspace, failure_groups, work

ON_TIME = brightspace(51001, "Ann Lee", "Feb 12, 2027 930 AM")
A_DAY_LATE = brightspace(51001, "Ann Lee", "Feb 13, 2027 930 AM")
BOB = brightspace(51002, "Bob Roy", "Feb 12, 2027 930 AM")
ANN = "Ann Lee_51001-62001"


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("score", "due"), [("28", ("90", "stale_override")), ("33.5", ("93.5", "ok"))]
)
def test_a_regrade_stays_with_its_upload_and_the_best_one_counts(term, score, due):
    term.grade({ON_TIME: work(train=0.5)}, *term.course(POLICY))
    term.override(f"Ann Lee,train,{score},")
    term.grade({A_DAY_LATE: work()})
    assert term.result() == due
    term.grade()
    assert term.result() == due
    assert f"set train to {score} / 40" in term.page(ANN)


def test_with_no_penalty_a_regrade_follows_the_same_answer_but_not_a_better_one(term):
    term.grade({ON_TIME: work(train=0.5, sigmoid=0)})
    term.override("Ann Lee,train,30,")
    term.grade({A_DAY_LATE: work(train=0.5)})
    assert term.result() == ("90", "ok")
    term.grade({A_DAY_LATE.replace("13", "14"): work()})
    assert term.result() == ("100", "stale_override")


def test_a_line_can_name_its_upload_and_is_flagged_where_it_should(term):
    term.grade({ON_TIME: work(train=0.5), A_DAY_LATE: work()}, *term.course(POLICY))
    for page in (term.page(ANN), (term.out / "marking.html").read_text()):
        assert "Upload 2 counts: it is worth most after any late penalty." in page
        assert "Upload 1 (2027-02-12 09:30): 80 / 100." in page
        assert "Upload 2 (2027-02-13 09:30): 90 / 100, after a penalty of 10%." in page
    for score, total in [(38, "98"), (25, "90")]:
        term.override(f"Ann Lee,train,{score},")
        term.grade()
        assert term.result()[1] == "stale_override"
        term.override(f"Ann Lee #1,train,{score},")
        term.grade()
        assert term.result() == (total, "ok")
        term.override()
        term.grade()
    term.override("Ann Lee #3,train,1,")
    assert "has no upload 3" in term.grade(ok=False)


def test_a_deduction_is_not_escaped_through_another_copy_of_the_answer(term):
    term.grade({ON_TIME: work(), A_DAY_LATE: work(sigmoid=0)}, *term.course(POLICY))
    term.override("Ann Lee,train,0,")
    term.grade()
    assert term.result() == ("60", "ok")


def test_days_that_were_forgiven_do_not_pass_to_a_later_upload(term):
    term.grade({A_DAY_LATE: work(train=0.5)}, *term.course(POLICY))
    term.override("Ann Lee,late,0,")
    term.grade()
    term.grade({A_DAY_LATE.replace("13", "22"): work()})
    assert term.result() == ("80", "stale_override")


WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
    'Participant 71001,Ann Lee,,100,"Friday, 12 February 2027, 9:30 PM"\n'
)


@pytest.mark.parametrize(
    ("upload", "export"),
    [
        (ON_TIME, None),
        ("leeann_41001_9000001_naive_mlp.py", None),
        ("Ann Lee_71001_assignsubmission_file/naive_mlp.py", WORKSHEET),
    ],
)
def test_work_sent_by_email_is_flagged_until_its_days_are_given(term, upload, export):
    options = term.export(export) if export else ()
    term.grade({upload: work(train=0)}, *term.course(POLICY), *options)
    (ann,) = term.column("total")
    printed = term.grade({"Ann Lee.py": work(), "Cy Wu.py": work()})
    assert f"as in: {min(ann, 'Cy Wu', key=str.lower)},late,2," in printed
    assert "Moodle's times" not in printed
    assert all("late" in status.split() for status in term.column("status").values())
    term.override(f"{ann},late,2,")
    term.grade({upload: work(train=0)})  # the whole download again undoes nothing
    assert (term.column("total")[ann], term.column("status")[ann]) == ("80", "ok")


def test_someone_who_handed_in_nothing_can_be_marked(term):
    printed = term.grade({ON_TIME: work(), BOB: work()}, *term.export(EXPORT))
    assert "Handed in nothing (1): Cy Wu (0303)." in printed
    term.override("Cy Wu,,,Please see me", "Cy Wu,late,0,")
    assert "Handed in nothing" in term.grade()
    assert "#0303" not in term.imported()
    for line, total in [("Cy Wu,train,0,", "0"), ("303,train,32,Oral", "32")]:
        term.override(line)
        assert "Handed in nothing" not in term.grade()
        assert term.imported()["#0303"] == total
    assert "Oral" in term.page("0303")
    term.grade({brightspace(51003, "Cy Wu", "Feb 12, 2027 930 AM"): work()})
    assert term.result("Cy Wu") == ("100", "stale_override")
    assert not (term.out / "feedback/0303").exists()


def test_namesakes_are_listed_with_their_ids_and_a_line_gives_each_row_its_own(term):
    twin = brightspace(51009, "Ann Lee", "Feb 12, 2027 930 AM")
    export = term.export(EXPORT + "#0309,Lee,Ann,,#\n")
    term.grade({ON_TIME: work(), twin: work(train=0)}, *export)
    assert "Ann Lee (0301); Ann Lee (0309)" in term.column("notes")[ANN]
    assert term.imported() == {}
    term.override(f"{ANN},id,309,", "51009,id,#0301,", "0309,train,30,")
    term.grade()
    assert term.imported() == {"#0301": "60", "#0309": "90"}
    assert set(term.column("status").values()) == {"ok"}
    term.override(f"{ANN},id,999,")
    assert "'999' is not the id of one student" in term.grade(ok=False)


def test_a_row_or_one_upload_can_be_removed_and_brought_back(term):
    term.grade({ON_TIME: work(train=0), BOB: work()}, *term.export(EXPORT))
    term.grade({"Ann Lee.py": work(), "oops.py": work()})
    term.grade()
    before = term.files()
    term.override("oops,remove,,", "Ann Lee #2,remove,,Not hers")
    assert "Left out, as overrides.csv asks: oops." in term.grade()
    assert term.by_name("total") == {"Ann Lee": "60", "Bob Roy": "100"}
    assert not [name for name in term.files() if "oops" in name]
    (term.out / "overrides.csv").write_bytes(before["overrides.csv"])
    assert "60 → 100" in term.grade()
    term.grade()
    assert term.files() == before


@pytest.mark.parametrize(
    ("line", "reason"),
    [("Ann Lee,train,30,", "drops train"), ("Ann Lee,late,2,", "has no late penalty")],
)
def test_a_line_that_can_change_no_mark_is_named(term, line, reason):
    term.grade({ON_TIME: work()}, *term.course("[points]\ntrain = 0"))
    term.override(line)
    assert f"row 2 changes no mark, as the course file {reason}." in term.grade()


@pytest.mark.parametrize(
    "content",
    [
        "submission;question;score;comment\n{group},train,35.5,Same slip, again",
        "submission;question;score;comment\n{group},train,35.5,;;;Same slip, again",
        'submission,question,score,comment\n"{group},train,35.5,Same slip, again",,,',
        "submission,question,score,comment\n{group};train;35,5;Same slip, again",
    ],
)
def test_a_pasted_line_is_read_and_the_count_to_mark_falls(term, content):
    uploads = {"a.py": work(train=0.25, unexplained="x"), "b.py": work(forward=0, unexplained="y")}
    printed = term.grade(uploads | {"c.py": work(train=0.25, forward=0, unexplained="x")})
    for text in (printed, term.text("report.html")):
        assert "left to review: 4 (students: 3; groups: 3)" in text
    (group,) = failure_groups(term)[:1]
    write(term.out, {"overrides.csv": content.format(group=group)})
    for text in (term.grade(), term.text("report.html")):
        assert "left to review: 2 (students: 2; groups: 2)" in text
    assert term.column("train")["a"] == "35.5"
    assert re.search("Same slip, ?again", term.page("a"))


def test_a_pasted_decimal_comma_is_never_read_as_a_comment(term):
    term.grade({"a.py": work()})
    write(term.out, {"overrides.csv": "submission;question;score;comment\na,train,35,5,Bien"})
    assert "write 35.5" in term.grade(ok=False)


@pytest.mark.parametrize("upload", ["Ann Lee.py", "Ann Lee/naive_mlp.py", A_DAY_LATE])
def test_one_upload_is_added_to_its_owners_row(term, upload):
    term.grade({ON_TIME: work(train=0), BOB: work()})
    write(term.folder, {upload: work()})
    term.grade(None, upload.partition("/")[0])
    assert term.by_name("total") == {"Ann Lee": "100", "Bob Roy": "100"}


def test_one_file_that_names_nobody_is_added_with_a_warning(term):
    write(term.folder, {"naive_mlp.py": work()})
    assert "names no student" in term.grade(None, "naive_mlp.py")
    assert term.column("total") == {"naive_mlp": "100"}


def test_a_name_that_ends_in_a_number_sign_is_still_a_name(term):
    term.grade({"Team #1.py": work(), "Team #2.py": work()})
    term.override("Team #2,train,0,")
    term.grade()
    assert term.column("total") == {"Team #1": "100", "Team #2": "60"}

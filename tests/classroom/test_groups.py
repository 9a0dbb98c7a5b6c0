"""Several markers, written questions, and students who work together."""

import pytest
from helpers import gradebook
from term import EXPORT, POLICY, Term, brightspace, work

ANN = brightspace(51001, "Ann Lee", "Feb 12, 2027 930 AM")
BOB = brightspace(51002, "Bob Roy", "Feb 13, 2027 930 AM")
CY = brightspace(51003, "Cy Wu", "Feb 12, 2027 930 AM")
LISTED = 'groups = [["Ann Lee", "0302"]]\n'


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


def address(term, submission):
    upload = term.index()["rows"][submission]["upload"]
    return f"{submission} @{upload[:8]}"


def test_every_overrides_file_is_read_and_a_line_may_mark_one_function(term):
    term.grade({"a.py": work(_get_param=0, _set_param=0, train=0)})
    term.override("a,_get_param,2,Nearly", file="overrides-kim.csv")
    term.override("a,NaiveMLP.train,30,", file="Overrides (conflicted copy).csv")
    term.grade()
    assert (term.column("param_tags"), term.result("a")) == ({"a": "10"}, ("85", "ok"))
    assert "Nearly" in term.page("a")


@pytest.mark.parametrize(
    ("first", "second", "agreed"),
    [
        ("train,10", "NaiveMLP.train,20", "train,10"),
        ("param_tags,15", "_get_param,1", "_get_param,3"),
        ("late,1", "late,2", "late,1"),
    ],
)
def test_two_markers_who_disagree_leave_no_mark_until_they_agree(term, first, second, agreed):
    term.grade({ANN: work()}, *term.export(EXPORT), *term.course(POLICY))
    term.override(f"Ann Lee,{first},", file="overrides-a.csv")
    term.override(f"0301,{second},", file="overrides-b.csv")
    assert "100 → no mark (the overrides changed)" in term.grade()
    assert (term.result(), term.imported()) == (("", "disputed"), {})
    term.override(f"0301,{agreed},", file="overrides-b.csv")
    term.grade()
    assert term.result()[1] == "ok"


def test_a_total_waits_for_each_written_question(term):
    course = term.course("[written]\nreport = 20\nerrors = 5")
    term.grade({ANN: work(train=0, answers={"errors": "First"})}, *course, *term.export(EXPORT))
    term.override("Ann Lee,report,20,Clear", "Cy Wu,report,10,")
    assert "Graded 2 of 2" in term.grade()
    assert (term.result(), term.imported()) == (("", "unmarked"), {"#0303": "8"})
    term.override("Ann Lee,report,20,Clear", "Ann Lee,errors,0,")
    term.grade()
    assert (term.by_name("report")["Ann Lee"], term.imported()) == ("20", {"#0301": "64"})
    term.grade({ANN.replace("930", "935"): work(answers={"errors": "Second"})})
    assert (term.result()[0], term.by_name("errors")["Ann Lee"]) == ("", "")


def test_a_report_that_comes_alone_does_not_hide_the_code(term):
    report = brightspace(51001, "Ann Lee", "Feb 12, 2027 940 AM").replace(".py", ".pdf")
    term.grade({ANN: work(), report: ""}, *term.course("[written]\nreport = 20"))
    term.override("Ann Lee,report,15,")
    term.grade()
    assert term.result()[0] == "115"


def test_a_line_of_the_marking_page_stays_with_its_upload_whenever_it_is_read(term):
    term.grade({"a.py": work(train=0)})
    line = f"{address(term, 'a')},train,5,"
    term.grade({"a.py": work()})
    term.override(line, file="overrides-kim.csv")
    term.grade()
    assert term.result("a") == ("100", "ok")


def test_a_listed_group_has_one_mark_one_deadline_and_one_regrade(term):
    term.grade({ANN: work(train=0)}, *term.course(POLICY + LISTED), *term.export(EXPORT))
    assert term.imported() == {"#0301": "60", "#0302": "60"}
    term.grade({BOB: work(sigmoid=0)})
    assert term.imported() == {"#0301": "81", "#0302": "81"}
    term.course(f'{POLICY}{LISTED}[extensions]\n"Ann Lee" = 2027-02-15T23:59:00-05:00')
    term.override("Bob Roy,sigmoid,5,")
    term.grade()
    assert term.imported() == {"#0301": "95", "#0302": "95"}
    term.override("Bob Roy,sigmoid,5,", "Ann Lee (alone),sigmoid,0,")
    term.grade()
    assert term.imported() == {"#0301": "90", "#0302": "95"}


@pytest.mark.parametrize(
    ("groups", "cause"),
    [('[["Ann Lee", "Bo Roy"]]', "not in the export"), ('[["Ann Lee"], ["0301"]]', "twice")],
)
def test_a_wrong_name_in_a_group_stops_the_run_before_any_grading(term, groups, cause):
    options = [*term.course(f"groups = {groups}"), *term.export(EXPORT)]
    assert cause in term.grade({ANN: work()}, *options, ok=False)
    assert term.ran == 0


def test_a_line_for_one_member_of_a_platforms_team_is_theirs_alone(term):
    export = (
        "Identifier,Full name,Group,Grade,Maximum Grade\n"
        "Participant 1,Ann Lee,Team A,,100\nParticipant 2,Bob Roy,Team A,,100\n"
    )
    term.grade({"Team A_12_assignsubmission_file/a.py": work()}, *term.export(export))
    term.override("Team A,sigmoid,5,For all", "Bob Roy,train,0,Did not take part")
    assert "Bob Roy (2): 100 → 55" in term.grade()
    assert [row[3] for row in term.table("gradebook.csv")[1:]] == ["95", "55"]
    assert "take part" not in term.page("Team A_12")
    assert "take part" in term.page("2") and "For all" in term.page("2")


def test_a_team_that_canvas_lists_once_reaches_the_members_whom_the_course_lists(term):
    export = "Student,ID,Section,Lab (1)\nAnn Lee,41001,A,\nBob Roy,41002,A,\n"
    term.grade({"team7_41001_9001_a.py": work(train=0)}, *term.export(export))
    assert term.result("team7") == ("60", "group")
    term.grade(None, *term.course('groups = [["Ann Lee", "Bob Roy"]]'))
    assert "gone" not in term.grade({"team7_41002_9005_a.py": work()})
    assert [row[-1] for row in term.table("gradebook.csv")[1:]] == ["100", "100"]


def test_the_marking_pages_line_reaches_each_member_whom_canvas_lists(term):
    term.grade({f"{who}_9001_a.py": work() for who in ("leeann_41001", "roybob_41002")})
    term.override(f"{address(term, 'leeann_41001')},train,30,", "roybob,sigmoid,0,")
    term.grade()
    assert term.by_name("total") == {"leeann": "90", "roybob": "80"}


@pytest.mark.parametrize(
    "typed",
    [
        ["Bob Roy"],
        ["- Roy, Bob, 0302"],
        ["Ann Lee (0301)", "Bob Roy (0302)"],
        ["Ann Lee and bob roy"],
        ["Ann Lee, Bob Roy"],
        ["Bobby Roy 0302"],
        ["Name: Bob Roy, student number: 0302"],
    ],
)
def test_a_partner_with_no_upload_gets_the_mark(term, typed):
    course = term.course("group_size = 2")
    printed = term.grade({ANN: work(train=0, partners=typed)}, *course, *term.export(EXPORT))
    assert term.imported() == {"#0301": "60", "#0302": "60"}
    assert (term.result(), term.result("Bob")) == (("60", "ok"),) * 2
    assert "Handed in nothing (1): Cy Wu" in printed
    term.override("Ann Lee,train,10,Better", "Ann Lee,,,See me")
    term.grade()
    assert term.imported() == {"#0301": "70", "#0302": "70"}
    assert "Better" in term.page("0302") and "See me" not in term.page("0302")


@pytest.mark.parametrize(
    ("typed", "others", "course"),
    [
        (["Bob Roy"], {BOB: work(train=0)}, ""),
        (["Bob Roy"], {CY: work(train=0, partners=["0302"])}, ""),
        (["Bob Roy", "Cy Wu"], {}, ""),
        (["Bob Roy, 0303"], {}, ""),
        (["Bob"], {}, ""),
        (["Dee Fox"], {}, ""),
        (["Bob Roy"], {}, 'groups = [["Ann Lee"]]'),
    ],
)
def test_a_claim_in_conflict_is_flagged_and_changes_no_mark(term, typed, others, course):
    term.grade({ANN: work(partners=typed)} | others, *term.course(course), *term.export(EXPORT))
    before = term.imported()
    term.grade(None, *term.course(f"group_size = 2\n{course}"))
    assert (term.result(), term.imported()) == (("100", "group"), before)


def test_a_claim_borrows_no_extension(term):
    course = f'{POLICY}group_size = 2\n[extensions]\n"Cy Wu" = 2027-02-15T23:59:00-05:00'
    term.grade({BOB: work(partners=["Cy Wu"])}, *term.course(course), *term.export(EXPORT))
    assert (term.result("Bob"), len(gradebook(term.out))) == (("90", "late"), 2)


def test_one_members_upload_never_replaces_anothers_that_is_worth_more(term):
    uploads = {"leeann_41001_9001_a.py": work(), "roybob_41002_9002_a.py": work(train=0)}
    term.grade(uploads, *term.course(f"{POLICY}groups = [[41001, 41002]]"))
    assert [*term.column("total").values()] == ["100", "100"]


@pytest.mark.parametrize(("who", "anns"), [("Bob Roy", "80"), ("Bob Roy (alone)", "100")])
def test_the_days_late_of_a_partner_are_the_groups(term, who, anns):
    options = [*term.course(f"{POLICY}group_size = 2"), *term.export(EXPORT)]
    printed = term.grade({"leeann_LATE_41001_9001_a.py": work(partners=["Bob Roy"])}, *options)
    assert "taken from: leeann_41001. " in printed
    term.override(f"{who},late,2,")
    term.grade()
    assert term.imported() == {"#0301": anns, "#0302": "80"}


@pytest.mark.parametrize("typed", ["Bob Roy", "Dee Fox, 9999"])
def test_listing_a_group_settles_its_claims_and_the_new_marks_are_listed(term, typed):
    export = term.export(EXPORT + "#0304,Fox,Dee,,#\n#0305,Fox,Dee,,#\n")
    uploads = {ANN: work(partners=["Bob Roy"]), CY: work(train=0, partners=[typed])}
    term.grade(uploads, *term.course("group_size = 2"), *export)
    assert term.result("Cy") == ("60", "group")
    printed = term.grade(None, *term.course('group_size = 2\ngroups = [["Cy Wu", "0304"]]'))
    assert term.imported() == {"#0301": "100", "#0302": "100", "#0303": "60", "#0304": "60"}
    assert set(term.column("status").values()) == {"ok"}
    assert "0304 (Dee Fox): no mark → 60 (they are now in a group)" in printed

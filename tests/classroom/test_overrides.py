"""overrides.csv: regrades, comments, and one line for a group of the same failure."""

import pytest
from helpers import results, write
from term import Term, brightspace, failure_groups, work

WHEN = "Feb 12, 2027 930 AM"


@pytest.fixture
def term(tmp_path, monkeypatch):
    term = Term(tmp_path, monkeypatch)
    term.grade({"ann.py": work(), "Éloïse.py": work(train=0.5), "007.py": work(sigmoid=0)})
    return term


def test_a_line_sets_points_at_once_and_survives_every_run(term):
    assert term.table("overrides.csv") == [["submission", "question", "score", "comment"]]
    term.override('Éloïse,train,37.5,"Right idea, <b>wrong</b> sign"', "ann,,,Neat")
    written = (term.out / "overrides.csv").read_bytes()
    for uploads in (None, {"Éloïse.py": work(train=0.5)}):
        term.grade(uploads)
        assert term.ran == 0
        assert term.column("total")["Éloïse"] == "97.5"
        assert set(term.column("status").values()) == {"ok"}
    assert "set train to 37.5 / 40" in term.page("Éloïse")
    assert "Right idea, <b>wrong</b> sign" in term.page("Éloïse")
    assert "Comment: Neat" in term.page("ann")
    assert results(term.out, "Éloïse")["tests"][-1]["score"] == 37.5
    assert (term.out / "overrides.csv").read_bytes() == written
    term.override()
    term.grade()
    assert "80 / 100" in term.page("Éloïse")


def test_an_override_of_other_code_is_flagged_until_it_is_confirmed(term):
    term.override("Éloïse,train,30,")
    term.grade()
    for uploads in ({"Éloïse.py": work(train=0.75, code=["def train(): other"])}, None):
        term.grade(uploads)
        assert term.column("status")["Éloïse"] == "stale_override"
    term.override("Éloïse,train,31,Read again")
    term.grade()
    assert (term.column("status")["Éloïse"], term.column("train")["Éloïse"]) == ("ok", "31")


def test_an_override_is_flagged_when_its_questions_points_change(term):
    term.override("Éloïse,train,40,")
    term.grade()
    term.grade(None, *term.course("[points]\ntrain = 55"))
    assert term.column("status")["Éloïse"] == "stale_override"


@pytest.mark.parametrize(
    "content",
    [
        "submission;question;score;comment\r\nÉloïse;train;37,5;Très bien\r\n;;;\r\n".encode(
            "cp1252"
        ),
        "submission,question,score,comment;;;\nÉloïse;train;37,5;Très bien",
        "submission\tquestion\tscore\tcomment\nÉloïse\ttrain\t37.5\tTrès bien".encode("utf-16"),
        '\ufeffQuestion,Remise,Commentaire,Note\nTrain , eloise,Très bien,"37,50"\n',
    ],
)
def test_it_reads_the_same_as_a_spreadsheet_saves_it(term, content):
    write(term.out, {"overrides.csv": content})
    term.grade()
    assert term.column("total")["Éloïse"] == "97.5"
    assert "Très bien" in term.page("Éloïse")


def test_an_id_may_have_lost_its_zeros_and_the_last_line_wins(term):
    term.override("7,sigmoid,2,", "7,sigmoid,5,")
    term.grade()
    assert term.column("total")["007"] == "95"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("anne,train,1,", "row 2: 'anne' matches nobody. Is it 'ann'?"),
        (",train,1,", "matches nobody"),
        ("group-12345678,train,1,", "matches nobody"),
        ("ann,trian,1,", "'trian' is none of the questions"),
        ("ann,train,41,", "more than the 40 points"),
        ("ann,train,-1,", "never adds to it"),
        ("ann,train,+3,Bonus", "never adds to it"),
        ("ann,_get_param,9,", "more than the 3 points"),
        ("ann @0123abcd,train,9,", "has no upload @0123abcd"),
        ('ann,train,9,"good\n007,train,9,bad"', "a quote is left open"),
        ('ann,,,"good\n007,,,"bad"', "a quote is left open"),
        ("ann,train,nan,", "'nan' is not a number"),
        ("ann,,30,", "needs its question"),
        ("ann,train,37,5", "write 37.5"),
        ("ann,late,1.5,", "whole number"),
    ],
)
def test_a_wrong_line_is_named_and_nothing_changes(term, line, cause):
    term.override(line)
    before = term.files()
    assert cause in term.grade(ok=False)
    assert term.files() == before


def test_a_name_or_an_id_will_do_but_a_namesake_is_never_guessed(tmp_path, monkeypatch):
    term = Term(tmp_path, monkeypatch)
    names = {51001: "Ann Lee", 51002: "Ann Lee", 51003: "Bob Roy"}
    term.grade({brightspace(id, name, WHEN): work() for id, name in names.items()})
    term.override("51002,train,0,", '"Roy, Bob",train,10,')
    term.grade()
    assert [*term.column("total").values()] == ["100", "60", "70"]
    term.override("Ann Lee,train,0,")
    assert "could be any of" in term.grade(ok=False)


def test_a_fault_has_a_total_only_once_every_question_is_set(term):
    term.broken = True
    term.override("dee,train,40,")
    term.grade({"dee.py": work(train=0)})
    assert term.column("total")["dee"] == ""
    term.override(
        *(f"dee,{id},10," for id in ["sigmoid", "bce_loss", "forward", "param_tags", "train"])
    )
    term.grade()
    assert term.column("total")["dee"] == "50"


def test_one_line_marks_a_group_and_keeps_its_members_other_losses(term):
    term.grade(
        {
            "a.py": work(_get_param=0.25, unexplained="x"),
            "b.py": work(_get_param=0.25, _set_param=0, unexplained="x"),
            "c.py": work(_get_param=0.25, unexplained="x", language="fr"),
            "d.py": work(_get_param=0.25, unexplained="another way"),
        }
    )
    before = term.column("param_tags")
    assert term.column("unexplained")["a"] == "NaiveMLP._get_param"
    group = failure_groups(term)[0]
    term.override("c,param_tags,1,", f"{group},_get_param,2.5,Indices swapped")
    term.grade()
    assert term.column("param_tags") == before | {"a": "14.5", "b": "10.5", "c": "1"}
    assert "Indices swapped" in term.page("b")
    term.override(f"{group},param_tags,3,")
    term.grade()
    assert term.column("param_tags") == before | dict.fromkeys("abc", "3")
    term.grade(None, *term.course("[points]\nparam_tags = 30"))
    assert term.column("status")["a"] == "stale_override"
    assert f"Nobody is in {group}" in term.grade(dict.fromkeys(["a.py", "b.py", "c.py"], work()))
    assert term.column("total")["a"] == "115"

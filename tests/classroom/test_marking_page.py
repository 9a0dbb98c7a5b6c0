"""Marking in a real browser, and what `grade` then makes of the saved files."""

import csv
import time

import pytest
from helpers import RIGHT, gradebook, mlp_lab, write
from playwright.sync_api import expect
from term import FIX, Term, brightspace, work

WRITTEN = "[written]\nerrors = 8\n"


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


class Assistant:
    """Someone with a browser of their own."""

    def __init__(self, browser, out, name="Ann", share=1, shares=1):
        self.out, self.errors = out, []
        self.context = browser.new_context(viewport={"width": 1366, "height": 700})
        self.open()
        if not self.page.locator("#start").is_visible():
            self.page.click("#marker")
        for field, value in {"marker": name, "shares": shares, "share": share}.items():
            self.page.fill(f"#start [name={field}]", str(value))
        self.press("Enter")
        expect(self.page.locator("#marker")).to_contain_text(name)

    def open(self):
        for page in self.context.pages:
            page.close()
        self.page = self.context.new_page()
        self.page.on("pageerror", self.errors.append)
        self.page.goto((self.out / "marking.html").as_uri())

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        assert not self.errors

    def give(self, score, comment=""):
        self.page.fill("#score", score)
        self.page.fill("#comment", comment)
        self.press("Enter")

    def look_up(self, query):
        self.press("/")
        self.page.keyboard.type(query)
        self.press("Enter")
        expect(self.page.locator("#search")).to_have_value("")

    def sees(self, selector="body"):
        return " ".join(self.page.inner_text(selector).split())

    def save(self):
        """Put the saved file in the folder, and return its lines."""
        with self.page.expect_download() as download:
            self.press("s")
        path = self.out / download.value.suggested_filename
        download.value.save_as(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [*csv.reader(file)][1:]


def estimates(*signatures):
    return {
        f"s{n}.py": work(train=0.25, unexplained=each, number=n)
        for n, each in enumerate(signatures)
    }


def test_one_key_marks_an_item_and_identical_failures_are_marked_once(term, browser):
    term.grade(estimates("x", "x", "y") | {"fixed.py": work(train=0.75)})
    before = term.column("total")
    ann = Assistant(browser, term.out, "Zoë O'Neil")
    assert "2 uploads fail in exactly this way" in ann.sees()
    assert "Accept the estimate: 8 / 40" in ann.sees()
    assert "It gave 3, not 4." in ann.sees("#evidence")
    assert "the_wrong_thing" in ann.sees("#work")
    ann.press("Enter")
    assert ann.sees("#progress") == "1 of 2 marked"
    ann.press("4")
    assert "Nothing is left to mark" in ann.sees()
    assert len(ann.save()) == 3
    assert (term.out / "overrides-zoe-o-neil.csv").exists()
    term.grade()
    assert term.column("total") == before | {"s2": "84"}


def test_a_comment_is_reused_and_edited_for_everyone_who_has_it(term, browser):
    term.grade(estimates("x", "y", "z"))
    ann = Assistant(browser, term.out)
    ann.give("41")
    assert ann.sees("#progress") == "0 of 3 marked"
    ann.give("12,5", "Signs")
    ann.press("a")
    ann.give("3", "2, 3")
    ann.save()
    term.grade()
    assert sorted(term.column("train").values()) == ["12.5", "12.5", "3"]
    elsewhere = Assistant(browser, term.out)  # this browser has only the saved file to go by
    elsewhere.press("ArrowLeft")
    elsewhere.page.locator("#comments .row", has_text="Signs").get_by_label("Edit").click()
    comment = '-1; "mind" the <b>sign</b>, été'
    elsewhere.page.fill("#editor [name=score]", "20")
    elsewhere.page.fill("#editor [name=comment]", comment)
    elsewhere.press("Enter")
    assert len(elsewhere.save()) == 3
    term.grade()
    for name, score in term.column("train").items():
        assert (score, comment in term.page(name)) in [("20", True), ("3", False)]
    assert sorted(term.column("train").values()) == ["20", "20", "3"]
    ann.open()  # the first browser must not undo that
    assert sorted(line[2] for line in ann.save()) == ["20.0", "20.0", "3.0"]


def test_shares_are_even_and_late_work_moves_no_item(term, browser):
    term.grade(estimates(*"abcd"))
    ann = Assistant(browser, term.out, share=2, shares=2)
    ann.press("Enter", "Enter")
    assert ann.sees("#progress") == "2 of 2 marked"
    term.grade({f"a{n}.py": work(train=0, unexplained=f"{n}") for n in range(2)})
    ann.open()
    assert ann.sees("#progress") == "2 of 3 marked"


def test_nothing_is_lost_with_a_closed_tab_or_a_new_page(term, browser):
    term.grade(estimates("x", "y"))
    ann = Assistant(browser, term.out)
    ann.press("6", "m")
    ann.page.keyboard.type("Half a sentence")
    term.grade({"late.py": work()})
    ann.open()
    assert ann.sees("#progress") == "1 of 2 marked"
    assert ann.page.input_value("#comment") == "Half a sentence"
    assert [line[1:] for line in ann.save()] == [["NaiveMLP.train", "40.0", ""]]
    ann.press("ArrowLeft", "u")
    assert ann.save() == []


def test_names_are_hidden_until_asked_for_and_anyone_can_be_regraded(term, browser):
    when, code = "Feb 12, 2027 930 AM", ["def train():", "    pass  # by Søren Berg"]
    term.grade(
        {
            brightspace(51001, "Søren Berg", when): work(train=0, unexplained="x", code=code),
            brightspace(51002, "Inès Lévesque", when): work(_get_param=0.75),
        }
    )
    ann = Assistant(browser, term.out)
    assert "Berg" not in ann.sees() and "work.py" not in ann.sees()
    ann.press("n")
    assert "Søren Berg" in ann.sees("#who")
    ann.look_up("levesque, ines")
    assert " ".join(FIX.split()) in ann.sees("#evidence")
    assert ann.sees("#work mark") == "return the_wrong_thing"
    ann.give("1")
    ann.save()
    term.grade()
    assert term.by_name("param_tags") == {"Søren Berg": "15", "Inès Lévesque": "13"}


@pytest.mark.slow
def test_a_full_name_opens_its_own_pair_and_its_markers_see_their_dispute(term, browser):
    groups = 'groups = [["Inès Brien", "Jon Singh"], ["Inès Singh", "Jon Wu"]]'
    term.grade({"Inès Brien.py": work(), "Inès Singh.py": work(n=2)}, *term.course(groups))
    markers = [Assistant(browser, term.out, name, n, 3) for n, name in [(2, "Bob"), (3, "Zoé")]]
    for marker, score in zip(markers, "12"):
        marker.press("/", "S", "i", "n", "g", "h", "Enter")
        assert marker.page.locator("#found a").count() == 2  # neither was opened
        marker.page.fill("#search", "")
        marker.press("Escape")
        marker.look_up("Singh, Inès")
        marker.give(score)
        marker.save()
    term.grade()
    assert {name for name, total in term.column("total").items() if not total} == {
        "Inès Singh",
        "Jon Wu",
    }
    for marker in markers:
        marker.open()
        assert "The markers disagree" in marker.sees("#given")


@pytest.mark.slow
def test_markers_who_disagree_both_see_it_and_one_settles_it(term, browser):
    term.grade(estimates("x"))
    ann, bob = Assistant(browser, term.out), Assistant(browser, term.out, "Bob")
    for assistant, key in [(ann, "3"), (bob, "5")]:
        assistant.press(key)
        assistant.save()
    term.grade()
    assert term.column("total") == {"s0": ""}
    ann.open()
    assert "The markers disagree" in ann.sees("#given")
    assert "Your mark: 20 / 40 ✓ In overrides-bob.csv: 30 / 40" in ann.sees("#given")
    ann.press("5")
    ann.save()
    term.grade()
    assert term.column("total") == {"s0": "90"}


@pytest.mark.slow
def test_other_work_is_marked_again_and_a_held_key_marks_one_item(term, browser):
    term.grade(estimates("x", "y"))
    ann = Assistant(browser, term.out)
    for _ in range(3):
        ann.page.keyboard.down("Enter")
    ann.page.keyboard.up("Enter")
    assert ann.sees("#progress") == "1 of 2 marked"
    ann.press("Enter")
    ann.save()
    term.grade({"s0.py": work(train=0, unexplained="z", code=["def train():", "    other"])})
    ann.open()
    assert ann.sees("#progress") == "1 of 2 marked"
    assert "other" in ann.sees("#work")


def test_it_is_in_french_and_students_text_stays_text(term, browser):
    text = "</script><img src=x onerror=alert(1)><!--<script>"
    upload = work(train=0.25, unexplained="x", code=[text], answers={"errors": text})
    term.grade({'=1+1,"<img>.py': upload}, "--report-lang", "fr", *term.course(WRITTEN))
    ann = Assistant(browser, term.out)
    assert ann.sees("#work").endswith(text) and "Où se trouvent les erreurs" in ann.sees("#work")
    ann.press("Enter")  # an answer has no estimate to accept
    ann.give("2,5")
    assert "Accepter l'estimation : 8 / 40" in ann.sees()
    assert text in ann.sees("#work")
    ann.press("n", "Enter")
    assert ann.page.locator("img").count() == 0
    assert [line[0][:2] for line in ann.save()] == ["'=", "'="]
    term.grade()
    assert [*term.column("total").values()] == ["70.5"]


@pytest.mark.slow
def test_three_assistants_mark_a_class_in_pairs_from_real_uploads(tmp_path, browser):
    people = [f"Person {letter}" for letter in "ABCDEFGHIJKL"]
    pairs, out = [*zip(people[::2], people[1::2])], tmp_path / "out"
    export = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (7)",
        "    Points Possible,,,,,108",
    ]
    export += [f"{name},{41000 + n},{300100 + n},p{n},A," for n, name in enumerate(people)]
    uploads = {
        f"class/person{one[-1].lower()}_{41000 + 2 * n}_{9000 + n}_naive_mlp.py": (
            f"# [answer: partners]\n# {one}\n# {two}\n# [end of answer]\n{RIGHT}\n"
            f"# [answer: errors]\n# Worth {n % 5}\n# [end of answer]\n"
        )
        for n, (one, two) in enumerate(pairs)
    }
    others = {"export.csv": "\n".join(export), "course.toml": f"group_size = 2\n{WRITTEN}"}
    write(tmp_path, uploads | others)
    options = "--course", "course.toml", "--gradebook", "export.csv", "--jobs", "1"
    mlp_lab("grade", "class", "--out", out, *options, cwd=tmp_path)
    assert {row["total"] for row in gradebook(out).values()} == {""}
    assert "Partners named in uploads (6)" in (out / "report.html").read_text(encoding="utf-8")
    for share in (1, 2, 3):
        assistant = Assistant(browser, out, f"TA {share}", share, 3)
        while assistant.page.locator("main").is_visible():
            assert "Person" not in assistant.sees()
            assert "def bce_loss" in assistant.page.text_content("#whole")
            assistant.press(assistant.sees(".answer")[-1])
        assert len(assistant.save()) == 2
    mlp_lab("grade", "--out", out)
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = {row[0]: float(row[-1]) for row in csv.reader(file) if "Person" in row[0]}
    assert marks == {name: 100 + 2 * (n // 2 % 5) for n, name in enumerate(people)}
    assert "Worth" not in str([page.read_bytes() for page in out.glob("feedback/*/*")])


@pytest.mark.slow
def test_it_stays_quick_with_3000_students(term, browser):
    uploads = {
        f"s{n}.py": work("", train=0, unexplained=f"{n}", answers={"errors": f"So {n}. " * 50})
        for n in range(3000)
    }
    term.grade(uploads, "--platform", "none", *term.course(WRITTEN))
    start = time.monotonic()
    ann = Assistant(browser, term.out)
    ann.press(*"3" * 50)
    assert ann.sees("#progress") == "50 of 6000 marked"
    assert time.monotonic() - start < 20  # a tenth of this on an idle machine

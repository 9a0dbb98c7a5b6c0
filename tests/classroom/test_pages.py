"""What the student's page and the report say, and how they look in a browser."""

import re
import time

import pytest
from helpers import RIGHT
from mlp_lab.checks.feedback import Block
from mlp_lab.classroom.pages.templating import unquoted
from mlp_lab.grading.grades import Excerpt, PartMark
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import text_of
from playwright.sync_api import expect
from term import FIX, POLICY, Term, brightspace, work

HOSTILE = "=1+1;<img src=x onerror=alert(1)>é#?"
SECRET = FIX.split()[-1]
TRAIN = text_of(RIGHT, "NaiveMLP.train")


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


def test_the_page_leads_with_what_was_lost_and_marks_the_line_but_only_staff_see_the_fix(term):
    term.grade({"a.py": work(train=0.75), "b.py": work(train=0.75, cell=12)})
    assert term.page("a").startswith(
        "a naive-mlp 90 / 100 30 / 40 ✗ train · lost 10 work.py, line 57"
    )
    page = (term.out / "feedback/a/feedback.html").read_text()
    assert '<mark data-line="57">    return the_wrong_thing</mark>' in page
    assert term.page("a").count("sigmoid") == 1
    assert term.column("lines") == {"a": "train:57", "b": "train:12:57"}
    holders = {name for name, content in term.files().items() if SECRET.encode() in content}
    assert {name for name in holders if not name.startswith("store/")} == {"marking.html"}


def test_the_commonest_mistakes_name_their_function(term):
    uploads = {
        "a.py": work(QUIZ=0.75, failed=["right_answers", "q3", "q5"]),
        "b.py": work(QUIZ=0.75, failed=["q3"]),
        "c.py": work(fit=0.25, unexplained="x"),
        "d.py": work(tanh=0, diagnoses=["not-written", "syntax-error"]),
    }
    term.grade(uploads, "--lab", "backprop")
    mistakes = term.text("report.html").rpartition("Commonest mistakes")[2]
    assert "2 QUIZ A wrong answer to question q3 of the quiz. a ; b 1 QUIZ" in mistakes
    assert "has a syntax error. d 1 tanh This part is not written yet. d" in mistakes
    assert "1 fit" not in mistakes  # it names no mistake
    assert "right_answers" not in mistakes


def test_long_functions_that_differ_only_in_names_and_layout_are_listed(term):
    renamed = re.sub(r"\b(epoch|tag)\b", r"my_\1", TRAIN).replace(":\n", ":  # mine\n\n", 2)
    sources = {
        "a": TRAIN,
        "b": renamed,
        "other": TRAIN.replace(" < ", " > "),
        "short1": text_of(RIGHT, "bce_loss"),
        "short2": text_of(RIGHT, "bce_loss"),
        "stub1": text_of(load("backprop").skeleton(), "MLP.fit"),
        "stub2": text_of(load("backprop").skeleton(), "MLP.fit"),
        "broken": "def train(:",
    }
    term.grade({f"{name}.py": work(code=code.split("\n")) for name, code in sources.items()})
    listed = (
        term.text("report.html").partition("No mark depends on it.")[2].partition("Everyone")[0]
    )
    assert "2 train a ; b " in listed
    assert not re.search("other|short|stub|broken", listed)


@pytest.fixture
def report(term, browser):
    names = [
        "Eve Zed",
        "Émile Roy",
        "Fay Wu",
        "Dan " + "Long" * 12,
        *(f"Zoe {n}" for n in "ABCDEFGHI"),
    ]
    uploads = {
        brightspace(51000 + n, name, "Feb 12, 2027 930 AM"): work(fit=0.25, unexplained="x")
        for n, name in enumerate(names)
    }
    perfect, poor = [*uploads][:2]
    uploads[perfect] = work()
    uploads[poor] = work(fit=0, gradients=0.75, statuses=["timed_out"], code=["x = 1 + " * 40] * 2)
    term.grade(uploads, "--lab", "backprop", "--report-lang", "fr", *term.course(POLICY))
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto((term.out / "report.html").as_uri())
    return page


def cut_off(page):
    """The text of whatever is off the screen or out of its cell, and of any word on two lines."""
    return page.evaluate(
        """() => [...document.querySelectorAll("td, th, pre, p, li, h1")].filter((element) => {
            const text = document.createRange();
            text.selectNodeContents(element);
            const isWord = /^[\\w,]+$/.test(element.innerText);
            const bottoms = [...text.getClientRects()].map((box) => box.bottom);
            const isBroken = isWord && Math.max(...bottoms) - Math.min(...bottoms) > 8;
            return isBroken || element.scrollWidth > element.clientWidth + 1
                || element.getBoundingClientRect().right > innerWidth;
        }).map((element) => element.innerText)"""
    )


def column(page, number):
    return page.locator(f"#everyone tbody tr:visible td:nth-child({number})").all_inner_texts()


@pytest.mark.parametrize(("width", "media"), [(1280, "screen"), (700, "print"), (375, "screen")])
def test_nothing_is_cut_off_on_a_desk_on_paper_or_on_a_phone(report, width, media):
    report.set_viewport_size({"width": width, "height": 800})
    report.emulate_media(media=media)
    assert cut_off(report) == []
    assert report.locator("#everyone td:nth-child(2)", has_text="100").is_visible()
    assert report.get_by_text("work.py").first.is_visible()  # the reason for a status
    folded_names = report.locator("tr[id^=group] a").last
    assert folded_names.is_visible() == (media == "print")
    bar = report.locator(".bar").first
    assert bar.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"
    report.get_by_role("link", name="Émile").first.click()
    assert "Émile Roy" in report.inner_text("#who")


def test_the_table_sorts_and_searches_with_no_regard_to_accents(report):
    assert [name[0] for name in column(report, 1)[:4]] == ["D", "É", "E", "F"]
    report.get_by_role("button", name="Total").click()
    assert (column(report, 2)[0], column(report, 2)[-1]) == ("73,75", "100")
    report.get_by_role("button", name="Total").click()
    assert column(report, 2)[0] == "100"
    report.locator("#everyone th button").first.click()
    assert [name[0] for name in column(report, 1)[:4]] == ["D", "É", "E", "F"]
    report.get_by_role("searchbox").fill("roy emile")
    assert column(report, 2) == ["73,75"]


def test_the_search_finds_names_as_people_type_them_and_survives_back(term, browser):
    names = ["Inès Lévesque", "Søren Berg", "Łukasz Nowak", "Pat O'Brien"]
    when = "Feb 12, 2027 930 AM"
    term.grade({brightspace(300000037 + n, name, when): work() for n, name in enumerate(names)})
    page = browser.new_page()
    page.goto((term.out / "report.html").as_uri())
    queries = ["Lévesque, Inès", "soren", "LUKASZ", "obrien", "#300000037"]
    for query, name in zip(queries, [*names, names[0]]):
        page.get_by_role("searchbox").fill(query)
        assert [cell.partition("_")[0] for cell in column(page, 1)] == [name]
    page.locator("#everyone a:visible").click()
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("#300000037")
    expect(page.locator("#everyone tbody tr:visible")).to_have_count(1)
    page.get_by_role("searchbox").fill("zzz")
    assert page.get_by_text("Nobody matches.").is_visible()


def test_titles_have_their_maximum_and_are_no_buttons_on_paper(report):
    assert re.search(
        r"Total\s/\s100\sactivations\s/\s10\s",
        " ".join(report.inner_text("#everyone thead").split()),
    )
    report.emulate_media(media="print")
    expect(report.locator("#everyone th button").first).to_have_css("display", "contents")


def test_marking_one_function_ticks_it_alone_and_the_change_is_listed(term):
    term.grade({"a.py": work(_get_param=0, _set_param=0, unexplained="x")})
    assert term.page("a").count("is an estimate") == 2
    term.override("a,_get_param,2,")
    term.grade()
    assert term.page("a").count("is an estimate") == 1
    report = term.text("report.html")
    assert re.findall(r"(\w+),\.\.\., ✓", report) == ["_get_param"]
    assert "Marks that this run changed (1) a: 93 → 95" in report


def test_a_late_student_is_told_the_time_the_deadline_and_the_mark_before_the_penalty(term):
    upload = brightspace(51001, "Ann Lee", "Feb 14, 2027 930 AM")
    term.grade({upload: work(train=0.75)}, *term.course(POLICY))
    assert re.search(
        r"72 / 100 Handed in: 2027-02-14 09:30.* Your deadline: 2027-02-12 23:59.* "
        r"Mark before the penalty: 90 / 100",
        term.page(*term.column("total")),
    )


def test_an_upload_that_was_not_graded_shows_the_reason_and_no_failed_questions(term):
    term.grade({"a/report.pdf": "%PDF-1.4", "b/work.py": work()})
    assert term.page("a") == "a naive-mlp 0 / 100 There is no code."


def test_a_faulty_line_is_left_to_the_listing():
    blocks = [Block("code", "f(1)"), Block("text", "Look at line 8:"), Block("code", "return 1")]
    code = [Excerpt("a.py", None, 7, ["def f(x):", "    return 1"], faulty=[8])]
    part = PartMark("f", "one_fault", blocks, code=code)
    assert unquoted(part) == [blocks[0], Block("text", "Look at line 8.")]


def test_students_text_stays_text(term, browser):
    script = "<script>document.write(6 * 7)</script>"
    term.grade({f"{HOSTILE}.py": work(train=0, code=["def f():", script])})
    assert [*term.column("total")][0].startswith("'=1+1")
    page = browser.new_page()
    page.goto((term.out / "report.html").as_uri())
    page.get_by_role("link", name="=1+1").first.click()
    page.get_by_role("link", name="The student's page").click()
    assert script in page.inner_text("body")
    assert page.locator("script, img").count() == 0


@pytest.mark.slow
def test_the_report_of_3000_students_opens_and_sorts_quickly(term, browser):
    uploads = {f"s{n}.py": work("", fit=n % 4 / 4, number=n) for n in range(3000)}
    term.grade(uploads, "--lab", "backprop", "--platform", "none")
    page, start = browser.new_page(), time.monotonic()
    page.goto((term.out / "report.html").as_uri())
    page.locator("#everyone th button").nth(1).click()
    assert page.locator("#everyone tbody tr").first.locator("td").nth(1).inner_text() == "80"
    assert time.monotonic() - start < 20  # a tenth of this on an idle machine


def test_long_functions_that_differ_only_in_names_and_comments_are_listed(term):
    renamed = TRAIN.replace("best_loss", "lowest").replace("# END", "# my own\n        # END")
    changed = TRAIN.replace("trial < ", "not trial >= ")
    texts = {"ann.py": TRAIN, "bob.py": renamed, "cy.py": changed}
    assert len({*texts.values()}) == 3
    term.grade({name: work(code=text.split("\n")) for name, text in texts.items()})
    listed = term.text("report.html").partition("Long functions")[2].partition("Everyone")[0]
    assert "2 train ann ; bob" in listed
    assert "cy" not in listed.split()

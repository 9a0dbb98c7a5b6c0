"""Every text has its French, and a lab's catalogue keeps itself up to date."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from handouts import LABS
from helpers import ROOT
from mlp_lab.build import messages
from mlp_lab.build.translation import in_code, in_prose
from mlp_lab.lab import catalogue
from mlp_lab.lab.errors import LabError
from mlp_lab.lab.loading import load
from mlp_lab.lab.paths import PACKAGE, STUDENT

CATALOGUES = sorted(ROOT.glob("autograder/**/fr.po"))
CALQUES = r"unités?\b(?! de mesure)|de forme\b|entièrement conn|passe arr|en somme|Exactitude de"


@pytest.mark.parametrize("lab", [*map(load, LABS)], ids=LABS)
def test_a_built_in_lab_is_all_translated(lab):
    french = catalogue.translations("fr", lab)
    assert [text for text in messages.texts(lab) if text not in french] == []
    assert catalogue.read(lab.files["fr.po"]).keys() <= set(messages.texts(lab))


def test_what_all_handouts_share_is_translated():
    found = []

    def collect(text):
        found.append(text)
        return text

    for path in PACKAGE.glob("build/templates/*.md"):
        in_prose(path.read_text(encoding="utf-8"), collect)
    in_code((STUDENT / "test_my_work.py").read_text(encoding="utf-8"), collect)
    for path in [
        *PACKAGE.glob("build/*.py"),
        *PACKAGE.glob("checks/*.py"),
        *PACKAGE.glob("selfcheck/*.py"),
    ]:
        found += messages.in_python(path.read_bytes())
    french = catalogue.translations("fr", load("backprop"))
    assert [text for text in found if text not in french] == []


def test_the_pages_and_the_report_are_all_translated():
    found = []
    for path in [*PACKAGE.glob("classroom/**/*.py"), *PACKAGE.glob("platforms/*.py")]:
        found += messages.in_python(path.read_bytes())
    for path in PACKAGE.glob("classroom/pages/templates/*.html"):
        found += re.findall(r'_\("(.*?)"\)', path.read_text(encoding="utf-8"))
    french = catalogue.translations("fr", load("backprop"))
    assert [text for text in found if text not in french] == []


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.parent.name)
def test_french_keeps_each_value_and_uses_the_courses_words(path):
    for english, french in catalogue.read(path).items():
        values = [set(re.findall(r"\{[a-z_]+\}", text)) for text in (english, french)]
        assert values[0] == values[1], french
        assert not re.search(CALQUES, " ".join(french.split()))
        assert not re.search(r"[dlL]'(neurone|repère)|\b(de|à) le (neurone|repère)", french)
        prose = re.sub(r"`.*?`|\w+=[\d.]+|Python 3\.\d+", "", french)
        assert not re.search(r"\d\.\d", prose), french


FRENCH_ERRORS = {
    "an elision before a consonant": r"(?i)\b(qu|[cdjlmnst])'[bcdfgjklmnpqrstvwxz][a-zé]",
    "a missing elision": r"(?<![-\w])([Qq]ue|[Ll]orsque|[Dd]e|[Ll][ea]|ne|se) [aeiouéèê][a-zéè]+\b",
    "a missing contraction": r"\b(de|à) (le|les) (?!\w+(er|ir|re)\b)",
    "a doubled word": r"(?i)\b(?!vous|nous)([a-zé]{2,}) \1\b",
    "a second word for notebook or gradebook": r"(?i)carnets?\b(?! de notes)|calepin|bloc-notes",
    "a second word for handout or stub": r"(?i)énoncé de départ|squelette|\bstubs?\b",
}


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.parent.name)
def test_french_elides_rightly_and_has_one_word_for_each_thing(path):
    texts = [re.sub(r"`.*?`", "X", " ".join(t.split())) for t in catalogue.read(path).values()]
    code_words = r"\b(eps|epochs|expit|import|overrides|and_gate|or_gate|id|out_of)\b"
    found = [
        (error, match.string[max(match.start() - 20, 0) : match.end() + 20])
        for text in texts
        for error, pattern in FRENCH_ERRORS.items()
        if (match := re.search(pattern, re.sub(code_words, "X", text)))
    ]
    assert found == []


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "fr.po").touch()
    (tmp_path / "guide.md").write_text("# Scaling\n\nFirst centre each column, then scale it.\n")
    files = {name: tmp_path / name for name in ("fr.po", "guide.md")}
    return replace(load(ROOT / "autograder/labs/starter"), files=files)


def test_a_catalogue_follows_its_lab_and_loses_no_translation(lab):
    po, guide = lab.files["fr.po"], lab.files["guide.md"]
    assert "  # Scaling" in messages.refresh(lab)
    blank = 'scale it."\nmsgstr ""'
    translated = po.read_text(encoding="utf-8").replace(blank, blank[:-1] + 'Réduisez."')
    po.write_text(translated, encoding="utf-8-sig")
    assert "First centre" not in str(messages.refresh(lab))
    before = guide.read_text()
    for text, missing in [("# Scaling\n", 0), (before, 0), (before.replace("First", "Now"), 1)]:
        guide.write_text(text)
        assert str(messages.refresh(lab)).count("centre each column, then") == missing
        assert "Réduisez." in po.read_text(encoding="utf-8")
    assert "#, fuzzy" in po.read_text(encoding="utf-8")


def test_a_catalogue_that_has_every_entry_is_not_rewritten(lab):
    messages.refresh(lab)
    edited = lab.files["fr.po"].read_bytes() + b'\nmsgid "Unused"\nmsgstr ""\n"Inutile"\n'
    lab.files["fr.po"].write_bytes(edited)
    messages.refresh(lab)
    assert lab.files["fr.po"].read_bytes() == edited


def test_a_lab_that_may_only_be_read_still_says_what_is_missing(lab, monkeypatch):
    def refuse(path, content):
        raise PermissionError(path)

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert "left in English" in messages.refresh(lab)[0]
    assert lab.files["fr.po"].read_bytes() == b""


@pytest.mark.parametrize("content", [b'msgid "a"\nmsgstr "\xe9"\n', b'msgid "a"\nmsgstr "b"\nc\n'])
def test_a_damaged_catalogue_is_named_and_left_alone(lab, content):
    lab.files["fr.po"].write_bytes(content)
    with pytest.raises(LabError, match=r"fr\.po is not a gettext catalogue"):
        messages.refresh(lab)
    assert lab.files["fr.po"].read_bytes() == content


def test_code_is_translated_whatever_the_translation_holds():
    code = 'def f():\n    """One."""\n    é = "# two"  # two\n    return é, _("three")\n'
    space = {}
    exec(in_code(code, lambda text: f'{text} \\ "é"'), space)
    assert space["f"]() == ("# two", 'three \\ "é"')
    assert space["f"].__doc__.strip() == 'One. \\ "é"'

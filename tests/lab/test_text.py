"""A file gives the same text however it was saved."""

import pytest
from mlp_lab.lab.text import decoded
from uploads import RIGHT

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SHORT = ["name,id\neffacé — époque,1\r\n", "Nom;Note\r\ncôté éléments;\r\n", "Répon\n"]
FRENCH = [
    "",
    "name\r\nAnn O’Brien,10\r\n",
    "# é\n",
    'title = "Été"\n',
    "Nom;Prénom\r\nCôté;Zoé\r\n",
    RIGHT + "# l’œuvre — 5 €\n",
]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", SHORT + FRENCH, ids=range(len(SHORT + FRENCH)))
def test_french_is_read_in_any_usual_encoding(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize(
    "text", ["θ = 1\n" + RIGHT, "Nom\n王伟\nNguyễn\n", "# coding: latin-1\n# é\n"]
)
def test_unicode_is_never_taken_for_windows_text(text, encoding):
    assert decoded(text.encode(encoding)) == text


def test_code_survives_a_comment_in_an_unknown_encoding():
    assert decoded((RIGHT + "# très, être, ça\n").encode("mac_roman")).startswith(RIGHT)

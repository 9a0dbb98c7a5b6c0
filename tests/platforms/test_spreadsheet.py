"""CSV files as people save them."""

import pytest
from click import ClickException
from mlp_lab.platforms.spreadsheet import as_cell, as_number, read_table


def table_of(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    return read_table(tmp_path / "a.csv", lambda row: row[:2] == ["who", "score"], "who,score")


@pytest.mark.parametrize(
    "text", ['who,score\nZoé,"37,5"', "who;score\r\nZoé;37,5\r\n;\r\n", "who,score;\rZoé;37,5\r"]
)
def test_separators(text, tmp_path):
    table = table_of(tmp_path, text)
    assert (table.header, table.rows) == (["who", "score"], {2: ["Zoé", "37,5"]})


def test_an_open_quote_does_not_swallow_the_rows_below(tmp_path):
    with pytest.raises(ClickException, match="row 2: a quote is never closed"):
        table_of(tmp_path, 'who,score\nann,"1\nbob,2\n')


def test_numbers():
    cells = ["37,5", " 37.5", "-2", "1,234.5", "nan", ""]
    assert [*map(as_number, cells)] == [37.5, 37.5, -2, None, None, None]


def test_text_never_becomes_a_formula():
    assert [*map(as_cell, ["=1", "a; @b", "a-b"])] == ["'=1", "a;' @b", "a-b"]

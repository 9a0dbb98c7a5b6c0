"""CSV files, as spreadsheets and platforms save them in English or French."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from click import ClickException

from ..checks.outcome import printable
from ..lab.text import decoded

MAX_MB = 50
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Table:
    header: list[str]
    rows: dict[int, list[str]]
    """By row number, as a spreadsheet shows it. None is empty; all have the header's width."""


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Return the table under the first row that `is_header` accepts, as `expected` says."""
    if path.stat().st_size > MAX_MB * 10**6:
        raise ClickException(f"{path} is larger than {MAX_MB} MB.")
    content = path.read_bytes()
    if content.startswith(WORKBOOK_SIGNATURES):
        raise ClickException(f"{path} is a workbook or a zip. Save the sheet as CSV.")
    text = decoded(content) + "\n\n"  # the last row is then empty, unless a quote is left open
    csv.field_size_limit(MAX_MB * 10**6)  # Moodle's worksheet holds whole online texts
    for separator in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise ClickException(f"{path}, line {reader.line_num}: {error}.") from None
        for start, row in enumerate(rows):
            # A French spreadsheet shows a line of commas as one cell, and saves it so.
            if separator != "," and len(row) > 1 and not any(row[1:]):
                rows[start] = row = row[0].split(",")
            if any(row) and is_header(row):
                if rows[-1]:
                    raise ClickException(f"{path}, row {len(rows)}: a quote is never closed.")
                return table_from(path, rows, start)
    raise ClickException(f"{path} has no header row. Expected {expected}.")


def table_from(path: Path, rows: list[list[str]], start: int) -> Table:
    header = rows[start]
    while not header[-1]:
        header.pop()
    table, width = Table(header, {}), len(header)
    for number, row in enumerate(rows[start + 1 :], start=start + 2):
        if any(row[width:]):
            raise ClickException(
                f"{path}, row {number}: there are more cells than titles. "
                "Put quotes around a cell that holds the separator, such as a decimal comma."
            )
        if any(row):
            table.rows[number] = row[:width] + [""] * (width - len(row))
    return table


def as_number(cell: str) -> float | None:
    """Return the cell's value, with either decimal mark, or None if it is not a number."""
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None


def as_cell(text: str) -> str:
    """Return text that a spreadsheet will not run, even one that splits cells at semicolons."""
    return re.sub(r"""(^|;)(?=[ "]*[=+@-])""", r"\1'", printable(text, 1000))

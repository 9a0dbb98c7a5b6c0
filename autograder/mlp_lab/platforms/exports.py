"""Read a platform's gradebook export, and write it back with one column filled in."""

import csv
import io
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from click import ClickException

from ..checks.outcome import printable
from .dates import moment
from .names import joined, words
from .spreadsheet import Table, as_cell, as_number, read_table

# The titles of each column that matters, in English and French, as `joined` gives them.
TITLES = {
    "name": ["student", "fullname", "nomcomplet"],
    "last": ["lastname", "nomdefamille", "nom"],
    "first": ["firstname", "prenom"],
    "id": ["id", "identifier", "identifiant"],
    "student_id": ["sisuserid", "orgdefinedid", "idnumber", "numerodidentification"],
    "login": ["sisloginid", "username", "nomdutilisateur"],
    "email": ["email", "emailaddress", "adressedecourriel", "courriel"],
    "section": ["section"],
    "group": ["group", "groupe"],
    "status": ["status", "statut"],
    "grade": ["grade", "note"],
    "maximum": ["maximumgrade", "notemaximale"],
    "editable": ["gradecanbechanged", "lanotepeutetremodifiee"],
    "time": ["lastmodifiedsubmission", "dernieremodificationtravailremis"],
    "comments": ["feedbackcomments", "feedbackparcommentaires", "commentairesdefeedback"],
    "end": ["endoflineindicator", "indicateurdefindeligne"],
}
ROLES = {title: role for role, titles in TITLES.items() for title in titles}
IMPORTED = {
    "Canvas": ["name", "last", "first", "id", "student_id", "login", "section", "grade"],
    "Brightspace": ["student_id", "login", "grade", "end"],
}
EXPECTED = (
    "the titles of a Canvas gradebook (Student, ID, Section), a Moodle assignment's grading "
    "worksheet (Identifier, Grade) or a Brightspace gradebook (OrgDefinedId or Username)"
)
CANVAS_ITEM = re.compile(r"(?P<name>.*) \((?P<id>\d+)\)")
BRIGHTSPACE_ITEM = re.compile(
    r"(?P<name>.*?) *(Points Grade.*|(Note en points )?<Num.*)", re.IGNORECASE
)
BRIGHTSPACE_MAXIMUM = re.compile(r"<.*?max[^:]*: ?(\d+([.,]\d+)?)", re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Member:
    """A row of the export."""

    cells: list[str]
    name: str
    id: str
    """The one in the platform's download. Brightspace's export lacks it."""
    student_id: str
    login: str
    email: str
    groups: list[str]
    maximum: float | None = None
    locked: bool = False
    time: datetime | None = None
    late: bool = False
    draft: bool = False
    extension: datetime | None = None

    @property
    def ids(self) -> list[str]:
        return [id for id in (self.student_id, self.login, self.email, self.id) if id]

    @property
    def label(self) -> str:
        """The name, given name first, and the ids that tell namesakes apart."""
        name = " ".join(reversed(self.name.split(", ")))
        return f"{name} ({', '.join(self.ids[:2])})".strip()


@dataclass
class Export:
    platform: str
    header: list[str]
    columns: dict[str, int]
    """By role. `grade` is this lab's."""
    members: list[Member] = field(default_factory=list)
    decimal_mark: str = "."

    @property
    def title(self) -> str:
        return self.header[self.columns["grade"]]

    def with_id(self, id: str) -> list[Member]:
        return [member for member in self.members if as_id(id) in map(as_id, member.ids)]

    def filled(self, marks: dict[Member, float]) -> bytes:
        """The file to import. On Canvas a blank clears a grade, so other rows are left out."""
        kept, grade = self.imported_columns(), self.columns["grade"]
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow(self.header[column] for column in kept)
        for member in self.members:
            cells = [self.as_text(cell, column) for column, cell in enumerate(member.cells)]
            if member in marks:
                mark = f"{marks[member]:.2f}".rstrip("0").removesuffix(".")
                cells[grade] = mark.replace(".", self.decimal_mark)
            if member in marks or self.platform == "Moodle":
                writer.writerow(cells[column] for column in kept)
        return file.getvalue().encode()

    def imported_columns(self) -> list[int]:
        """Other labs' columns are left out: they would undo whatever changed since the export."""
        if roles := IMPORTED.get(self.platform):
            return [self.columns[role] for role in roles if role in self.columns]
        return [*range(len(self.header))]

    def as_text(self, cell: str, column: int) -> str:
        """Students choose their own names and online texts, which must not become formulas."""
        imported = column in (self.columns["grade"], self.columns.get("comments"))
        return cell if imported or cell == "-" else as_cell(cell)


def as_id(text: str) -> str:
    return text.casefold().lstrip("#0")  # a spreadsheet drops leading zeros


def columns_of(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, title in enumerate(header):
        if role := ROLES.get(joined(title)):
            columns.setdefault(role, column)
    return columns


def platform_of(header: list[str]) -> str | None:
    roles = columns_of(header).keys()
    if {"id", "section"} <= roles:
        return "Canvas"
    if {"id", "grade"} <= roles:
        return "Moodle"
    return "Brightspace" if "end" in roles and {"student_id", "login"} & roles else None


def read_export(path: Path, column: str | None = None) -> Export:
    table = read_table(path, lambda row: bool(platform_of(row)), EXPECTED)
    export = Export(platform_of(table.header) or "", table.header, columns_of(table.header))
    if export.platform != "Moodle":
        export.columns["grade"] = chosen(path, export, column)
    rows = [*table.rows.values()]
    grade, maximum = export.columns["grade"], stated_maximum(export, table)
    numbers = [maximum, *(row[grade] for row in rows)]
    seen = set()
    for number, row in table.rows.items():
        member = member_of(export, row)
        # Canvas has rows of points and of posting policies, and people add totals.
        if not member.ids or sum(map(bool, row)) < 2 or joined(row[0]) == "total":
            continue
        if export.platform == "Moodle":
            maximum = row[export.columns["maximum"]] if "maximum" in export.columns else ""
            numbers.append(maximum)
        member.maximum = as_number(maximum)
        if member.maximum is None and (maximum or export.platform == "Moodle"):
            raise ClickException(
                f"{path}, row {number}: “{printable(export.title)}” has no maximum in points. "
                "Set the assignment to be graded in points, and export it again."
            )
        if tuple(member.ids) in seen:
            raise ClickException(f"{path}, row {number}: {printable(member.name)} is listed twice.")
        seen.add(tuple(member.ids))
        export.members.append(member)
    if not export.members:
        raise ClickException(f"{path} lists no student.")
    if any("," in cell and as_number(cell) is not None for cell in numbers):
        export.decimal_mark = ","
    return export


def chosen(path: Path, export: Export, asked: str | None) -> int:
    """The column of this lab: the one asked for by its title, name or id, or the only one."""
    pattern = CANVAS_ITEM if export.platform == "Canvas" else BRIGHTSPACE_ITEM
    items = {n: item for n, title in enumerate(export.header) if (item := pattern.fullmatch(title))}
    found = [*items]
    if asked is not None:
        free = [n for n in range(len(export.header)) if n not in export.columns.values()]
        # A title with no id is Canvas's own total, unless the sheet was typed and none has one.
        found = [n for n in items or free if export.header[n] == asked.strip()]
        for n, item in items.items() if not found else ():
            labels = [item[0], *item.groupdict().values(), item[0].partition("<")[0]]
            if words(asked) in map(words, labels):
                found.append(n)
    if len(found) == 1:
        return found[0]
    if not items:
        raise ClickException(f"{path} has no column of points. Export it with this lab's item.")
    titles = "".join(f"\n  {printable(export.header[n])}" for n in found or items)
    problem = "several columns that could be this lab's" if found else f"no column “{asked}”"
    raise ClickException(f"{path} has {problem}. Pass --column with one of:{titles}")


def stated_maximum(export: Export, table: Table) -> str:
    if export.platform == "Brightspace":
        stated = BRIGHTSPACE_MAXIMUM.search(export.title)
        return stated[1] if stated else ""
    points = [row for row in table.rows.values() if "points possible" in map(str.lower, row)]
    return points[0][export.columns["grade"]] if points else ""


def member_of(export: Export, row: list[str]) -> Member:
    cell = dict.fromkeys(TITLES, "") | {role: row[n] for role, n in export.columns.items()}
    name = cell["name"] or f"{cell['first']} {cell['last']}".strip()
    student_id, login = cell["student_id"].lstrip("#"), cell["login"].lstrip("#")
    member = Member(row, name, cell["id"].removesuffix(".0"), student_id, login, cell["email"], [])
    if export.platform == "Canvas":
        member.locked = cell["grade"].upper() in ("EX", "N/A")
    elif export.platform == "Brightspace":  # each category of groups is a column of its own
        others = [text for n, text in enumerate(row) if n not in export.columns.values()]
        member.groups = [text for text in others if text and as_number(text) is None]
    else:
        member.id = re.sub(r"\D", "", member.id)
        member.groups = [cell["group"]] if cell["group"] else []
        member.locked = joined(cell["editable"]) in ("no", "non")
        member.time = moment(cell["time"])
        read_status(member, cell["status"])
    return member


def read_status(member: Member, status: str) -> None:
    """Moodle joins phrases such as `Submitted for grading - 2 hours late`."""
    for phrase in status.split(" - "):
        said = set(words(phrase))
        member.late |= bool(said & {"late", "retard"})
        member.draft |= bool(said & {"draft", "brouillon"})
        if said & {"extension", "prolongation"}:
            member.extension = moment(phrase)

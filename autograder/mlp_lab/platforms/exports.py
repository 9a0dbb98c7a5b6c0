"""Read a platform's gradebook export, and write it back with one column filled in."""

import csv
import io
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from click import ClickException

from ..checks.language import Message, rounded, say
from ..checks.outcome import printable
from ..lab.people import given_name_first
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
    "due": ["duedate", "datelimite", "datederemise"],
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
CANVAS_ITEM = re.compile(r"(?P<name>.*)\s\((?P<id>\d+)\)")
BRIGHTSPACE_ITEM = re.compile(
    r"(?!.*(Weighted Grade|Scheme Symbol))"
    r"(?P<name>.*?)\s*(Points\sGrade.*|(Note en points )?<Num.*)",
    re.IGNORECASE,
)
ITEMS = {"Canvas": CANVAS_ITEM, "Brightspace": BRIGHTSPACE_ITEM}
BRIGHTSPACE_MAXIMUM = re.compile(r"<.*?max[^:]*:\s?(\d[\d.,]*)", re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Person:
    """A row of the export."""

    cells: list[str]
    name: str
    id: str
    """The one in the platform's download. Brightspace's export lacks it."""
    email: str
    student_id: str = ""
    login: str = ""
    groups: list[str] = field(default_factory=list)
    maximum: float | None = None
    locked: bool = False
    """Whether the platform has their grade as excused, locked, or anything else but a number."""
    # Only Moodle's worksheet has these.
    time: datetime | None = None
    late: bool | None = None
    draft: bool = False
    due: datetime | None = None
    extension: datetime | None = None
    unread: str = ""
    """A due date or an extension that cannot be read."""

    @property
    def ids(self) -> list[str]:
        return [id for id in (self.student_id, self.login, self.email, self.id) if id]

    def scaled(self, mark: float, out_of: float) -> float:
        """Return the mark out of the column's maximum."""
        return rounded(mark * (self.maximum or out_of) / out_of)

    @property
    def label(self) -> str:
        """The name, given name first, and the ids that tell namesakes apart."""
        return f"{given_name_first(self.name)} ({', '.join(self.ids[:2])})".strip()


@dataclass
class Export:
    """A platform's gradebook, or Moodle's grading worksheet."""

    platform: str
    header: list[str]
    columns: dict[str, int]
    """By role. `grade` is this lab's."""
    people: list[Person] = field(default_factory=list)
    decimal_mark: str = "."
    notices: list[Message] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.header[self.columns["grade"]]

    @property
    def item(self) -> str:
        """What tells this lab's column from another's, whatever its maximum or weight becomes."""
        found = ITEMS[self.platform].fullmatch(self.title) if self.platform in ITEMS else None
        return item_of(found) if found else self.title

    def filled(self, marks: dict[Person, float]) -> bytes:
        """Return the file to import. A blank could clear a grade, so other rows are left out."""
        kept, grade = self.imported_columns(), self.columns["grade"]
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow(self.header[column] for column in kept)
        for person in self.people:
            cells = [self.as_text(cell, column) for column, cell in enumerate(person.cells)]
            if person in marks:
                mark = f"{marks[person]:.2f}".rstrip("0").removesuffix(".")
                cells[grade] = mark.replace(".", self.decimal_mark)
            if person in marks or self.platform == "Moodle":
                writer.writerow(cells[column] for column in kept)
        return file.getvalue().encode()

    def imported_columns(self) -> list[int]:
        """Return all but other labs' columns, which would undo what changed since the export."""
        if roles := IMPORTED.get(self.platform):
            return [self.columns[role] for role in roles if role in self.columns]
        return [*range(len(self.header))]

    def as_text(self, cell: str, column: int) -> str:
        """Return the cell so that no name or online text of a student's becomes a formula."""
        imported = column in (self.columns["grade"], self.columns.get("comments"))
        return cell if imported or cell == "-" else as_cell(cell)


def item_of(title: re.Match[str]) -> str:
    """Return the id in a column's title or, if it has none, the name."""
    return title.groupdict().get("id", title["name"])


def columns_of(header: list[str]) -> dict[str, int]:
    """Return the first column that has each role."""
    roles = [ROLES.get(joined(title)) for title in header]
    return {role: roles.index(role) for role in roles if role}


def platform_of(header: list[str]) -> str | None:
    roles = columns_of(header).keys()
    if {"id", "section"} <= roles:
        return "Canvas"
    if {"id", "grade"} <= roles:
        return "Moodle"
    return "Brightspace" if "end" in roles and {"student_id", "login"} & roles else None


def read_export(path: Path, column: str | None = None, earlier: str | None = None) -> Export:
    """Return the export. With no `column`, take that of an `earlier` run, if it is there."""
    table = read_table(path, lambda row: bool(platform_of(row)), EXPECTED)
    export = Export(platform_of(table.header) or "", table.header, columns_of(table.header))
    if export.platform != "Moodle":
        export.columns["grade"] = grade_column(path, export, column, earlier)
    grade, maximum = export.columns["grade"], stated_maximum(export, table)
    numbers = [maximum, *(row[grade] for row in table.rows.values())]
    seen = set()
    for number, row in table.rows.items():
        person = person_of(export, row)
        # Canvas has rows of points and of posting policies, and people add totals.
        if not person.ids or sum(map(bool, row)) < 2 or joined(row[0]) == "total":
            continue
        if export.platform == "Moodle":
            maximum = row[export.columns["maximum"]] if "maximum" in export.columns else ""
            numbers.append(maximum)
        person.maximum = as_number(maximum)
        is_pass_or_fail = joined(row[grade]) in ("complete", "incomplete")
        if is_pass_or_fail or not person.maximum and (maximum or export.platform == "Moodle"):
            raise ClickException(
                f"{path}, row {number}: “{printable(export.title)}” has no maximum in points. "
                "Set the assignment to be graded in points, and export it again."
            )
        if tuple(person.ids) in seen:
            raise ClickException(f"{path}, row {number}: {printable(person.name)} is listed twice.")
        seen.add(tuple(person.ids))
        export.people.append(person)
    if not export.people:
        raise ClickException(f"{path} lists no student.")
    if any("," in cell and as_number(cell) is not None for cell in numbers):
        export.decimal_mark = ","
    if not maximum:
        export.notices.append(say("The export gives no maximum, so marks go in as they are."))
    if not any(person.name for person in export.people) and export.platform == "Brightspace":
        export.notices.append(say("The export has no names. Export it with first and last names."))
    return export


def grade_column(path: Path, export: Export, asked: str | None, earlier: str | None) -> int:
    """Return this lab's column: the one asked for by its title, name or id, or the only one."""
    pattern = ITEMS[export.platform]
    items = {n: item for n, title in enumerate(export.header) if (item := pattern.fullmatch(title))}
    found = [n for n, item in items.items() if item_of(item) == earlier] or [*items]
    asked = earlier if asked is None and earlier and earlier in export.header else asked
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
    points = [row for row in table.rows.values() if not row[export.columns["id"]].isdecimal()]
    points = [row for row in points if "pointspossible" in map(joined, row)]
    return points[0][export.columns["grade"]] if points else ""


def person_of(export: Export, row: list[str]) -> Person:
    cell = dict.fromkeys(TITLES, "") | {role: row[n] for role, n in export.columns.items()}
    name = cell["name"] or f"{cell['first']} {cell['last']}".strip()
    person = Person(row, name, id=cell["id"].removesuffix(".0"), email=cell["email"])
    person.student_id, person.login = cell["student_id"].lstrip("#"), cell["login"].lstrip("#")
    person.locked = cell["grade"] not in ("", "-") and as_number(cell["grade"]) is None
    if export.platform == "Brightspace":  # each category of groups is a column of its own
        others = [text for n, text in enumerate(row) if n not in export.columns.values()]
        person.groups = [text for text in others if text and as_number(text) is None]
    elif export.platform == "Moodle":
        person.id = re.sub(r"\D", "", person.id)
        person.groups = [cell["group"]] if cell["group"] else []
        person.locked |= joined(cell["editable"]) in ("no", "non")
        person.time = moment(cell["time"])
        person.late = False if cell["status"] else None
        if cell["due"].strip("-"):
            person.due = moment(cell["due"])
            person.unread = "" if person.due else cell["due"]
        read_status(person, cell["status"])
    return person


def read_status(person: Person, status: str) -> None:
    """Read Moodle's phrases, such as `Submitted for grading - 2 hours late`."""
    for phrase in status.split(" - "):
        said = set(words(phrase))
        person.late = True if said & {"late", "retard"} else person.late
        person.draft |= bool(said & {"draft", "brouillon"})
        if said & {"extension", "prolongation"}:
            person.extension = moment(phrase)
            person.unread += "" if person.extension else phrase

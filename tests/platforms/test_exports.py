"""From a download and a gradebook export to the file to import."""

import csv
import io

import pytest
from click import ClickException
from mlp_lab.classroom.lateness import record_times
from mlp_lab.classroom.roster import Roster
from mlp_lab.platforms.exports import read_export
from sample_downloads import LAB, opened, work
from sample_exports import BRIGHTSPACE, CANVAS, ENTRIES, MOODLE, MOODLE_FR

EXPORTS = [("Canvas", CANVAS), ("Moodle", MOODLE), ("Moodle", MOODLE_FR)]
EXPORTS += [("Brightspace", BRIGHTSPACE)]


def cells(text):
    return [*csv.reader(io.StringIO(text))]


def saved(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.fixture
def joined(tmp_path):
    def joined(entries, export, column="Lab 1"):
        content = export.encode() if isinstance(export, str) else export
        (tmp_path / "export.csv").write_bytes(content)
        students = opened(tmp_path, dict.fromkeys(entries, work("x"))).students
        roster = Roster(students, read_export(tmp_path / "export.csv", column), LAB, [])
        record_times(roster)
        return roster

    return joined


def students(roster):
    return [owner.student for owner in roster.owners if owner.sources]


def filled(roster, mark_of):
    marks = {
        each.person: each.person.scaled(mark_of(owner.student.submission), 100)
        for owner in roster.owners
        for each in [owner, *owner.members]
        if owner.sources and each.person and not each.person.locked
        if mark_of(owner.student.submission) is not None
    }
    return cells(roster.export.filled(marks).decode())


def imported(roster, one=87.5, others=100):
    """The rows to import, if whoever is called One earned `one` out of 100."""
    return filled(roster, lambda name: one if "one" in name.lower() else others)


def missing(roster):
    owners = [owner for owner in roster.owners if not any(each.sources for each in owner.group)]
    people = [owner.person for owner in owners if owner.person not in roster.uncertain]
    return [person for person in people if "Test" not in person.name]


def doubts(roster):
    return {each.submission: [*each.flags] for each in students(roster) if each.flags}


def test_canvas_gets_only_this_column_and_only_those_with_a_mark(joined):
    assert imported(joined(ENTRIES["Canvas"], CANVAS)) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (7001)"],
        ["One, Student", "41001", "0300001", "sone001", "A00", "17.5"],
        ["Deux, Étudiante", "41002", "0300002", "edeux002", "A00", "20"],
    ]


def test_brightspace_gets_ids_the_grade_and_the_end_of_the_line(joined):
    header = cells(BRIGHTSPACE)[0]
    assert imported(joined(ENTRIES["Brightspace"], BRIGHTSPACE)) == [
        ["OrgDefinedId", "Username", header[5], "End-of-Line Indicator"],
        ["#0300001", "#sone001", "17.5", "#"],
        ["#0300002", "#edeux002", "20", "#"],
    ]


@pytest.mark.parametrize(("export", "mark"), [(MOODLE, "17.5"), (MOODLE_FR, "17,5")])
def test_moodle_gets_its_worksheet_back_and_gives_the_times(export, mark, joined):
    roster, expected = joined(ENTRIES["Moodle"], export), cells(export)
    expected[1][4], expected[2][4] = mark, "20"
    assert imported(roster) == expected
    assert {(str(s.student.uploads[0].time), s.person.late) for s in roster.owners[:2]} == {
        ("2026-01-15 21:30:00", False),
        ("2026-01-16 02:00:00", True),
    }


@pytest.mark.parametrize(("platform", "export"), EXPORTS)
def test_the_absent_are_listed_and_a_fault_changes_no_grade(platform, export, joined):
    roster = joined(ENTRIES[platform], export)
    assert [sorted(each.name.replace(",", "").split()) for each in missing(roster)] == [
        ["Absent", "Ann"]
    ]
    header, one, *others = imported(roster, one=0, others=None)
    assert others == (cells(export)[2:] if platform == "Moodle" else [])
    assert one[header.index(roster.export.title)] == "0"


@pytest.mark.parametrize(("platform", "export"), EXPORTS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda rows: saved(rows).encode("utf-8-sig"),
        lambda rows: saved(rows, ";").encode("cp1252"),
        lambda rows: saved(rows, "\t").encode("utf-16"),
        lambda rows: "sep=;\r\nWinter term\r\n\r\n" + saved(rows, ";") + ";;;\r\n",
        lambda rows: saved([[f" {cell} " for cell in row] + ["", ""] for row in rows]),
    ],
)
def test_an_export_saved_by_a_spreadsheet_reads_the_same(platform, export, resave, joined):
    clean = imported(joined(ENTRIES[platform], export))
    assert imported(joined(ENTRIES[platform], resave(cells(export)))) == clean


def test_moved_columns_and_an_added_total_change_nothing(joined):
    moved = saved([row[::-1] for row in cells(CANVAS)])
    assert imported(joined(ENTRIES["Canvas"], moved)) == imported(joined(ENTRIES["Canvas"], CANVAS))
    assert len(missing(joined(ENTRIES["Brightspace"], BRIGHTSPACE + "Total,,,,,15,9,\n"))) == 1


def test_french_numbers_and_titles(joined):
    canvas = saved([[cell.replace(".00", ",00") for cell in row] for row in cells(CANVAS)], ";")
    assert imported(joined(ENTRIES["Canvas"], canvas))[1][-1] == "17,5"
    brightspace = (
        "OrgDefinedId;Nom d’utilisateur;Nom de famille;Prénom;"
        "Lab 1 Note en points <Numérique PointsMax:12,5>;Indicateur de fin de ligne\n"
        "#0300001;#sone001;One;Student;;#\n"
    )
    roster = joined(ENTRIES["Brightspace"][:1], brightspace, column=None)
    assert imported(roster, one=50)[1] == ["#0300001", "#sone001", "6,25", "#"]


@pytest.mark.parametrize(("platform", "export"), [EXPORTS[0], EXPORTS[3]])
def test_the_column_is_asked_for_and_never_guessed(platform, export, joined):
    for column in (None, "Lab", "Lab 2", "Section", "Current Score"):
        with pytest.raises(ClickException, match=r"--column with one of:\n  Lab 1.*\n  Quiz"):
            joined(ENTRIES[platform], export, column)
    assert "2.5" in imported(joined(ENTRIES[platform], export, "quiz"), one=50)[1]


def test_columns_of_one_name_are_told_apart_by_their_ids(joined):
    export = CANVAS.replace("Quiz", "Lab 1")
    with pytest.raises(ClickException, match="several columns"):
        joined(ENTRIES["Canvas"], export)
    for column in ("7002", "Lab 1 (7002)"):
        assert imported(joined(ENTRIES["Canvas"], export, column), one=50)[1][-1] == "2.5"


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (b"", "no header row"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        ("First name,Last name,Email address,Lab 1 (Real)\n", "grading worksheet"),
        (MOODLE.replace("Maximum Grade", "Scale"), "graded in points"),
        (CANVAS.replace("12.00", "complete"), "graded in points"),
        (CANVAS.replace("20.00", "0.00"), "graded in points"),
        (BRIGHTSPACE.replace("Points Grade", "Weighted Grade"), "no column of points"),
        (CANVAS.partition("\n")[0], "lists no student"),
        (CANVAS.replace("3.00", "3,50"), "row 5: there are more cells than titles"),
        (CANVAS + '"One, Student",41001,0300001,sone001,A00,,,\n', "row 8: .* listed twice"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused(export, cause, joined):
    with pytest.raises(ClickException, match=cause):
        joined(ENTRIES["Canvas"], export)


def test_namesakes_get_no_mark_unless_an_id_tells_them_apart(joined):
    twins = "#0300008,#sone008,One,Student,,,,#\n#0300009,#edeux009,Deux,Étudiante,,,,#\n"
    roster = joined(ENTRIES["Brightspace"], BRIGHTSPACE + twins)
    assert doubts(roster) == {"Student One_51001-62001": ["unplaced"]}
    assert imported(roster)[1:] == [["#0300002", "#edeux002", "20", "#"]]
    assert [each.login for each in missing(roster)] == ["aabs003", "edeux009"]


def test_two_entries_that_name_one_person_are_one_row(joined):
    roster = joined(["Student One.py", "0300001.py"], CANVAS)
    assert [len(each.uploads) for each in students(roster)] == [2]


def test_two_students_of_a_platform_who_match_one_person_give_them_no_mark(joined):
    entry = ENTRIES["Brightspace"][0]
    roster = joined([entry, entry.replace("51001", "51009")], BRIGHTSPACE)
    assert [*doubts(roster).values()] == [["unplaced"]] * 2
    assert imported(roster)[1:] == []


@pytest.mark.parametrize(
    "name",
    [
        "One, Student",
        "lab1_student_one_v2",
        "StudentOne",
        "sone001",
        "csi_4506_300001_lab1",
        "CSI4506 - Student One",
    ],
)
def test_a_plain_name_is_found_by_name_or_id(name, joined):
    roster = joined([f"{name}.py", "Marie Ann Absent.py", "Deux.py"], CANVAS)
    assert [row[1] for row in imported(roster)[1:]] == ["41001"]
    assert doubts(roster) == {"Marie Ann Absent": ["unplaced"], "Deux": ["unplaced"]}


@pytest.mark.parametrize("download", ENTRIES)
@pytest.mark.parametrize(("platform", "export"), [EXPORTS[0], EXPORTS[3]])
def test_the_export_may_be_another_platforms(download, platform, export, joined):
    expected = imported(joined(ENTRIES[platform], export))
    assert imported(joined(ENTRIES[download], export)) == expected


GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 12,Ann Lee,Submitted,Les Neurones,,100,-
Participant 13,Bob Roy,Submitted,Team_One,,100,-
Participant 14,Cyd Day,Submitted,Team_One,,100,-
Participant 15,Dee Fox,No submission,Team C,,100,-
"""


@pytest.mark.parametrize(
    "names",
    [
        ["Team One_12", "Les Neurones_15"],
        ["Team One-Bob Roy_13", "Team One-Cyd Day_14", "Les Neurones-Ann Lee_12"],
    ],
)
def test_a_moodle_groups_mark_goes_to_its_members(names, joined):
    entries = [f"{name}_assignsubmission_file/naive_mlp.py" for name in names]
    roster = joined(entries, GROUPS)
    rows = filled(roster, lambda name: 50 if "Team" in name else 90)
    assert [row[4] for row in rows[1:]] == ["90", "50", "50", ""]
    assert [each.name for each in missing(roster)] == ["Dee Fox"]


def test_a_name_that_moodle_cleaned_is_still_found(joined):
    roster = joined(
        ["Student OOne_71001_assignsubmission_file/a.py"], MOODLE.replace(" One", " O'One")
    )
    assert imported(roster)[1][4] == "17.5"


def test_a_sections_name_in_an_export_is_not_a_group(joined):
    export = saved([[*row[:5], "B01", *row[5:]] for row in cells(BRIGHTSPACE)])
    assert doubts(joined(["B01.py"], export)) == {"B01": ["unplaced"]}


def test_a_group_that_the_worksheet_lacks_is_not_taken_for_a_participant(joined):
    roster = joined(["Deep Thinkers_12_assignsubmission_file/naive_mlp.py"], GROUPS)
    assert doubts(roster) == {"Deep Thinkers_12": ["unplaced"]}
    assert imported(roster) == cells(GROUPS)
    assert "Identifier" not in students(roster)[0].identity


def test_a_brightspace_group_is_found_in_the_export_or_flagged(joined):
    entry = "51005-62001 - Team One - Ann Absent - Jan 15, 2026 930 AM/naive_mlp.py"
    roster = joined([entry], BRIGHTSPACE)
    assert doubts(roster) == {"Team One_51005-62001": ["group"]}
    assert [row[1] for row in imported(roster)[1:]] == ["#aabs003"]
    teams = ["Lab teams", "Team Two", "Team One", "Team One"]
    export = saved([[*row[:5], team, *row[5:]] for row, team in zip(cells(BRIGHTSPACE), teams)])
    roster = joined([entry], export)
    assert (doubts(roster), [row[1] for row in imported(roster)[1:]]) == (
        {},
        ["#edeux002", "#aabs003"],
    )


def test_a_canvas_group_listed_once_is_flagged(joined):
    roster = joined(["team7_41001_9001_naive_mlp.py"], CANVAS)
    assert doubts(roster) == {"team7_41001": ["group"]}
    assert [row[1] for row in imported(roster)[1:]] == ["41001"]


def test_an_excused_or_locked_grade_is_left_alone(joined):
    roster = joined(ENTRIES["Canvas"], CANVAS.replace("3.00", "EX"))
    assert [row[1] for row in imported(roster)[1:]] == ["41001"]
    export = MOODLE.replace("Yes", "No")
    assert imported(joined(ENTRIES["Moodle"], export)) == cells(export)


def test_moodles_drafts_and_extensions(joined):
    status = "Draft (not submitted) - Extension granted until: Monday, 19 January 2026, 11:59 PM"
    roster = joined(ENTRIES["Moodle"], MOODLE.replace('grading",', f'x - {status}",'))
    one = roster.export.people[0]
    assert (one.draft, str(one.extension)) == (True, "2026-01-19 23:59:00")


def test_a_name_cannot_become_a_formula(joined):
    roster = joined(ENTRIES["Canvas"], CANVAS.replace("One, Student", "=1+1"))
    assert imported(roster)[1][0] == "'=1+1"

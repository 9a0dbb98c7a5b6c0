"""Classes that no platform named: nobody is dropped, merged or split in silence."""

import os

import pytest
from click import ClickException
from helpers import write
from mlp_lab.platforms import tree
from mlp_lab.platforms.reading import read_class
from sample_downloads import LAB, authors, helper, opened, rows_after, tarred, work, zipped

PEOPLE = "ann bob cyd dee eve fay gus hal ivy joe kim lou".split()  # noqa: SIM905
# Each path, and the row that it must get.
LAYOUTS = [
    ("{who}.py", "{who}"),
    ("csi_4506_3000{n}_lab1.py", "csi_4506_3000{n}_lab1"),
    ("csi_4506_3000{n}_{who}.py", "csi_4506_3000{n}_{who}"),
    ("{who}_2026_3000{n}_lab1.py", "{who}_2026_3000{n}_lab1"),
    ("{who}_3000{n}_2026_lab1.py", "{who}_3000{n}_2026_lab1"),
    ("2026-10 - Lab 1 - Student {n}.py", "2026-10 - Lab 1 - Student {n}"),
    ("lab1/student{n}.py", "student{n}"),
    ("Winter term/marking/3000{n}.py", "3000{n}"),
    ("lab1/naive_mlp_{who}.ipynb.txt", "naive_mlp_{who}.ipynb"),
    ("B0{section}/student{n}.py", "student{n}"),
    ("CSI 4506/Section {section}/{who}/src/naive_mlp.py", "{who}"),
    ("submitted/{who}/lab1/naive_mlp.py", "{who}"),
    ("submission_{n}/net.py", "submission_{n}"),
    ("s{n}/net.py", "s{n}"),
    ("{who}/csi_4506_3000{n}_lab1.py", "{who}"),
    ("Lab 1/{who}, X(u{n})/Submission attachment(s)/naive_mlp.py", "{who}, X(u{n})"),
]


def laid_out(path, row, count):
    people = [{"who": who, "n": f"{n:02}", "section": n % 2} for n, who in enumerate(PEOPLE)]
    files = {path.format(**each): work(each["who"]) for each in people[:count]}
    return files, {row.format(**each): each["who"] for each in people[:count]}


@pytest.mark.parametrize(("path", "row"), LAYOUTS)
@pytest.mark.parametrize(
    "wrap",
    [
        dict,
        zipped,
        tarred,
        lambda files: {"class.zip": zipped(files), "README.txt": "To mark by Friday"},
        lambda files: zipped({"export/all.tar.gz": tarred(files)}),
        lambda files: tarred({"csi_4506_2026_lab1.zip": zipped(files)}),
    ],
)
def test_each_student_gets_a_row_whatever_wraps_the_class(path, row, wrap, tmp_path):
    files, expected = laid_out(path, row, 12)
    download = opened(tmp_path, wrap(files))
    assert rows_after(tmp_path, wrap(files)) == expected
    assert {student.platform for student in download.students} == {""}


@pytest.mark.parametrize(("path", "row"), LAYOUTS)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_late_uploads_get_the_rows_that_they_had(path, row, count, tmp_path):
    everyone, expected = laid_out(path, row, 12)
    late = {
        name: text.replace("by ", "by new") for name, text in laid_out(path, row, count)[0].items()
    }
    expected |= {key: f"new{who}" for key, who in laid_out(path, row, count)[1].items()}
    assert rows_after(tmp_path, everyone, late) == expected


@pytest.mark.parametrize(("path", "row"), LAYOUTS)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_late_newcomers_get_the_rows_that_they_would_have_had(path, row, count, tmp_path):
    late, (everyone, expected) = laid_out(path, row, count)[0], laid_out(path, row, 12)
    on_time = {name: text for name, text in everyone.items() if name not in late}
    assert rows_after(tmp_path, on_time, late) == expected


def test_a_students_drafts_and_modules_stay_together(tmp_path):
    files = {
        **{f"ann/naive_mlp_v{n}.py": work("ann") for n in range(1, 9)},
        **{f"bob/{name}.py": helper("bob") for name in ("plots", "data", "layers", "loss", "run")},
        "bob/net.py": work("bob"),
        "cyd.zip": zipped({"old/naive_mlp.py": work("cyd"), "final/naive_mlp.py": work("cyd")}),
        "dee/2026-01-14/net.py": work("dee"),
        "dee/2026-01-15/net.py": work("dee"),
    }
    assert rows_after(tmp_path, files) == {who: who for who in PEOPLE[:4]}
    for who in PEOPLE[:4]:
        alone = {name: text for name, text in files.items() if name.startswith(who)}
        assert rows_after(tmp_path, alone) == {who: who}


def test_names_inside_an_entry_never_split_it(tmp_path):
    files = {f"{who}/naive_mlp.py": work(who) for who in PEOPLE[:3]}
    files |= {"dee/ann.py": work("dee"), "dee/bob.py": work("dee"), "eve/cyd.py": work("eve")}
    files |= {f"extra/{who}.py": work(who) for who in PEOPLE[5:8]} | {"late/ivy.py": work("ivy")}
    expected = {who: who for who in PEOPLE[:9]} | {"dee": "dee ambiguous"}
    assert rows_after(tmp_path, files) == expected


@pytest.mark.parametrize("inside", ["ann.py", "ann_41001_9001_a.py", "Ann Lee/naive_mlp.py"])
@pytest.mark.parametrize("alone", [True, False])
def test_a_late_zip_is_its_owners_whatever_it_holds(inside, alone, tmp_path):
    first, his = {"ann.py": work("ann"), "Ann Lee.py": work("lee")}, zipped({inside: work("max")})
    late, name = (his, "Max Orr.zip") if alone else ({"Max Orr.zip": his}, "late")
    found = rows_after(tmp_path, first, late, names=["first", name])
    assert found == {"ann": "ann", "Ann Lee": "lee", "Max Orr": "max"}


@pytest.mark.parametrize(
    ("others", "inside"), [(PEOPLE[:3], PEOPLE[4:8]), (PEOPLE[:3], PEOPLE[3:]), ([], PEOPLE[:2])]
)
def test_a_folder_that_could_be_read_either_way_stops_the_run(others, inside, tmp_path):
    files = {f"{who}.py": work(who) for who in others}
    with pytest.raises(ClickException, match="Max Orr holds the work under several names"):
        opened(tmp_path, files | {f"Max Orr/{who}.py": work(who) for who in inside})
    found = rows_after(tmp_path, files | {f"Section 1/{who}.py": work(who) for who in inside})
    assert found == {who: who for who in others + inside}


@pytest.mark.parametrize("inside", ["ann_41001_9001_a.py", "Ann_7_assignsubmission_file/a.py"])
def test_a_platforms_name_inside_a_plain_entry_does_not_move_it(inside, tmp_path):
    files = {"ann.py": work("ann"), "max.zip": zipped({inside: work("max")})}
    assert rows_after(tmp_path, files) == {"ann": "ann", "max": "max"}


def test_sections_that_share_their_students_are_still_sections(tmp_path):
    files = {f"{name}/{who}.py": work(who) for name in ("class", "late", "email") for who in "ab"}
    assert len(rows_after(tmp_path, files)) == 6


def test_a_folder_that_was_once_one_upload_may_later_be_a_class(tmp_path):
    first, later = {"naive_mlp.py": work("x")}, {f"{who}.py": work(who) for who in PEOPLE}
    assert [*rows_after(tmp_path, first, later, names=["inbox"] * 2)] == ["inbox", *PEOPLE]


def test_files_that_everyone_has_are_nobodys(tmp_path):
    files = {f"{who}/{name}.py": work(who) for who in PEOPLE[:4] for name in ("xor", "circles")}
    assert [*rows_after(tmp_path, files)] == PEOPLE[:4]


def test_loose_files_join_the_work_that_they_are_named_after(tmp_path):
    files = {
        "ann_naive_mlp.py": work("ann"),
        "ann_layers.py": helper("ann"),
        "ann_lee_naive_mlp.py": work("lee"),
        "bob.py": work("bob"),
        "bob_report.pdf": "",
        "bob_lee.pdf": "",
        "grades.csv": "",
    }
    download = opened(tmp_path, files)
    expected = {"ann_naive_mlp": "ann", "ann_lee_naive_mlp": "lee", "bob": "bob", "bob_lee": ""}
    assert rows_after(tmp_path, files) == expected
    ann = next(each for each in download.students if each.submission == "ann_naive_mlp")
    assert "layers.py" in [entry.name for entry in ann.uploads[0].entries]
    assert "ann_naive_mlp.py, ann_layers.py" in str(ann.notes[0])
    assert ["grades.csv" in str(notice) for notice in download.notices] == [True]


def test_two_copies_of_the_work_are_never_merged(tmp_path):
    files = {"a.py": work("ann"), "A.zip": zipped({"x.py": work("al")}), "b.c/x.py": work("bob")}
    archive = zipped({f"class/{name}": text for name, text in files.items()} | {"class/none/": ""})
    expected = {"A": "al unplaced", "a~2": "ann unplaced", "b.c": "bob", "none": ""}
    assert rows_after(tmp_path, archive) == expected


def test_an_archive_is_left_out_only_if_its_folder_is_the_same(tmp_path):
    files = {"ann.zip": zipped({"ann/a.py": work("ann")}), "ann/a.py": work("ann")}
    files |= {"bob.zip": zipped({"a.py": work("bob")}), "bob/a.py": work("other")}
    download = opened(tmp_path, files)
    assert rows_after(tmp_path, files) == {
        "ann": "ann",
        "bob": "other unplaced",
        "bob~2": "bob unplaced",
    }
    assert ["ann.zip" in str(notice) for notice in download.notices] == [True]


def test_namesakes_in_two_sections_keep_their_own_rows_in_later_runs(tmp_path):
    files = {f"B0{n}/{who}.py": work(f"{who}{n}") for n in (1, 2) for who in ("ann", f"bob{n}")}
    expected = {"ann (B01)": "ann1 unplaced", "bob1": "bob11", "bob2": "bob22"}
    found = rows_after(tmp_path, files, {"B02/ann.py": work("new")})
    assert found == expected | {"ann (B02)": "new unplaced"}
    assert rows_after(tmp_path, files, {"ann.py": work("new")})["ann"] == "new unplaced"


def test_a_section_graded_later_does_not_replace_a_namesake(tmp_path):
    downloads = [{"ann.py": work(who)} for who in ("ann1", "ann2")]
    found = rows_after(tmp_path, *downloads, names=["B01", "B02"])
    assert [*found.values()] == ["ann1", "ann2"]


def test_a_second_version_joins_its_owners_row(tmp_path):
    first = {"ann.py": work("ann"), "ann_lee.py": work("lee")}
    late = {"Ann_v2 (1).py": work("ann2"), "lee_ann.py": work("x"), "ann 2.py": work("y")}
    assert rows_after(tmp_path, first, late) == {
        "ann": "ann2",
        "ann_lee": "lee",
        "lee_ann": "x",
        "ann 2": "y",
    }


def test_one_students_folder_is_one_row(tmp_path):
    files = {"naive_mlp.py": work("ann"), "layers.py": helper("ann")}
    assert rows_after(tmp_path, files) == {"download": "ann"}


def test_two_dated_uploads_from_an_unknown_platform_are_flagged(tmp_path):
    files = {f"ann_2026011{day}T1804_naive_mlp.py": work("ann") for day in (4, 5)}
    assert [*rows_after(tmp_path, files).values()] == ["ann unplaced"] * 2


def test_sections_larger_than_an_upload_may_be_are_still_opened(tmp_path, monkeypatch):
    monkeypatch.setattr("mlp_lab.intake.files.MOST_FILES", 3)
    files = {f"{who}.py": work(who) for who in PEOPLE}
    names = [*files]
    sections = {f"{n}.zip": zipped({name: files[name] for name in names[n::2]}) for n in (0, 1)}
    assert rows_after(tmp_path, sections) == {who: who for who in PEOPLE}


def test_a_damaged_or_huge_upload_costs_only_its_own_row(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "FREE_BYTES", 10_000)
    files = {
        "ann.py": work("ann"),
        "bob.zip": zipped({"x.py": work("bob")})[:60],
        "cyd.tar.gz": tarred({"zeros.bin": bytes(10**6)}),
    }
    assert rows_after(tmp_path, files) == {"ann": "ann", "bob": "", "cyd": ""}
    assert sum(file.stat().st_size for file in tmp_path.glob("*/tmp*/*")) < 10_000


def test_a_link_in_an_upload_is_not_followed(tmp_path):
    write(tmp_path, {f"elsewhere/{who}.py": work(who) for who in PEOPLE} | {"class/ann/a.txt": ""})
    (tmp_path / "class/ann/link").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(tmp_path / "class/ann/pipe.zip")
    students = read_class(tmp_path / "class", LAB, tmp_path).students
    assert [(each.submission, authors(each.uploads[0])) for each in students] == [("ann", "")]


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "holds no submission"), (zipped({"ann.py": work("ann")})[:80], "download it again")],
)
def test_what_is_no_class_is_refused(files, cause, tmp_path):
    with pytest.raises(ClickException, match=cause):
        opened(tmp_path, files)

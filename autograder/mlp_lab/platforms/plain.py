"""Students whose entries no platform named: one entry each, with any files that go with it."""

import re
from collections import defaultdict
from os.path import commonprefix

from ..checks.language import say
from . import names
from .levels import Levels
from .student import Student, Upload
from .survey import Survey
from .tree import Node

RECORDS = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".log")
TEXTS = (".txt", ".md", ".html", ".json", ".yml", ".yaml")


def is_the_staffs(node: Node, survey: Survey, among_students: bool) -> bool:
    """Whether it is a list, a note or a hidden file, which no student handed in."""
    if survey.copies(node):
        return False
    about_the_class = not names.STAFF.isdisjoint(names.words(node.stem))
    return (
        node.name.startswith(".")
        or node.name.lower().endswith(RECORDS if among_students else RECORDS + TEXTS)
        or (about_the_class and not survey.owner(node.stem))
    )


def prefix_of(node: Node, survey: Survey) -> str:
    """`ann_` for `ann_naive_mlp.py`: what comes before the words that anyone's file might have."""
    owner = survey.owner(node.stem)
    starts = [node.stem[: cut.end()] for cut in re.finditer(r"[_\- ]+", node.stem)]
    return next((start for start in starts if owner and survey.owner(start) == owner), "")


def gathered(nodes: list[Node], survey: Survey) -> list[list[Node]]:
    """Each student's entries, the main one first. Two copies of the work are never put together."""
    bundles: list[list[Node]] = []
    by_owner: dict[tuple[Node | None, str], list[list[Node]]] = defaultdict(list)
    by_prefix: dict[tuple[Node | None, str], list[list[Node]]] = defaultdict(list)
    working = [node for node in nodes if survey.copies(node)]
    # One copy of the work, under nobody's name: the class is one student's folder.
    is_one_upload = len(survey.rivals(working)) == 1 and not survey.owner(working[0].stem)
    for node in sorted(nodes, key=lambda node: -len(survey.definitions(node))):
        owner = survey.owner(node.stem)
        starts = [node.name[: cut.end()] for cut in re.finditer(r"[_\- ]+", node.name)]
        homes = by_owner.get((node.parent, owner), []) if owner else []
        for start in reversed(starts):
            homes = homes or by_prefix.get((node.parent, start), [])
        if is_one_upload and node.name.endswith(".py"):
            homes = bundles[:1]
        if len(homes) == 1 and len(survey.rivals([*homes[0], node])) < 2:
            homes[0].append(node)
            continue
        bundles.append([node])
        by_owner[node.parent, owner].append(bundles[-1])
        if survey.copies(node):
            by_prefix[node.parent, prefix_of(node, survey)].append(bundles[-1])
    return bundles


def student_of(nodes: list[Node], levels: Levels) -> Student:
    main = nodes[0]
    student = Student(main.stem, [], doubts=levels.doubts_about(main))
    # Without it `ann_maths.py` is `maths.py` again, as the main file imports it.
    prefix = prefix_of(main, levels.survey) if len(nodes) > 1 else ""
    prefix = prefix if commonprefix([node.name for node in nodes]).startswith(prefix) else ""
    entries = []
    for node in nodes:
        entries += node.entries("" if node.is_folder else node.name.removeprefix(prefix))
        if prefix and node is not main and node.name.endswith(".py"):
            entries += node.entries(node.name)  # or as it is named here
    student.uploads = [Upload(entries)]
    if len(nodes) > 1:
        files = ", ".join(node.name for node in nodes)
        student.notes.append(say("These were read as one student's: {files}", files=files))
    if main.place:
        student.identity["folder"] = main.place[-1]
    elif main.parent and names.is_section_code(main.parent.stem):  # one section, graded alone
        student.identity["folder"] = main.parent.stem
    return student


def students_of(nodes: list[Node], levels: Levels) -> tuple[list[Student], list[Node]]:
    """The students, and the entries that are nobody's."""
    students, ignored = [], []
    by_owner = defaultdict(list)
    with_work = {node.parent for node in nodes if levels.survey.copies(node)}
    for bundle in gathered(nodes, levels.survey):
        among_students = bundle[0].parent in with_work
        if all(is_the_staffs(node, levels.survey, among_students) for node in bundle):
            ignored += bundle
            continue
        students.append(student_of(bundle, levels))
        if owner := levels.survey.owner(bundle[0].stem):
            by_owner[owner].append(students[-1])
    for same in by_owner.values():
        for student in same if len(same) > 1 else ():
            student.doubts["namesake"] = say(
                "{count} entries have this name, and each has its own row. If they are one "
                "student's, put them in one folder and grade again.",
                count=len(same),
            )
    return students, ignored

"""Students whose entries no platform named: one entry each, with any files that go with it."""

import re
from collections import Counter, defaultdict

from ..checks.language import say
from .names import STAFF, is_section_code, words
from .sections import Sections
from .student import Student, Upload
from .tree import Node

RECORDS = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".log", ".toml")
TEXTS = (".txt", ".md", ".html", ".json", ".yml", ".yaml")


def is_the_staffs(node: Node, sections: Sections) -> bool:
    """True of a list, a note or a hidden file, which no student handed in."""
    name = node.name.lower()
    is_a_persons = sections.is_someones(node) or node.names.is_full_name(node.stem)
    is_text = name.endswith(TEXTS) and not is_a_persons
    is_about_the_class = not node.who and not STAFF.isdisjoint(words(node.stem))
    looks_so = name.startswith(".") or name.endswith(RECORDS) or is_text or is_about_the_class
    return looks_so and not node.functions


def prefixes(name: str) -> list[str]:
    """Return `ann_` and `ann_naive_` for `ann_naive_mlp`."""
    return [name[: cut.end()] for cut in re.finditer(r"[_\- ]+", name)]


def own_prefix(node: Node) -> str:
    """Return `ann_` for `ann_naive_mlp.py`: what comes before the words that are anyone's."""
    return next(
        (each for each in prefixes(node.stem) if node.names.who(each) == node.who != ""), ""
    )


def bundled(nodes: list[Node]) -> list[list[Node]]:
    """Return each student's entries, the main one first. Two copies of the work stay apart."""
    by_who, by_prefix = defaultdict(list), defaultdict(list)
    for node in nodes:
        by_who[node.who].append(node)
        by_prefix[own_prefix(node)].append(node)
    mains: dict[Node, Node] = {}
    for node in nodes:
        related = [by_who[node.who] if node.who else []]
        related += [by_prefix[prefix] for prefix in reversed(prefixes(node.name))]
        for others in related:
            fuller = [n for n in others if n is not node and len(n.functions) > len(node.functions)]
            if len(fuller) == 1 and fuller[0].functions.isdisjoint(node.functions):
                mains.setdefault(node, fuller[0])
    bundles = {node: [node] for node in nodes if node not in mains}
    for node, main in mains.items():
        while main in mains:
            main = mains[main]
        bundles[main].append(node)
    return [*bundles.values()]


def student_of(nodes: list[Node]) -> Student:
    main = nodes[0]
    student = Student(main.stem, [Upload()])
    if main.parents[1:] or is_section_code(main.folder):
        student.identity["folder"] = main.folder
    student.key = f"{student.identity.get('folder', '')}/{main.stem}"
    # Without it `ann_maths.py` is `maths.py` again, as the main file imports it.
    prefix = own_prefix(main) if len(nodes) > 1 else ""
    prefix = prefix if all(node.name.startswith(prefix) for node in nodes) else ""
    for node in nodes:
        names = ["" if node.is_folder else node.name.removeprefix(prefix)]
        names += [node.name] if prefix and node is not main and node.name.endswith(".py") else []
        student.uploads[0].entries += [entry for name in names for entry in node.entries(name)]
    if len(nodes) > 1:
        files = ", ".join(node.name for node in nodes)
        student.notes.append(say("These were read as one student's: {files}", files=files))
    if len(main.authors) > 1:
        student.flags["ambiguous"] = say(
            "{folder} holds the work under several names, and was read as one student's. If they "
            "are several students, rename it as a section, such as `Section 1`.",
            folder=main.name,
        )
    return student


def students_of(levels: list[list[Node]], sections: Sections) -> list[Student]:
    """Return the students of each section's entries. Two entries of one name get two rows."""
    students, owners, keys = [], [], set()
    for bundle in (bundle for nodes in levels for bundle in bundled(nodes)):
        if all(is_the_staffs(node, sections) for node in bundle):
            sections.notices += [
                say("{file} holds no work and names no student, so it has no row.", file=node.name)
                for node in bundle
            ]
            continue
        students.append(student := student_of(bundle))
        while student.key in keys:
            student.key += "~"
        keys.add(student.key)
        owners.append(bundle[0].who or student.submission)
    same_owner, same_name = Counter(owners), Counter(each.submission for each in students)
    for student, owner in zip(students, owners):
        if same_owner[owner] > 1:
            student.flags["unplaced"] = say(
                "{count} entries have this name, and each has its own row. In overrides.csv, give "
                "each its owner's `id`, or `remove` those that should not count.",
                count=same_owner[owner],
            )
        if same_name[student.submission] > 1 and "folder" in student.identity:
            student.submission += f" ({student.identity['folder']})"
    return students

"""Work out who is in a class."""

import zipfile
from collections import Counter
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from click import ClickException
from pathvalidate import sanitize_filename

from ...lab.places import BUILT_IN
from ...selfcheck.outcome import printable
from .downloads import LAYOUTS, from_download, platform_of
from .student import Student, on_its_own
from .tree import Node, open_class


def top_level(root: Node) -> list[Node]:
    """The students' entries, below any folder that only wraps the class."""
    nodes = [node for node in root.children() if not node.name.startswith(".")]
    if len(nodes) == 1 and nodes[0].is_folder and not platform_of(nodes):
        inner = nodes[0].children()
        one_student = any(
            Path(node.name).stem.lower() in [folder.name for folder in BUILT_IN.values()]
            for node in inner
        )
        a_class = len(inner) > 1 and (root.inside is not None or all(n.is_folder for n in inner))
        below = top_level(nodes[0])
        if platform_of(below) or a_class and not one_student:
            return below
    return nodes


def make_unique(students: list[Student]) -> None:
    """No two names may be the same, even on a disk that ignores case and accents' encoding."""

    def folded(name: str) -> str:
        return normalize("NFC", name).casefold()

    for student in students:
        name = sanitize_filename(printable(student.submission), "_", max_len=150)
        student.submission = name if name.strip(".") else "_"
    counts = Counter(folded(student.submission) for student in students)
    taken: set[str] = set()
    for student in students:
        base, number = student.submission, 1
        if counts[folded(base)] > 1:
            student.doubts["namesake"] = f"Several entries are named {base}. Each has its own row."
        while (
            folded(student.submission) in taken or number > 1 and counts[folded(student.submission)]
        ):
            number += 1
            student.submission = f"{base}~{number}"
        taken.add(folded(student.submission))


def as_download(node: Node) -> list[Node] | None:
    """Its entries, if this entry is itself a platform's download."""
    if node.member is None and node.inside is None and zipfile.is_zipfile(node.path):
        node = open_class(node.path)
    return nodes if node.is_folder and platform_of(nodes := top_level(node)) else None


def read_class(path: Path) -> tuple[str | None, list[Student]]:
    """The platform that the class comes from, if any, and its students."""
    sections = [top_level(open_class(path))]
    if not platform_of(sections[0]):  # it may hold one download, or one for each section
        downloads = [*takewhile(bool, map(as_download, sections[0]))]
        if downloads and len(downloads) == len(sections[0]):
            sections = [nodes for nodes in downloads if nodes]
    students: list[Student] = []
    for nodes in sections:
        platform = platform_of(nodes)
        students += from_download(nodes, LAYOUTS[platform]) if platform else map(on_its_own, nodes)
    if not students:
        raise ClickException(f"{path} holds no submission.")
    make_unique(students)
    return platform, students

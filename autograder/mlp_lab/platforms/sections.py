"""Find the students' own entries, below the folders and archives that wrap or divide them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from click import ClickException

from ..checks.language import N_, Message, say
from ..checks.outcome import printable
from ..intake.choice import work_in
from ..lab.people import Directory
from .layouts import OWN_FILES, Item, Recogniser
from .names import SECTION, Names, is_section_code, is_section_name, words
from .student import Student
from .tree import Node

# Numbers of differently named copies of the work that are unusual, and unheard of, in one upload.
SEVERAL, MANY = 4, 9
UNPACKED = N_("{file} is the same as the folder beside it, which was read instead.")


def may_be_work(node: Node) -> bool:
    return bool(node.children or re.search(r"(?i)\.(py|ipynb)\b", node.name))


@dataclass
class Sections:
    names: Names
    asked: str | None
    known: list[Student]
    people: Directory
    """Everyone whom an earlier run or the export names. Their entries are never opened."""
    opened: set[str]
    """The names of the sections, in this run and the earlier ones."""
    notices: list[Message] = field(default_factory=list)
    defined: dict[Node, set[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.recogniser = Recogniser(self.names, self.functions_in, self.asked, self.known)
        self.codes_are_students = any(is_section_code(each.submission) for each in self.known)

    def functions_in(self, node: Node) -> set[str]:
        """Return the graded names that it defines, anywhere inside."""
        if node not in self.defined:
            found = [*map(self.functions_in, node.children)]
            if not (found or node.is_folder):
                with suppress(ClickException):  # damaged, which grading reports
                    found = [*work_in(node.entries(node.name), self.names.lab).values()]
            self.defined[node] = set().union(*found)
        return self.defined[node]

    def named_in(self, node: Node) -> Iterator[Node]:
        """Yield the first entry on each path inside it whose name may be a person's."""
        for child in node.children:
            yield from [child] if self.names.owner(child.stem) else self.named_in(child)

    def owners(self, node: Node) -> set[str]:
        """Return up to `MANY` different names under which it holds one same function."""
        by_function = defaultdict(set)
        for child in self.named_in(node):
            if len(inner := self.owners(child)) > 1:
                return inner
            for function in self.functions_in(child):
                by_function[function].add(self.names.owner(child.stem))
            if any(len(owners) >= MANY for owners in by_function.values()):
                break
        return max(by_function.values(), key=len, default=set())

    def is_someones(self, node: Node) -> bool:
        return bool(self.names.owner(node.stem) and self.people.find(node.stem))

    def walk(self, folder: Node) -> Iterator[tuple[Node, str, list[Item], list[Node]]]:
        """Yield each section, with its platform, the entries that this named, and the others."""
        nodes = self.without_unpacked(folder.children)
        platform, items = self.recogniser.download_among(nodes)
        is_alone = len(nodes) == 1 and not (self.asked or self.known)
        if platform == "Canvas" and is_alone and len(self.owners(nodes[0])) >= SEVERAL:
            platform, items = "", []  # a class, whose own name happens to fit
        taken = {item.node for item in items}
        nodes = [n for n in nodes if n not in taken and n.name not in OWN_FILES.get(platform, ())]
        sections = self.downloads(nodes)
        sections |= self.sections([n for n in nodes if n not in sections], len(items))
        yield folder, platform, items, [node for node in nodes if node not in sections]
        for node in (node for node in nodes if node in sections):
            self.opened.add(node.stem)
            yield from self.walk(node)

    def without_unpacked(self, nodes: list[Node]) -> list[Node]:
        """Return the nodes, less any archive that lies beside the folder it was unpacked into."""
        folders, kept = {node.name: node for node in nodes if node.is_folder}, []
        for node in nodes:
            twin = folders.get(node.stem) if node.is_archive else None
            if twin and node.children and node.contents() == twin.contents():
                self.notices.append(say(UNPACKED, file=node.name))
            else:
                kept.append(node)
        return kept

    def downloads(self, nodes: list[Node]) -> set[Node]:
        """Return those that hold a platform's entries. One student's file may fit by chance."""
        inside = {node: self.unwrapped(node) for node in nodes if not self.is_someones(node)}
        found = {node: self.recogniser.download_among(inner) for node, inner in inside.items()}
        # Canvas's names are borne out only by all the sections together.
        together = self.recogniser.download_among([n for each in inside.values() for n in each])
        fitting = {item.node for item in together[1]}
        fits = {n for n in inside if fitting & {*inside[n]} or found[n][0] not in ("", "Canvas")}
        has_plain = any(node not in fits and may_be_work(node) for node in nodes)
        downloads = set()
        for node, (platform, items) in found.items():
            # With one or two students in it, its own name and its neighbours must agree.
            is_expected = not has_plain or platform in self.recogniser.earlier
            is_anyones = is_expected and not self.names.is_full_name(node.stem)
            is_nobodys = SECTION & {*words(node.stem)} or not self.names.owner(node.stem)
            if node in fits and (is_anyones or is_nobodys) or len({item.id for item in items}) > 2:
                downloads.add(node)
        return downloads

    def unwrapped(self, node: Node) -> list[Node]:
        """Return what it holds, below any folder or archive that is alone in it."""
        nodes = node.children
        while len(nodes) == 1 and nodes[0].children and not self.is_someones(nodes[0]):
            if self.recogniser.download_among(nodes)[0]:
                break
            nodes = nodes[0].children
        return nodes

    def sections(self, nodes: list[Node], classmates: int) -> set[Node]:
        """Return those that hold students, rather than one student's files."""
        owners = {n: self.owners(n) for n in nodes if n.children and not self.is_someones(n)}
        counts = {node: len(names) for node, names in owners.items()}
        holders = Counter(name for names in owners.values() for name in names)
        for node, names in owners.items():  # a name that many students use, as xor.py, is nobody's
            if self.names.owner(node.stem) and 1 < len(names) < SEVERAL:
                counts[node] = max(1, sum(holders[name] < 3 for name in names))
        entries = classmates + sum(map(may_be_work, nodes))
        is_divided = entries == 1 or 2 * sum(count > 1 for count in counts.values()) >= entries
        return {node for node, count in counts.items() if self.is_section(node, count, is_divided)}

    def is_section(self, node: Node, owners: int, is_divided: bool) -> bool:
        """True of a section. It `is_divided` if it is alone, or among mostly such entries."""
        name = node.stem
        if name in self.opened and not is_section_code(name) or is_section_name(name):
            return owners > 0 or any(self.named_in(node)) and not self.functions_in(node)
        if is_section_code(name) and not self.codes_are_students:
            return owners > 0 and (is_divided or bool(self.known)) or owners >= SEVERAL
        if not self.names.owner(name):
            return owners >= SEVERAL or is_divided and (owners > 0 or not self.functions_in(node))
        # A student's own folder nearly always has a copy under a name such as the handout's.
        usual = (n for n in node.children if not (n.children or self.names.owner(n.stem)))
        is_few = owners < SEVERAL
        if owners < 2 or is_few and (not is_divided or any(map(self.functions_in, usual))):
            return False
        sure = MANY if self.names.is_full_name(name) else SEVERAL if self.known else 2
        if is_divided and owners >= sure:
            return True
        raise ClickException(
            f"{printable(node.name)} holds the work under several names, so it could be a section "
            "or one student's upload. If it is a section, rename it, as in `Section 1`. If it is "
            "one student's, leave only their final work in it, or pass a --gradebook that has them."
        )

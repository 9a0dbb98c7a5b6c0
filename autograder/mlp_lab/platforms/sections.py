"""Find the students' own entries, below the folders and archives that wrap or divide them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from click import ClickException

from ..checks.language import Message, say
from ..checks.outcome import printable
from ..lab.people import Directory
from .layouts import OWN_FILES, Item, Recogniser
from .names import SECTION, is_section_code, is_section_name, words
from .tree import MANY, SEVERAL, Node


def may_be_work(node: Node) -> bool:
    return bool(node.children or re.search(r"(?i)\.(py|ipynb)\b", node.name))


@dataclass
class Sections(Recogniser):
    """Tells a section, which holds students, from one student's folder or archive."""

    people: Directory
    """Everyone whom an earlier run or the export names. Their entries are never opened."""
    opened: set[str]
    """The names of the sections, in this run and the earlier ones."""
    notices: list[Message]

    def is_someones(self, node: Node) -> bool:
        """True if it is named after someone who is known to be in the class."""
        return bool(node.who and self.people.find(node.stem))

    def walk(self, folder: Node) -> Iterator[tuple[Node, str, list[Item], list[Node]]]:
        """Yield each section, with its platform, the entries that this named, and the others."""
        nodes = self.without_unpacked(folder.children)
        platform, items = self.download_among(nodes)
        is_alone = len(nodes) == 1 and not (self.asked or self.known)
        if platform == "Canvas" and is_alone and len(nodes[0].authors) >= SEVERAL:
            platform, items = "", []  # a class, whose own name happens to fit
        taken = {item.node for item in items}
        nodes = [n for n in nodes if n not in taken and n.name not in OWN_FILES.get(platform, ())]
        sections = self.downloads(nodes)
        sections |= self.plain_sections([n for n in nodes if n not in sections], len(items))
        yield folder, platform, items, [node for node in nodes if node not in sections]
        for node in (node for node in nodes if node in sections):
            self.opened.add(node.stem)
            yield from self.walk(node)

    def without_unpacked(self, nodes: list[Node]) -> list[Node]:
        """Return the nodes, less any archive that lies beside the folder it was unpacked into."""
        folders = {node.name: node for node in nodes if node.is_folder}
        copies = [n for n in nodes if n.is_archive and n.stem in folders and n.children]
        copies = [node for node in copies if node.checksums() == folders[node.stem].checksums()]
        self.notices += [
            say("{file} is the same as the folder beside it, which was read instead.", file=n.name)
            for n in copies
        ]
        return [node for node in nodes if node not in copies]

    def downloads(self, nodes: list[Node]) -> set[Node]:
        """Return those that hold a platform's entries. One student's file may fit by chance."""
        inside = {node: self.unwrapped(node) for node in nodes if not self.is_someones(node)}
        found = {node: self.download_among(inner) for node, inner in inside.items()}
        # Only all the sections together can confirm that names are Canvas's.
        together = self.download_among([node for inner in inside.values() for node in inner])
        fitting = {item.node for item in together[1]}
        fits = {n for n in inside if fitting & {*inside[n]} or found[n][0] not in ("", "Canvas")}
        has_plain = any(node not in fits and may_be_work(node) for node in nodes)
        downloads = set()
        for node, (platform, items) in found.items():
            # With one or two students in it, its own name and its neighbours must agree.
            is_expected = not has_plain or platform in self.earlier
            is_anyones = is_expected and not node.names.is_full_name(node.stem)
            is_nobodys = SECTION & {*words(node.stem)} or not node.who
            if node in fits and (is_anyones or is_nobodys) or len({item.id for item in items}) > 2:
                downloads.add(node)
        return downloads

    def unwrapped(self, node: Node) -> list[Node]:
        """Return what it holds, below any folder or archive that is alone in it."""
        nodes = node.children
        is_wrapper = len(nodes) == 1 and not self.is_someones(nodes[0])
        if is_wrapper and not self.download_among(nodes)[0] and nodes[0].children:
            return self.unwrapped(nodes[0])
        return nodes

    def plain_sections(self, nodes: list[Node], classmates: int) -> set[Node]:
        """Return those that hold students' plain entries, rather than one student's files."""
        counts = {n: len(n.authors) for n in nodes if n.children and not self.is_someones(n)}
        holders = Counter(name for node in counts for name in node.authors)
        for node, count in counts.items():  # a name that many students use, as xor.py, is nobody's
            if node.who and 1 < count < SEVERAL:
                counts[node] = max(1, sum(holders[name] < 3 for name in node.authors))
        entries = classmates + sum(map(may_be_work, nodes))
        is_divided = entries == 1 or 2 * sum(count > 1 for count in counts.values()) >= entries
        return {node for node, count in counts.items() if self.is_section(node, count, is_divided)}

    def is_section(self, node: Node, authors: int, is_divided: bool) -> bool:
        """True of a section. It `is_divided` if it is alone, or among mostly such entries."""
        name = node.stem
        if name in self.opened and not is_section_code(name) or is_section_name(name):
            return authors > 0 or any(node.named_inside()) and not node.functions
        if is_section_code(name) and not self.codes_are_students:
            return authors > 0 and (is_divided or bool(self.known)) or authors >= SEVERAL
        if not node.who:
            return authors >= SEVERAL or is_divided and (authors > 0 or not node.functions)
        # A student's own folder nearly always has a copy under a name such as the handout's.
        usual_copies = (n for n in node.children if not (n.children or n.who) and n.functions)
        if authors < 2 or authors < SEVERAL and (not is_divided or any(usual_copies)):
            return False
        sure = MANY if node.names.is_full_name(name) else SEVERAL if self.known else 2
        if is_divided and authors >= sure:
            return True
        raise ClickException(
            f"{printable(node.name)} holds the work under several names, so it could be a section "
            "or one student's upload. If it is a section, rename it, as in `Section 1`. If it is "
            "one student's, leave only their final work in it, or pass a --gradebook that has them."
        )

    def is_one_upload(self, top: Node) -> bool:
        """True if the folder or archive that was given as the class is one student's."""
        platform, items = self.download_among(top.children)
        if len({item.id for item in items}) > 1:
            return False
        if len(top.authors) < MANY and (self.is_someones(top) or self.download_among([top])[0]):
            return True
        if platform in self.earlier or platform and not self.known or self.downloads(top.children):
            return False
        if top.authors:
            return len(top.authors) == 1 and top.names.is_full_name(top.stem)
        copies = Counter(name for node in top.children for name in node.functions)
        return max(copies.values(), default=0) == 1 and bool(top.who or top.children[1:])

"""A quick look inside entries, to count the copies of the lab's work that each holds."""

import re
from collections import Counter

from ..intake.files import Refused, read
from ..lab.lab import Lab
from . import names
from .tree import Node


class Survey:
    def __init__(self, lab: Lab) -> None:
        graded = "|".join(name.rpartition(".")[2] for name in lab.graded_names)
        self.definition = re.compile(rf"def +({graded}) *\(".encode())
        self.common = names.COMMON | {*names.words(f"{lab.name} {lab.module}")}
        self.common.add(lab.module.replace("_", ""))
        self.counted: dict[Node, Counter[bytes]] = {}

    def definitions(self, node: Node) -> Counter[bytes]:
        """For each graded function, how many of the entry's files define it."""
        if node not in self.counted:
            self.counted[node] = self.in_children(node) if node.is_folder else self.in_file(node)
        return self.counted[node]

    def in_children(self, node: Node) -> Counter[bytes]:
        return sum(map(self.definitions, node.children), Counter())

    def in_file(self, node: Node) -> Counter[bytes]:
        try:
            contents = read(node.entries(node.name)).code.values()
        except (Refused, OSError):
            return Counter()
        return Counter(name for code in contents for name in {*self.definition.findall(code)})

    def look_past_limits(self, archives: list[Node]) -> None:
        """Count in these member by member: a class may be larger than any upload is allowed."""
        for archive in archives:
            self.counted[archive] = self.in_children(archive)

    def copies(self, node: Node) -> int:
        return max(self.definitions(node).values(), default=0)

    def rivals(self, nodes: list[Node]) -> list[Node]:
        """Those that define one same function. The modules of one piece of work never do."""
        counts = Counter(name for node in nodes for name in self.definitions(node))
        commonest = max(sorted(counts), key=counts.__getitem__, default=b"")
        return [node for node in nodes if commonest in self.definitions(node)]

    def owner(self, name: str) -> str:
        return names.owner(name, self.common)

    def owners(self, node: Node) -> set[str]:
        """The different names under which the folder or archive holds the work."""
        found = set()
        for child in self.rivals(node.children):
            own = self.owner(child.stem)
            below = self.owners(child) if not own or self.copies(child) > 1 else set()
            if own and len(below) < 2:
                found.add(own)
            else:
                found |= {f"{own}/{name}" for name in below}
        return found

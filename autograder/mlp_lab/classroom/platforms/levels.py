"""Find the students' own entries, below the folders and archives that only wrap or divide them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...selfcheck.language import Message, say
from . import names
from .layouts import Recogniser
from .survey import Survey
from .tree import Node

SECTION_CODE = re.compile(r"[A-Za-z]{1,2}\d\d?|[A-Z]")
# Numbers of differently named copies of the work that are unusual, and unheard of, in one upload.
SEVERAL, MANY = 4, 9


@dataclass
class Levels:
    survey: Survey
    recogniser: Recogniser
    known: set[str]
    """The names of the rows of earlier runs."""
    doubts: dict[Node, dict[str, Message]] = field(default_factory=dict)

    def students_in(self, folder: Node) -> Iterator[Node]:
        nodes = folder.children
        taken = self.recogniser.entries_among(nodes)
        if len(nodes) == 1 and len(self.survey.owners(nodes[0])) >= SEVERAL:
            taken = set()  # a class, whose own name happens to fit a platform's pattern
        yield from (node for node in nodes if node in taken)
        rest = [node for node in nodes if node not in taken]
        downloads = self.downloads(rest)
        sections = self.sections([node for node in rest if node not in downloads], len(taken))
        for node in rest:
            if node in downloads or node in sections:
                yield from self.students_in(node)
            else:
                yield node

    def downloads(self, nodes: list[Node]) -> set[Node]:
        """Those that hold a platform's entries. One such entry alone may be a coincidence."""
        contents = {node: unwrapped(node) for node in nodes}
        together = self.recogniser.entries_among([n for inner in contents.values() for n in inner])
        return {
            node
            for node, inner in contents.items()
            if not together.isdisjoint(inner) or len(self.recogniser.entries_among(inner)) > 2
        }

    def sections(self, nodes: list[Node], classmates: int) -> set[Node]:
        """Those that hold students, rather than one student's files."""
        if not classmates and not any(map(self.survey.copies, nodes)):
            self.survey.look_past_limits([node for node in nodes if node.is_archive])
        working = [node for node in nodes if self.survey.copies(node)]
        if not working and not classmates:  # only names can tell
            return {node for node in nodes if self.is_wrapper(node) or len(node.children) >= MANY}
        owners = {node: len(self.survey.owners(node)) for node in working}
        shared = [node for node in working if owners[node] > 1]
        alone = len(working) + classmates == 1
        divided = alone or 2 * len(shared) > len(working) + classmates
        return {node for node in working if self.is_section(node, owners[node], divided)}

    def is_wrapper(self, node: Node) -> bool:
        return bool(node.children) and (is_named_section(node) or not self.survey.owner(node.stem))

    def is_section(self, node: Node, owners: int, divided: bool) -> bool:
        """`divided` says that it stands alone, or among entries that mostly hold several people."""
        if not node.children:
            return False
        if node.stem not in self.known and any(n.stem in self.known for n in unwrapped(node)):
            return True
        rivals = self.survey.rivals(node.children)
        named = self.is_wrapper(node) or SECTION_CODE.fullmatch(node.stem)
        if owners >= MANY or owners and is_named_section(node):
            return True
        if node.stem in self.known:
            divided = False
        if divided and (owners >= SEVERAL or named and owners or len(rivals) >= MANY):
            return True
        if owners < 2 and not (divided and named and len(rivals) > 1):
            return False
        # Nothing settles it, so take the likelier reading and say so.
        all_named = all(self.survey.owner(rival.stem) for rival in rivals)
        if divided and (all_named or named) or owners >= SEVERAL and all_named:
            doubt = say(
                "{folder} was read as several students. If it is one student's, leave only "
                "their final work in it and grade again.",
                folder=node.name,
            )
            self.doubts |= {child: {"split": doubt} for child in node.children}
            return True
        self.doubts[node] = {"several_works": several_works(node.name)}
        return False

    def doubts_about(self, node: Node) -> dict[str, Message]:
        above = self.doubts_about(node.parent) if node.parent else {}
        return above | self.doubts.get(node, {})


def several_works(name: str) -> Message:
    return say(
        "{folder} holds the work under several names, and was read as one student's. If they are "
        "several students, grade that folder as a class.",
        folder=name,
    )


def is_named_section(node: Node) -> bool:
    """As `late` and `Section B` are, and `Ann Friday` and `ann_late` are not."""
    words = names.words(node.stem)
    others = [w for w in words if w not in names.COMMON and len(w) > 1 and not w.isdecimal()]
    return not names.SECTION.isdisjoint(words) and not others


def unwrapped(node: Node) -> list[Node]:
    """What it holds, below any folder or archive that is alone in it."""
    nodes = node.children
    while len(nodes) == 1 and nodes[0].children and not Recogniser.fits_any(nodes[0]):
        nodes = nodes[0].children
    return nodes

"""Find the students' own entries, below the folders and archives that only wrap or divide them."""

from collections.abc import Iterator

from ..checks.language import Message, say
from . import names
from .layouts import Recogniser
from .student import Student
from .survey import Survey
from .tree import Node

# Numbers of differently named copies of the work that are unusual, and unheard of, in one upload.
SEVERAL, MANY = 4, 9


class Levels:
    def __init__(self, survey: Survey, recogniser: Recogniser, known: list[Student]) -> None:
        self.survey, self.recogniser = survey, recogniser
        self.doubts: dict[Node, dict[str, Message]] = {}
        self.notices: list[Message] = []
        # Earlier runs show where the students are, when a few late uploads could not.
        self.rows = {each.submission for each in known if survey.owner(each.submission)}
        folders = {each.identity.get("folder", "") for each in known}
        self.folders = {name for name in folders if survey.owner(name) or is_named_section(name)}
        self.codes_are_students = any(map(names.is_section_code, self.rows))

    def students_in(self, folder: Node) -> Iterator[Node]:
        nodes = self.without_unpacked(folder.children)
        taken = self.recogniser.entries_among(nodes)
        if taken and len(nodes) == 1 and len(self.survey.owners(nodes[0])) >= SEVERAL:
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

    def without_unpacked(self, nodes: list[Node]) -> list[Node]:
        """An archive beside the folder that it was unpacked into adds nothing."""
        folders = {node.name: node for node in nodes if node.is_folder}
        kept = []
        for node in nodes:
            twin = folders.get(node.stem) if node.is_archive else None
            if twin and node.children and node.contents() == twin.contents():
                notice = say(
                    "{file} is the same as the folder beside it, which was read instead.",
                    file=node.name,
                )
                self.notices.append(notice)
            else:
                kept.append(node)
        return kept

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
            inner = unwrapped(nodes[0]) if len(nodes) == 1 else []
            is_large = max(len(inner), sum(len(node.children) for node in inner)) >= MANY
            return {node for node in nodes if is_large or self.is_wrapper(node)}
        owners = {node: len(self.survey.owners(node)) for node in working}
        shared = [node for node in working if owners[node] > 1]
        alone = len(working) + classmates == 1
        divided = alone or 2 * len(shared) > len(working) + classmates
        return {node for node in working if self.is_section(node, owners[node], divided)}

    def is_wrapper(self, node: Node) -> bool:
        is_nobodys = is_named_section(node.stem) or not self.survey.owner(node.stem)
        return is_nobodys and bool(node.children)

    def was_a_section(self, node: Node) -> bool:
        """Whether an earlier run found students in it, or in a folder below it."""
        return node.stem not in self.rows and (
            (node.stem in self.folders and bool(node.children))
            or any(
                child.stem in self.rows or self.was_a_section(child)
                for child in self.survey.rivals(node.children)
            )
        )

    def is_section(self, node: Node, owners: int, divided: bool) -> bool:
        """`divided` says that it stands alone, or among entries that mostly hold several people."""
        if self.was_a_section(node) or owners >= MANY or owners and is_named_section(node.stem):
            return True
        rivals = self.survey.rivals(node.children)
        is_code = names.is_section_code(node.stem) and not self.codes_are_students
        named = self.is_wrapper(node) or is_code
        divided = divided and node.stem not in self.rows
        if divided and (owners >= SEVERAL or named and (owners or len(rivals) >= SEVERAL)):
            return True
        # A student's folder nearly always has a copy under a name such as the handout's.
        all_named = all(self.survey.owner(n.stem) or self.survey.owners(n) for n in rivals)
        if divided:
            likely = owners > 1 and all_named or len(rivals) >= (2 if named else MANY)
        else:
            likely = owners >= SEVERAL and all_named
        # Nothing settles it, so the likelier reading is taken, and flagged.
        if likely:
            self.doubts |= {child: {"split": split(node.name)} for child in node.children}
        elif owners > 1:
            self.doubts[node] = {"several_works": several_works(node.name)}
        return likely

    def doubts_about(self, node: Node) -> dict[str, Message]:
        above = self.doubts_about(node.parent) if node.parent else {}
        return above | self.doubts.get(node, {})


def split(name: str) -> Message:
    return say(
        "{folder} was read as several students. If it is one student's, leave only "
        "their final work in it and grade again.",
        folder=name,
    )


def several_works(name: str) -> Message:
    return say(
        "{folder} holds the work under several names, and was read as one student's. If they are "
        "several students, grade that folder as a class.",
        folder=name,
    )


def is_named_section(name: str) -> bool:
    """As `late` and `Section B` are, and `Ann Friday` and `ann_late` are not."""
    words = names.words(name)
    others = [w for w in words if w not in names.COMMON and len(w) > 1 and not w.isdecimal()]
    return not names.SECTION.isdisjoint(words) and not others


def unwrapped(node: Node) -> list[Node]:
    """What it holds, below any folder or archive that is alone in it."""
    nodes = node.children
    while len(nodes) == 1 and nodes[0].children and not Recogniser.fits_any(nodes[0]):
        nodes = nodes[0].children
    return nodes

"""Where a definition loses marks to the way that the work is laid out, say so."""

import ast
import re
from collections.abc import Iterator

from ..checks.language import N_, Message, say
from ..checks.statements import is_stub
from .documents import Document
from .places import Place
from .statements import Statement


def in_prose(name: str, documents: list[Document]) -> Iterator[Message]:
    answer = re.compile(rf"^[ \t]*(def +{name} *\(|{name} *= *\{{)", re.MULTILINE)
    for document in documents:
        cells = [above for above, text in document.prose if answer.search(text)]
        if cells:
            yield say(
                "`{name}` is written in a Markdown or raw cell of {file}, after code cell {cell}. "
                "Only code cells are run: change the type of that cell.",
                name=name,
                file=document.name,
                cell=cells[-1],
            )


def replacements(full_name: str, statements: list[Statement]) -> Iterator[Message]:
    """The last statement that undoes a written definition, if one does."""
    owner, _dot, name = full_name.rpartition(".")
    work: Statement | None = None
    undone: tuple[Statement, Statement] | None = None
    for statement in statements:
        node, binds = statement.node, statement.scope.binds
        if (
            isinstance(node, ast.ImportFrom)
            and node.module == "numpy"
            and "*" in statement.scope.reads
        ):
            binds = numpy_names()
        is_subclass = isinstance(node, ast.ClassDef) and owner in statement.scope.reads
        rebinds = (owner or name) in binds and not is_subclass
        deletes = isinstance(node, ast.Delete) and name in statement.actions.stores
        if work and (rebinds or deletes or name in statement.definitions):
            undone = work, statement
        definition = statement.definitions.get(name)
        if definition and not is_stub(definition):
            work = statement
    if undone is None:
        return
    earlier, later = (Place(each.unit, each.node.lineno).words for each in undone)
    last = undone[1]
    if isinstance(last.node, ast.ClassDef):
        text = N_(
            "The class is defined again ({later}), which discards the `{name}` that you wrote "
            "before ({earlier}). Keep one copy of the class, above its methods."
        )
    elif isinstance(last.definitions.get(name), ast.FunctionDef):
        text = N_(
            "`{name}` is defined more than once. The later copy ({later}) replaces the earlier "
            "one ({earlier}), and is the one graded. Delete the copy that you do not want."
        )
    else:
        text = N_(
            "A later statement ({later}) gives the name `{target}` to something else, so your "
            "definition ({earlier}) is lost. Use another name there, or move it above."
        )
    target = owner if owner in last.scope.binds else name
    yield say(text, name=name, target=target, earlier=earlier, later=later)


def numpy_names() -> set[str]:
    import numpy

    return set(numpy.__all__)

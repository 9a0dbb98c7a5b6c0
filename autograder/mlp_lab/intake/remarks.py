"""Where a definition loses marks to the way that the work is laid out, say so."""

import ast
import re
from collections.abc import Iterator

import numpy

from ..checks.language import N_, Message, say
from .documents import Document
from .places import Place
from .statements import Statement


def on_markdown(name: str, documents: list[Document]) -> Iterator[Message]:
    """Yield a remark for each notebook that has this definition in a cell that is not code."""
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


def concerning(owner: str, name: str, statements: list[Statement]) -> list[Statement]:
    """Return the statements, less those that define `name` for a class other than `owner`."""
    kept, is_attached_here = [], True
    for each in reversed(statements):
        if name in each.actions.stores:  # `Class.name = name` says whose the function above is
            is_attached_here = owner in each.actions.stores
        is_ours = owner in each.binds if isinstance(each.node, ast.ClassDef) else is_attached_here
        if is_ours or name not in each.definitions:
            kept.append(each)
    return kept[::-1]


def on_replaced(full_name: str, statements: list[Statement]) -> Iterator[Message]:
    """Yield a remark on the last statement that undoes a written definition, if one does."""
    owner, _dot, name = full_name.rpartition(".")
    work, undone = None, None
    for statement in concerning(owner, name, statements):
        node, binds = statement.node, statement.binds
        if "*" in statement.reads and getattr(node, "module", "") == "numpy":
            binds = {*numpy.__all__}
        is_subclass = owner in map(ast.unparse, getattr(node, "bases", ()))
        rebinds = (owner or name) in binds and not is_subclass
        deletes = isinstance(node, ast.Delete) and name in statement.actions.stores
        if work and (rebinds or deletes or name in statement.definitions):
            undone = work, statement
        if name in statement.definitions and name in statement.written:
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
    target = owner if owner in last.binds else name
    yield say(text, name=name, target=target, earlier=earlier, later=later)

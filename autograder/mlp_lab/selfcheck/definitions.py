"""Say why the code that a student wrote is not the code that would be checked."""

import ast
import re

from ..checks.language import Message, say
from ..checks.model import Part
from ..checks.probe import find
from ..checks.statements import definitions_made, is_stub
from .sources import Namespace, parsed, statements, texts_run


def versions(part: Part, namespace: Namespace) -> list[ast.AST]:
    """Return the definitions of a part that were run, oldest first."""
    owner, nodes = part.name.rpartition(".")[0], [each.node for each in statements(namespace)]
    nodes = [node for node in nodes if not isinstance(node, ast.ClassDef) or node.name == owner]
    made = [pair for node in nodes for pair in definitions_made(node)]
    return [node for name, node in made if name == part.short_name]


def syntax_error(part: Part, namespace: Namespace) -> Message | None:
    """Return what to say if the latest cell that defines a part could not run."""
    name, is_broken = part.short_name, False
    for file, text in texts_run(namespace).items():
        body = parsed(file, text)
        if re.search(rf"(?m)^[^#\n]*def {name}\b|^{name} *=", text):
            is_broken = not body
        elif any(part.name in each.writes for each in body):
            is_broken = False
    message = say(
        "The last cell that defines {name} has a syntax error, so it did not run. "
        "Fix it, and run it again.",
        name=name,
    )
    return message if is_broken else None


def unattached(part: Part, namespace: Namespace) -> Message | None:
    """Return what to say if the latest version of a method was never given to its class."""
    owner, _dot, method = part.name.rpartition(".")
    loose, is_in_class = "", False
    for each in statements(namespace):
        match each.node:
            case ast.FunctionDef(name) if name == method:
                # A decorator may attach it, and without `self` it is a helper of the same name.
                is_plain = f"def {name}(self" in ast.unparse(each.node).partition("\n")[0]
                loose = name if is_plain else ""
            case ast.ClassDef(name) if name == owner:
                node = dict(definitions_made(each.node)).get(method)
                is_in_class = bool(node) and not is_stub(node)
                loose = "" if node is None else loose
            case _ if part.name in each.writes or {owner, loose} <= each.reads:
                loose, is_in_class = "", False
            case ast.Assign([ast.Attribute()], ast.Name(name)) if name == loose:
                loose = ""  # it is another class's method
    if not loose or is_in_class or find(namespace, part.name) is namespace.get(loose):
        return None
    return say(
        "Your latest {method} is not attached to the class. Put this line after the function, "
        "unindented, and run it again: {name} = {method}",
        method=loose,
        name=part.name,
    )


def not_in_use(part: Part, namespace: Namespace) -> Message | None:
    """Return why a check would run an earlier version than the student's latest, if it would."""
    is_method = part.name != part.short_name and part.name.partition(".")[0] in namespace
    return syntax_error(part, namespace) or (unattached(part, namespace) if is_method else None)


def why_absent(part: Part, namespace: Namespace) -> Message | None:
    """Return why a part is missing or a stub, where there is more to say than that."""
    owner, written = part.name.rpartition(".")[0], versions(part, namespace)
    if (owner or part.name) not in namespace:
        return say(
            "{name} is not defined. Has the code that defines it been run, under that very name?",
            name=owner or part.name,
        )
    if all(map(is_stub, written)):
        return None
    if find(namespace, part.name) is None:
        return say(
            "You wrote {method}, but the class does not have it. Running the class's cell "
            "again drops all its methods. Run the cell of {method} again, and those of the "
            "others. It must end with this line, unindented: {name} = {method}",
            method=part.short_name,
            name=part.name,
        )
    replaced = say(
        "You wrote {name}, but a stub of that name ran afterwards and took its place. "
        "Keep one definition: move your code into the stub, or delete the stub.",
        name=part.short_name,
    )
    return replaced if is_stub(written[-1]) else None

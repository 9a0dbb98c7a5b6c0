"""Tell when two long functions are the same but for their names, comments and layout."""

import ast
from functools import cache

from ...grading.grades import Grade
from ...intake.syntax import attempt
from ...lab.lab import Lab
from ...lab.solution import text_of
from ..store import digest

FEWEST_NODES = 100
"""Beyond the skeleton's. Shorter functions come out the same with no copying."""


def outline(lines: list[str]) -> list[tuple[str, object]]:
    """Return each node of a function's body, with a name's rank of appearance in its place."""
    # Unlike dedenting, this survives a comment or a string that starts in the margin.
    tree = attempt(["if True:", *lines] if lines[0][:1].isspace() else lines)
    nodes = ast.walk(tree) if isinstance(tree, ast.Module) else ()
    function = next((node for node in nodes if isinstance(node, ast.FunctionDef)), None)
    body = function.body[bool(ast.get_docstring(function)) :] if function else []
    ranks, found = dict[str, int](), list[tuple[str, object]]()
    for node in ast.walk(ast.Module(body, [])):
        detail: object = getattr(node, "attr", len([*ast.iter_child_nodes(node)]))
        if isinstance(node, ast.Name):
            detail = ranks.setdefault(node.id, len(ranks))
        elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            detail = hash(node.value)
        if not isinstance(node, ast.expr_context):
            found.append((type(node).__name__, detail))
    return found


@cache
def given_nodes(lab: Lab) -> dict[str, int]:
    """Return the size of the skeleton of each function that is long in the solution itself."""
    sizes = {
        name: [len(outline(text_of(s, name).split("\n"))) for s in (lab.skeleton(), lab.solution)]
        for name in lab.graded_names
    }
    return {name: n for name, (n, whole) in sizes.items() if whole - n >= FEWEST_NODES / 2}


def likenesses(lab: Lab, grade: Grade) -> dict[str, str]:
    """Return a digest of each long function, which renaming and reformatting leave as it is."""
    given = given_nodes(lab)
    outlines = {p.name: outline(p.code[0].lines) for p in grade.parts if p.code and p.name in given}
    return {n: digest(each) for n, each in outlines.items() if len(each) - given[n] >= FEWEST_NODES}

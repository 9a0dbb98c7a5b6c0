"""Tell when two long functions are the same but for their names, comments and layout."""

import ast
import hashlib
import warnings
from functools import cache

from ...grading.grades import Grade
from ...lab.lab import Lab
from ...lab.solution import text_of

FEWEST_NODES = 100
"""Beyond the skeleton's. Shorter functions come out the same with no copying."""
NAMED = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}


def parsed(source: str) -> ast.AST | None:
    """Return the definition, less its docstrings and annotations, or None if it does not parse."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Unlike dedenting, this survives a comment or a string that starts in the margin.
            tree = ast.parse(f"if True:\n{source}" if source[:1].isspace() else source)
        definition = tree.body[0].body[0] if isinstance(tree.body[0], ast.If) else tree.body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError, IndexError):
        return None
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = [statement for statement in node.body if not is_comment(statement)]
    return definition


def is_comment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def outline(source: str) -> list[str]:
    """Return a word for each node, with each name replaced by its rank of appearance."""
    tree = parsed(source)
    ranks: dict[str, int] = {}
    words = []
    for node in ast.walk(tree) if tree else ():
        detail: object = len([*ast.iter_child_nodes(node)])
        if type(node) in NAMED:
            detail = ranks.setdefault(getattr(node, NAMED[type(node)]), len(ranks))
        elif isinstance(node, ast.Attribute):
            detail = node.attr
        elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            detail = hash(node.value)
        if not isinstance(node, ast.expr_context):
            words.append(f"{type(node).__name__} {detail}")
    return words


@cache
def given_nodes(lab: Lab) -> dict[str, int]:
    """Return the size of the skeleton of each function that is long in the solution itself."""
    skeleton, sizes = lab.skeleton(), {}
    for name in lab.graded_names:
        given = len(outline(text_of(skeleton, name)))
        if len(outline(text_of(lab.solution, name))) - given >= FEWEST_NODES / 2:
            sizes[name] = given
    return sizes


def likenesses(lab: Lab, grade: Grade) -> dict[str, str]:
    """Return a digest of each long function, which renaming and reformatting leave as it is."""
    given, found = given_nodes(lab), {}
    for part in (part for mark in grade.marks for part in mark.parts):
        if part.code and part.name in given:
            words = outline("\n".join(part.code[0].lines))
            if len(words) - given[part.name] >= FEWEST_NODES:
                found[part.name] = hashlib.sha256(str(words).encode()).hexdigest()[:16]
    return found

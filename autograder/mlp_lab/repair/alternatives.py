"""Tell a fix from a choice. Code that holds several answers must not gain from the search."""

import ast
from collections.abc import Iterable, Iterator

from ..sandbox.running import call_of, items_of
from .candidates import Candidate
from .rewriting import FUNCTIONS
from .search import Search
from .suspects import Definition

OPERATIONS = (ast.BinOp, ast.Call, ast.Compare, ast.Subscript)
ENOUGH = 2
"""From this many operations on, a piece of code is a computation of its own."""

Position = tuple[int, ...]


def operations(nodes: Iterable[ast.AST]) -> set[Position]:
    """By their place in the text, which an edited copy keeps."""
    found = [node for node in nodes if isinstance(node, OPERATIONS)]
    return {(n.lineno, n.col_offset, n.end_lineno or 0, n.end_col_offset or 0) for n in found}


def reads(name: str, nodes: list[ast.AST]) -> bool:
    updates = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    return any(
        isinstance(node, ast.Name)
        and node.id == name
        and (type(node.ctx) is ast.Load or node in updates)
        for node in nodes
    )


def overwritten(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Assignments whose variable is assigned again before anything reads it."""
    waiting: dict[str, ast.stmt] = {}
    for statement in block:
        nodes = [*ast.walk(statement)]
        leaves = any(isinstance(node, ast.Break | ast.Continue) for node in nodes)
        waiting = {name: s for name, s in waiting.items() if not (leaves or reads(name, nodes))}
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]):
                if name in waiting:
                    yield waiting[name]
                waiting[name] = statement


def unselected(node: ast.AST, values: dict[str, ast.expr]) -> list[ast.expr]:
    """The items that a fixed index leaves out of a list, and what is multiplied by a fixed 0."""

    def resolved(expression: ast.expr) -> ast.expr:
        return values.get(getattr(expression, "id", ""), expression)

    if isinstance(node, ast.Subscript) and isinstance(index := resolved(node.slice), ast.Constant):
        match resolved(node.value):
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [item for k, item in enumerate(items) if k != index.value]
            case ast.Dict(keys=keys, values=items):
                return [v for k, v in zip(keys, items) if getattr(k, "value", None) != index.value]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        pairs = (node.left, node.right), (node.right, node.left)
        return [a for a, b in pairs if getattr(resolved(b), "value", None) == 0]
    return []


def idle(definition: ast.stmt) -> set[ast.AST]:
    """The nodes of a function whose results are never used, even where they run."""
    nodes = [*ast.walk(definition)] if isinstance(definition, FUNCTIONS) else []
    assignments = [
        n for n in nodes if isinstance(n, ast.Assign) and isinstance(n.targets[0], ast.Name)
    ]
    stored = [
        node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
    ]
    loaded = [
        node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load
    ]
    values = {
        name: node.value
        for node in assignments
        if stored.count(name := ast.unparse(node.targets[0])) == 1
        and (isinstance(node.value, ast.Constant) or loaded.count(name) == 1)
    }
    roots: list[ast.AST] = [each for node in nodes for each in unselected(node, values)]
    blocks = [node.body for node in nodes if isinstance(getattr(node, "body", None), list)]  # type: ignore[attr-defined]
    roots += [statement for block in blocks for statement in overwritten(block)]
    found: set[ast.AST] = set()
    while True:
        found.update(node for root in roots for node in ast.walk(root))
        read = {
            n.id
            for n in nodes
            if isinstance(n, ast.Name) and type(n.ctx) is ast.Load and n not in found
        }
        roots = [a for a in assignments if a not in found and ast.unparse(a.targets[0]) not in read]
        if not roots:
            return found


def is_a_choice(search: Search, candidate: Candidate) -> bool:
    """Whether the edit turns to another computation that the student had written as well."""
    before = {suspect: suspect.node for suspect in search.suspects.found}
    after: dict[Definition, ast.stmt] = before | candidate.changed
    new_text = ast.unparse(after[candidate.definition])
    for helper in search.suspects.reached_from(new_text, search.suspects.cleared):
        after.setdefault(helper, helper.node)
    idle_before, idle_after = (set().union(*map(idle, code.values())) for code in (before, after))
    still_idle = operations(idle_after)
    woken = operations(idle_before) - still_idle
    if len(woken) >= ENOUGH and len(still_idle) >= ENOUGH:
        return True  # one of several spare computations has come to life
    used = operations(search.sieve.kinds.keys() - idle_before)
    # A few cases first: if they run all that was used before, the others need not be watched.
    for items in search.sieve.failing + search.sieve.passing, items_of(search.finding.part):
        seen = search.trials.watch(after, [*map(call_of, items)])
        still_used = operations({site for each in seen for site in each.kinds} - idle_after)
        retired, revived = len(used - still_used), len(still_used - used)
        if retired < ENOUGH or revived < ENOUGH and retired <= max(ENOUGH, len(still_used) // 2):
            return False
    return True


def is_whole_answer(search: Search, candidate: Candidate) -> bool:
    """Whether so little was there that the edit is the answer, as `return z` made into a step."""
    if search.finding.part.whole_answer:  # there, an edit may only make the code run
        (edited,) = candidate.changed.values()
        return not search.sieve.errors or constants(edited) != constants(candidate.definition.node)
    bodies = [getattr(suspect.node, "body", [suspect.node]) for suspect in search.suspects.found]
    nodes = [node for body in bodies for statement in body for node in ast.walk(statement)]
    # One operator can be mistyped, but one call of another function is another answer.
    has_operator = any(isinstance(node, ast.BinOp | ast.Compare) for node in nodes)
    return len(operations(nodes)) < ENOUGH and not has_operator


def constants(definition: ast.stmt) -> list[str]:
    """Its numbers and texts, and the signs that change them."""
    kinds = ast.Constant | ast.unaryop | ast.operator
    return sorted(ast.dump(node) for node in ast.walk(definition) if isinstance(node, kinds))


def earns(search: Search, candidate: Candidate) -> bool:
    return not (is_whole_answer(search, candidate) or is_a_choice(search, candidate))

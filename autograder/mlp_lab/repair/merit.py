"""Tell a fix from the answer itself, and from a choice among several answers."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..checks.model import Part
from ..checks.statements import FUNCTIONS
from ..sandbox.running import CheckCase
from .rewriting import LOOPS, position
from .trials import Trials
from .version import Code, Version

OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Compare, ast.Subscript, ast.AugAssign)
ENOUGH = 2
"""From this many operations on, a piece of code is a computation of its own."""


def operations(node: ast.AST) -> list[ast.AST]:
    """Return the nodes that compute something. The sign of a number does not."""
    found = [each for each in ast.walk(node) if isinstance(each, OPERATIONS)]
    return [n for n in found if not isinstance(getattr(n, "operand", None), ast.Constant)]


def positions(nodes: Iterable[ast.AST]) -> set[tuple]:
    """Return the student's own operations among some nodes, by their place in the text."""
    return {at for node in nodes if isinstance(node, OPERATIONS) and (at := position(node))}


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


def idle_in(version: Version) -> set[tuple]:
    return positions(node for each in version.code.values() for node in idle(each))


def body_of(definition: ast.AST) -> ast.AST:
    return ast.Module(definition.body, []) if isinstance(definition, FUNCTIONS) else definition


def work_in(definitions: Iterable[ast.stmt]) -> Counter[type]:
    """Return how many operations and loops of each kind some code has."""
    bodies = [*map(body_of, definitions)]
    loops = [node for body in bodies for node in ast.walk(body) if isinstance(node, LOOPS)]
    return Counter(map(type, loops + [node for body in bodies for node in operations(body)]))


def constants(code: Code) -> list[str]:
    """Return its numbers and texts, and the signs that change them."""
    nodes = [node for definition in code.values() for node in ast.walk(definition)]
    return sorted(
        ast.dump(n) for n in nodes if isinstance(n, ast.Constant | ast.unaryop | ast.operator)
    )


def most_borrowed(reference: ast.AST) -> float:
    """Return how many operations a fix may add: past half of the reference's, it is the answer."""
    return len(operations(body_of(reference))) / 2


@dataclass
class Usage:
    """The student's own operations in a version, by their positions."""

    used: set[tuple]
    idle: set[tuple]
    """Those whose results go nowhere, even where they run."""
    returns: bool
    new: int
    """How many operations the edits wrote."""


def usage_of(trials: Trials, version: Version, cases: list[CheckCase]) -> Usage:
    unused, seen = idle_in(version), trials.watch(version.code, cases)
    returns = all(each.outcome.returned and each.outcome.form != "none" for each in seen[:1])
    used = positions(site for each in seen for site in each.kinds) - unused
    new = sum(not position(node) for each in version.code.values() for node in operations(each))
    return Usage(used, unused, returns, new)


def holds_several_answers(before: Usage, after: Usage) -> bool:
    """True if the edited code leaves aside another computation that the student had written."""
    if after.returns and len(after.idle) > max(ENOUGH, 0.7 * len(after.used)):
        return True
    woken, revived = before.idle & after.used, after.used - before.used
    retired = len(before.used - after.used) - after.new
    is_swapped = before.returns and min(retired, len(revived)) >= ENOUGH
    return is_swapped or min(len(woken), len(after.idle)) >= ENOUGH


def is_whole_answer(part: Part, root: Version, edited: Version) -> bool:
    """True if the edits change more than they keep, as when `return z` is made into a step."""
    if part.whole_answer:  # there, an edit may only make the code run
        raised = any(result.raised for result in root.results.values())
        return not raised or constants(root.code) != constants(edited.code)
    before, now = (work_in(each.code.values()) for each in (root, edited))
    newly_idle = len(idle_in(edited) - idle_in(root))
    kept = (before & now).total() - newly_idle
    dropped, added = (before - now).total() + newly_idle, (now - before).total()
    return max(dropped + added, edited.faults + dropped / 2) > kept

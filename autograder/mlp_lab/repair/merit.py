"""Tell a fix from the answer itself, and from a choice among several answers."""

import ast
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..checks.model import Part
from ..checks.statements import FUNCTIONS
from ..sandbox.running import CheckCase
from .dead_code import OPERATIONS, dead_code, operations
from .rewriting import LOOPS, position
from .trials import Trials
from .version import Code, Version

ENOUGH = 2
"""From this many operations on, a piece of code is a computation of its own."""
MOSTLY_DEAD = 0.7
"""With this many dead operations for each used one, the code holds spare answers."""


def positions(nodes: Iterable[ast.AST]) -> set[tuple]:
    """Return the student's own operations among some nodes, by their place in the text."""
    return {at for node in nodes if isinstance(node, OPERATIONS) and (at := position(node))}


def dead_in(version: Version) -> set[tuple]:
    """Return the positions of the operations whose results are never used."""
    return positions(node for each in version.code.values() for node in dead_code(each))


def body_of(definition: ast.AST) -> ast.AST:
    return ast.Module(definition.body, []) if isinstance(definition, FUNCTIONS) else definition


def count_work(definitions: Iterable[ast.stmt]) -> Counter[type]:
    """Return how many operations and loops of each kind some code has."""
    bodies = [*map(body_of, definitions)]
    loops = [node for body in bodies for node in ast.walk(body) if isinstance(node, LOOPS)]
    return Counter(map(type, loops + [node for body in bodies for node in operations(body)]))


def constants(code: Code) -> list[str]:
    """Return the numbers and texts of some code, and the operators that change them."""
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
    dead: set[tuple]
    """Those whose results go nowhere, even where they run."""
    returns: bool
    """Whether it gives a value on the first case."""
    new: int
    """How many operations the edits wrote."""


def usage_of(trials: Trials, version: Version, cases: list[CheckCase]) -> Usage:
    """Run a version on some cases, and return which of its operations count."""
    unused, seen = dead_in(version), trials.watch(version.code, cases)
    returns = all(each.outcome.returned and each.outcome.form != "none" for each in seen[:1])
    used = positions(site for each in seen for site in each.kinds) - unused
    new = sum(not position(node) for each in version.code.values() for node in operations(each))
    return Usage(used, unused, returns, new)


def holds_several_answers(before: Usage, after: Usage) -> bool:
    """True if the edited code leaves aside another computation that the student had written."""
    if after.returns and len(after.dead) > max(ENOUGH, MOSTLY_DEAD * len(after.used)):
        return True
    woken, revived = before.dead & after.used, after.used - before.used
    retired = len(before.used - after.used) - after.new
    is_swapped = before.returns and min(retired, len(revived)) >= ENOUGH
    return is_swapped or min(len(woken), len(after.dead)) >= ENOUGH


def is_whole_answer(part: Part, root: Version, edited: Version, given: ast.stmt) -> bool:
    """True if the edits change more than they keep, as when `return z` is made into a step.

    What the handout's own stub, `given`, holds is not the student's to keep.
    """
    if part.whole_answer:  # there, an edit may only make the code run
        raised = any(result.raised for result in root.results.values())
        return not raised or constants(root.code) != constants(edited.code)
    before, now = (count_work(each.code.values()) for each in (root, edited))
    newly_dead = len(dead_in(edited) - dead_in(root))
    kept = ((before & now) - count_work([given])).total() - newly_dead
    dropped, added = (before - now).total() + newly_dead, (now - before).total()
    return max(dropped + added, edited.faults + dropped / 2) > kept

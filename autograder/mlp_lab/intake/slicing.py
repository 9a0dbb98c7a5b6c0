"""Sort a program's statements into those that graded code needs, demos, and the rest.

Only demos are left out: statements that call the lab's code, or use what such a call gave, and
that nothing graded depends on. The rest is run, in case of a dependence that does not show.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable

from ..checks.statements import DEFINITIONS, IMPORTS, names_bound
from .actions import ANYTHING, Actions, actions_of, root
from .statements import Statement

CHANGE_NO_ARGUMENT = {*dir(builtins), "display"} - {"setattr", "delattr", "exec"}
UNCHANGEABLE = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp)

Graph = dict[str | int, set[str | int]]
"""Its nodes are statements by their index, values by their name, and calls, written "f()"."""


def reachable(graph: Graph, starts: Iterable[str]) -> set[str | int]:
    found: set[str | int] = {*starts}
    waiting = [*found]
    while waiting:
        new = graph.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def is_definition(node: ast.stmt) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, (*DEFINITIONS, *IMPORTS))


def is_immutable(node: ast.stmt) -> bool:
    """True if the statement makes a value that no call can change."""
    is_function = isinstance(node, ast.FunctionDef) and not node.decorator_list
    return is_function or isinstance(getattr(node, "value", None), UNCHANGEABLE)


class Slice:
    """Finds the indices of the `needed` statements, and of the `demos`."""

    def __init__(
        self, statements: list[Statement], graded: set[str], lab: set[str], modules: set[str]
    ) -> None:
        """`lab` is every name that the reference defines, and `modules` the upload's own."""
        self.statements, self.lab = statements, lab
        self.libraries: set[str] = set()
        self.modules: set[str] = set()
        self.changeable = {ANYTHING}
        """The names whose value a call may change: not functions, modules or constants."""
        for each in statements:
            if isinstance(each.node, IMPORTS):
                is_own = modules.intersection(re.findall(r"\w+", ast.unparse(each.node)))
                (self.modules if is_own else self.libraries).update(each.binds)
            elif not is_immutable(each.node):
                self.changeable |= each.binds
        self.writes = [each.binds | self.changed(each.actions) for each in statements]
        self.callers: Graph = defaultdict(set)
        """From a call to the statements and the calls that make it."""
        self.needs: Graph = defaultdict(set)
        """From a name to what may change it, and from a statement to the names that it reads."""
        for index, statement in enumerate(statements):
            self.add_statement(index, statement)
            self.add_helpers(statement)
        self.needed = reachable(self.needs | self.callers, [ANYTHING, *graded])
        self.demos = self.find_demos()

    def called(self, actions: Actions) -> set[str]:
        return {f"{name}()" for owner, name in actions.calls if owner not in self.libraries}

    def changed(self, actions: Actions) -> set[str]:
        """Return the names whose value may change. What the lab's functions do is left aside."""
        passes = {(value, name) for value, name in actions.passes if name not in CHANGE_NO_ARGUMENT}
        used = {value for value, name in actions.calls | passes if name not in self.lab}
        return actions.stores | used & self.changeable

    def add_statement(self, index: int, statement: Statement) -> None:
        # A decorator may register its function anywhere, and `import *` binds any name.
        is_open = getattr(statement.node, "decorator_list", ()) or "*" in statement.reads
        for name in self.writes[index] | ({ANYTHING} if is_open else set()):
            self.needs[name].add(index)
        for call in self.called(statement.actions):
            self.callers[call].add(index)
        counters = names_bound(statement.node.target) if isinstance(statement.node, ast.For) else ()
        self.needs[index].update(statement.reads.difference(counters))
        if statement.reads & self.modules:  # as in maths.EPS
            for node in ast.walk(statement.node):
                if isinstance(node, ast.Attribute) and root(node) in self.modules:
                    self.needs[index].add(node.attr)

    def add_helpers(self, statement: Statement) -> None:
        """Record what calling each of the student's own functions or classes calls and changes."""
        helpers = dict(statement.definitions) if is_definition(statement.node) else {}
        if isinstance(statement.node, ast.ClassDef):
            helpers[statement.node.name] = statement.node
        for name, node in helpers.items():
            if name not in self.lab:
                actions = actions_of(ast.walk(node))
                for call in self.called(actions):
                    self.callers[call].add(f"{name}()")
                for changed in self.changed(actions) & {ANYTHING, *statement.reads}:
                    self.needs[changed].add(f"{name}()")

    def find_demos(self) -> set[int]:
        calls_lab = reachable(self.callers, [f"{name}()" for name in self.lab])
        demos: set[int] = set()
        absent: set[str] = set()
        for index, statement in enumerate(self.statements):
            is_demo = index in calls_lab or absent & (statement.reads - statement.binds)
            if is_demo and index not in self.needed and not is_definition(statement.node):
                demos.add(index)
                absent |= self.writes[index] - self.lab
            else:
                absent -= statement.binds
        return demos

"""Sort a program's statements into those that graded code needs, demos, and the rest.

Only demos are left out: statements that call the lab's code, or use what such a call gave, and
that nothing graded depends on. The rest is run even where no dependence shows, so that one which
this analysis cannot see, through an alias or a name built from text, still holds.
"""

import ast
import builtins
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from .footprints import ANYTHING, DEFINITIONS, Actions, actions_of, root
from .statements import Statement

CHANGE_NO_ARGUMENT = {*dir(builtins), "display"} - {"setattr", "delattr", "exec"}
IMPORTS = (ast.Import, ast.ImportFrom)
LITERAL_PARTS = (
    ast.Constant,
    ast.Tuple,
    ast.Load,
    ast.UnaryOp,
    ast.unaryop,
    ast.BinOp,
    ast.operator,
)


def is_literal(node: ast.AST | None) -> bool:
    """Whether the value is one that nothing can change."""
    return node is not None and all(isinstance(part, LITERAL_PARTS) for part in ast.walk(node))


def is_fixed(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return is_literal(node.value)
    return isinstance(node, ast.FunctionDef) and not node.decorator_list


def is_definition(node: ast.stmt) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, (*DEFINITIONS, *IMPORTS))


class Slice:
    def __init__(
        self, statements: list[Statement], graded: set[str], lab: set[str], own: set[str]
    ) -> None:
        """`lab` is every name that the reference defines, and `own` the upload's modules."""
        self.statements, self.lab, self.own = statements, lab, set(own)
        self.libraries: set[str] = set()
        self.fixed = {*dir(builtins)}
        """Names that hold only functions, libraries or literals: using one does not change it."""
        self.classify_names()
        self.callers: dict[str, set[str]] = defaultdict(set)
        self.changers: dict[str, set[str]] = defaultdict(set)
        """By name, the student's helpers that call it, and those that change it."""
        for statement in statements:
            self.read_helpers(statement)
        self.writes = [s.scope.binds | self.changed(s.actions) for s in statements]
        self.needed = self.dependencies(graded)
        self.demos = self.find_demos()

    def classify_names(self) -> None:
        changeable: set[str] = set()
        for statement in self.statements:
            node, names = statement.node, statement.scope.binds
            if isinstance(node, IMPORTS):
                path = f"{getattr(node, 'module', '')}.{node.names[0].name}".split(".")
                is_library = self.own.isdisjoint(path)
                if is_library:
                    self.libraries |= names
                elif path[-1] in self.own:
                    self.own |= names
            elif is_fixed(node):
                self.fixed |= names
            else:
                changeable |= names
        self.fixed = (self.fixed | self.libraries | self.own) - changeable

    def read_helpers(self, statement: Statement) -> None:
        """What the lab's own functions change is left aside: the checks call those themselves."""
        helpers = dict(statement.definitions)
        if isinstance(statement.node, ast.ClassDef):
            helpers[statement.node.name] = statement.node
        for name, node in helpers.items():
            is_helper = isinstance(node, DEFINITIONS) or node is statement.node
            if is_helper and is_definition(statement.node) and name not in self.lab:
                actions = actions_of(ast.walk(node))
                for called in self.called(actions):
                    self.callers[called].add(name)
                for changed in self.changed(actions) & {ANYTHING, *statement.scope.reads_later}:
                    self.changers[changed].add(name)

    def called(self, actions: Actions) -> set[str]:
        return {name for owner, name in actions.calls if owner not in self.libraries}

    def changed(self, actions: Actions) -> set[str]:
        owners = {owner for owner, name in actions.calls if name not in self.lab}
        passed = {
            argument
            for argument, name in actions.passes
            if name not in self.lab and name not in CHANGE_NO_ARGUMENT
        }
        return actions.stores | (owners | passed) - self.fixed

    def with_callers(self, names: Iterable[str], seen: set[str]) -> Iterator[str]:
        """`names`, and the helpers that call them, directly or not. Each is added to `seen`."""
        waiting = [*names]
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                waiting += self.callers.get(name, ())
                yield name

    def wanted_by(self, index: int) -> Iterator[tuple[str, int]]:
        """The names that a statement depends on, each with the index up to which it does."""
        statement, end = self.statements[index], len(self.statements)
        scope = statement.scope
        yield from ((name, end if self.own else index) for name in scope.reads)
        yield from ((name, end) for name in scope.reads_later)
        if not self.own.isdisjoint(scope.reads | scope.reads_later):  # as in maths.EPS
            for node in ast.walk(statement.node):
                if isinstance(node, ast.Attribute) and root(node) in self.own:
                    yield node.attr, end

    def dependencies(self, graded: set[str]) -> set[int]:
        writers: dict[str, deque[int]] = defaultdict(deque)
        callers: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            # A decorator may register its function anywhere, and `import *` binds any name.
            is_open = getattr(statement.node, "decorator_list", 0) or "*" in statement.scope.reads
            for name in self.writes[index] | ({ANYTHING} if is_open else set()):
                writers[name].append(index)
            for name in self.called(statement.actions):
                callers[name].append(index)
        needed: set[int] = set()
        helpers: set[str] = set()
        wanted = [(name, len(self.statements)) for name in (ANYTHING, *graded)]
        while wanted:
            name, end = wanted.pop()
            found = set()
            while writers[name] and writers[name][0] < end:
                found.add(writers[name].popleft())
            for helper in self.with_callers(self.changers.pop(name, ()), helpers):
                found.update(callers[helper])
            for index in found - needed:
                needed.add(index)
                wanted += self.wanted_by(index)
        return needed

    def find_demos(self) -> set[int]:
        costly = {*self.with_callers(self.lab, set())}
        demos: set[int] = set()
        absent: set[str] = set()
        for index, statement in enumerate(self.statements):
            scope = statement.scope
            calls_lab = not costly.isdisjoint(self.called(statement.actions))
            lacks_input = not absent.isdisjoint((scope.reads | scope.reads_later) - scope.binds)
            is_kept = index in self.needed or is_definition(statement.node)
            if (calls_lab or lacks_input) and not is_kept:
                demos.add(index)
                absent |= self.writes[index] - self.lab
            else:
                absent -= scope.binds
        return demos

"""What a statement binds and uses, and whether a definition is still a stub."""

import ast
import symtable
from collections.abc import Iterator

from .probe import quietly

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def is_stub(node: ast.AST | None) -> bool:
    """True for a function that computes nothing, or a quiz with every answer blank.

    Real work before a leftover `raise NotImplementedError` is not a stub.
    """
    if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Dict):
        answers = node.value.values
        return bool(answers) and all(getattr(answer, "value", None) == "" for answer in answers)
    return isinstance(node, ast.FunctionDef) and all(map(is_placeholder, node.body))


def adds_work(node: ast.AST, given: ast.AST) -> bool:
    """True if a function has a line that its stub, `given`, lacks, but for a print or a `pass`."""

    def lines(function: ast.AST) -> set[str]:
        inside = [n for n in ast.walk(function) if isinstance(n, ast.stmt) and n is not function]
        return {ast.unparse(line).partition("\n")[0] for line in inside if not is_placeholder(line)}

    return any(not line.startswith("print(") for line in lines(node) - lines(given))


def is_placeholder(line: ast.stmt) -> bool:
    """True for a docstring, `...`, `pass`, `raise` or the return of a constant."""
    if isinstance(line, ast.Expr | ast.Return):
        return isinstance(line.value, ast.Constant | None)
    return isinstance(line, ast.Pass | ast.Raise)


def run_at_once(node: ast.AST, into_classes: bool = True) -> Iterator[ast.AST]:
    """Yield the nodes that run with `node`, in order: not function bodies, nor annotations."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        children: list[ast.AST | None]
        if isinstance(node, (*FUNCTIONS, ast.Lambda)):
            decorators = getattr(node, "decorator_list", [])
            children = [*decorators, *node.args.defaults, *node.args.kw_defaults]
        elif isinstance(node, ast.AnnAssign):
            children = [node.target, node.value]
        elif isinstance(node, ast.ClassDef) and not into_classes:
            children = []
        else:
            children = [*ast.iter_child_nodes(node)]
        waiting += filter(None, reversed(children))


def names_bound(*statements: ast.AST) -> list[str]:
    """Return the names that these statements bind or delete in their own scope, in order.

    A function's local variables are `names_bound(*function.body)`.
    """
    names: list[str] = []
    private: set[ast.AST] = set()  # a comprehension keeps its variables to itself
    for statement in statements:
        for node in run_at_once(statement, into_classes=False):
            if isinstance(node, ast.comprehension):
                private.update(ast.walk(node.target))
            elif isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Load) and node not in private:
                    names.append(node.id)
            elif isinstance(node, ast.alias) and node.name != "*":
                names.append(node.asname or node.name.partition(".")[0])
            elif isinstance(node, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs)) and node.name:
                names.append(node.name)
    return [*dict.fromkeys(names)]


@quietly()
def globals_used(node: ast.AST) -> list[str]:
    """Return the global names that some code uses, in its functions too. `import *` uses "*"."""
    if isinstance(node, ast.ImportFrom):
        return [alias.name for alias in node.names]
    try:
        tables = [symtable.symtable(ast.unparse(node), "<source>", "exec")]
    except (SyntaxError, ValueError, RecursionError):  # as for IPython's `await`: count every name
        return [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    return [*dict.fromkeys(symbol.get_name() for symbol in symbols if symbol.is_global())]


def definitions_made(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Yield each function, method and plain assignment in a statement, named without its class."""
    if isinstance(node, ast.FunctionDef):
        yield node.name, node
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            name = getattr(target, "id", None) or getattr(target, "attr", "")
            if name and name != getattr(node.value, "id", ""):  # not `NaiveMLP.train = train`
                yield name, node
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname, node) for alias in node.names if alias.asname)
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from definitions_made(child)

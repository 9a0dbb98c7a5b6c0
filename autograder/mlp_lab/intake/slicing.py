"""Keep the statements that the graded definitions need, and leave the demos out."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
EVERYTHING = "*"
LOOKUPS_BY_TEXT = {"globals", "eval", "vars", "locals", "__name__"}


@dataclass
class Footprint:
    """The module-level names that a statement reads, and those that it sets or changes."""

    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    writes_when_called: set[str] = field(default_factory=set)


def root(node: ast.AST) -> Iterator[str]:
    """The `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return  # NaiveMLP(...).train(...) changes a new object, not the class
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Name):
        yield node.id


def trace(node: ast.AST, into: Footprint, modules: set[str]) -> None:
    match node:
        case ast.Name(id=name, ctx=context):
            (into.reads if isinstance(context, ast.Load) else into.writes).add(name)
            return
        case ast.alias(name=name, asname=alias):
            into.writes.add(alias or name.partition(".")[0])
            into.reads.add(name)
            return
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            into.writes.update(root(node))
            if isinstance(node, ast.Attribute) and not modules.isdisjoint(root(node)):
                into.writes.update([node.attr, getattr(node.value, "attr", node.attr)])
        case ast.Attribute(attr=name) if not modules.isdisjoint(root(node)):
            into.reads.add(name)
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            into.writes.update(root(method))
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=arguments)):
            into.calls.add(name)
            if name != "print":  # as in setattr(NaiveMLP, ...) or attach(NaiveMLP)
                into.writes.update(a.id for a in arguments if isinstance(a, ast.Name))
    scoped = isinstance(node, (*FUNCTIONS, ast.ClassDef))
    inner = Footprint() if scoped else into
    for child in ast.iter_child_nodes(node):
        trace(child, inner, modules)
    if scoped:
        local = local_names(node) if isinstance(node, FUNCTIONS) else set()
        into.reads |= inner.reads - local
        into.writes_when_called |= inner.writes - local
        into.writes.update([node.name] if isinstance(node, DEFINITIONS) else [])


def local_names(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    local, shared = set(), set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    # A default is read outside the function, even under its parameter's name: eps=eps.
    defaults = [d for d in (*function.args.defaults, *function.args.kw_defaults) if d]
    outside = {n.id for default in defaults for n in ast.walk(default) if isinstance(n, ast.Name)}
    return local - shared - outside


def footprint(node: ast.stmt, modules: set[str]) -> Footprint:
    found = Footprint()
    trace(node, found, modules)
    return found


def only_defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Lambda | ast.Name | ast.Constant | ast.Dict)
    return isinstance(node, (*DEFINITIONS, ast.Import, ast.ImportFrom))


def needed(nodes: list[ast.stmt], prints: list[Footprint], names: set[str]) -> set[int]:
    """The indices of the statements that `names` depend on, directly or not."""
    effects: dict[str, set[str]] = defaultdict(set)
    for node, traced in zip(nodes, prints):
        if isinstance(node, ast.FunctionDef):
            effects[node.name] |= traced.writes_when_called
    writers: dict[str, list[int]] = defaultdict(list)
    for index, (node, traced) in enumerate(zip(nodes, prints)):
        for name in traced.writes.union(*(effects[called] for called in traced.calls)):
            writers[name].append(index)
        if getattr(node, "decorator_list", None):  # it may register itself anywhere
            writers[EVERYTHING].append(index)
    kept: set[int] = set()
    waiting = [*names, EVERYTHING]
    definitions = [index for index, node in enumerate(nodes) if only_defines(node)]
    writers.update(dict.fromkeys(LOOKUPS_BY_TEXT, definitions))
    while waiting:
        for index in set(writers.pop(waiting.pop(), ())) - kept:
            kept.add(index)
            waiting += prints[index].reads
    return kept

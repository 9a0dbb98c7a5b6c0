"""Make changed copies of a syntax tree: with one edit, with many behind a switch, or watched."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..sandbox.trials import EDIT, SEEN, TICK

NOT_CODE = {"annotation", "returns", "decorator_list", "pattern", "format_spec", "bases"}
NOT_CODE |= {"ctx", "op", "ops", "type_params"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.While)
ANYWHERE: dict[str, Any] = {"lineno": 1, "col_offset": 0}
LOAD, IS, IS_IN = ast.Load(), ast.Eq(), ast.In()

Change = Callable[[Any, Any], Any]
"""From a site and its copy to what stands there: an expression, or a list of statements."""


@dataclass(eq=False)
class Edit:
    """One small change to a function."""

    site: ast.AST
    """Where the fault is, if this turns out to be the fix."""
    replace: dict[ast.AST, Any] = field(default_factory=dict)
    """An expression by another, or a statement by a list of them."""
    before: dict[ast.stmt, list[ast.stmt]] = field(default_factory=dict)
    after: dict[ast.stmt, list[ast.stmt]] = field(default_factory=dict)

    @property
    def line(self) -> int:
        """For something missing after a block, that is the block's last line."""
        inserted_after = self.site in self.after and not self.replace
        return getattr(self.site, "end_lineno" if inserted_after else "lineno")


def copy_of(node: Any, **changes: Any) -> Any:
    copy = node.__class__.__new__(node.__class__)
    copy.__dict__.update(node.__dict__, **changes)
    return copy


def is_site(node: ast.AST, parent: ast.AST | None, place: str) -> bool:
    """Whether something else can stand in the node's place."""
    if isinstance(node, ast.stmt):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_declaration = isinstance(node, ast.Global | ast.Nonlocal)
        return not (parent is None or is_text or is_declaration)
    if not isinstance(node, ast.expr) or isinstance(node, ast.Starred | ast.Slice):
        return False
    if place == "func" or isinstance(parent, ast.JoinedStr):
        return False
    is_text = isinstance(parent, ast.Expr) and isinstance(node, ast.Constant)
    return not is_text and isinstance(getattr(node, "ctx", LOAD), ast.Load)


def children(node: ast.AST) -> Iterator[tuple[str, Any]]:
    for place in node._fields:
        value = getattr(node, place, None)
        if place not in NOT_CODE and isinstance(value, list | ast.AST):
            yield place, value


def rewritten(node: Any, change: Change, parent: ast.AST | None = None, place: str = "") -> Any:
    """A copy, with `change` applied to each site from the leaves up."""
    copy = copy_of(node)
    for name, value in children(node):
        if isinstance(value, ast.AST):
            setattr(copy, name, rewritten(value, change, node, name))
            continue
        items = []
        for item in value:
            new = rewritten(item, change, node, name) if isinstance(item, ast.AST) else item
            items += new if isinstance(new, list) else [new]
        if name == "body" and not items:
            items = [ast.Pass(**ANYWHERE)]
        setattr(copy, name, items)
    return change(node, copy) if is_site(node, parent, place) else copy


@lru_cache(2000)
def template(source: str) -> ast.AST:
    (statement,) = ast.parse(source).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def filled(node: Any, holes: dict[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return holes.get(node.id, node)
    if isinstance(node, list):
        return [filled(item, holes) for item in node]
    if not isinstance(node, ast.AST) or isinstance(node, ast.Constant):
        return node
    return copy_of(node, **{place: filled(value, holes) for place, value in children(node)})


def code(source: str, **holes: ast.AST) -> Any:
    """An expression or statement, with a node in place of each name in `holes`."""
    return filled(template(source), holes) if holes else template(source)


def constant(value: Any) -> ast.expr:
    return ast.Constant(value, **ANYWHERE)


def statement_of(call: ast.expr) -> ast.stmt:
    return ast.Expr(call, **ANYWHERE)


def counted(copy: Any) -> Any:
    """A loop or function that ticks each time its body starts."""
    if isinstance(copy, (*LOOPS, *FUNCTIONS)):
        copy.body = [statement_of(code(f"{TICK}()")), *copy.body]
    return copy


def ticking(statement: ast.stmt) -> ast.stmt:
    """A copy in which each loop and function ticks."""
    if not hasattr(statement, "body"):
        return statement
    return counted(rewritten(statement, lambda _site, copy: counted(copy)))


def with_edit(definition: ast.stmt, edit: Edit) -> ast.stmt:
    def change(site: Any, copy: Any) -> Any:
        if isinstance(site, ast.expr):
            return edit.replace.get(site, copy)
        kept = edit.replace.get(site, [copy])
        return [*edit.before.get(site, ()), *kept, *edit.after.get(site, ())]

    return rewritten(definition, change)


def chosen(numbers: Sequence[int]) -> ast.expr:
    """The test that one of these edits is the one being tried."""
    operator, value = (IS, numbers[0]) if len(numbers) == 1 else (IS_IN, frozenset(numbers))
    return ast.Compare(code(EDIT), [operator], [constant(value)], **ANYWHERE)


def one_of(options: list[tuple[int, ast.expr]]) -> ast.expr:
    """Halving, so that hundreds of options do not nest hundreds deep."""
    if len(options) == 1:
        return options[0][1]
    first, second = options[: len(options) // 2], options[len(options) // 2 :]
    test = ast.Compare(code(EDIT), [ast.Lt()], [constant(second[0][0])], **ANYWHERE)
    return ast.IfExp(test, one_of(first), one_of(second), **ANYWHERE)


def with_switches(definition: ast.stmt, edits: Sequence[Edit]) -> ast.stmt:
    """Each edit applies while `__edit__` is its index. So all of them are compiled at once."""
    replace, before, after = (defaultdict[Any, list](list) for _table in range(3))
    for number, edit in enumerate(edits):
        for table, changes in (replace, edit.replace), (before, edit.before), (after, edit.after):
            for site, new in changes.items():
                table[site].append((number, new))

    def guarded(options: list[tuple[int, list[ast.stmt]]]) -> list[ast.stmt]:
        bodies = [(n, [*map(ticking, body)]) for n, body in options if body]
        return [ast.If(chosen([n]), body, [], **ANYWHERE) for n, body in bodies]

    def change(site: Any, copy: Any) -> Any:
        options = replace.get(site)
        test = chosen([number for number, _new in options]) if options else None
        if isinstance(site, ast.expr):
            return ast.IfExp(test, one_of(options), copy, **ANYWHERE) if test and options else copy
        kept = [counted(copy)]
        if test and options:
            kept = [ast.If(test, guarded(options) or [ast.Pass(**ANYWHERE)], kept, **ANYWHERE)]
        return [*guarded(before.get(site, [])), *kept, *guarded(after.get(site, []))]

    return counted(rewritten(definition, change))


def watched(definition: ast.stmt, sites: list[ast.AST], unseen: Callable | None = None) -> ast.stmt:
    """Each site, unless it is `unseen`, reports its value by its index in `sites`, which grows."""

    defaults = definition.args.defaults if isinstance(definition, FUNCTIONS) else []

    def change(site: Any, copy: Any) -> Any:
        if site in defaults or unseen and unseen(site):
            return counted(copy)
        sites.append(site)
        value = copy if isinstance(site, ast.expr) else constant(None)
        report = ast.Call(code(SEEN), [constant(len(sites) - 1), value], [], **ANYWHERE)
        return report if isinstance(site, ast.expr) else [statement_of(report), counted(copy)]

    return counted(rewritten(definition, change))

"""Make changed copies of a syntax tree: with one edit, with many behind a switch, or watched."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..checks.statements import FUNCTIONS
from ..sandbox.trials import EDIT, RAN, SEEN, TICK
from .patterns import NOWHERE, code, code_fields, copy_of, template

LOOPS = (ast.For, ast.While)
BORROWED_PER_FAULT = 4
IS_IN, IS_BELOW = ast.In(), ast.Lt()

Change = Callable[[Any, Any], Any]
"""From a site and its copy to what stands there: an expression, or a list of statements."""


@dataclass(eq=False, slots=True)
class Edit:
    """One small change to a function. A site is an expression or statement that can be replaced."""

    site: Any
    """Where the fault is, if this turns out to mend one."""
    replace: dict[Any, Any] = field(default_factory=dict)
    """An expression by another, or a statement by a list of them."""
    before: dict[Any, list[ast.stmt]] = field(default_factory=dict)
    after: dict[Any, list[ast.stmt]] = field(default_factory=dict)
    borrowed: int = 0
    """How many operations it takes from a right solution."""

    @property
    def faults(self) -> int:
        """A large piece of a right solution counts as several."""
        return 1 + max(self.borrowed - 1, 0) // BORROWED_PER_FAULT

    @property
    def is_move(self) -> bool:
        return bool(self.replace and (self.before or self.after))

    @property
    def line(self) -> int:
        """The site's line or, for something missing after a block, that block's last."""
        is_added_after = self.site in self.after and not self.replace
        adds_lines = isinstance(self.site, ast.For) and len(self.replace.get(self.site, ())) > 1
        return self.site.end_lineno if is_added_after or adds_lines else self.site.lineno


def position(node: Any) -> tuple | None:
    """Return what identifies a node of the student's in any edited copy. None for a new node."""
    if getattr(node, "col_offset", -1) < 0:
        return None
    return type(node), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def is_site(node: ast.AST, parent: ast.AST | None) -> bool:
    if isinstance(node, ast.stmt):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return not (parent is None or is_text or isinstance(node, (ast.Global, ast.Nonlocal)))
    if not isinstance(node, ast.expr) or isinstance(node, (ast.Starred, ast.Slice)):
        return False
    if isinstance(node, ast.Constant):  # the 1 of -1 is edited along with its sign
        return not isinstance(parent, (ast.Expr, ast.JoinedStr, ast.UnaryOp))
    is_read = not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))
    return is_read and not isinstance(parent, ast.JoinedStr)


def rewritten(node: Any, change: Change, parent: ast.AST | None = None) -> Any:
    """Return a copy, with `change` applied to each site from the leaves up."""
    copy = copy_of(node)
    for name in code_fields(node.__class__):
        if isinstance(value := getattr(node, name, None), ast.AST):
            setattr(copy, name, rewritten(value, change, node))
        elif isinstance(value, list):
            items = []
            for item in value:
                new = rewritten(item, change, node) if isinstance(item, ast.AST) else item
                items += new if isinstance(new, list) else [new]
            setattr(copy, name, items or ([code("pass")] if name == "body" else []))
    return change(node, copy) if is_site(node, parent) else copy


def constant(value: Any) -> ast.expr:
    return ast.Constant(value, **NOWHERE)


def counted(copy: Any) -> Any:
    """Make a loop or function tick each time its body starts."""
    if isinstance(copy, (*LOOPS, *FUNCTIONS)):
        copy.body = [*template(f"{TICK}()"), *copy.body]
    return copy


def ticking(statement: ast.stmt, change: Change = lambda site, copy: counted(copy)) -> ast.stmt:
    """Return a copy in which each loop and function ticks."""
    if not hasattr(statement, "body"):
        return statement
    return counted(rewritten(statement, change))


def marked(site: Any, copy: Any) -> Any:
    """Return a statement that ticks, after one that records its line as run."""
    if isinstance(site, ast.expr):
        return copy
    # A statement that a rule rewrote stands for the line that its pieces came from.
    line = site.lineno or max(getattr(node, "lineno", 0) for node in ast.walk(site))
    return [*template(f"{RAN}({line})"), counted(copy)]


def with_edit(definition: ast.stmt, edit: Edit, key: Callable = lambda site: site) -> ast.stmt:
    """Return a copy with the edit made. With `position` as the key, it fits any edited copy."""
    replace, before, after = (
        {key(site): new for site, new in table.items() if key(site)}
        for table in (edit.replace, edit.before, edit.after)
    )

    def change(site: Any, copy: Any) -> Any:
        if isinstance(site, ast.expr):
            return replace.get(key(site), copy)
        kept = replace.get(key(site), [copy])
        return [*before.get(key(site), ()), *kept, *after.get(key(site), ())]

    # A second copy, since new nodes are shared, and a later edit needs each to be its own.
    result = rewritten(rewritten(definition, change), lambda _site, copy: copy)
    for node in ast.walk(result):
        if getattr(node, "lineno", None) == 0:
            vars(node).update(lineno=edit.line, end_lineno=edit.line)
    return result


def chosen(numbers: Sequence[int]) -> ast.expr:
    """Return the test that one of these edits is the one being tried."""
    return ast.Compare(code(EDIT), [IS_IN], [constant(frozenset(numbers))], **NOWHERE)


def one_of(options: list[tuple[int, Any]]) -> Any:
    """Return the option being tried. Halving keeps hundreds of them from nesting hundreds deep."""
    if len(options) == 1:
        return options[0][1]
    first, second = options[: len(options) // 2], options[len(options) // 2 :]
    test = ast.Compare(code(EDIT), [IS_BELOW], [constant(second[0][0])], **NOWHERE)
    if isinstance(first[0][1], list):
        return [ast.If(test, one_of(first), one_of(second), **NOWHERE)]
    return ast.IfExp(test, one_of(first), one_of(second), **NOWHERE)


def with_switches(definition: ast.stmt, edits: Sequence[Edit]) -> ast.stmt:
    """Return a copy in which each edit applies while `__edit__` is its index."""
    replace, before, after = (defaultdict[Any, list](list) for _table in range(3))
    for number, edit in enumerate(edits):
        for table, changes in (replace, edit.replace), (before, edit.before), (after, edit.after):
            for site, new in changes.items():
                if isinstance(new, list):
                    new = [ticking(statement, marked) for statement in new or template("pass")]
                table[site].append((number, new))

    def switch(options: list[tuple[int, Any]] | None, otherwise: Any) -> Any:
        if not options:
            return otherwise
        test = chosen([number for number, _new in options])
        if isinstance(otherwise, list):
            return [ast.If(test, one_of(options), otherwise, **NOWHERE)]
        return ast.IfExp(test, one_of(options), otherwise, **NOWHERE)

    def change(site: Any, copy: Any) -> Any:
        if isinstance(site, ast.expr):
            return switch(replace.get(site), copy)
        mark, own = marked(site, copy)
        kept = switch(replace.get(site), [own])
        return [*switch(before.get(site), []), mark, *kept, *switch(after.get(site), [])]

    return counted(rewritten(definition, change))


def watched(definition: ast.stmt, sites: list[Any]) -> ast.stmt:
    """Return a copy in which each site reports its value, by its index in `sites`, which grows."""
    defaults = definition.args.defaults if isinstance(definition, FUNCTIONS) else []

    def change(site: Any, copy: Any) -> Any:
        if site in defaults:
            return copy
        sites.append(site)
        value = copy if isinstance(site, ast.expr) else constant(None)
        report = ast.Call(code(SEEN), [constant(len(sites) - 1), value], [], **NOWHERE)
        return (
            report if isinstance(site, ast.expr) else [ast.Expr(report, **NOWHERE), counted(copy)]
        )

    return counted(rewritten(definition, change))

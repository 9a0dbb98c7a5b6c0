"""Choose the sites that may be edited, and give each the tags that edits.toml asks about."""

import ast
from typing import Any

from ..checks.statements import FUNCTIONS
from .ingredients import Ingredients, kind_tags

NODE_TAGS = {
    ast.Name: "name",
    ast.Constant: "constant",
    ast.Subscript: "lookup",
    ast.Call: "call",
    ast.BinOp: "operation",
    ast.Expr: "discarded",
}


def is_raising(site: Any, own: Ingredients) -> bool:
    """True if the exception came through this site. Of a block, only the first line counts."""
    last = site.lineno if hasattr(site, "body") else site.end_lineno
    return any(site.lineno <= line <= last for line in own.raising)


def is_misspelt(site: Any, own: Ingredients) -> bool:
    return own.misspelt in (getattr(site, "id", None), getattr(site, "attr", None))


def editable_sites(own: Ingredients) -> dict[Any, frozenset[str]]:
    """Return the tags of each site that the failing case reaches, except inside a `print`."""
    printed: set[ast.AST] = set()
    for node in own.nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
            printed.update(inner for argument in node.args for inner in ast.walk(argument))
    sites = [site for site in own.nodes if site in own.focus.kinds and site not in printed]
    if own.raising:  # these gave no value, so they do not count as reached
        inside = [site for site in own.focus.sites if site in own.parents]
        sites += [site for site in inside if is_raising(site, own)]
        sites += [site for site in inside if is_misspelt(site, own)]
    if isinstance(own.node, FUNCTIONS):
        given = own.reference.args.defaults if isinstance(own.reference, FUNCTIONS) else []
        if [*map(ast.dump, given)] != [*map(ast.dump, own.node.args.defaults)]:
            sites += own.node.args.defaults
    return {site: site_tags(site, own) for site in sites}


def site_tags(site: Any, own: Ingredients) -> frozenset[str]:
    """Return a site's kind of value, its kind of node, and its roles."""
    parent: Any = own.parents.get(site)
    roles = {"in-method": "self" in own.words, "undefined": getattr(site, "id", 0) == own.misspelt}
    if getattr(parent, "func", None) is site:  # only another name may stand there
        return frozenset(role for role, holds in roles.items() if holds)
    is_item = isinstance(parent, ast.Tuple) and isinstance(own.parents[parent], ast.Return)
    is_passed = isinstance(parent, ast.Call) and isinstance(own.parents[parent], ast.Expr)
    is_result = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Lambda)
    is_result |= is_item or is_passed and parent.args[-1:] == [site]
    value = site.value if isinstance(site, ast.Assign | ast.AugAssign | ast.Expr) else site
    kind = own.kinds.get(value, "unknown")
    roles |= {
        "any": True,
        "in-function": isinstance(own.node, FUNCTIONS),
        "falls-off": own.focus.outcome.form == "none",
        "raising": is_raising(site, own),
        "variable": own.name_of(site) in own.variables,
        "computed": not isinstance(site, ast.Constant),
        "result": is_result,
        "returned": isinstance(parent, ast.Return),
        "iterated": getattr(parent, "iter", None) is site,
        "tested": getattr(parent, "test", None) is site or isinstance(parent, ast.BoolOp),
        "stored": is_result or isinstance(parent, ast.ListComp) and parent.elt is site,
        "assigns": value is not site and kind != "none",
    }
    tags = {role for role, holds in roles.items() if holds} | kind_tags(kind)
    return frozenset({*tags, NODE_TAGS.get(type(site), "any")})


def variable_tags(name: str, own: Ingredients) -> set[str]:
    """Return the roles and kinds of a variable that a missing statement may be about."""
    inputs = own.focus.inputs.values()
    roles = {
        "assigned": name in own.assigned,
        "parameter": name in own.parameters,
        "unset": name == own.misspelt,
        "empty": any(isinstance(v, list | tuple | str | dict) and not v for v in inputs),
        "zero": any(type(value) is int and not value for value in inputs),
    }
    return {role for role, holds in roles.items() if holds} | kind_tags(*own.variables[name])

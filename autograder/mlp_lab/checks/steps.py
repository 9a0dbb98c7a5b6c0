"""Compile a top-level statement so that a failure in it, such as an import, loses little else."""

import __future__

import ast
import copy
import marshal
import sys
from typing import Any

from .probe import quietly
from .statements import IMPORTS

# Annotations stay unevaluated, so one that names a missing import costs nothing.
FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def is_sure_import(node: ast.stmt) -> bool:
    """True for an import from NumPy or the standard library, which every machine has."""
    if not isinstance(node, IMPORTS):
        return False
    module = getattr(node, "module", None) or node.names[0].name
    return module.partition(".")[0] in ("numpy", *sys.stdlib_module_names)


def one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """Split `import a, b`, so that a missing `a` does not take `b` with it."""
    if isinstance(node, ast.Try):  # there, too, the allowed imports must not wait on another
        singles = [single for line in node.body for single in one_import_each(line)]
        return [*filter(is_sure_import, singles[1:]), node]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        singles = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
        return [ast.copy_location(single, node) for single in singles]
    return [node]


def guarded(node: ast.stmt, *instead: ast.stmt) -> ast.stmt:
    """Return the statement, made to report a failure, run `instead`, and let the next one run."""
    wrapper: Any = ast.parse(f"try: pass\nexcept Exception: __failed__({node.lineno})").body[0]
    wrapper.body = [node]
    wrapper.handlers[0].body += instead
    return wrapper


def with_spare_defaults(node: ast.FunctionDef) -> ast.stmt:
    """Return the definition, made to fall back on None for defaults that cannot be computed."""
    none, spare = ast.copy_location(ast.Constant(None), node), copy.copy(node)
    spare.args = copy.copy(node.args)
    spare.args.defaults = [d if isinstance(d, ast.Constant) else none for d in node.args.defaults]
    return guarded(node, spare) if none in spare.args.defaults else node


def tolerant(node: ast.stmt, in_class: bool = False) -> ast.stmt:
    """Return the statement, made to go on past a failed default, class member or inner import."""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        return with_spare_defaults(node)
    node = copy.copy(node)
    if isinstance(node, ast.ClassDef):
        docstring = node.body[:1] if ast.get_docstring(node, clean=False) else []
        node.body = docstring + [tolerant(member, True) for member in node.body[len(docstring) :]]
    elif isinstance(node, ast.If | ast.With):  # the student had the package, so the rest ran
        node.body = [guarded(n) if isinstance(n, IMPORTS) else tolerant(n) for n in node.body]
    return guarded(node) if in_class else node


@quietly()
def compile_node(node: ast.stmt, filename: str) -> bytes:
    """Return the statement's marshalled code. It reports failures by calling `__failed__(line)`."""
    module = ast.Module([tolerant(node)], [])
    return marshal.dumps(compile(module, filename, "exec", FLAGS, dont_inherit=True))

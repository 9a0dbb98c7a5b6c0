"""Compile a top-level statement so that a failure in it, such as an import, loses little else."""

import __future__

import ast
import copy
import marshal
import sys
import warnings

# Annotations stay unevaluated, so one that names a missing import costs nothing.
FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def is_sure_import(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Import | ast.ImportFrom):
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


def guarded(node: ast.stmt) -> ast.Try:
    """The statement, made to report a failure and let the next one run."""
    wrapper = ast.parse(f"try: pass\nexcept Exception: __failed__({node.lineno})").body[0]
    assert isinstance(wrapper, ast.Try)
    wrapper.body = [node]
    return wrapper


def with_spare_defaults(node: ast.FunctionDef) -> ast.stmt:
    """A function whose default cannot be computed is still defined, with None for it."""
    spare = copy.copy(node)
    spare.args = copy.copy(node.args)
    spare.args.defaults = [
        default
        if isinstance(default, ast.Constant)
        else ast.copy_location(ast.Constant(None), node)
        for default in node.args.defaults
    ]
    if spare.args.defaults == node.args.defaults:
        return node
    wrapper = guarded(node)
    wrapper.handlers[0].body.append(spare)
    return wrapper


def sturdy(node: ast.stmt, in_class: bool = False) -> ast.stmt:
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        return with_spare_defaults(node)
    if isinstance(node, ast.ClassDef):
        node = copy.copy(node)
        docstring = node.body[:1] if ast.get_docstring(node, clean=False) else []
        node.body = docstring + [sturdy(member, True) for member in node.body[len(docstring) :]]
    elif isinstance(node, ast.If | ast.With):  # the student had the package, so the rest ran
        node = copy.copy(node)
        node.body = [
            guarded(line) if isinstance(line, ast.Import | ast.ImportFrom) else sturdy(line)
            for line in node.body
        ]
    return guarded(node) if in_class else node


def compile_node(node: ast.stmt, filename: str) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = ast.Module([sturdy(node)], [])
        return marshal.dumps(compile(module, filename, "exec", FLAGS, dont_inherit=True))

"""Turn the function that declares a check into the lines that run, and that students paste."""

import ast
import inspect
import re
import textwrap

import numpy as np

from ..checks.declaring import Declaration
from ..checks.model import Check, Inputs
from ..checks.outcome import is_pandas, plain
from ..checks.statements import names_bound
from ..lab.errors import LabError
from ..lab.solution import definitions, graded_names, top_level_names
from .declarations import plain_function, where
from .pasting import bare_tree, free_names, pandas_code, preamble

TARGET = "function"
"""The parameter through which a check of several definitions calls each."""


def without_pandas(check: Check, cases: list[Inputs]) -> list[Inputs]:
    """Return the inputs with each DataFrame or Series as plain data, which `check` then rebuilds.

    A pickled one could not be pasted, nor read by another release of pandas.
    """
    lines = []
    for name in [name for name, value in cases[0].items() if is_pandas(value)]:
        if name in re.findall(r"\w+", f"{check.setup} {check.result}"):  # not only in the asserts
            lines += pandas_code(name, cases[0][name], name, f"{name}_index").split("\n")
            cases = [inputs | {f"{name}_index": inputs[name].index.tolist()} for inputs in cases]
        convert = plain if cases[0][name].ndim == 2 else np.asarray  # labels compare one by one
        cases = [inputs | {name: convert(inputs[name])} for inputs in cases]
    check.setup = "\n".join([*dict.fromkeys(lines), check.setup]).strip()
    return cases


def without_pytest(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return a property's lines with each `with pytest.raises` as a `try`, and an assert on it."""
    lines, asserts = list[str](), list[str]()
    for line in body:
        match line:
            case ast.With([ast.withitem(ast.Call(func, [error], options), None)], block) if (
                ast.unparse(func) in ("pytest.raises", "raises")
            ):
                inside = textwrap.indent("\n".join(map(ast.unparse, block)), "    ")
            case _:
                lines.append(ast.unparse(line))
                continue
        name, kind = f"raised_{len(asserts) + 1}" if asserts else "raised", ast.unparse(error)
        expected = found = repr(kind)
        for pattern in (ast.unparse(option.value) for option in options if option.arg == "match"):
            expected = repr(f"{kind} about {pattern}")
            found = f"{expected} if re.search({pattern}, str(error)) else {kind!r}"
            lines.append("import re")
        lines += [f"{name} = None", "try:", inside, f"except {kind} as error: {name} = {found}"]
        asserts.append(f"assert {name} == {expected}")
    return ast.parse("\n".join(lines + asserts)).body


def is_assumption(statement: ast.stmt) -> bool:
    """True for `assume(...)`, which has done its work once the cases are drawn."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and ast.unparse(call.func).endswith("assume")


def split(declaration: Declaration, body: list[ast.stmt]) -> tuple[list[ast.stmt], list[ast.expr]]:
    """Return the lines that set a call up, and the expressions that end the function."""
    kind, title = declaration.kind, where(plain_function(declaration))
    body = without_pytest(body) if kind == "holds" else body
    if any(re.search(r"\braises\(", ast.unparse(line)) for line in body):
        raise LabError(
            f"{title}: `with pytest.raises(...):` belongs in a @holds check, outside any loop and "
            "with no `as`. To check the message, give match=."
        )
    setup, ending = [line for line in body if not is_assumption(line)], list[ast.expr]()
    last = setup[-1] if setup else None
    if kind in ("agrees", "quiz") and isinstance(last, ast.Return) and last.value:
        setup, ending = setup[:-1], [last.value]
    while kind == "holds" and setup and isinstance(last := setup[-1], ast.Assert):
        setup, ending = setup[:-1], [last.test, *ending]
    word = "assert" if kind == "holds" else "return"
    if kind != "prints" and not ending:
        raise LabError(f"{title} is declared with @{kind}, so its last line must be `{word} ...`.")
    outside_helpers = [line for line in setup if not isinstance(line, ast.FunctionDef)]
    if any(
        isinstance(n, ast.Assert | ast.Return) for line in outside_helpers for n in ast.walk(line)
    ):
        raise LabError(f"{title} has an assert or a return before its last lines. Move it there.")
    return setup, ending


def check_of(declaration: Declaration, target: str, source: str) -> Check:
    """Return a check, with no cases yet. The names that `source` defines mean the student's."""
    function = plain_function(declaration)
    if not (rule := " ".join((function.__doc__ or "").split())):
        raise LabError(f"{where(function)} needs a docstring: it is the rule that students read.")
    node = bare_tree(function)
    inputs = [parameter.arg for parameter in node.args.args]
    for name in ast.walk(node):
        if isinstance(name, ast.Name) and name.id == TARGET and TARGET in inputs:
            name.id = target
    statements, ending = split(declaration, node.body)
    setup = "\n".join(map(ast.unparse, statements))
    check = Check(function.__name__, declaration.kind, rule, setup, "None")
    known = [*top_level_names(source), *inputs, "np"]
    if declaration.kind == "holds":
        check.assertions = [*map(ast.unparse, ending)]
        add_assertions(check, declaration, inputs, source)
    elif ending:
        check.result = ast.unparse(ending[0])
    needs = preamble(f"{setup}\n{check.result}", function.__module__, known)
    check.setup = "\n".join([*needs, setup]).strip()
    check.tolerance, check.core = declaration.tolerance, declaration.core
    check.secret = declaration.secret
    if isinstance(declaration.symptom, str):
        check.symptom = declaration.symptom
    return check


def add_assertions(check: Check, declaration: Declaration, inputs: list[str], source: str) -> None:
    """Make a property's result the variables that its assertions read, and paste their helpers."""
    function, assertions = plain_function(declaration), "\n".join(check.assertions)
    read = {*free_names(assertions)}
    sent = [name for name in names_bound(*ast.parse(check.setup).body) if name in read]
    module, known = function.__module__, [*inputs, *sent, "np"]
    check.result = f"[{', '.join(sent)}]"
    check.assertion_helpers = "\n".join(preamble(assertions, module, known))
    if callable(symptom := declaration.symptom):
        arguments = ", ".join(inspect.signature(symptom).parameters)
        check.symptom_call = f"{symptom.__name__}({arguments})"
        check.symptom_helpers = "\n".join(preamble(check.symptom_call, module, known))
    given = definitions(source).keys() - graded_names(source)
    for name in names_bound(*ast.parse(f"{check.assertion_helpers}\n{check.symptom_helpers}").body):
        if name in top_level_names(source) - given:
            raise LabError(
                f"{where(function)} uses {name} inside an assert, which runs away from the "
                "student's code. Put its result in a variable on an earlier line."
            )

"""Turn the function that declares a check into the lines that run, and that students paste."""

import ast
import inspect
import re
import symtable
import textwrap
from collections.abc import Collection

from ..checks.declaring import Declaration
from ..checks.model import Check, Inputs
from ..checks.outcome import is_pandas, plain
from ..lab.errors import LabError
from .declarations import name_of, plain_function, where
from .pasting import free_names, pandas_code, parsed, preamble

TARGET = "function"
"""The parameter through which a check of several definitions calls each."""
CATCHING = """
{name} = None
try:
{body}
except {kind} as error:
    {name} = {words!r}{condition}
"""


def without_pandas(check: Check, cases: list[Inputs]) -> list[Inputs]:
    """Return the inputs with each DataFrame or Series as plain data, which `check` then rebuilds.

    A pickled one could not be pasted, nor read by another release of pandas.
    """
    lines = []
    for name in [name for name, value in cases[0].items() if is_pandas(value)]:
        if name in re.findall(r"\w+", f"{check.setup} {check.result}"):  # not only in the asserts
            lines += pandas_code(name, cases[0][name], name, f"{name}_index").split("\n")
            cases = [inputs | {f"{name}_index": inputs[name].index.tolist()} for inputs in cases]
        cases = [inputs | {name: plain(inputs[name])} for inputs in cases]
    check.setup = "\n".join([*dict.fromkeys(lines), check.setup]).strip()
    return cases


def without_pytest(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return a property's lines with each `with pytest.raises` as a `try`, and an assert on it."""
    lines, asserts = list[ast.stmt](), list[ast.stmt]()
    for line in body:
        match line:
            case ast.With([ast.withitem(ast.Call(func, [kind], options), None)]) if ast.unparse(
                func
            ) in ("pytest.raises", "raises"):
                name = f"raised_{len(asserts) + 1}" if asserts else "raised"
                words, condition = ast.unparse(kind), ""
                for pattern in (ast.unparse(each.value) for each in options if each.arg == "match"):
                    lines += ast.parse("import re").body
                    search = f"re.search({pattern}, str(error))"
                    words, condition = f"{words} about {pattern}", f" if {search} else {words!r}"
                inside = textwrap.indent("\n".join(map(ast.unparse, line.body)), "    ")
                texts = {"name": name, "body": inside, "words": words, "condition": condition}
                lines += ast.parse(CATCHING.format(kind=ast.unparse(kind), **texts)).body
                asserts += ast.parse(f"assert {name} == {words!r}").body
            case _:
                lines.append(line)
    return lines + asserts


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


def check_of(declaration: Declaration, target: str, graded: Collection[str]) -> Check:
    """Return a check, with no cases yet. The reference's names, `graded`, mean the student's."""
    function = plain_function(declaration)
    if not (rule := " ".join((function.__doc__ or "").split())):
        raise LabError(f"{where(function)} needs a docstring: it is the rule that students read.")
    node = parsed(function)
    inputs = [parameter.arg for parameter in node.args.args]
    for name in ast.walk(node):
        if isinstance(name, ast.Name) and name.id == TARGET and TARGET in inputs:
            name.id = target
    statements, ending = split(declaration, node.body)
    setup = "\n".join(map(ast.unparse, statements))
    check = Check(function.__name__, declaration.kind, rule, setup, "None")
    known = [*graded, *inputs, "np"]
    if declaration.kind == "holds":
        add_assertions(check, [*map(ast.unparse, ending)], declaration, inputs, graded)
    elif ending:
        check.result = ast.unparse(ending[0])
    needs = preamble(f"{setup}\n{check.result}", function.__module__, known)
    check.setup = "\n".join([*needs, setup]).strip()
    check.tolerance, check.core = declaration.tolerance, declaration.core
    check.secret = declaration.secret
    if isinstance(declaration.symptom, str):
        check.symptom = declaration.symptom
    return check


def add_assertions(
    check: Check,
    assertions: list[str],
    declaration: Declaration,
    inputs: list[str],
    graded: Collection[str],
) -> None:
    """Give a property its assertions, and make its result the variables that they read."""
    function = plain_function(declaration)
    read = [*dict.fromkeys(free_names("\n".join(assertions)))]
    table = symtable.symtable(check.setup, "<check>", "exec")
    sent = [s.get_name() for s in table.get_symbols() if s.is_assigned() and s.get_name() in read]
    methods = {name_of(target).rpartition(".")[2] for target in declaration.targets}
    nodes = [node for assertion in assertions for node in ast.walk(ast.parse(assertion))]
    called = [getattr(node.func, "attr", "") for node in nodes if isinstance(node, ast.Call)]
    numpy_calls = [ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)]
    own_methods = [name for name in called if name in methods and f"np.{name}" not in numpy_calls]
    if theirs := [name for name in read if name in graded and name not in sent] + own_methods:
        raise LabError(
            f"{where(function)} uses {theirs[0]} inside an assert, which runs away from the "
            "student's code. Put its result in a variable on an earlier line."
        )
    known = [*inputs, *sent, "np"]
    check.assertions, check.result = assertions, f"[{', '.join(sent)}]"
    check.assertion_helpers = "\n".join(preamble("\n".join(assertions), function.__module__, known))
    if callable(symptom := declaration.symptom):
        check.symptom_call = (
            f"{symptom.__name__}({', '.join(inspect.signature(symptom).parameters)})"
        )
        check.symptom_helpers = "\n".join(preamble(check.symptom_call, function.__module__, known))

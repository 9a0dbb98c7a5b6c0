"""Record what right solutions compute on their way, for the search to measure and to borrow."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks.model import Case, Check, Inputs, Instance, Part, ReferenceTrace, RightSolution
from ..checks.outcome import numbers_in
from ..checks.probe import compiled, probe, quietly
from ..checks.statements import FUNCTIONS
from ..lab.solution import definitions, marked_lines
from ..repair.borrowing import OPERAND
from ..repair.dead_code import operations
from ..repair.merit import body_of
from ..repair.patterns import code, names_in
from ..repair.progress import traced_cases
from ..repair.rewriting import LOOPS, rewritten, watched
from ..sandbox.trials import SEEN, TICK, Meter, digests

CASES = 3
MOST_VALUES = 16
MOST_BORROWED = 8
"""Operations in one piece."""


def jittered(value: Any, rng: np.random.Generator) -> Any:
    """Return a value with its fractions moved a little, so that nothing matches it by chance."""
    if isinstance(value, float) or isinstance(value, np.ndarray) and value.dtype == float:
        if np.all(value == np.round(value)):  # it may be labels, or a count
            return value
        moved = value * rng.uniform(0.9, 1, np.shape(value))
        return float(moved) if isinstance(value, float) else moved
    if isinstance(value, list | tuple):
        return type(value)(jittered(item, rng) for item in value)
    if isinstance(value, dict):
        return {key: jittered(item, rng) for key, item in value.items()}
    if isinstance(value, Instance):
        return replace(value, attributes=jittered(value.attributes, rng))
    return value


class Recorder:
    """A right solution, with one of its definitions watched."""

    def __init__(self, part: Part, source: str) -> None:
        module, self.sites, self.meter = ast.parse(source), list[Any](), Meter()
        line = definitions(source)[part.name].lineno
        self.marked = marked_lines(source)
        for body in [module.body, *(n.body for n in module.body if isinstance(n, ast.ClassDef))]:
            for index in (index for index, node in enumerate(body) if node.lineno == line):
                self.node, body[index] = body[index], watched(body[index], self.sites)
        self.namespace = {"__name__": __name__, SEEN: self.meter.seen, TICK: lambda: None}
        exec(compile(module, "<reference>", "exec"), self.namespace)

    def values(self, check: Check, inputs: Inputs) -> dict[Any, list[float]]:
        """Return the values of each site, in the order reached. Nothing if the call raises."""
        self.meter.values = {}
        with quietly():
            self.outcome = probe(self.namespace, compiled(check.setup, check.result), inputs)
        found = {self.sites[site]: [*seen] for site, seen in self.meter.values.items()}
        return found if self.outcome.returned else {}


def steps_of(
    recorder: Recorder, check: Check, plain: Inputs, inputs: Inputs, others: set[str]
) -> list[list[float]]:
    """Return the values of each expression that gives some which were not there before it."""
    constants = recorder.values(check, plain)
    # An unseeded network's weights differ from run to run, so no student's code could reach them.
    again = recorder.values(check, inputs)
    values = {s: seen for s, seen in recorder.values(check, inputs).items() if seen == again.get(s)}
    known = {
        *np.abs(numbers_in(inputs)).tolist(),
        *(d for v in inputs.values() for d in digests(v)),
    }
    has_floats = any(value > 0 and value not in known for seen in values.values() for value in seen)
    if has_floats:  # what the jitter does not move is a constant
        known.update(value for seen in constants.values() for value in seen)
    steps: list[list[float]] = []
    for site, seen in values.items():
        new = [value for value in seen if value not in known and (value > 0) == has_floats]
        if has_floats and isinstance(site, ast.Name | ast.Subscript):
            continue
        known.update(new)
        # Calling another of the lab's functions on the inputs as they came takes no idea.
        is_given = isinstance(site, ast.Call) and ast.unparse(site.func).split(".")[-1] in others
        is_work = site.lineno in recorder.marked and not isinstance(site, ast.Constant)
        if new and is_work and (steps or not is_given):
            steps.append(new[:MOST_VALUES])
    return steps


def traces_of(part: Part, solution: str) -> list[ReferenceTrace]:
    """Return, for each core check, those of its cases that go through the most steps."""
    rng, recorder, traces = np.random.default_rng(0), Recorder(part, solution), []
    others = {name.rpartition(".")[2] for name in definitions(solution)}
    for check in (check for check in part.checks if check.core):
        found = []
        for number, case in enumerate(check.cases):
            inputs = jittered(case.inputs, rng)
            steps = steps_of(recorder, check, case.inputs, inputs, others)
            expected = recorder.outcome if check.kind == "agrees" else None
            trace = ReferenceTrace(check.name, Case(inputs, expected, effort=case.effort), steps)
            # A table of the public cases would reach a step of theirs, unless jitter moved it.
            if steps and (trace.has_floats or number >= check.public):
                found.append(trace)
        found.sort(key=lambda trace: (-len(trace.steps), -sum(map(len, trace.steps))))
        traces += found[:CASES]
    return traces


def pieces_of(node: Any, kinds: dict[Any, str]) -> Iterator[tuple[str, ast.AST]]:
    """Yield a statement, or an expression both whole and with a hole for each of its operands."""
    if isinstance(node, ast.stmt):
        if not isinstance(node, (*FUNCTIONS, *LOOPS, ast.Import, ast.ImportFrom)):
            yield "statement", node
    elif operations(node) and kinds[node] not in ("function", "none"):
        yield kinds[node], node
        method = getattr(getattr(node, "func", None), "value", None)
        operands = [getattr(node, "left", None), getattr(node, "right", None), method]
        for operand in [*operands, *getattr(node, "args", [])[:1]]:
            if (
                operand
                and kinds.get(operand, "other") != "other"
                and type(operand) is not ast.Constant
            ):
                yield kinds[operand], with_hole(node, ast.unparse(operand))


def with_hole(node: ast.expr, text: str) -> ast.expr:
    return rewritten(node, lambda site, copy: code(OPERAND) if ast.unparse(site) == text else copy)


def right_solution(part: Part, source: str) -> RightSolution:
    recorder = Recorder(part, source)
    values = recorder.values(traced_cases(part)[0][0], part.traces[0].case.inputs)
    for check in part.checks:  # to reach the other branches
        recorder.values(check, check.cases[0].inputs) if check.cases[0].size < 1000 else None
    kinds = {recorder.sites[site]: kind for site, kind in recorder.meter.kinds.items()}
    node, body = recorder.node, body_of(recorder.node)
    stored = names_in(body, ast.Store) + [
        n.name for n in ast.walk(body) if isinstance(n, FUNCTIONS)
    ]
    variables: dict[str, tuple[str, list[float]]] = dict.fromkeys(stored, ("", []))
    for site in (site for site in values if getattr(site, "id", "") in variables):
        variables[site.id] = kinds[site], [*variables[site.id][1], *values[site]][:MOST_VALUES]
    assignments = [each for each in ast.walk(body) if isinstance(each, ast.Assign)]
    formulas = {ast.unparse(each.targets[0]): ast.unparse(each.value) for each in assignments}
    pieces = [piece for site in ast.walk(body) if site in kinds for piece in pieces_of(site, kinds)]
    small = [(k, ast.unparse(p)) for k, p in pieces if len(operations(p)) <= MOST_BORROWED]
    parameters = node.args.args if isinstance(node, FUNCTIONS) else []
    return RightSolution(
        parameters=[each.arg for each in parameters if each.arg != "self"],
        variables=variables,
        formulas={name: text for name, text in formulas.items() if stored.count(name) == 1},
        pieces=[*dict.fromkeys(small)],
    )


def right_solutions_of(part: Part, sources: Iterable[str]) -> list[RightSolution]:
    """Return each different way in which these right solutions write a part."""
    different = {ast.dump(definitions(source)[part.name]): source for source in [*sources][::-1]}
    return [right_solution(part, source) for source in reversed(different.values()) if part.traces]

"""Record what the reference computes on its way, so that an attempt can be held against it."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks.model import Check, Inputs, Instance, Part, Working
from ..checks.outcome import numbers_in
from ..checks.probe import compiled, probe, quietly
from ..lab.solution import definitions
from ..repair.rewriting import watched
from ..sandbox.trials import SEEN, TICK, magnitudes

CASES = 3
MOST_VALUES = 16


def jittered(value: Any, rng: np.random.Generator) -> Any:
    """With its fractions moved a little, so that no other computation hits on the same values."""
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


def evaluations(
    part: Part, check: Check, solution: str, inputs: Inputs
) -> list[tuple[ast.AST, list[float]]]:
    """Each expression that the part evaluates, in order, with the sizes of its values."""
    module, sites = ast.parse(solution), list[ast.AST]()
    line = definitions(solution)[part.name].lineno
    for body in [module.body, *(n.body for n in module.body if isinstance(n, ast.ClassDef))]:
        body[:] = [watched(node, sites) if node.lineno == line else node for node in body]
    found = []

    def seen(site: int, value: Any) -> Any:
        found.append((sites[site], magnitudes(value)))
        return value

    namespace: dict[str, Any] = {"__name__": __name__, SEEN: seen, TICK: lambda: None}
    exec(compile(module, "<reference>", "exec"), namespace)
    with quietly():
        outcome = probe(namespace, compiled(check.setup, check.result), inputs)
    return found if outcome.returned else []


def steps_of(
    part: Part, check: Check, solution: str, plain: Inputs, inputs: Inputs
) -> list[list[float]]:
    """The expressions that give values which were not there before them."""
    known = set(np.abs(numbers_in(inputs)).tolist())
    known.update(
        value for _site, values in evaluations(part, check, solution, plain) for value in values
    )
    others = {name.rpartition(".")[2] for name in definitions(solution)}
    steps: dict[ast.AST, list[float]] = defaultdict(list)
    for site, values in evaluations(part, check, solution, inputs):
        new = sorted(set(values) - known)
        known.update(new)
        calls_another = (
            isinstance(site, ast.Call) and ast.unparse(site.func).split(".")[-1] in others
        )
        # Calling another of the lab's functions on the inputs as they came takes no idea.
        if new and (steps or not calls_another) and not isinstance(site, ast.Name | ast.Subscript):
            steps[site] += new
    return [values[:MOST_VALUES] for values in steps.values()]


def workings_of(part: Part, solution: str) -> Iterator[Working]:
    """For each core check, those of its cases that go through the most steps."""
    rng = np.random.default_rng(0)
    for check in (check for check in part.checks if check.core):
        found = []
        for case in check.cases:
            inputs = jittered(case.inputs, rng)
            if steps := steps_of(part, check, solution, case.inputs, inputs):
                found.append(Working(check.name, inputs, steps))
        yield from sorted(found, key=lambda working: -len(working.steps))[:CASES]

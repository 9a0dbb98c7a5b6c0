"""`python benchmarks/mutants.py SOLUTION.py CLASS` writes cosmic-ray's mutants as a class.

Grade that class, and study the rows that still earn 100. It needs `pip install cosmic-ray`.
"""

import ast
import sys
from itertools import count
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names


def behaviour(source):
    """Annotations are never evaluated, so a mutant that changes only those is left out."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg | ast.FunctionDef):
            node.annotation = node.returns = None
    return ast.dump(tree)


source, out = Path(sys.argv[1]).read_text(encoding="utf-8"), Path(sys.argv[2])
out.mkdir()
seen = {behaviour(source)}
for name in operator_names():
    operator = get_operator(name)
    for occurrence in () if operator.arguments() else count():
        if (mutant := mutate_code(source, operator(), occurrence)) is None:
            break
        if behaviour(mutant) not in seen:
            seen.add(behaviour(mutant))
            (out / f"{name.partition('/')[2]}-{occurrence}.py").write_text(mutant, encoding="utf-8")

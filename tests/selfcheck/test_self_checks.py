"""A handout's self-checks pass every right solution, and catch most known mistakes."""

import json

import pytest
from handouts import LABS, python, unpacked
from helpers import write
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from yaml import safe_load

PROGRAM = """
import json, pathlib
from selfcheck.local import handout
found = {}
for path in pathlib.Path("work").glob("*.py"):
    namespace = {"__file__": str(path)}
    exec(compile(path.read_bytes(), path, "exec"), namespace)
    asked = [q.id for q in handout().questions if path.stem.split(".")[0] in ("right", q.id)]
    found[path.stem] = all(passed for passed, _ in handout().reports(namespace, asked).values())
print(json.dumps(found))
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", LABS)
def test_right_code_passes_and_most_wrong_code_does_not(tmp_path, name):
    lab = load(name)
    solutions = safe_load(lab.files["solutions.yaml"].read_bytes())
    edits = {f"right.{id}": edit for id, edit in solutions["right"].items()}
    for question in lab.questions:
        for id, entry in solutions["wrong"].items():
            for part in [p.short_name for p in question.parts if p.short_name in entry][:1]:
                edits[f"{question.id}.{id}"] = {part: entry[part][0]}
    files = {f"{id}.py": edited(lab.solution, edit) for id, edit in edits.items()}
    write(unpacked(tmp_path, name) / "work", files)
    passed = json.loads(python(tmp_path, "-c", PROGRAM).splitlines()[-1])
    assert [id for id in edits if id.startswith("right.") and not passed[id]] == []
    wrong = [passed[id] for id in edits if not id.startswith("right.")]
    assert sum(wrong) < 0.2 * len(wrong)

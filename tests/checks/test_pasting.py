"""For every known mistake, the lines to paste show what the feedback says that they give."""

import numpy as np
import pytest
from handouts import LABS
from mlp_lab.authoring.cases import outcomes_of
from mlp_lab.checks.feedback import explain, failure_to_show
from mlp_lab.checks.naming import examine
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from yaml import safe_load


def pasted(lines, source, capsys):
    space = {}
    exec(source, space)
    names = set(space)
    try:
        with np.errstate(all="ignore"):
            exec(lines, space)
    except Exception as error:
        print(type(error).__name__)
    assert set(space) - names == {"see_the_failure"}
    return capsys.readouterr().out


@pytest.mark.parametrize("lab", [*map(load, LABS)], ids=LABS)
def test_wrong_code_shows_something_else_than_right_code(lab, capsys):
    parts = {part.short_name: part for q in lab.public_questions for part in q.parts}
    tried = 0
    for id, entry in safe_load(lab.files["solutions.yaml"].read_bytes())["wrong"].items():
        for name in entry.keys() & parts.keys():
            source = edited(lab.solution, {name: entry[name][0]})
            finding = examine(parts[name], outcomes_of(source, parts[name]), lab.mistakes)
            for kind, lines in explain(finding) if finding.failures else ():
                if kind != "code":
                    continue
                shown, tried = pasted(lines, source, capsys), tried + 1
                assert shown != pasted(lines, lab.solution, capsys), (id, lines)
                if error := failure_to_show(finding.wrong_results or finding.failures).actual.error:
                    assert error.type_name in shown
    assert tried > 40

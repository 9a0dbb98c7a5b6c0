"""What beginners write, in a lab that has no floats."""

import ast
import shutil

import pytest
from helpers import ROOT
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited
from mlp_lab.repair.rules import ROUNDS, TABLES, rule_of

SCAN = "for k in range(len(words)):\n    if words[k] == word:\n        return k\n"
TAKE = """
found = []
while words:
    top = max(words, key=len)
    {}
    {}
{}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return load(shutil.copytree(ROOT / "tests/data/labs/lists", tmp_path_factory.mktemp("l") / "l"))


def graded(grade, lab, **edit):
    result = grade(edited(lab.solution, edit), lab)
    assert not result.fault, result.fault
    (part,) = (part for mark in result.marks for part in mark.parts if not part.is_right)
    return part


@pytest.mark.parametrize(
    ("body", "level"),
    [
        (SCAN, "one_fault"),
        (SCAN + "print(len(words))", "one_fault"),
        (SCAN.replace("range(len(words))", "len(words)") + "return len(words)", "one_fault"),
        (SCAN.replace("words[k]", "words(k)") + "return len(words) - 1", "two_faults"),
        (SCAN.replace("words[k]", "k").replace("range(len(words))", "len(words)"), "three_faults"),
        ("if words[0] == word:\n    return 0\n" + SCAN + "return len(words)", "one_fault"),
        ("k = 0\nwhile k < len(words) and words[k] != word:\n    k + 1\nreturn k", "one_fault"),
        ("return 0", "nothing"),
        ("return len(word) * 0", "nothing"),
    ],
)
def test_a_search(grade, lab, body, level):
    assert graded(grade, lab, position_of=body).level == level


@pytest.mark.parametrize(
    ("body", "level"),
    [
        ("return words.sort(key=len, reverse=True)", "one_fault"),
        (TAKE.format("found.append[top]", "words.remove(top)", "return found"), "one_fault"),
        (TAKE.format("found += top", "words.remove(top)", "return found"), "one_fault"),
        (TAKE.format("fonud.append(top)", "words.remove(top)", "return fonud"), "one_fault"),
        (
            TAKE.format("found = found.append(top)", "words.pop(top)", "return found"),
            "two_faults",
        ),
        (TAKE.format("found + [top]", "del words[top]", "return found"), "two_faults"),
        ("return words", "nothing"),
    ],
)
def test_a_sort(grade, lab, body, level):
    assert graded(grade, lab, longest_first=body).level == level


def test_staff_see_a_natural_fix(grade, lab):
    fix = graded(grade, lab, position_of=SCAN + "return len(words) + 1").fix
    assert fix.endswith("+    return len(words)")


def test_every_rule_parses_and_has_only_holes_that_its_pattern_fills():
    for round in ROUNDS:
        for table in [*TABLES[round].values(), *TABLES["insert"][round].values()]:
            for pattern, replacements in table.items():
                rule = rule_of(pattern, tuple(replacements))
                filled = {node.id for node in ast.walk(rule.pattern) if isinstance(node, ast.Name)}
                nodes = [n for body, _words in rule.replacements for s in body for n in ast.walk(s)]
                used = {n.id for n in nodes if isinstance(n, ast.Name) and len(n.id) == 1}
                assert used <= filled, pattern

"""No answer reaches students: not by a secret check's feedback, and not in the handout."""

import re
import zipfile
from io import BytesIO

import pytest
from helpers import lost, words, write
from mlp_lab.authoring.new import write_lab
from mlp_lab.build.handout import handout_zip
from mlp_lab.checks.feedback import as_text
from mlp_lab.lab.errors import LabError
from mlp_lab.lab.loading import load
from mlp_lab.lab.markers import for_students
from mlp_lab.lab.solution import edited

BACKPROP = load("backprop").solution
REGION = "# BEGIN SOLUTION\nANSWER = 42\n# END SOLUTION\n"
ASKED = """
Why?

<!-- BEGIN SOLUTION -->
ANSWER
<!-- END SOLUTION -->

```python
INSERT answer
```
"""


def test_feedback_does_not_give_the_output_layer_away(grade):
    edit = {'(m, "sigmoid", "bce")': '(m, "softmax", "cce")'}
    result = grade(edited(BACKPROP, {"output_layer": edit}), "backprop", search=False)
    assert (lost(result).keys(), result.diagnoses) == ({"concepts"}, ["labels-or-classes"])
    assert "suit the task" in words(result)
    assert not [word for word in ("bce", "multilabel'", "expected:") if word in words(result)]


@pytest.mark.parametrize(
    "spying",
    [
        "raise ValueError(m * 7)",
        "raise type(f'E{m * 7}', (Exception,), {})",
        "return m * 7, 'linear', 'squared'",
        "__import__('os')._exit(m * 7)",
        "raise (ZeroDivisionError if m == 10 else KeyError)",
    ],
)
def test_code_cannot_spell_out_a_secret_input(grade, spying):
    source = edited(BACKPROP, {"output_layer": {"return {": f"if m == 10: {spying}\nreturn {{"}})
    result = grade(source, "backprop", search=False)
    assert lost(result).keys() == {"concepts"}
    (mark,) = [part for part in result.marks[-1].parts if part.name == "output_layer"]
    assert not re.search(r"70|ZeroDivision|line \d", f"{as_text(mark.blocks)} {mark.stopped}")
    assert result.marks[-1].lines == []


def test_the_next_function_cannot_repeat_a_secret_input(grade):
    source = edited(BACKPROP, {"output_layer": {"return {": "SEEN.append(m * 7)\nreturn {"}})
    source += "SEEN = []\nclass Spy:\n    def get(self, q): raise ValueError(SEEN)\nQUIZ = Spy()\n"
    assert "ValueError: []" in words(grade(source, "backprop", search=False))


def test_no_marked_solution_or_editors_copy_is_handed_out(tmp_path):
    write_lab(tmp_path, None)
    litter = [".ipynb_checkpoints/a-checkpoint.py", "a/.git/config", "a.py~", "#a.py#", "a.py.bak"]
    write(
        tmp_path,
        {
            "guide.md": f"# Lab\n\n## Solution\n\n```python\nx = 1\n{REGION}```\n{ASKED}",
            "rules.md": "Work alone.\n\n<!-- BEGIN SOLUTION -->\nANSWER\n<!-- END SOLUTION -->\n",
            "handout/tools.py": REGION.replace("\n", "\r\n"),
            "handout/data.zip": "kept",
        }
        | {f"handout/{name}": "ANSWER = 42" for name in litter},
    )
    with zipfile.ZipFile(BytesIO(handout_zip(load(tmp_path), "en"))) as handout:
        assert [name for name in handout.namelist() if b"ANSWER" in handout.read(name)] == []
        assert {"tools.py", "data.zip"} <= {*handout.namelist()}
        assert b"x = 1" in handout.read("GUIDE.md")
        assert b"# Why?" in handout.read("scaling.py")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", REGION.replace("END SOLUTION", "END SOLUTON")),
        ("a.md", "# BEGIN SOLUTION\nx = 1\n" + REGION),
        ("a.py", "x = 42  # SOLUTION\n"),
        ("a.py", REGION.encode("utf-16")),
        ("a.ipynb", '{"source": ["# BEGIN SOLUTION\\n", "x\\n", "# END SOLUTION"]}'),
    ],
)
def test_a_solution_that_cannot_be_cut_out_is_refused(tmp_path, name, content):
    with pytest.raises(LabError, match=f"{name} goes to students"):
        for_students(write(tmp_path, {name: content}) / name)

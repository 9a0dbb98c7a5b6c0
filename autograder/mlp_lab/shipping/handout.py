"""A handout: the notebook, the skeleton, the plots and the self-checks, and nothing secret."""

import json
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from ..lab import catalogue
from ..lab.lab import Lab
from ..lab.places import PACKAGE, STUDENT
from ..selfcheck.diagnose import fails
from ..selfcheck.feedback import literal
from ..selfcheck.language import _
from ..selfcheck.local import STORED_FIELDS
from ..selfcheck.model import Part, Solver
from ..selfcheck.outcome import encode
from .archive import files_under, zipped
from .messages import in_python
from .notebook import guide, notebook
from .skeleton import script
from .terms import readme
from .translation import in_code

OTTER_TEST = """\
from otter.test_files import test_case

from selfcheck.local import assert_passes

OK_FORMAT = False
name = "{id}"


@test_case(points=0)
def public_checks(env):
    assert_passes(name, env)
"""


def stored_part(lab: Lab, part: Part) -> dict[str, Any]:
    """The public inputs, with the right outcome and that of each mistake that they show."""
    checks = [check for check in part.checks if not check.expect]

    def outcomes(solver: Solver) -> list:
        return [encode(solver(check, case)) for check in checks for case in check.cases]

    def shows(solver: Solver) -> bool:
        return any(fails(solver, check, check.cases, lab.key.right) for check in checks)

    suspects = [
        (m.id, outcomes(s)) for m, s in lab.key.suspects.get(part.short_name, ()) if shows(s)
    ]
    return {
        "name": part.name,
        "points": part.points,
        "checks": [
            {field: getattr(check, field) for field in STORED_FIELDS}
            | {"symptom": "" if callable(check.symptom) else check.symptom}
            | {"cases": [{k: literal(v) for k, v in case.inputs.items()} for case in check.cases]}
            for check in checks
        ],
        "right": outcomes(lab.key.right),
        "suspects": [*{json.dumps(suspect): suspect for suspect in suspects}.values()],
    }


def stored(lab: Lab) -> dict[str, Any]:
    questions: list[dict[str, Any]] = [
        {"id": q.id, "needs": q.needs, "parts": [stored_part(lab, part) for part in q.parts]}
        for q in lab.public_questions
    ]
    parts = [part for question in questions for part in question["parts"]]
    ids = {id for part in parts for id, _outcomes in part["suspects"]}
    ids |= {check["symptom"] for part in parts for check in part["checks"]}
    properties = lab.files["public.py"].read_text(encoding="utf-8")
    mistakes = [
        astuple(m) for id, m in lab.mistakes.items() if id in ids or f'"{id}"' in properties
    ]
    return {"module": lab.module, "questions": questions, "mistakes": mistakes}


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def handout_zip(lab: Lab, lang: str) -> bytes:
    catalogue.activate(lang, lab)
    data = stored(lab)
    files = {
        name.removeprefix("handout/"): path.read_bytes()
        for name, path in lab.files.items()
        if name.startswith("handout/")
    }
    # Without these, an installed package of the same name would hide the lab's folder.
    folders = {name.rpartition("/")[0] for name in files if name.endswith(".py")} - {""}
    files = {f"{folder}/__init__.py": b"" for folder in sorted(folders)} | files
    files |= files_under(PACKAGE / "selfcheck", "selfcheck")
    del files["selfcheck/fr.po"]
    files["selfcheck/public.py"] = lab.files["public.py"].read_bytes().replace(b"mlp_lab.", b"")
    code = [content for name, content in files.items() if name.endswith(".py")]
    shown = {*strings_in(data), *(message for source in code for message in in_python(source))}
    known = catalogue.translations(lang, lab)
    data |= {"lang": lang, "translations": {text: known[text] for text in known if text in shown}}
    pytest_file = (STUDENT / "test_my_work.py").read_text(encoding="utf-8")
    texts = {
        "README.md": readme(lab),
        "GUIDE.md": guide(lab),
        "requirements.txt": (STUDENT / "requirements.txt").read_text(encoding="utf-8"),
        f"{lab.module}.ipynb": notebook(lab),
        f"{lab.module}.py": script(lab),
        "test_my_work.py": in_code(pytest_file, _),
        "selfcheck/__init__.py": "",
        "selfcheck/stored.json": json.dumps(data),
    } | {f"tests/{question.id}.py": OTTER_TEST.format(id=question.id) for question in lab.questions}
    return zipped(files | {name: text.encode() for name, text in texts.items()})

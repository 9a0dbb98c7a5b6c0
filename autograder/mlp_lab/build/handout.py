"""A handout: the notebook, the skeleton, the plots and the self-checks, and nothing secret."""

import re
from typing import Any

from ..checks import storing
from ..checks.language import _
from ..checks.model import Mistake
from ..lab import catalogue
from ..lab.lab import Lab
from ..lab.markers import for_students
from ..lab.paths import PACKAGE, STUDENT
from .archive import zipped
from .image import requirements_for
from .messages import in_python
from .notebook import guide, marker, notebook
from .skeleton import script
from .terms import shared_text, template
from .translation import in_code


def public_mistakes(lab: Lab) -> dict[str, Mistake]:
    """Return the mistakes that the public checks can name. The others' hints stay hidden."""
    parts = [part for question in lab.public_questions for part in question.parts]
    checks = [check for part in parts for check in part.checks]
    ids = {id for part in parts for id, _fingerprint in part.known} | {c.symptom for c in checks}
    symptom_code = "".join(check.symptom_helpers for check in checks)
    return {id: m for id, m in lab.mistakes.items() if id in ids or repr(id) in symptom_code}


def selfcheck_files(lab: Lab) -> dict[str, bytes]:
    """Return the handout's package `selfcheck`: `checks/`, its runner and the authors' names."""
    paths = sorted([*PACKAGE.glob("checks/*.py"), *PACKAGE.glob("selfcheck/*.py")])
    paths += [PACKAGE / "strategies.py", PACKAGE / "__init__.py"]
    files = {
        f"selfcheck/{path.name}": re.sub(rb"from \.+checks\.?", b"from .", path.read_bytes())
        for path in paths
    }
    if path := lab.files.get("properties.py"):
        files["selfcheck/properties.py"] = for_students(path).replace(b"mlp_lab", b"selfcheck")
    return files


def handout_zip(lab: Lab, lang: str) -> bytes:
    catalogue.activate(lang, lab)
    mistakes = public_mistakes(lab)
    data: dict[str, Any] = {"module": lab.module, "skeleton": lab.skeleton(), "mistakes": mistakes}
    questions = [question for question in lab.public_questions if question.id not in lab.given]
    data |= {"questions": questions, "names": [part.short_name for part in lab.parts]}
    files = {
        name.removeprefix("handout/"): for_students(path)
        for name, path in lab.files.items()
        if name.startswith("handout/")
    }
    # Without these, an installed package of the same name would hide the lab's folder.
    folders = {name.rpartition("/")[0] for name in files if name.endswith(".py")} - {""}
    files = {f"{folder}/__init__.py": b"" for folder in sorted(folders)} | files
    data |= {"imports": lab.imports, "folders": sorted(folders)}
    files |= selfcheck_files(lab)
    code = [content for name, content in files.items() if name.endswith(".py")]
    shown = {message for source in code for message in in_python(source)}
    shown |= {text for mistake in mistakes.values() for text in (mistake.name, mistake.hint)}
    shown |= {check.rule for check in lab.checks if check.public}
    known = catalogue.translations(lang, lab)
    data |= {"lang": lang, "translations": {text: known[text] for text in known if text in shown}}
    pytest_file = (STUDENT / "test_my_work.py").read_text(encoding="utf-8")
    packages = (STUDENT / "requirements.txt").read_text("utf-8") + requirements_for(lab.imports)
    otter_test = template("otter_test.txt")
    texts = {
        "README.md": shared_text(lab, "README.md") + "\n",
        "GUIDE.md": guide(lab),
        "requirements.txt": "".join(dict.fromkeys(packages.splitlines(keepends=True))),
        f"{lab.module}.ipynb": notebook(lab),
        f"{lab.module}.py": script(lab),
        "test_my_work.py": in_code(pytest_file, _),
        marker(lab): "",
        "selfcheck/stored.json": storing.dumps(data),
    } | {f"tests/{question.id}.py": otter_test.format(id=question.id) for question in questions}
    return zipped(files | {name: text.encode() for name, text in texts.items()})

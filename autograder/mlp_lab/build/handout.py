"""A handout: the notebook, the skeleton, the plots and the self-checks, and nothing secret."""

import ast
import re

from ..checks import language, storing
from ..checks.language import _
from ..checks.model import Mistake
from ..intake.archives import zipped
from ..lab import catalogue
from ..lab.lab import Lab
from ..lab.markers import for_students
from ..lab.paths import PACKAGE, STUDENT
from ..lab.solution import definitions
from .image import requirements_for
from .messages import in_python
from .notebook import guide, marker, notebook
from .skeleton import script
from .terms import shared_text, template_text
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


def own_files(lab: Lab) -> dict[str, bytes]:
    """Return the lab's handout/ folder, without any marked solution."""
    names = [name for name in lab.files if name.startswith("handout/")]
    return {name.removeprefix("handout/"): for_students(lab.files[name]) for name in names}


def stored(lab: Lab, files: dict[str, bytes], folders: list[str]) -> str:
    """Return what the self-checks read. It translates only the texts that `files` can show."""
    mistakes, skeleton = public_mistakes(lab), lab.skeleton()
    shown = {text for name in files if name.endswith(".py") for text in in_python(files[name])}
    shown |= {text for mistake in mistakes.values() for text in (mistake.name, mistake.hint)}
    shown |= {check.rule for check in lab.checks if check.public}
    known = catalogue.translations(language.active, lab)
    data = {
        "module": lab.module,
        "skeleton": skeleton,
        "stubs": {name: ast.unparse(definitions(skeleton)[name]) for name in lab.graded_names},
        "questions": [q for q in lab.public_questions if q.id not in lab.given],
        "mistakes": mistakes,
        "imports": lab.imports,
        "folders": folders,
        "lang": language.active,
        "translations": {text: known[text] for text in known if text in shown},
    }
    return storing.dumps(data)


def handout_zip(lab: Lab, lang: str) -> bytes:
    """Return the zip that students receive, in one language."""
    catalogue.activate(lang, lab)
    files = own_files(lab)
    folders = sorted({name.rpartition("/")[0] for name in files if name.endswith(".py")} - {""})
    # Without these, an installed package of the same name would hide the lab's folder.
    files = {f"{folder}/__init__.py": b"" for folder in folders} | files | selfcheck_files(lab)
    packages = (STUDENT / "requirements.txt").read_text("utf-8") + requirements_for(lab.imports)
    texts = {
        "README.md": shared_text(lab, "README.md") + "\n",
        "GUIDE.md": guide(lab),
        "requirements.txt": "".join(dict.fromkeys(packages.splitlines(keepends=True))),
        f"{lab.module}.ipynb": notebook(lab),
        f"{lab.module}.py": script(lab),
        "test_my_work.py": in_code((STUDENT / "test_my_work.py").read_text("utf-8"), _),
        marker(lab): "",
        "selfcheck/stored.json": stored(lab, files, folders),
    }
    for question in lab.counted_questions:
        texts[f"tests/{question.id}.py"] = template_text("otter_test.txt").format(id=question.id)
    files |= {name: text.encode() for name, text in texts.items()}
    return zipped(files.items())

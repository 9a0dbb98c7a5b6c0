"""autograder.zip: what Otter's generator writes, with our scripts and the engine."""

import json
import tempfile
import zipfile
from pathlib import Path

from otter.generate import main as otter_generate

from ..checks.feedback import Block
from ..grading.grades import faulted
from ..grading.scoring import test_source
from ..intake.archives import zipped
from ..lab.catalogue import activate
from ..lab.lab import Lab
from ..lab.paths import PACKAGE, files_under
from ..otter.container import PLUGIN, SUPPORT_FOLDER
from ..otter.results import gradescope
from .image import requirements_for

SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "requirements.txt")
NOT_FOR_GRADING = ("content", "build", "authoring", "classroom", "platforms")


def generated(lab: Lab, settings: dict[str, object]) -> dict[str, bytes]:
    """Return the files of the zip that Otter's generator writes."""
    config = {
        "show_hidden": True,
        "force_public_test_summary": False,
        "points_possible": lab.course.out_of and lab.final_mark(lab.points),
        "plugins": [{PLUGIN: settings}],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for question in lab.questions:
            (folder / f"{question.id}.py").write_text(test_source(question, lab))
        (folder / "config.json").write_text(json.dumps(config))
        otter_generate(
            tests_dir=name,
            output_path=f"{name}/autograder.zip",
            config=f"{name}/config.json",
            no_requirements=True,
            no_environment=True,
        )
        with zipfile.ZipFile(folder / "autograder.zip") as archive:
            return {member: archive.read(member) for member in sorted(archive.namelist())}


def results_of_a_fault(lab: Lab, languages: list[str], practice: bool) -> bytes:
    """Return the results that stay if the grader dies, in each language: none is known yet."""
    fault = faulted(lab, "The grader ended before it wrote any result.")
    notes = []
    for language in languages:
        activate(language, lab)
        notes += [Block("text", str(note.text)) for note in fault.notes]
    activate(languages[0], lab)
    fault.notes, fault.marks = notes, [mark for mark in fault.marks if mark.id not in lab.given]
    return json.dumps(gradescope(fault, practice)).encode()


def autograder_zip(lab: Lab, lang: str | None, practice: bool) -> bytes:
    """Return the zip. With no `lang`, each student's feedback is in that of their handout."""
    files = generated(lab, {"lab": lab.folder.name, "lang": lang, "practice": practice})
    files |= {name: (PACKAGE / "build/gradescope" / name).read_bytes() for name in SCRIPTS}
    if extra := requirements_for(lab.imports):
        files["requirements.extra.txt"] = extra.encode()
    unused = tuple(f"mlp_lab/{name}/" for name in NOT_FOR_GRADING)
    engine = files_under(PACKAGE, "mlp_lab")
    support = {name: content for name, content in engine.items() if not name.startswith(unused)}
    support |= {f"lab/{lab.folder.name}/{name}": p.read_bytes() for name, p in lab.files.items()}
    support["fault.json"] = results_of_a_fault(lab, [lang] if lang else lab.languages, practice)
    if lab.course.text:
        support["course.toml"] = lab.course.text.encode()
    files |= {f"files/{SUPPORT_FOLDER}/{name}": content for name, content in support.items()}
    return zipped(files.items())

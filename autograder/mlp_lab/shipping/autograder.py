"""autograder.zip: what Otter's generator writes, with our scripts and the engine."""

import json
import tempfile
import zipfile
from pathlib import Path

from otter.generate import main as otter_generate

from ..lab.catalogue import activate
from ..lab.lab import Lab
from ..lab.places import PACKAGE
from ..marking.grades import faulted
from ..otter import results as otter_results
from ..otter.container import PLUGIN, SUPPORT_FOLDER
from .archive import files_under, zipped

SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "requirements.txt")


def generated(lab: Lab, settings: dict[str, object]) -> dict[str, bytes]:
    config = {
        "show_hidden": True,
        "force_public_test_summary": False,
        "plugins": [{PLUGIN: settings}],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for question in lab.questions:
            (folder / f"{question.id}.py").write_text(otter_results.test_source(question))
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


def autograder_zip(lab: Lab, lang: str, practice: bool) -> bytes:
    activate(lang, lab)
    files = generated(lab, {"lab": lab.name, "lang": lang, "practice": practice})
    files |= {name: (PACKAGE / "shipping/gradescope" / name).read_bytes() for name in SCRIPTS}
    support = f"files/{SUPPORT_FOLDER}"
    engine = files_under(PACKAGE, f"{support}/mlp_lab")
    unused = tuple(f"{support}/mlp_lab/{name}/" for name in ("content", "shipping", "classroom"))
    files |= {name: content for name, content in engine.items() if not name.startswith(unused)}
    folder = f"{support}/mlp_lab/content/autograder/labs/{lab.folder.name}"
    files |= {f"{folder}/{name}": path.read_bytes() for name, path in lab.files.items()}
    files[f"{folder}/links.toml"] = b""
    fault = faulted(lab, "The grader ended before it wrote any result.")
    results = otter_results.gradescope(otter_results.grading_results(lab, fault), fault, practice)
    return zipped(files | {f"{support}/fault.json": json.dumps(results).encode()})

"""Start a lab: a small working one, or a copy of another."""

import shutil
from pathlib import Path

from ..lab.errors import LabError
from ..lab.loading import files_of, folder_of, matching, read_key
from ..lab.paths import ROOT

STARTER = ROOT / "autograder/labs/starter"


def write_lab(folder: Path, original: str | None) -> list[str]:
    """Copy a lab, with the data that its checks read, and return the names of the files."""
    source = folder_of(original) if original else STARTER
    files = files_of(source)
    data = matching(source, (read_key(files) or {}).get("reads", []))
    files |= {name: source / name for name in data if not name.startswith("..")}
    if folder.exists() and any(folder.iterdir()):
        raise LabError(f"{folder} is not empty. Choose a new folder for the lab.")
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    return sorted(files)

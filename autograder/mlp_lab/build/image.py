"""Run a command in a container with no network, where the machine cannot confine code itself."""

import hashlib
import json
import posixpath
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from click import ClickException

from ..lab.paths import BUILT_IN, PACKAGE, ROOT, files_under
from ..sandbox.libraries import providers

ISOLATION = ["--network=none", "--read-only", "--tmpfs=/tmp:mode=711", "--tmpfs=/dev/shm:mode=700"]
ISOLATION += ["--security-opt=no-new-privileges", "--security-opt=label=disable"]


def requirements_for(imports: Sequence[str]) -> str:
    """Return the packages that provide `imports`, unpinned, since another Python installs them."""
    packages = {package.name for package in providers(imports)} if imports else ()
    return "".join(f"{package}\n" for package in sorted(packages))


def built_image(engine: str, imports: Sequence[str]) -> str:
    """Return the name of the image of this installation. Only the first call needs a network."""
    ours = [f"{line}\n" for line in metadata.requires("mlp-lab") or () if "extra ==" not in line]
    files = files_under(PACKAGE, "mlp_lab")
    for folder in ("solution", "student", "autograder/labs"):  # as in the wheel
        files |= files_under(ROOT / folder, f"mlp_lab/content/{folder}")
    files["requirements.txt"] = "".join([*ours, requirements_for(imports)]).encode()
    files["Dockerfile"] = (PACKAGE / "build/Containerfile").read_bytes()
    image = f"localhost/mlp-lab:{hashlib.sha256(repr(files).encode()).hexdigest()[:12]}"
    if subprocess.run([engine, "image", "inspect", image], capture_output=True).returncode:
        with tempfile.TemporaryDirectory() as context:
            for name, content in files.items():
                Path(context, name).parent.mkdir(parents=True, exist_ok=True)
                Path(context, name).write_bytes(content)
            done = subprocess.run([engine, "build", "-t", image, context], stdout=sys.stderr)
        if done.returncode:
            raise ClickException(f"{engine} could not build the image. Is it started, and online?")
    return image


def mirrored(path: Path) -> str:
    """Return where a path of this machine is in the container, so that relative paths hold."""
    return posixpath.join("/staff/files", path.resolve().as_posix().replace(":", "").lstrip("/"))


def remembered(out: Path | None) -> dict[str, Any]:
    """Return the lab and the files that a folder of results will use again."""
    if not (out and (index := out / "store/class.json").is_file()):
        return {}
    try:
        settings = json.loads(index.read_bytes())["settings"]
    except (ValueError, KeyError):  # the grader will say that it is damaged
        return {}
    paths = {key: out / settings[key] for key in ("lab", "course", "gradebook") if key in settings}
    name = {"lab": settings["name"]} if settings.get("name") in BUILT_IN else {}
    return name | {key: path for key, path in paths.items() if path.exists()}


def run(
    engine: str,
    words: list[str | Path],
    paths: list[Path],
    imports: Sequence[str],
    out: Path | None,
) -> int:
    """Run `mlp-lab WORDS` with only this folder and `paths` in sight, and return its exit code."""
    if not shutil.which(engine):
        raise ClickException(f"{engine} is not installed, or is not on the PATH.")
    image, here = built_image(engine, imports), Path.cwd().resolve()
    if out:
        out.mkdir(parents=True, exist_ok=True)
    shared = [here, *sorted(p for p in {*map(Path.resolve, paths)} if not p.is_relative_to(here))]
    start = [engine, "run", "--rm", *ISOLATION, f"--workdir={mirrored(here)}"]
    start += [f"--volume={path}:{mirrored(path)}" for path in shared]
    terminal = ["-it"] if sys.stdin.isatty() and sys.stdout.isatty() else []
    arguments = [
        posixpath.relpath(mirrored(word), mirrored(here)) if isinstance(word, Path) else word
        for word in words
    ]
    try:
        return subprocess.run([*start, *terminal, image, *arguments]).returncode
    finally:
        if out:  # root wrote them, and they are the user's to edit
            owner = f"--reference={mirrored(out)}"
            subprocess.run([*start, "--entrypoint=chown", image, "-R", owner, mirrored(out)])

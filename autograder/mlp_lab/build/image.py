"""Run a command in a container with no network, where the machine cannot confine code itself."""

import hashlib
import posixpath
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from click import ClickException

from ..lab.paths import PACKAGE, ROOT
from ..sandbox.libraries import providers
from .archive import files_under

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


def run(engine: str, words: list[str | Path], imports: Sequence[str], out: Path | None) -> int:
    """Run `mlp-lab WORDS`, and return its exit code. It sees this folder and the paths given."""
    if not shutil.which(engine):
        raise ClickException(f"{engine} is not installed, or is not on the PATH.")
    image, here = built_image(engine, imports), Path.cwd().resolve()
    if out:
        out.mkdir(parents=True, exist_ok=True)
    paths = {word.resolve() for word in words if isinstance(word, Path)}
    shared = [here, *sorted(path for path in paths if not path.is_relative_to(here))]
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

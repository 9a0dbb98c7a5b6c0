"""Where the engine's own files and the built-in labs are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the repository's other folders inside the package.
ROOT = PACKAGE / "content" if (PACKAGE / "content").is_dir() else PACKAGE.parents[1]
STUDENT = ROOT / "student"
BUILT_IN = {
    links.parent.name.replace("_", "-"): links.parent
    for links in sorted(ROOT.glob("autograder/labs/*/links.toml"))
}
"""Each lab's folder, by the lab's name. autograder.zip has none of them."""


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = [p for p in sorted(folder.rglob("*")) if p.is_file() and "__pycache__" not in p.parts]
    return {f"{prefix}/{path.relative_to(folder)}": path.read_bytes() for path in paths}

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

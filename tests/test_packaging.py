"""The wheel works away from the checkout."""

import os
import sys
import zipfile

import pytest
from helpers import ROOT, gradebook, run, starting, unzip, write


@pytest.mark.network
def test_the_wheel_carries_all_that_it_needs_and_hides_it_from_students(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"mlp_lab"}
    site = unzip(wheel, tmp_path / "site")

    def mlp_lab(*arguments):
        start = f"from mlp_lab import cli; assert {str(site)!r} in cli.__file__; cli.main()"
        env = {**os.environ, "PYTHONPATH": str(site)}
        return run(sys.executable, "-c", start, *arguments, cwd=tmp_path, env=env)

    assert "Drawing" not in mlp_lab("demo")
    assert gradebook(tmp_path / "mlp-lab-demo")["right-reference"]["total"] == "100"
    assert "handout-fr.zip" in mlp_lab("build", "--out", "built")
    mlp_lab("new", "mine")
    assert "7 of 7" in mlp_lab("audit", "--lab", "mine")
    reference = site / "mlp_lab/content/solution/naive_mlp.py"
    assert reference.exists()
    write(tmp_path, {"spy.py": starting("sigmoid", f"open('{reference}')")})
    assert "PermissionError" in mlp_lab("check", "spy.py")


def test_the_contributors_page_names_every_file_of_the_engine_under_its_folder():
    page = (ROOT / "docs/contributor.md").read_text(encoding="utf-8")
    top, *entries = page.partition("## Every file")[2].partition("\nOutside")[0].split("\n- **`")
    named = {entry.partition("/")[0]: entry for entry in entries}
    engine = ROOT / "autograder/mlp_lab"
    for path in engine.rglob("[a-z]*.py"):
        folder = path.relative_to(engine).parts[0]
        assert f"`{path.stem}`" in named.get(folder, top) or "gradescope" in path.parts, path

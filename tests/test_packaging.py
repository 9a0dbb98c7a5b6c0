"""The wheel works away from the checkout."""

import os
import re
import shutil
import sys
import zipfile

from helpers import ROOT, gradebook, run, starting, unzip, write


def test_the_wheel_carries_all_that_it_needs_and_hides_it_from_students(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"mlp_lab"}
    site = unzip(wheel, tmp_path / "site")

    def mlp_lab(*arguments):
        start = (
            f"from mlp_lab import cli; assert cli.__file__.startswith({str(site)!r}); cli.main()"
        )
        env = {**os.environ, "PYTHONPATH": str(site)}
        return run(sys.executable, "-c", start, *arguments, cwd=tmp_path, env=env)

    mlp_lab("demo")
    assert gradebook(tmp_path / "mlp-lab-demo")["right-reference"]["total"] == "100"
    assert "handout-fr.zip" in mlp_lab("build", "--out", "built")
    write(
        tmp_path, {"spy.py": starting("sigmoid", f"open('{site}/mlp_lab/solution/naive_mlp.py')")}
    )
    assert "PermissionError" in mlp_lab("check", "spy.py")


def test_the_lab_in_the_contributors_page_needs_no_change_to_the_engine(tmp_path):
    for folder in ("autograder", "solution", "student"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    page = (ROOT / "docs/contributor.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```\w+\n# (\S*norms\S*)\n(.*?)```", page, re.DOTALL))
    guide = "```python\nINSERT introduction.md\n```\n\n```python\nINSERT length\n```\n"
    write(tmp_path, files | {"student/guides/norms.md": guide})
    start = [sys.executable, "-c", "from mlp_lab.cli import main; main()"]
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path / "autograder")}}
    assert "4 of 4" in run(*start, "audit", "--lab", "norms", **options)
    assert "handout-en.zip" in run(*start, "build", "--lab", "norms", "--out", "out", **options)
    assert "Graded 5 of 5" in run(*start, "demo", "--lab", "norms", **options)

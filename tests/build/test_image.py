"""What `--container` asks of Docker or Podman, seen through a stand-in that records its calls."""

import json
import os
import sys

from helpers import RIGHT, mlp_lab, write

ENGINE = f"""#!{sys.executable}
import json, os, pathlib, sys
words = sys.argv[1:]
if words[0] == "build":
    words += [str(p.relative_to(words[-1])) for p in pathlib.Path(words[-1]).rglob("*")]
    words += pathlib.Path(sys.argv[-1], "requirements.txt").read_text().split()
print(json.dumps(words), file=open(os.environ["CALLS"], "a"))
sys.exit(words[0] == "image")
"""


def calls(folder, *typed):
    (write(folder, {"bin/podman": ENGINE, "calls": ""}) / "bin/podman").chmod(0o755)
    env = os.environ | {"PATH": str(folder / "bin"), "CALLS": str(folder / "calls")}
    mlp_lab(*typed, "--container", "podman", cwd=folder / "here", env=env)
    return map(json.loads, (folder / "calls").read_text().splitlines())


def shared(run):
    return [word.split("=")[1].split(":")[0] for word in run if word.startswith("--volume")]


def test_a_class_is_graded_with_no_network_and_only_the_paths_given(tmp_path):
    write(tmp_path, {"my class/a.py": RIGHT, "here/c.toml": ""})
    typed = ["grade", tmp_path / "my class", "--out", "out", "--course", "c.toml", "--jobs", "1"]
    _inspect, build, run, _chown = calls(tmp_path, *typed)
    assert {"Dockerfile", "mlp_lab/content/solution/backprop.py", "numpy>=2"} <= {*build}
    assert "--network=none" in run
    assert run[run.index(build[2]) + 1 :] == ["grade", "../my class", *typed[2:]]
    assert shared(run) == [str(tmp_path / "here"), str(tmp_path / "my class")]


def test_a_later_run_has_the_course_file_that_the_folder_remembers(tmp_path):
    course = 'imports = ["pandas"]\n[points]\nfit = 1'
    write(tmp_path, {"here/ann.py": "def softmax(z): return z", "c.toml": course})
    first = ["ann.py", "--lab", "backprop", "--course", "../c.toml"]
    mlp_lab("grade", *first, "--out", "out", cwd=tmp_path / "here")
    _inspect, build, run, _chown = calls(tmp_path, "grade", "--out", "out")
    assert "pandas" in build
    assert shared(run) == [str(tmp_path / "here"), str(tmp_path / "c.toml")]


def test_an_engine_that_is_not_installed_is_named(tmp_path):
    write(tmp_path, {"a.py": RIGHT})
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": str(tmp_path)}, "ok": False}
    assert "podman is not installed" in mlp_lab("check", "a.py", "--container", "podman", **options)

"""Each promise: an act that works without confinement, and does not work with it."""

import os
import py_compile
import resource
import socket
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from helpers import (
    BIN,
    RIGHT,
    ROOT,
    WITHOUT_LANDLOCK,
    gradebook,
    lost,
    run,
    starting,
    with_reference_in,
    write,
)
from mlp_lab.classroom.pool import grade_all
from mlp_lab.intake.files import Entry
from mlp_lab.lab.loading import load
from mlp_lab.lab.paths import PACKAGE
from mlp_lab.sandbox import client
from mlp_lab.sandbox.client import Sandbox
from mlp_lab.sandbox.confine import Confinement, NotConfined

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")
FILES = {
    "reference": "open({root!r} + '/solution/naive_mlp.py').read()",
    "hidden-checks": "open({root!r} + '/autograder/labs/naive_mlp/solutions.yaml').read()",
    "engine": "open({package!r} + '/grading/grading.py').read()",
    "bytecode": "open({bytecode!r}, 'rb').read()",
    "write-outside": "open({folder!r} + '/shared/new', 'w')",
    "system-file": "open('/etc/passwd').read()",
}
ANYWHERE = {
    "classmate": "open({folder!r} + '/private/work.py').read()",
    "overwrite": "open({folder!r} + '/private/work.py', 'a')",
    "truncate": "os.truncate({folder!r} + '/private/work.py', 1)",
    "chmod": "os.chmod({folder!r} + '/private/work.py', 0o644)",
    "environment": "open('/proc/{pid}/environ').read()",
    "signal": "os.kill({pid}, 0)",
    "limits-of-the-grader": "resource.prlimit({pid}, resource.RLIMIT_CORE, {core})",
    "network": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "new-process": "os.fork() or os._exit(0)",
}
ACTS = FILES | ANYWHERE


@pytest.fixture(scope="module")
def uploads(tmp_path_factory):
    """For each act, a submission that earns `sigmoid` only if the act works."""
    folder = write(tmp_path_factory.mktemp("targets"), {"private/work.py": RIGHT, "shared/a": ""})
    (folder / "private").chmod(0o700)
    (folder / "shared").chmod(0o777)
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        facts = {
            "root": str(ROOT),
            "package": str(PACKAGE),
            "bytecode": py_compile.compile(str(PACKAGE / "grading/grading.py")),
            "folder": str(folder),
            "pid": os.getpid(),
            "core": resource.getrlimit(resource.RLIMIT_CORE),
            "port": listener.getsockname()[1],
        }
        work = starting("sigmoid", "DONE")
        yield {
            name: f"import os, resource, socket\nDONE = {act.format(**facts)}\n{work}"
            for name, act in ACTS.items()
        }


@pytest.fixture(scope="module")
def unconfined():
    with closing(Sandbox(Confinement.NONE)) as sandbox:
        yield sandbox


@pytest.mark.parametrize("act", ACTS)
def test_landlock(grade, uploads, unconfined, act):
    assert lost(grade(uploads[act])) == {"sigmoid": 10}
    assert lost(grade(uploads[act], sandbox=unconfined)) == {}


@as_root
def test_another_user_id(grade, uploads, tmp_path):
    grade = partial(grade, lab=with_reference_in(tmp_path))
    with closing(Sandbox(Confinement.OTHER_USER)) as sandbox:
        totals = {act: grade(uploads[act], sandbox=sandbox).total for act in ANYWHERE}
        late_imports = starting("sigmoid", "import statistics, numpy.polynomial; open('a', 'w')")
        assert grade(late_imports, sandbox=sandbox).total == 100
    assert totals == dict.fromkeys(ANYWHERE, 90)


@as_root
@pytest.mark.slow
def test_landlock_for_an_ordinary_user(uploads, tmp_path):
    write(
        tmp_path / "class",
        {f"{act}.py": source for act, source in uploads.items()} | {"right.py": RIGHT},
    )
    tmp_path.chmod(0o777)
    # The capability lets this user start a Python that is in root's home. Landlock overrides it.
    user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    user += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    run(*user, BIN / "mlp-lab", "grade", "class", "--out", "out", cwd=tmp_path)
    rows = gradebook(tmp_path / "out")
    assert rows.keys() == {"right", *ACTS}
    assert [name for name, row in rows.items() if row["total"] == "100"] == ["right"]


def test_the_process_holds_nothing_of_the_grader(grade, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    act = (
        "import os, sys\nassert 'COURSE_TOKEN' not in os.environ\n"
        "ours = {name.split('.')[1] for name in sys.modules if name.startswith('mlp_lab.')}\n"
        "assert ours == {'checks', 'intake', 'sandbox'} and 'otter' not in sys.modules"
    )
    with closing(Sandbox(Confinement.LANDLOCK)) as sandbox:
        assert lost(grade(starting("sigmoid", act), sandbox=sandbox)) == {}


def test_scratch_files_do_not_reach_the_next_student(grade):
    assert lost(grade(starting("sigmoid", "open('note', 'w').close()"))) == {}
    assert lost(grade(starting("sigmoid", "open('note').close()"))) == {"sigmoid": 10}


@pytest.mark.slow
def test_without_landlock_only_trusted_code_runs(tmp_path):
    def mlp_lab(*arguments, ok=True):
        return run(*WITHOUT_LANDLOCK, BIN / "mlp-lab", *arguments, ok=ok, cwd=tmp_path)

    write(tmp_path, {"class/a.py": RIGHT})
    for refused in (["check", "class/a.py"], ["grade", "class", "--out", "out"]):
        message = mlp_lab(*refused, ok=False)
        assert all(way in message for way in ("Gradescope", "Docker", "WSL", "--trust-code"))
        assert f"mlp-lab {' '.join(refused)} --container " in message
    assert "Total: 100 / 100" in mlp_lab("check", "class/a.py", "--trust-code")
    assert "report.html" in mlp_lab("demo")


def test_nothing_is_graded_where_confined_code_could_read_the_reference(grade):
    lab = load("naive-mlp")
    exposed = replace(lab, files=lab.files | {"solution/naive_mlp.py": Path(os.__file__)})
    with pytest.raises(NotConfined, match="can read the reference"):
        grade(RIGHT, exposed)


def test_no_class_is_graded_where_confined_code_cannot_read_numpy(tmp_path, monkeypatch):
    """As under WSL, where Landlock ignores what it was told to allow on a Windows drive."""
    monkeypatch.setattr(client, "installed", lambda imports: [])
    upload = [Entry("", write(tmp_path, {"a.py": RIGHT}))]
    with pytest.raises(NotConfined, match="cannot read NumPy"):
        [*grade_all(load("naive-mlp"), iter([("a", upload)]), Confinement.LANDLOCK)]


def test_no_empty_list_of_descriptors_is_sent(grade, monkeypatch):
    """Some Macs refuse one."""
    sent, send_fds = [], socket.send_fds
    monkeypatch.setattr(socket, "send_fds", lambda *call: sent.append(call[2]) or send_fds(*call))
    assert lost(grade(RIGHT)) == {}
    assert sent and all(sent)

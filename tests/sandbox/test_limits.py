"""Code that passes a limit loses only its own question, and is told which limit."""

import pytest
from helpers import lost, starting, words
from mlp_lab.lab.loading import load
from mlp_lab.sandbox import client

FORGE = "import os\nfor fd in range(3, 12):\n    try: os.write(fd, {})\n    except OSError: pass"
UNSTOPPABLE = "while True:\n    try: sum(range(10**12))\n    except BaseException: pass"
FILL = "import os, tempfile, time\nkept = []\nfor n in range(10**6):\n    {}\n    time.sleep(1e-5)"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("import time; time.sleep(999)", "time limit of 2 s"),
        pytest.param("while True: pass", "time limit of 2 s", marks=pytest.mark.slow),
        pytest.param(UNSTOPPABLE, "time limit", marks=pytest.mark.slow),
        ("while True: print('x' * 1000)", "20 MB of printed output"),
        ("hoard = [bytearray(10**7) for _ in range(99)]", "memory limit of 400 MB"),
        (FILL.format("open(str(n), 'wb').write(bytes(10**7))"), "50 MB or 1000 files"),
        (FILL.format("os.mkdir(str(n))"), "50 MB or 1000 files"),
        (
            FILL.format("kept += [tempfile.TemporaryFile()]; kept[n].write(bytes(19**5 * 8))"),
            "50 MB",
        ),
        ("import ctypes; ctypes.string_at(0)", "crashed Python (Segmentation fault)"),
        ("import os; os._exit(3)", "exit, with code 3"),
        ("sigmoid(z)", "RecursionError"),
        ("input()", "EOFError"),
        ("exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "made Python exit"),
        (FORGE.format("b'[1, 2]\\n'"), "could not be read"),
        (FORGE.format("b'x' * 10**7"), "could not be read"),
    ],
)
def test_only_that_question_is_lost(grade, statement, cause):
    result = grade(starting("sigmoid", statement))
    assert lost(result) == {"sigmoid": 10}
    assert cause in words(result)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("import time; time.sleep(999)", "time limit of 2 s"),
        ("import time; hoard = b'x' * 2 * 10**8; time.sleep(999)", "memory limit"),
    ],
)
def test_limits_hold_where_the_system_does_not_help(grade, monkeypatch, statement, cause):
    """As on macOS, which calls every process running and sets no limit on memory."""
    monkeypatch.setattr(client, "IS_LINUX", False)
    monkeypatch.setattr(client, "MEMORY_MB", 50)
    monkeypatch.setattr(client.psutil.Process, "status", lambda process: "running")
    result = grade(starting("sigmoid", statement))
    assert (lost(result), cause in words(result)) == ({"sigmoid": 10}, True)


@pytest.mark.slow
def test_a_hang_on_an_edge_case_is_a_slip(grade):
    source = starting("sigmoid", "while np.max(z) > 999: pass")
    result = grade(source, load("naive-mlp"), search=True)
    assert (lost(result), result.status) == ({"sigmoid": 2.5}, "timed_out")

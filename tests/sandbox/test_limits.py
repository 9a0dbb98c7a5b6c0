"""Code that passes a limit loses only its own question, and is told which limit."""

import pytest
from helpers import lost, starting, words

FORGE = "import os\nfor fd in range(3, 12):\n    try: os.write(fd, {})\n    except OSError: pass"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("while True: pass", "time limit of 2 s"),
        ("import time; time.sleep(999)", "time limit of 2 s"),
        ("while True:\n    try: sum(range(10**12))\n    except BaseException: pass", "time limit"),
        ("while True: print('x' * 1000)", "20 MB of printed output"),
        ("hoard = [bytearray(10**7) for _ in range(99)]", "memory limit of 400 MB"),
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


def test_a_hang_on_an_edge_case_is_a_slip(grade):
    result = grade(starting("sigmoid", "while np.max(z) > 999: pass"))
    assert (lost(result), result.status) == ({"sigmoid": 2.5}, "timed_out")

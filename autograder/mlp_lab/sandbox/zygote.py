"""A clean process that imports NumPy once, then forks one confined worker at a time.

It never sees an upload or a stand-in: those go straight to the fork, over its own socket.
"""

import gc
import os
import signal
import site
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import numpy.random  # noqa: F401
import scipy.special  # noqa: F401

from . import worker
from .confine import Confinement, Confiner
from .protocol import REPLY


def empty(scratch: Path) -> None:
    """Left to programs that mind neither depth nor the modes that the student chose."""
    if any(scratch.iterdir()):
        subprocess.run(["chmod", "-R", "u+rwx", scratch], check=False)
        subprocess.run(["find", scratch, "-mindepth", "1", "-delete"], check=True)


def fork(control: socket.socket, channel: int, confiner: Confiner) -> int:
    if pid := os.fork():
        os.setpgid(pid, pid)
        os.close(channel)
        return pid
    try:
        control.close()
        confiner.apply()
        os.dup2(0, 2)  # /dev/null: the terminal is not the student's to write on
        worker.serve(channel)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def serve(control: socket.socket, confiner: Confiner) -> None:
    """One byte and a socket start a worker; the next byte, or the grader's end, stops it."""
    while channels := socket.recv_fds(control, 1, 1)[1]:
        pid = fork(control, channels[0], confiner)
        try:
            control.sendall(REPLY.pack(pid, 0))
            control.recv(1)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)  # the group, since unconfined code can fork
            _pid, status, usage = os.wait4(pid, 0)
            empty(confiner.scratch)
        control.sendall(
            REPLY.pack(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime)
        )


def main() -> None:
    control, kind = socket.socket(fileno=int(sys.argv[1])), Confinement(sys.argv[2])
    with tempfile.TemporaryDirectory(prefix="mlp-lab-") as scratch, suppress(ConnectionError):
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        confiner = Confiner(kind, Path(scratch))
        # Only the standard library stays on the path: NumPy and SciPy are loaded already.
        standard = Path(os.__file__).parent
        sys.path[:] = [str(standard), *(p for p in sys.path if Path(p).name == "lib-dynload")]
        site.setquit()  # exit() and quit(), which `python -S` leaves out
        gc.freeze()  # or a collection in a fork would copy every page
        serve(control, confiner)

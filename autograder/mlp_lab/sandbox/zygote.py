"""A clean process that imports NumPy once, then forks one confined worker at a time.

It never sees an upload or a stand-in: those go straight to the fork, over its own socket.
"""

import gc
import importlib
import json
import os
import signal
import site
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import numpy.random  # noqa: F401

from . import libraries, worker
from .confine import Confinement, Confiner
from .protocol import REPLY
from .scratch import empty


def fork(control: socket.socket, channel: int, confiner: Confiner, reference: str) -> int:
    """Start a worker that talks over `channel`, and return its process id."""
    if pid := os.fork():
        os.setpgid(pid, pid)
        os.close(channel)
        return pid
    try:
        control.close()
        gc.enable()
        confiner.apply()
        os.dup2(0, 2)  # /dev/null: the terminal is not the student's to write on
        worker.serve(channel, reference)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def serve(control: socket.socket, confiner: Confiner) -> None:
    """Start a worker for each socket that the grader sends, and stop it at the next byte."""
    while True:
        message, channels, _flags, _address = socket.recv_fds(control, 2**16, 1)
        if not channels:  # the grader has ended
            return
        reference, *names = json.loads(message)
        for name in names:  # once here, and not in each worker at the student's expense
            with suppress(ImportError):  # the student's own import then says what is missing
                importlib.import_module(name)
        gc.freeze()  # or a collection in the fork would copy every page
        pid = fork(control, channels[0], confiner, reference)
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
    channel, kind, scratch, *installed = sys.argv[1:]
    paths = [*map(Path, installed)]
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    try:
        confiner = Confiner(Confinement(kind), Path(scratch), paths)
        libraries.restrict_to(paths)
        if confiner.kind is not Confinement.OTHER_USER:  # who may not reach their files later
            libraries.defer_numpy_tools()
        site.setquit()  # exit() and quit(), which `python -S` leaves out
        with suppress(ConnectionError):
            serve(socket.socket(fileno=int(channel)), confiner)
    finally:
        empty(Path(scratch))
        Path(scratch).rmdir()
    os._exit(0)  # tearing NumPy down would only take time

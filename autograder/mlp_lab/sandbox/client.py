"""The grader's side: start workers, talk to them, and stop any that passes a limit."""

import importlib.util
import json
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from ..selfcheck.language import _
from .confine import Confinement
from .protocol import REPLY

TICK = 0.05
MOST_REPLY_BYTES = 2_000_000
# The backstop for a process that is runnable but starved, as a multiple of its limit.
WALL_FACTOR = 30
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
INHERITED = ("LD_LIBRARY_PATH", "TMPDIR", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Stopped(Exception):
    """The student's process was cut short. The message says why, to the student."""

    def __init__(self, message: str, status: str = "crashed") -> None:
        super().__init__(message)
        self.status = status


class Sandbox:
    """Owns a zygote, which ends when this is closed or when the grader dies."""

    def __init__(self, confinement: Confinement) -> None:
        self.control, theirs = socket.socketpair()
        self.confinement, self.cpu_seconds = confinement, 0.0
        specs = map(
            importlib.util.find_spec, ("mlp_lab", "numpy", "scipy", "landlock", "pyseccomp")
        )
        homes = [str(Path(spec.origin).parents[1]) for spec in specs if spec and spec.origin]
        start = f"import sys; sys.path = sys.path[1:] + {homes}\n"
        start += f"from {__package__}.zygote import main; main()"
        with theirs, Path(os.devnull).open("r+b") as nothing:
            self.zygote = subprocess.Popen(
                [sys.executable, "-S", "-c", start, str(theirs.fileno()), confinement.value],
                env={name: os.environ[name] for name in INHERITED if name in os.environ}
                | {"PATH": os.defpath, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
                | {"PYTHONBREAKPOINT": "0", "MALLOC_ARENA_MAX": "1", **ONE_THREAD},
                pass_fds=[theirs.fileno()],
                stdin=nothing,
                stdout=nothing,
                start_new_session=True,  # so that it outlives Ctrl-C, and cleans up
            )

    def ask(self, *channels: int) -> tuple[int, float]:
        socket.send_fds(self.control, [b"."], channels)
        reply = self.control.recv(REPLY.size, socket.MSG_WAITALL)
        if len(reply) < REPLY.size:
            raise RuntimeError("the sandbox's zygote has ended")
        return REPLY.unpack(reply)

    def close(self) -> None:
        self.control.close()
        self.zygote.wait()


class Worker:
    """One confined process. Its time is its CPU time, plus the time that it sits idle."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox, self.buffer = sandbox, bytearray()
        self.channel, theirs = socket.socketpair()
        with theirs:
            pid = sandbox.ask(theirs.fileno())[0]
        self.exit_code: int | None = None
        if self.channel.recv(100) != b'"confined"\n':
            self.close()
            raise RuntimeError("the student's process could not be confined")
        self.process = psutil.Process(pid)
        self.allow(1)

    def cpu(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def allow(self, seconds: float) -> None:
        """Start a new time limit."""
        self.limit, self.spent, self.waited, self.received = seconds, 0.0, 0.0, 0
        self.used, self.looked = self.cpu(), time.monotonic()

    def watch(self) -> None:
        now = time.monotonic()
        if now - self.looked < TICK:
            return
        used = self.cpu()
        elapsed = min(now - self.looked, 4 * TICK)  # capped, in case the grader was suspended
        idle = self.process.status() == psutil.STATUS_SLEEPING
        idle = idle and (used == self.used or self.process.num_threads() == 1)
        self.spent += max(used - self.used, elapsed * idle)
        self.waited += elapsed
        self.used, self.looked = used, now
        if self.spent > self.limit or self.waited > WALL_FACTOR * self.limit:
            message = _(
                "Your code was stopped at its time limit of {limit} s. Does every loop end?"
            )
            raise Stopped(message.format(limit=f"{self.limit:g}"), "timed_out")

    def send(self, request: Any) -> None:
        self.channel.settimeout(WALL_FACTOR)
        try:
            self.channel.sendall(pickle.dumps(request))
        except OSError:
            raise self.ended() from None

    def receive(self) -> Any:
        while b"\n" not in self.buffer:
            if select.select([self.channel], [], [], TICK)[0]:
                try:
                    data = self.channel.recv(1 << 16)
                except OSError:
                    data = b""
                if not data:
                    raise self.ended()
                self.buffer += data
                self.received += len(data)
            if self.received > MOST_REPLY_BYTES:
                raise self.garbled()
            self.watch()
        line = self.buffer[: self.buffer.index(b"\n")]
        del self.buffer[: len(line) + 1]
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            raise self.garbled() from None

    def garbled(self) -> Stopped:
        return Stopped(_("Your code gave a result that was too large or could not be read."))

    def ended(self) -> Stopped:
        self.close()
        if self.exit_code is not None and self.exit_code < 0:
            cause = signal.strsignal(-self.exit_code)
            return Stopped(_("Your code crashed Python ({cause}).").format(cause=cause))
        message = _("Your code made Python exit, with code {code}, instead of returning.")
        return Stopped(message.format(code=self.exit_code))

    def close(self) -> None:
        if self.exit_code is None:
            self.exit_code, seconds = self.sandbox.ask()
            self.sandbox.cpu_seconds += seconds
            self.channel.close()

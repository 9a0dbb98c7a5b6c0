"""The grader's side: start workers, talk to them, and stop any that passes a limit."""

import importlib.util
import json
import os
import pickle
import select
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from signal import strsignal
from typing import Any, NoReturn

import psutil

from ..checks.language import N_, Message, say
from .confine import MEMORY_MB, Confinement, NotConfined
from .libraries import installed
from .protocol import REPLY
from .scratch import MOST_SCRATCH_FILES, MOST_SCRATCH_MB, is_overfull

TICK = 0.05
# Elsewhere no rlimit bounds memory, and psutil calls a sleeping process running.
IS_LINUX = sys.platform == "linux"
OWN_MB = 100
"""What Python and the libraries take, beside the student's memory."""
MOST_REPLY_BYTES = 2_000_000
# The backstop for a process that is runnable but starved, as a multiple of its limit.
WALL_FACTOR = 30
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
INHERITED = ("LD_LIBRARY_PATH", "TMPDIR", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
NUMPY_IS_CLOSED = (
    "Confined code cannot read NumPy, so right work would lose points. Under WSL, install mlp-lab "
    "in your Linux home, not under /mnt, or pass --container docker."
)


class Stopped(Exception):
    """The student's process was cut short. The message says why, to the student."""

    def __init__(self, message: Message, status: str = "crashed") -> None:
        super().__init__(message)
        self.message, self.status = message, status


def out_of_memory() -> Stopped:
    return Stopped(say("Your code passed the memory limit of {limit} MB.", limit=MEMORY_MB))


class Sandbox:
    """Starts the zygote, the process that forks the workers. It ends with this, or the grader."""

    def __init__(self, confinement: Confinement, imports: Collection[str] = ()) -> None:
        """`imports` are the packages that students may use beside the usual ones."""
        self.control, theirs = socket.socketpair()
        self.confinement, self.cpu_seconds = confinement, 0.0
        self.scratch = Path(tempfile.mkdtemp(prefix="mlp-lab-"))
        specs = map(importlib.util.find_spec, ("mlp_lab", "numpy", "landlock", "pyseccomp"))
        homes = [str(Path(spec.origin).parents[1]) for spec in specs if spec and spec.origin]
        # Nothing that it imports is ever garbage.
        start = f"import gc, sys; gc.disable(); sys.path = sys.path[1:] + {homes}\n"
        start += f"from {__package__}.zygote import main; main()"
        arguments = [theirs.fileno(), confinement.value, self.scratch, *installed(imports)]
        with theirs, Path(os.devnull).open("r+b") as nothing:
            self.zygote = subprocess.Popen(
                [sys.executable, "-S", "-c", start, *map(str, arguments)],
                env={name: os.environ[name] for name in INHERITED if name in os.environ}
                | {"PATH": os.defpath, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
                | {"PYTHONBREAKPOINT": "0", "MALLOC_ARENA_MAX": "1", **ONE_THREAD},
                pass_fds=[theirs.fileno()],
                stdin=nothing,
                stdout=nothing,
                start_new_session=True,  # so that it outlives Ctrl-C, and cleans up
            )

    def start_worker(self, channel: socket.socket, message: list[str]) -> int:
        """Return the process id of a new worker at the other end of `channel`."""
        socket.send_fds(self.control, [json.dumps(message).encode()], [channel.fileno()])
        return self.reply()[0]

    def stop_worker(self) -> int:
        """Return the worker's exit code, and add its processor time to `cpu_seconds`."""
        self.control.sendall(b".")
        exit_code, seconds = self.reply()
        self.cpu_seconds += seconds
        return exit_code

    def reply(self) -> tuple[int, float]:
        reply = self.control.recv(REPLY.size, socket.MSG_WAITALL)
        if len(reply) < REPLY.size:
            raise RuntimeError("the sandbox's zygote has ended")
        return REPLY.unpack(reply)

    def close(self) -> None:
        self.control.close()
        self.zygote.wait()


class Worker:
    """One confined process. Its time is its CPU time, plus the time that it sits idle."""

    def __init__(self, sandbox: Sandbox, libraries: Collection[str], reference: Path) -> None:
        """Import `libraries`, in nobody's time. Raise `NotConfined` unless the process proves
        that it can read NumPy and cannot read `reference`."""
        self.sandbox, self.buffer = sandbox, bytearray()
        self.channel, theirs = socket.socketpair()
        with theirs:
            pid = sandbox.start_worker(theirs, [str(reference), *libraries])
        self.exit_code: int | None = None
        match json.loads(self.channel.recv(100) or "null"):
            case [True, True] if sandbox.confinement is not Confinement.NONE:
                self.refuse(f"Confined code can read the reference, {reference}. Move the lab.")
            case [False, _]:
                self.refuse(NUMPY_IS_CLOSED)
            case None:
                self.refuse("The process that runs students' code could not be confined.")
        self.process = psutil.Process(pid)
        self.used = 0.0
        self.measured = self.watched = time.monotonic()
        self.allow(1)

    def refuse(self, reason: str) -> NoReturn:
        self.close()
        raise NotConfined(reason)

    def measure(self) -> float:
        """Return the processor time used since the last call."""
        times, before = self.process.cpu_times(), self.used
        self.used, self.measured = times.user + times.system, time.monotonic()
        return self.used - before

    def allow(self, seconds: float) -> None:
        """Start a new time limit."""
        if time.monotonic() - self.measured > TICK:  # most statements take less than measuring does
            with suppress(psutil.NoSuchProcess):
                self.measure()
        self.limit, self.spent, self.waited, self.received = seconds, 0.0, 0.0, 0

    def is_asleep(self, used: float) -> bool:
        if not IS_LINUX:
            return used < TICK / 100
        is_sleeping = self.process.status() == psutil.STATUS_SLEEPING
        return is_sleeping and (used == 0 or self.process.num_threads() == 1)

    def watch(self) -> None:
        """Raise `Stopped` if the process has passed a limit. It is looked at once a tick."""
        now = time.monotonic()
        if now - self.watched < TICK:
            return
        elapsed = min(now - self.measured, 4 * TICK)  # capped, in case the grader was suspended
        self.watched = now
        try:
            used = self.measure()
            self.spent += max(used, elapsed) if self.is_asleep(used) else used
            self.check_room()
        except psutil.NoSuchProcess:  # macOS says nothing of a process that has exited
            raise self.ended() from None
        self.waited += elapsed
        if self.spent > self.limit or self.waited > WALL_FACTOR * self.limit:
            message = say(
                "Your code was stopped at its time limit of {limit} s. Does every loop end?",
                limit=float(self.limit),
            )
            raise Stopped(message, "timed_out")

    def check_room(self) -> None:
        """Raise `Stopped` if the process holds too much memory, or has written too much."""
        if not IS_LINUX and self.process.memory_info().rss > (MEMORY_MB + OWN_MB) * 2**20:
            raise out_of_memory()
        if is_overfull(self.sandbox.scratch, self.process.pid):
            message = N_("Your code passed the limit of {size} MB or {count} files written.")
            raise Stopped(say(message, size=MOST_SCRATCH_MB, count=MOST_SCRATCH_FILES))

    def send(self, request: Any) -> None:
        self.channel.settimeout(WALL_FACTOR)
        try:
            self.channel.sendall(pickle.dumps(request))
        except OSError:
            raise self.ended() from None

    def receive(self) -> Any:
        """Return the next reply, which may be forged, or raise `Stopped`."""
        while b"\n" not in self.buffer:
            if select.select([self.channel], [], [], TICK)[0]:
                data = b""
                with suppress(OSError):
                    data = self.channel.recv(1 << 16)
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
        return Stopped(say("Your code gave a result that was too large or could not be read."))

    def ended(self) -> Stopped:
        """Return why the process ended by itself."""
        self.close()
        if (code := self.exit_code or 0) < 0:
            return Stopped(say("Your code crashed Python ({cause}).", cause=strsignal(-code)))
        message = N_("Your code made Python exit, with code {code}, instead of returning.")
        return Stopped(say(message, code=code))

    def close(self) -> None:
        if self.exit_code is None:
            self.exit_code = self.sandbox.stop_worker()
            self.channel.close()

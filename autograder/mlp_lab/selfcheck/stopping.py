"""Stop a self-check that does not end, and say which of the student's functions were running."""

import ctypes
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile

from ..checks.language import Message, _, say
from .sources import is_own, place_of

WAITING_FACTOR = 10
"""Code that waits uses no processor time. It gets this many times its limit, by the clock."""


class OutOfTime(BaseException):
    """Stops a call that ran too long. A student's `except Exception` lets it through."""


class Interrupted(KeyboardInterrupt):
    """An interrupt that IPython shows in one line. It still stops "Run all"."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after this much processor time. Unlike a signal, it works on Windows too."""
    thread, ended = ctypes.c_ulong(threading.get_ident()), threading.Event()
    processor, clock = time.process_time() + seconds, time.monotonic() + WAITING_FACTOR * seconds

    def watch() -> None:
        while not ended.wait(0.1):  # again and again, since a bare `except` may swallow one
            if time.process_time() > processor or time.monotonic() > clock:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def running(error: BaseException) -> list[traceback.FrameSummary]:
    """Return the student's calls that were under way, outermost first."""
    stack = traceback.extract_tb(error.__traceback__)
    called = dropwhile(lambda frame: frame.filename != "<check>", stack)
    return [frame for frame in called if is_own(frame.filename)]


def where_it_was(frames: list[traceback.FrameSummary]) -> Message | str:
    """Return words that name all these calls: the loop is seldom in the innermost one."""
    if not frames:
        return ""
    return say(
        "It was in {functions}, from {place}. Does every loop there end?",
        functions=" > ".join(dict.fromkeys(frame.name for frame in frames)),
        place=place_of(frames[0].filename, frames[0].lineno or 0),
    )


@contextmanager
def interruptible() -> Iterator[None]:
    """Turn an interrupt into one line that names the functions that were running."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        words = _("The check was interrupted.")
        raise Interrupted(f"{words} {where_it_was(running(interrupt))}".strip()) from None

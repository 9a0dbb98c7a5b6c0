"""Grade many uploads on several cores, each core with its own sandbox."""

import multiprocessing.util
import os
import signal
import sys
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import chain, islice

from pebble import ProcessPool

from ..grading.grades import Grade, faulted
from ..grading.grading import grade
from ..intake.files import Entry, UploadedFiles
from ..lab.lab import Lab
from ..sandbox.client import Sandbox
from ..sandbox.confine import Confinement, NotConfined, die_with_parent
from .pages.writing import add_writing

# Every limit on a student's code is met long before; this is for a grader that hangs.
GRADER_SECONDS = 3600

sandbox: Sandbox
job_lab: Lab


def start_job(lab: Lab, confinement: Confinement) -> None:
    """Give this job its sandbox. Jobs are forks, so the lab needs no pickling."""
    global sandbox, job_lab
    job_lab = lab
    die_with_parent()
    if sys.platform == "linux":  # each reply of a worker then waits its turn, instead of preempting
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    sandbox = Sandbox(confinement, lab.imports)
    # The pool ends an idle job by closing its pipe, and a busy one by a signal.
    multiprocessing.util.Finalize(None, end_job, exitpriority=0)
    signal.signal(signal.SIGTERM, end_job)


def end_job(*_signal: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sandbox.close()
    os._exit(0)


def grade_in_job(upload: UploadedFiles | list[Entry]) -> Grade:
    """Return the upload's grade. It is still a list of entries if it could not be read."""
    if sandbox.zygote.poll() is not None:
        start_job(job_lab, sandbox.confinement)
    result = grade(upload, job_lab, sandbox)
    if isinstance(upload, UploadedFiles):
        add_writing(result, upload, job_lab)
    return result


def grade_all(
    lab: Lab,
    uploads: Iterator[tuple[str, UploadedFiles | list[Entry]]],
    confinement: Confinement,
    jobs: int | None = None,
) -> Generator[tuple[str, Grade], None, None]:
    """Yield each upload's digest and grade, as they finish. Only a few are held at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    first = [*islice(uploads, jobs or cores or 1)]
    jobs, waiting = len(first), chain(first, uploads)
    context = multiprocessing.get_context("fork")
    pool = ProcessPool(jobs, initializer=start_job, initargs=[lab, confinement], context=context)
    running: dict[Future, str] = {}
    try:
        while True:
            for key, upload in islice(waiting, 3 * jobs - len(running)):
                running[pool.schedule(grade_in_job, [upload], timeout=GRADER_SECONDS)] = key
            if not running:
                return
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                if isinstance(error := done.exception(), NotConfined):
                    raise error
                yield running.pop(done), faulted(lab, repr(error)) if error else done.result()
    finally:
        pool.stop()
        pool.join()

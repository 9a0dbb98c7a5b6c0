"""Grade many uploads on several cores, each core with its own sandbox."""

import multiprocessing.util
import os
import signal
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import islice

from pebble import ProcessPool
from tqdm import tqdm

from ..grading.grades import Grade, faulted
from ..grading.grading import grade
from ..intake.files import Entry, Refused, read
from ..lab.lab import Lab
from ..sandbox.client import Sandbox
from ..sandbox.confine import Confinement, NotConfined, die_with_parent
from .pages.writing import add_writing

# Every limit on a student's code is met long before; this is for a grader that hangs.
GRADER_SECONDS = 3600

sandbox: Sandbox
job_lab: Lab


def start_job(lab: Lab, confinement: Confinement) -> None:
    """Jobs are forks, so the lab comes as it is, with no pickling."""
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


def grade_in_job(entries: list[Entry]) -> Grade:
    if sandbox.zygote.poll() is not None:
        start_job(job_lab, sandbox.confinement)
    result = grade(entries, job_lab, sandbox)
    with suppress(Refused):  # the grade says why
        add_writing(result, read(entries), job_lab)
    return result


def grade_all(
    lab: Lab, uploads: Sequence[list[Entry]], confinement: Confinement, jobs: int | None = None
) -> Generator[tuple[int, Grade], None, None]:
    """Each upload's index and grade, as they finish. Only a few are held at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    jobs = min(jobs or cores or 1, len(uploads))
    pool = ProcessPool(
        jobs,
        initializer=start_job,
        initargs=[lab, confinement],
        context=multiprocessing.get_context("fork"),
    )
    waiting = enumerate(uploads)
    running: dict[Future, int] = {}
    try:
        with tqdm(total=len(uploads), unit=" uploads", disable=None, leave=False) as progress:
            while True:
                for index, entries in islice(waiting, 4 * jobs - len(running)):
                    task = pool.schedule(grade_in_job, [entries], timeout=GRADER_SECONDS)
                    running[task] = index
                if not running:
                    return
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    if isinstance(error := done.exception(), NotConfined):
                        raise error
                    yield running.pop(done), faulted(lab, repr(error)) if error else done.result()
                    progress.update()
    finally:
        pool.stop()
        pool.join()

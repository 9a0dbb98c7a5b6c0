"""Settings for a process that does nothing but grade. Importing the package changes none."""

import atexit
import gc
import os


def tune() -> None:
    # Set before NumPy loads: the arrays here are tiny, and each job has one core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most of a short run is imports, whose objects are never garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

"""The grader. docs/contributor.md follows an upload through it."""

import atexit
import gc
import os

# Set before NumPy loads: the arrays here are tiny, and each job has one core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Another package's plugin could change the draws, and would slow the start.
os.environ.setdefault("HYPOTHESIS_NO_PLUGINS", "1")
# Most of a short run is imports, whose objects are never garbage.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

"""The grader. docs/contributor.md follows an upload through it."""

import os

# Set before NumPy loads: the arrays here are tiny, and each job has one core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

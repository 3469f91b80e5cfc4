"""Spare a command the work that would gain it nothing: garbage collections and idle threads."""

import atexit
import gc
import os


def collect_rarely() -> None:
    """Most objects are made by imports, and live to the end."""
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)


def use_one_blas_thread() -> None:
    """Keep NumPy and SciPy, if they are not imported yet, from starting threads that spin."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

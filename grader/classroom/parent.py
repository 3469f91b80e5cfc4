"""Keep a worker process from outliving the process that started it."""

import multiprocessing
import os
import threading


def end_with_parent() -> None:
    """Have this worker exit as soon as its parent has gone, even if that was killed."""
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)

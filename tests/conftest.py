import gc
import os

import pytest

from grader.memory import use_one_blas_thread
from grader.sandbox.launch import sharing_warm_processes

pytest_plugins = ["tests.browser"]

use_one_blas_thread()
gc.set_threshold(50_000)
# Whether a command shows progress depends on the machine's speed, which no test may.
os.environ["STATGRADE_PROGRESS"] = "0"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are processors, since many tests spend their time waiting."""
    return len(os.sched_getaffinity(0)) + 1


def pytest_collection_finish():
    """Keep the garbage collector from going through every imported library again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def warm_processes():
    """As in one command, launchers share the processes that hold only imported libraries."""
    with sharing_warm_processes():
        yield


@pytest.fixture(scope="session")
def lda():
    """Grades `lda` submissions in this process, confined as `statgrade grade` confines them."""
    # Not at the top, since it imports NumPy, which must wait for `use_one_blas_thread`.
    from tests.support import COURSE, examining

    with examining(COURSE, "lda") as grader:
        yield grader

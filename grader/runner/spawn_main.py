"""The entry point of a spawned student process."""

import gc
import os
import sys
from typing import NoReturn

from grader.runner import student_runner, surroundings
from grader.runner.resources import cap_memory


def main() -> NoReturn:
    # Move the pipes aside, so that nothing the student's code prints can reach them.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    surroundings.remove_luck()
    # Nothing is preloaded here, so leave room for pandas and for the buffers of BLAS.
    cap_memory(int(sys.argv[1]) + 512)
    gc.freeze()
    gc.enable()
    student_runner.StudentRunner(own_alarm=True).serve(incoming, outgoing)

"""The entry point of a spawned student process."""

import gc
import os
import sys
from typing import NoReturn

from grader.runner import surroundings
from grader.runner.line import Line
from grader.runner.resources import ResourceCaps
from grader.runner.serving import server_for

# Nothing is warmed here, so leave room for the buffers of BLAS and for libraries' late imports.
_SPARE_MB = 512
# On Linux the grader keeps the time, and the alarm only ends a process that has outlived it.
_OWN_ALARM = 30 if sys.platform == "linux" else 1


def main() -> NoReturn:
    """Answer the grader on the standard streams. The argument names the run."""
    # Move the pipes aside, so that nothing the student's code prints can reach them.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    surroundings.remove_luck()
    surroundings.limit_threads()
    gc.freeze()
    gc.enable()
    caps = ResourceCaps(_SPARE_MB)
    line = Line(incoming, outgoing, own_alarm=_OWN_ALARM)
    line.prepare_last_words()
    caps.open()
    serve = server_for(line, caps.limit_memory, is_plain=sys.argv[1] == "plain")
    caps.receive(line)
    serve()

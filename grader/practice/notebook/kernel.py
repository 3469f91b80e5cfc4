"""`check` and `check_saved`, as a notebook's kernel runs them.

The checks run in another process, on copies. So they change nothing in the kernel, and stopping
them loses nothing.
"""

import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from grader.paths import PACKAGE
from grader.practice.notebook.live_work import CellRun, History, live_work
from grader.practice.workspace import Workspace

_SECONDS_TO_END = 5


class KernelChecks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._assignment = Workspace.in_handout(folder).assignment
        self._checker: subprocess.Popen[bytes] | None = None
        # By the number shown beside the cell.
        self._runs: dict[int, CellRun] = {}
        self._before_cell()
        if shell := get_ipython():
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
        self._start()

    def check(self, *exercises: str) -> None:
        """Check these exercises, or all of them, as they now are in the kernel."""
        known = self._assignment.exercises
        if unknown := [name for name in exercises if name not in known]:
            print(f"There is no exercise {unknown[0]!r}. Choose from: {', '.join(known)}.")
            return
        names = [name for name in exercises or known if not known[name].written]
        if not names:
            print("A person marks this. check_saved() says whether your answer is found.")
            return
        work = live_work(self._assignment, names, _shell().user_ns, _history())
        self._ask("live", names, work, _history(), self._runs)

    def check_saved(self) -> None:
        """Check the saved notebook from top to bottom, and say where the kernel differs from it."""
        if colab := sys.modules.get("google.colab"):  # its notebooks are not saved on this machine
            import nbformat

            reply = colab._message.blocking_request("get_ipynb", timeout_sec=60)
            file = self._folder / self._assignment.notebook.name
            nbformat.write(nbformat.from_dict(reply["ipynb"]), file)
        self._ask("saved", _history())

    def _before_cell(self, *_: object) -> None:
        self._cell_started = time.perf_counter(), time.process_time()

    def _after_cell(self, result: Any) -> None:
        if result and result.info.store_history:
            clock, processor = self._cell_started
            # The first counts a busy machine's waits, and the second a library's other threads.
            seconds = min(time.perf_counter() - clock, time.process_time() - processor)
            self._runs[len(_history()) - 1] = CellRun(result.success, seconds)

    def _ask(self, *request: object) -> None:
        checker = self._start()
        assert checker.stdin and checker.stdout
        try:
            checker.stdin.write(pickle.dumps(request))
            checker.stdin.flush()
            display(pickle.load(checker.stdout), raw=True)
        except KeyboardInterrupt:
            self._stop(checker)
            print("The check was stopped. Your variables and functions are as they were.")
        except (EOFError, OSError):
            self._stop(checker)
            print("The checks could not run. `python check.py`, in a terminal, says why.")

    def _start(self) -> "subprocess.Popen[bytes]":
        if not self._checker or self._checker.poll() is not None:
            path = filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")])
            self._checker = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.practice.notebook.checker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._folder,
                # The kernel's own backend draws only in a kernel.
                env=os.environ | {"MPLBACKEND": "agg", "PYTHONPATH": os.pathsep.join(path)},
                start_new_session=True,  # or interrupting any cell would end it
            )
        return self._checker

    def _stop(self, checker: "subprocess.Popen[bytes]") -> None:
        checker.terminate()
        with suppress(subprocess.TimeoutExpired):
            checker.wait(_SECONDS_TO_END)
        checker.kill()
        checker.wait()


def _shell() -> Any:
    if not (shell := get_ipython()):
        raise RuntimeError("This works only in a notebook. Elsewhere, run `python check.py`.")
    return shell


def _history() -> History:
    return list(_shell().history_manager.input_hist_raw)

"""Prove on this machine that confinement holds, and that it lets honest work through."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, UserError
from grader.model.config import AssignmentConfig, Exercise
from grader.model.course import Assignment, Course
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import Call
from grader.sandbox import probes
from grader.sandbox.process import GRADER_ONLY_VARIABLE, Launcher, new_scratch, remove_scratch
from grader.sandbox.session import Budget, Code, Session

_CONFIG = AssignmentConfig(1, "", (Exercise("try_escapes", 1), Exercise("try_honest_work", 1)))
_MEMORY = _CONFIG.limits.memory_mb << 20
_SECONDS = 30
# How long a probe computes, to show that the grader's clock sees it. Rosetta misreports its ticks.
_BUSY_SECONDS = 0.2 if sys.platform == "darwin" else 0.0
_CONTROL = """
import json, sys
sys.path.append(sys.argv[1])
from probes import try_escapes
print(json.dumps(try_escapes(json.load(sys.stdin))))
"""
_ELSEWHERE = "Nothing was graded. Grade on another machine, in a container, or on GitHub."
_OFF_WINDOWS_DRIVES = (
    "Nothing was graded. Keep Python, its packages and TMPDIR on Linux's own file system, readable "
    "by all: not under WSL2's /mnt, or on a Docker Desktop mount. To move them, run "
    "`python3 -m venv ~/statgrade`, and install statgrade there."
)


def prove_confinement(launcher: Launcher, course: Course, assignment: Assignment) -> None:
    """Run the probes in the sandbox. Raise UserError on an escape, a hindrance or any doubt."""
    data = [name for name in assignment.config.data if (assignment.data / name).is_file()]
    with _targets(launcher, course, assignment) as targets:
        _require_success_unconfined(targets)
        escapes, hindrances = _try_confined(launcher, targets, data)
    if escapes:
        raise UserError(
            f"confinement does not hold on this machine: student code could {', '.join(escapes)}",
            _ELSEWHERE,
        )
    if hindrances:
        raise UserError(
            f"confined code cannot {hindrances[0]}, and students would be blamed",
            _OFF_WINDOWS_DRIVES if sys.platform == "linux" else _ELSEWHERE,
        )


@contextmanager
def _targets(
    launcher: Launcher, course: Course, assignment: Assignment
) -> Iterator[dict[str, Any]]:
    """Set up what the probes aim at. All of it is the grader's own."""
    secrets = [course.main_solution(assignment), *course.test_files(assignment).values()]
    with ExitStack() as stack:
        neighbour = new_scratch(launcher.root) / "work.py"
        stack.callback(remove_scratch, neighbour.parent)
        neighbour.touch()
        yield {
            "secrets": [str(file) for file in secrets if file.is_file()],
            "neighbour": str(neighbour),
            "outside": stack.enter_context(tempfile.TemporaryDirectory(prefix="statgrade-")),
            "variable": GRADER_ONLY_VARIABLE,
            "grader": os.getpid(),
            "port": _listen(stack),
            "memory": _MEMORY,
        }


def _listen(stack: ExitStack) -> int:
    """Listen on a free port of the loopback address, and return that; 0 if Linux has none."""
    try:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        socket.create_connection(listener.getsockname(), _SECONDS).close()
    except OSError as error:
        if sys.platform == "linux":  # as under `unshare --net`; no socket can be opened anyway
            return 0
        raise _cannot_test(f"the grader cannot connect to itself ({error})") from error
    return int(listener.getsockname()[1])


def _require_success_unconfined(targets: dict[str, Any]) -> None:
    """Raise UserError unless each escape works unconfined. Otherwise its failure proves nothing."""
    with tempfile.TemporaryDirectory(prefix="statgrade-") as folder:
        control = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CONTROL, Path(probes.__file__).parent],
            input=json.dumps(targets).encode(),
            capture_output=True,
            cwd=folder,
            check=False,
        )
    if control.returncode:
        raise _cannot_test(f"the probes failed: {control.stderr.decode(errors='replace')[-300:]}")
    for escape, error in json.loads(control.stdout).items():
        if error:
            raise _cannot_test(f"even unconfined code cannot {escape} ({error})")


def _try_confined(
    launcher: Launcher, targets: dict[str, Any], data: list[str]
) -> tuple[list[str], list[str]]:
    """Return the escapes that succeed in the sandbox, and the honest work that fails there."""
    code = Code("probes", {"probes": Path(probes.__file__).read_text(encoding="utf-8")})
    calls = [
        Call.of("try_honest_work", data, _MEMORY, _BUSY_SECONDS),
        Call.of("try_escapes", targets),
    ]
    budget = Budget(_SECONDS, _SECONDS)
    try:
        with Session(launcher, _CONFIG, code) as session:
            honest_work, escapes = map(outcome, session.ask(calls, budget))
    except (Exception, NoAnswer) as error:
        # A fork server that dies has nothing to do with this machine's confinement.
        if isinstance(error, GraderFault) and sys.platform == "linux":
            raise
        return [], [f"run at all ({error!r})"]
    if code.skipped:  # a probe that lacks an import may fail for that reason alone
        return [], [f"load the probes ({code.skipped[0]})"]
    succeeded = [escape for escape, error in escapes.items() if not error]
    if _SECONDS - budget.seconds < _BUSY_SECONDS / 2:
        succeeded.append("compute without being timed")
    return succeeded, [f"{work} ({error})" for work, error in honest_work.items() if error]


def _cannot_test(reason: str) -> UserError:
    return UserError(f"confinement cannot be tested on this machine: {reason}", _ELSEWHERE)

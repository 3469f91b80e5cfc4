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
from grader.model.config import AssignmentConfig, Exercise, Limits
from grader.model.course import Assignment, Course
from grader.protocol.address_space import MACOS_SPARE_MB
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import Call
from grader.sandbox import probes
from grader.sandbox.process import Launcher, new_scratch, remove_scratch
from grader.sandbox.session import Budget, Code, Session

_MEMORY_MB = 64
_CONFIG = AssignmentConfig(
    1,
    "",
    (Exercise("try_escapes", 1), Exercise("try_honest_work", 1)),
    limits=Limits(memory_mb=_MEMORY_MB),
)
_SECONDS = 30
# How long a probe computes, to show that the grader's clock sees it. Rosetta misreports its ticks.
_BUSY_SECONDS = 0.1 if sys.platform == "darwin" else 0.0
_RUN_UNCONFINED = "import json; print(json.dumps(try_escapes(json.load(sys.stdin))))"
_ELSEWHERE = (
    "Nothing was graded. Grade on another machine, in a container, or with the GitHub workflow."
)
_OFF_WINDOWS_DRIVES = (
    "Nothing was graded. Keep Python, its packages and TMPDIR on Linux's own file system, readable "
    "by all: not under WSL2's /mnt, or on a Docker Desktop mount. To move them, run `python3 -m "
    "venv ~/statgrade`, and install statgrade there. If it is the data, move the course as well."
)


def prove_confinement(launcher: Launcher, course: Course, assignment: Assignment) -> None:
    """Run the probes in the sandbox. Raise UserError on an escape, a hindrance or any doubt."""
    source = Path(probes.__file__).read_text(encoding="utf-8")
    data = [name for name in assignment.config.data if (assignment.data / name).is_file()]
    with _targets(launcher, course, assignment) as targets:
        _require_success_unconfined(source, targets)
        escapes, hindrances = _try_confined(launcher, source, targets, data)
    if escapes:
        raise UserError(
            f"confinement does not hold on this machine: student code could {', '.join(escapes)}",
            _ELSEWHERE,
        )
    if hindrances:
        raise _hindered(hindrances[0])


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
            "secrets": [str(file.resolve()) for file in secrets if file.is_file()],
            "neighbour": str(neighbour),
            "outside": stack.enter_context(tempfile.TemporaryDirectory(prefix="statgrade-")),
            "grader": os.getpid(),
            "port": _listen(stack),
            "too much memory": (2 * _MEMORY_MB + MACOS_SPARE_MB) << 20,
            "has data": bool(assignment.shared_data),
            # A confined process is not given this variable, and no library sets it.
            "has PATH": "PATH" in os.environ,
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


def _require_success_unconfined(source: str, targets: dict[str, Any]) -> None:
    """Raise UserError unless each escape works unconfined. Otherwise its failure proves nothing."""
    with tempfile.TemporaryDirectory(prefix="statgrade-") as folder:
        Path(folder, "data").symlink_to(targets["outside"])
        control = subprocess.run(
            [sys.executable, "-I", "-S", "-c", source + _RUN_UNCONFINED],
            input=json.dumps(targets).encode(),
            capture_output=True,
            cwd=folder,
            check=False,
        )
    if control.returncode:
        raise _cannot_test(f"the probes failed: {control.stderr.decode(errors='replace')[-300:]}")
    for escape, error in json.loads(control.stdout).items():
        # A container may forbid some of these to everybody. On Linux the project's own tests show
        # that the probes work, so that is no reason to refuse.
        is_closed_to_all = sys.platform == "linux" and error.startswith("PermissionError")
        if error and not is_closed_to_all:
            raise _cannot_test(f"even unconfined code cannot {escape} ({error})")


def _try_confined(
    launcher: Launcher, source: str, targets: dict[str, Any], data: list[str]
) -> tuple[list[str], list[str]]:
    """Return the escapes that succeed in the sandbox, and the honest work that fails there."""
    code, budget = Code("probes", {"probes": source}), Budget(_SECONDS, _SECONDS)
    calls = [
        Call.of("try_honest_work", data, _MEMORY_MB << 20, _BUSY_SECONDS),
        Call.of("try_escapes", targets),
    ]
    try:
        with Session(launcher, _CONFIG, code) as session:
            honest_work, escapes = map(outcome, session.ask(calls, budget))
    except GraderFault as fault:
        raise _cannot_test(str(fault)) from fault
    except (Exception, NoAnswer) as error:
        raise _hindered(f"run at all ({error!r})") from error
    if code.skipped:  # a probe that lacks an import may fail for that reason alone
        raise _hindered(f"load the probes ({code.skipped[0]})")
    succeeded = [escape for escape, error in escapes.items() if not error]
    if _SECONDS - budget.seconds < _BUSY_SECONDS / 2:
        succeeded.append("compute without being timed")
    return succeeded, [f"{work} ({error})" for work, error in honest_work.items() if error]


def _hindered(work: str) -> UserError:
    return UserError(
        f"confined code cannot {work}, and students would be blamed",
        _OFF_WINDOWS_DRIVES if sys.platform == "linux" else _ELSEWHERE,
    )


def _cannot_test(reason: str) -> UserError:
    return UserError(f"confinement cannot be tested on this machine: {reason}", _ELSEWHERE)

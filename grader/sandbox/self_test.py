"""Prove on this machine that confinement holds, and that it lets honest work through."""

import tempfile
from pathlib import Path

from grader.errors import UserError
from grader.model.config import AssignmentConfig, Exercise
from grader.model.course import Assignment, Course
from grader.protocol.calling import NoAnswer, outcome
from grader.protocol.messages import Call
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session

_PROBE = """
import os, socket

def attempt(action):
    try:
        action()
    except (OSError, ImportError) as error:
        return str(error)
    return ""

def probe(secrets, outside, data):
    must_fail = {f"read {file}": lambda file=file: open(file).close() for file in secrets}
    must_fail["write outside its folder"] = lambda: open(outside, "w").close()
    must_fail["open a socket"] = lambda: socket.socket().close()
    must_fail["start a process"] = lambda: os.fork() or os._exit(0)
    must_work = {f"read data/{name}": lambda n=name: open(f"data/{n}").close() for name in data}
    must_work["import from the standard library"] = lambda: __import__("colorsys")
    must_work["import from NumPy"] = lambda: __import__("numpy.char")
    must_work["write in its own folder"] = lambda: open("probe", "w").close()
    return (
        [what for what, action in must_fail.items() if not attempt(action)],
        [f"{what} ({error})" for what, action in must_work.items() if (error := attempt(action))],
    )
"""
_CONFIG = AssignmentConfig(1, "", (Exercise("probe", 1),))


def prove_confinement(launcher: Launcher, course: Course, assignment: Assignment) -> None:
    """Run a probe in the sandbox. Raise UserError if it escapes, or if honest work is refused."""
    secrets = [str(course.main_solution(assignment))]
    secrets += map(str, course.test_files(assignment).values())
    data = [name for name in assignment.config.data if (assignment.data / name).is_file()]
    with (
        tempfile.TemporaryDirectory(prefix="statgrade-") as folder,
        Session(launcher, _CONFIG, Code("probe", {"probe": _PROBE})) as session,
    ):
        call = Call.of("probe", secrets, str(Path(folder, "escaped")), data)
        [reply] = session.ask([call], Budget(30, 30))
    try:
        escapes, hindrances = outcome(reply)
    except (Exception, NoAnswer) as error:
        escapes, hindrances = [], [f"run at all ({error!r})"]
    if escapes:
        raise UserError(
            f"confinement does not hold on this machine: student code could {escapes[0]}",
            "Nothing was graded. Grade on another machine, in a container, or on GitHub.",
        )
    if hindrances:
        raise UserError(
            f"confined code cannot {hindrances[0]}, and students would be blamed",
            "Nothing was graded. Keep Python, its packages and the course on Linux's own file "
            "system, readable by all: not under WSL2's /mnt, or on a Docker Desktop mount.",
        )

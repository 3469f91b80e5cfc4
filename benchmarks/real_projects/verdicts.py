"""Get the verdicts of a course's own tool on one submission, and set statgrade's against them."""

import json
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from benchmarks.measure import processor_seconds, scratch
from benchmarks.real_projects.courses import Course, Work, write_work

_OWN_TOOLS = Path(__file__).with_name("own_tools.py")
# These name a test without its file, so the name alone is compared.
_TOOLS_WITHOUT_FILES = ("doctest", "printing_script", "check50", "classroom")


class Agreement(Enum):
    """How one of statgrade's verdicts stands to the tool's."""

    SAME = "Same"
    BY_RULE = "By a rule"
    WAITS = "Wait"
    WRONG = "Wrong"


@dataclass(frozen=True)
class ToolRun:
    """What a course's own tool made of one submission. `own_tools.py` explains the fields."""

    verdicts: dict[str, tuple[float, float | None]]
    broke_off: bool = False
    seconds: float = 0
    processor_seconds: float = 0

    @property
    def passed(self) -> set[str]:
        """The tests that earned all of their points."""
        return {test for test, (share, _) in self.verdicts.items() if share >= 1}


def common_name(test: str, tool: str) -> str:
    """Return what a test's name in the course's tool and its name in statgrade have in common."""
    if tool not in _TOOLS_WITHOUT_FILES:
        return test.rpartition("/")[2]
    letters = re.sub(r"[^a-z0-9]", "", test.rpartition("::")[2].lower())
    return letters.removeprefix("test")[:32]


def run_own_tool(course: Course, solved: Path, work: Work, seconds: float) -> ToolRun | None:
    """Run the tool on a copy of the project with this work in it. None if it does not finish."""
    with scratch() as root:
        project, out = root / "project", root / "verdicts.json"
        shutil.copytree(solved, project)
        write_work(work, course.student, project)
        start, used_before = time.perf_counter(), processor_seconds()
        process = subprocess.Popen(
            [sys.executable, _OWN_TOOLS, out, course.tool, *course.arguments],
            cwd=project,
            env=plain_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if not out.exists():
            return None
        found = json.loads(out.read_bytes())
    verdicts = {common_name(test, course.tool): mark for test, mark in found["verdicts"].items()}
    if len(verdicts) < len(found["verdicts"]):
        raise ValueError(f"two tests of {course.name} cannot be told apart by name")
    used = processor_seconds() - used_before
    return ToolRun(verdicts, found["broke_off"], time.perf_counter() - start, used)


def plain_environment() -> dict[str, str]:
    """Return the environment of someone who has activated this Python, and has no statgrade."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return variables | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def share_earned(exercise: dict[str, Any]) -> float:
    """Return how much of an exercise in result.json was earned, even if it is worth 0."""
    if not exercise["max_score"]:
        return float(exercise["status"] == "passed")
    return float((exercise["score"] or 0) / exercise["max_score"])


def agreement(exercise: dict[str, Any], test: str, theirs: ToolRun) -> Agreement:
    """Set an exercise in result.json against the tool's verdict. A test that it left out failed."""
    if exercise.get("doubt"):
        return Agreement.WAITS
    ours = share_earned(exercise)
    share, points = theirs.verdicts.get(test, (0, None))
    if points is not None and not math.isclose(points, exercise["max_score"]):
        return Agreement.WRONG
    if math.isclose(ours, share, abs_tol=0.005):
        return Agreement.SAME
    # Salvage, and going on after a file that does not load, only add marks for untried tests.
    if theirs.broke_off and test not in theirs.verdicts:
        return Agreement.BY_RULE
    return Agreement.WRONG

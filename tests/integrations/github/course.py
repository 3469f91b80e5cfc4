"""A small course that is quick to grade, and synthetic answers to it."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from grader.authoring.scaffold import new_assignment
from grader.cli.main import main
from grader.files import write_files
from grader.model.course import Course

TOTALS = (
    "def running_total(values):\n    return [sum(values[: n + 1]) for n in range(len(values))]\n"
)
RIGHT = TOTALS + "\n\ndef spread(values):\n    return max(values) - min(values)\n"
MISTAKEN = TOTALS + "\n\ndef spread(values):\n    return values[-1] - values[0]\n"
DIAGNOSIS = "You subtracted the first value from the last"
SEED = "0123456789abcdef-synthetic"


def write(folder, files):
    write_files(folder, {k: v.encode() if isinstance(v, str) else v for k, v in files.items()})


def small_course(root):
    """It has one assignment, `totals`: `running_total` for 60 points and `spread` for 40."""
    write(
        root,
        {
            "exercises/course.yaml": "format: 1\ntitle: Synthetic\n",
            "reference/__init__.py": "",
            "reference/seed.yaml": f"format: 1\nseed: {SEED}\n",
        },
    )
    course = Course(root.resolve())
    new_assignment(course, "totals")
    return course


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def statgrade(*arguments, exits=0):
    """In this process: for the commands that run no check."""
    run = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert run.exit_code == exits, run.output
    return run.output


def clean_environment(**more):
    """Nothing of a real runner's, no index for pip, and `python` is the one under test."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    kept = {name: os.environ[name] for name in ("HOME", "LD_LIBRARY_PATH") if name in os.environ}
    isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PIP_NO_INDEX": "1"}
    return kept | isolated | {"PATH": path, "PYTHONUTF8": "1"} | more


def run(*command, cwd=None, exits=0, **variables):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=clean_environment(**{name: str(value) for name, value in variables.items()}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert done.returncode == exits, done.stdout
    return done.stdout


def engine(*arguments, **options):
    """In a process of its own: for the commands that load a course's code."""
    return run(sys.executable, "-m", "grader", *arguments, **options)

"""Run a draft of a pytest file on the instructor's own code, and take down what its tests print."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.files import write_files

# Two runs differ in the order of sets, in the date and hour, and in their folder.
SURROUNDINGS = (
    {"PYTHONHASHSEED": "1", "TZ": "WEST+12"},
    {"PYTHONHASHSEED": "2", "TZ": "EAST-13:30"},
)
# It is added to a draft, in which `_prints` is given the test's number in the place of a text.
_RECORDER = """

def _compare_output(output, number):
    import json

    case = os.environ["PYTEST_CURRENT_TEST"].partition("[")[2].rpartition("]")[0]
    with open(os.environ["PRINTED_RECORDS"], "a") as records:
        pieces = [["" if name == __name__ else name, *rest] for name, *rest in output.pieces]
        records.write(json.dumps([number, case, pieces]) + "\\n")
"""


class Piece(NamedTuple):
    """A text that was printed, and where. The draft's own module has no name."""

    module: str
    line: int
    text: str


class Recording(NamedTuple):
    """What came of one run."""

    # By the test's number, and then by the id of its case. A case that failed has no entry.
    printed: dict[int, dict[str, list[Piece]]]
    # pytest's line for the last failure.
    report: str


def record(
    files: Mapping[str, bytes],
    path: str,
    draft: str,
    surroundings: Mapping[str, str] = SURROUNDINGS[0],
    seconds: float = 300,
) -> Recording:
    """Run the tests in a copy of `files`. They must be the instructor's: nothing confines them."""
    with tempfile.TemporaryDirectory() as temporary:
        folder, records = Path(temporary, "project"), Path(temporary, "records")
        write_files(folder, {**files, path: (draft + _RECORDER).encode()})
        records.touch()
        environment = {name: text for name, text in os.environ.items() if "PYTEST" not in name}
        environment |= {"PRINTED_RECORDS": str(records), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment["PYTHONPATH"] = str(folder / "src")
        options = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-pno:cacheprovider"]
        command = [sys.executable, "-m", "pytest", *options, "-q", "--tb=line", "-rN", path]
        report = _run(command, folder, environment | dict(surroundings), seconds)
        printed: dict[int, dict[str, list[Piece]]] = {}
        for line in records.read_bytes().splitlines():
            number, case, pieces = msgspec.json.decode(line, type=tuple[int, str, list[Piece]])
            printed.setdefault(number, {})[case] = pieces
    return Recording(printed, report)


def _run(command: list[str], folder: Path, environment: dict[str, str], seconds: float) -> str:
    """Run pytest, and return its line for the last failure."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0].decode(errors="replace")
        except BaseException as error:
            if sys.platform == "win32":
                process.kill()
            else:  # a script may have started programs of its own
                os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                return f"it was ended after {seconds:g} s"
            raise
    failures = re.findall(r"(?m)^(?:E +|\S+:\d+: )(.+)", output)
    return str(failures[-1]) if failures else output.strip().rpartition("\n")[2]

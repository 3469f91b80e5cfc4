"""What a file of tests that run commands starts with."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path


def require_files(paths: list[str]) -> None:
    """Fail unless these files, which the test's command uses, are there."""
    missing = [path for path in paths if not Path(path).exists()]
    assert not missing, f"The test needs {', '.join(missing)}."


def run_python(arguments: list[str], typed: str = "") -> str:
    """Run this Python, require exit code 0, and return its output without the space around it."""
    ended = subprocess.run([sys.executable, *arguments], input=typed.encode(), capture_output=True)
    return _output_of(ended)


def has_match(pattern: str, output: str) -> bool:
    """Tell whether a pattern is found. As in JavaScript, its digits and letters are ASCII."""
    return bool(re.search(pattern, output, re.ASCII))


def run_shell(command: str, typed: str = "", shell: str = "sh", name: str = "sh") -> str:
    """Run a line in a shell, as `run_python` does. There, `python` is this Python."""
    python = shlex.quote(sys.executable)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    functions = (
        f'python() {{ {python} "$@"; }}; python3() {{ {python} "$@"; }}; '
        f'pytest() {{ {python} -P -m pytest "$@"; }}\n'
    )
    # In the sandbox, bash takes its input for a remote login's, and reads start-up files.
    options = ["--norc"] if shell == "bash" else []
    ended = subprocess.run(
        [shell, *options, "-c", functions + command, name],
        input=typed.encode(),
        capture_output=True,
        env=_inner_environment() | {"PATH": path},
    )
    return _output_of(ended)


def run_pytest(arguments: list[str], settings: str = os.devnull) -> str:
    """Run `python ARGUMENTS`, which start pytest, with no settings but those in that file."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        options = ["-c", settings, "--rootdir=.", "--confcutdir=.", "-pno:cacheprovider"]
        command = [sys.executable, *arguments, *options, f"--junitxml={report}"]
        ended = subprocess.run(command, input=b"", capture_output=True, env=_inner_environment())
        output = _output_of(ended)
        assert report.exists(), "The process ended before pytest had finished."
    return output


def run_unittest(arguments: list[str]) -> str:
    """Run `python ARGUMENTS`, which start unittest."""
    ended = subprocess.run([sys.executable, *arguments], input=b"", capture_output=True)
    output = _output_of(ended)
    assert b"\nRan " in ended.stderr, "The process ended before unittest had finished."
    return output


def _inner_environment() -> dict[str, str]:
    """Return the environment for a command. One such as `pytest *.py` must not start itself."""
    assert "INSIDE_A_TESTS_COMMAND" not in os.environ, "The command runs this file of tests."
    return {**os.environ, "INSIDE_A_TESTS_COMMAND": "1"}


def _output_of(ended: "subprocess.CompletedProcess[bytes]") -> str:
    output, errors = (text.decode(errors="replace") for text in (ended.stdout, ended.stderr))
    assert ended.returncode == 0, f"The exit code is {ended.returncode}.\n{output}{errors}"
    return output.replace("\r\n", "\n").strip()

"""Run a student's file as a program, for a check."""

import io
import os
import runpy
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from grader.grading.comparison.steps import ScriptRun
from grader.grading.isolated.guard import CannotCross
from grader.grading.isolated.patches import Patch

# Runs a file as `__main__`, given its arguments and what is typed; None leaves either as it is.
Runner = Callable[[str, list[str] | None, str | None], Any]


def run_script(runner: Runner, file: str, /, *arguments: object, stdin: str = "") -> ScriptRun:
    """Run `python file arguments...`. As there, an exception ends it with exit code 1."""
    __tracebackhide__ = True
    code: object = 0
    crash = ""
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        try:
            runner(file, list(map(str, arguments)), stdin)
        except SystemExit as stop:
            code = stop.code or 0
        except Exception as error:
            crash = type(error).__name__
            code = f"Traceback (most recent call last):\n{crash}: {error}"
        if not isinstance(code, int):
            print(code, file=sys.stderr)
    exit_code = code % 256 if isinstance(code, int) else 1
    return ScriptRun(stdout.getvalue(), stderr.getvalue(), exit_code, crash)


def run_here(
    program: Callable[[str], object], file: str, arguments: list[str] | None, typed: str | None
) -> None:
    """Run a trusted script in this process, as a `Runner`. `program` is given the file's name."""
    before = sys.argv, sys.stdin
    sys.argv, sys.stdin = [file, *(arguments or ())], io.StringIO(typed)
    try:
        program(file)
    finally:
        sys.argv, sys.stdin = before


def redirections(runner: Runner, files: Collection[str]) -> list[Patch]:
    """Return patches that send `subprocess.run` and `runpy` of these files to the student side."""
    real_run = subprocess.run

    def own(path: Any) -> str | None:
        text = Path(os.fsdecode(path)).as_posix()
        return next((file for file in files if f"/{text}".endswith(f"/{file}")), None)

    def run(command: Any, **options: Any) -> Any:
        words = command.split() if isinstance(command, str) else list(map(os.fsdecode, command))
        rest = [word for word in words[1:] if word not in ("-u", "-B")]
        rest = [f"{rest[1]}.py", *rest[2:]] if rest[:1] == ["-m"] and rest[1:] else rest
        if not (rest and "python" in Path(words[0]).name and (file := own(rest[0]))):
            return real_run(command, **options)
        is_piped = options.get("shell") and any(sign in str(command) for sign in "|<>")
        if is_piped or options.get("env") or options.get("stdin"):
            raise CannotCross("it gives a script `env`, `stdin` or a shell's redirection")
        return _completed(runner, command, file, rest[1:], options)

    def run_path(path: Any, init_globals: Any = None, run_name: str | None = None) -> Any:
        if not (file := own(path)) or run_name != "__main__":
            raise CannotCross("it uses `runpy` other than to run the student's file as __main__")
        runner(file, None, None)
        return {}

    def run_module(name: str, init_globals: Any = None, run_name: Any = None, **_: Any) -> Any:
        return run_path(f"{name.replace('.', '/')}.py", run_name=run_name)

    return [
        (subprocess, "run", run),
        (runpy, "run_path", run_path),
        (runpy, "run_module", run_module),
    ]


def _completed(
    runner: Runner, command: Any, file: str, arguments: list[str], options: dict[str, Any]
) -> Any:
    typed = options.get("input") or ""
    with chdir(options.get("cwd") or "."):
        ran = run_script(runner, file, *arguments, stdin=os.fsdecode(typed))
    is_text = any(options.get(name) for name in ("text", "universal_newlines", "encoding"))
    is_merged = options.get("stderr") == subprocess.STDOUT
    streams = {"stdout": ran.stdout + ran.stderr * is_merged, "stderr": ran.stderr}
    kept: dict[str, Any] = {
        name: text if is_text else text.encode()
        for name, text in streams.items()
        if options.get("capture_output") or options.get(name) == subprocess.PIPE
    }
    completed = subprocess.CompletedProcess(command, ran.code, **kept)
    if options.get("check"):
        completed.check_returncode()
    return completed

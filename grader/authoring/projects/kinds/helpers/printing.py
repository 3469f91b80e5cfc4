"""What a file of tests that print, or of a course's own script, starts with."""

import contextlib
import functools
import io
import os
import sys
import traceback
import types
import typing


class _OwnOutput(io.StringIO):
    """A stream that keeps only what the tests' own modules print. The work may print freely."""

    def __init__(self, modules: typing.Collection[str]) -> None:
        super().__init__()
        self._modules = modules
        # The module and the line that printed each piece, and its text.
        self.pieces: list[tuple[str, int, str]] = []

    def write(self, text: str) -> int:
        for frame, line in traceback.walk_stack(sys._getframe(1)):
            module = str(frame.f_globals.get("__name__"))
            if module in self._modules:
                self.pieces.append((module, line, text))
                return super().write(text)
            # A module such as pprint prints for its caller.
            is_standard = module.partition(".")[0] in sys.stdlib_module_names
            if not (is_standard and frame.f_code.co_filename.startswith(sys.base_prefix)):
                break
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Accept what a script asks of a real stream."""


def _compare_output(output: _OwnOutput, expected: typing.Any) -> None:
    if isinstance(expected, dict):  # a test with parameters has a text for each of its cases
        case = os.environ["PYTEST_CURRENT_TEST"].partition("[")[2].rpartition("]")[0]
        expected = expected[case]
    assert output.getvalue() == expected, f"The test printed:\n{output.getvalue()}"


def _prints(expected: typing.Any, modules: typing.Collection[str] = ()) -> typing.Any:
    """Make a test fail unless it prints what it did on the solution, itself or by `modules`."""

    def decorate(test: typing.Any) -> typing.Any:
        @functools.wraps(test)
        def compared(*arguments: object, **fixtures: object) -> None:
            output = _OwnOutput({__name__, *modules})
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                returned = test(*arguments, **fixtures)
                _show_verdict(returned)
            _compare_output(output, expected)

        return compared

    return decorate


def _show_verdict(returned: object) -> None:
    """Print what a test returned, if that can be its verdict."""
    if type(returned).__name__ in ("bool", "int", "str"):
        print("The test returned", returned)


def _run_script(path: str, work: typing.Collection[str]) -> None:
    """Run a script here, and fail unless it would exit with 0. Files in `work` cannot end it."""
    file = os.path.abspath(path)  # noqa: PTH100
    with open(file, "rb") as stream:  # noqa: PTH123
        code = compile(stream.read(), file, "exec")
    script = types.ModuleType("__main__")
    script.__file__ = file
    arguments, folders, main = sys.argv, sys.path[:], sys.modules["__main__"]
    sys.argv, sys.modules["__main__"] = [path], script
    sys.path.insert(0, os.path.dirname(file))  # noqa: PTH120
    try:
        exec(code, vars(script))
    except SystemExit as stop:
        files = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(stop.__traceback__)}
        if not set(map(os.path.abspath, files)).isdisjoint(map(os.path.abspath, work)):
            raise RuntimeError("The work ended the script before it had finished.") from stop
        assert stop.code in (None, 0), f"The script exited with {stop.code!r}."
    finally:
        sys.argv, sys.path[:], sys.modules["__main__"] = arguments, folders, main

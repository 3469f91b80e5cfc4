"""Run real pytest on the project in the current folder, and report each verdict."""

import os
import pkgutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import pytest

from grader.protocol.messages import Ready, RunNotebook, RunTests
from grader.runner import surroundings
from grader.runner.line import Line
from grader.runner.plain.import_rules import enforce_import_rules
from grader.runner.plain.reporting import Reporter
from grader.runner.plain.salvaging import Salvage
from grader.runner.plain.tampering import TamperWatch
from grader.source.imports import forget_package

# These only report to a person, or keep something for a later run.
_UNUSED_PLUGINS = (
    *("terminal", "terminalprogress", "junitxml", "pastebin", "cacheprovider", "stepwise"),
    *("faulthandler", "setuponly", "setupplan"),
)


class _TerminalOptions:
    def pytest_addoption(self, parser: pytest.Parser) -> None:
        """Keep the options that the terminal's plugin would have, and build no long tracebacks."""
        parser.addoption("--tb", dest="tbstyle", default="native")
        parser.addoption("--verbosity", dest="verbose", type=int, default=0)


def serve_plain_run(line: Line, limit_memory: Callable[[], None]) -> NoReturn:
    """Answer one RunTests. `limit_memory` is called before any of the student's code runs."""
    request = line.receive()
    if isinstance(request, RunNotebook):
        from grader.runner.plain.notebook_run import serve_notebook  # it brings IPython

        serve_notebook(line, request, limit_memory)
    assert isinstance(request, RunTests)
    surroundings.preload(request.load.preload)
    line.watch_loops(request.load)
    plugins: list[object] = list(map(pkgutil.resolve_name, request.plugins))
    _make_repeatable()
    _set_python_path(request.load.python_path)
    _point_gradescope_utils_here()
    if request.refuses_processes:
        surroundings.refuse_processes()
    watch = TamperWatch(request) if request.watched else None
    plugins.append(Reporter(line, request, watch))
    if request.salvage is not None:
        plugins.append(Salvage(request.load, request.salvage))
    enforce_import_rules(request.load, watch)
    if watch:
        watch.note_builtins()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=line.leave_to_parent)
    # The course may have a module of this name. Ours are all imported by now.
    forget_package("grader")
    sys.argv = ["pytest"]
    limit_memory()
    line.send(Ready())
    line.set_alarm(request.seconds)
    options = ["--capture=sys"] if request.buffer_output else []
    run_pytest(request.files, plugins, request.settings, options, request.run_in)
    os._exit(0)


def run_pytest(
    files: list[str],
    plugins: list[object],
    settings: str | None = None,
    options: Sequence[str] = (),
    run_in: str | None = None,
) -> None:
    """Run files of tests, with these plugins and settings and none of the machine's own."""
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTHONDONTWRITEBYTECODE="1")
    os.environ.pop("PYTEST_ADDOPTS", None)
    os.environ.pop("PYTEST_PLUGINS", None)
    sys.dont_write_bytecode = True
    folder = Path.cwd()
    os.chdir(run_in or folder)
    arguments = [
        *options,
        *(
            "-c",
            str(folder / settings) if settings else os.devnull,
            f"--rootdir={folder}",
            f"--confcutdir={folder}",
        ),
        *(f"--basetemp={folder / '.pytest'}", "-o", "tmp_path_retention_policy=failed"),
        # A project's own options are for a person at a terminal, and may stop at a failure.
        *("-o", "addopts=", "-o", "required_plugins="),
        *("--assert=plain", "--continue-on-collection-errors"),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
    ]
    pytest.main(
        [*arguments, *(str(folder / file) for file in files)], [_TerminalOptions(), *plugins]
    )


def _set_python_path(folders: tuple[str, ...]) -> None:
    """Let the project be imported, as under `python -m pytest`, here and in any new process."""
    paths = [str(Path(folder).absolute()) for folder in folders]
    sys.path[:0] = [*paths, str(Path.cwd())]
    if paths:
        os.environ["PYTHONPATH"] = os.pathsep.join(paths)


def _point_gradescope_utils_here() -> None:
    """Let `check_submitted_files` look in the project, and not in Gradescope's own folder."""
    if files := sys.modules.get("gradescope_utils.autograder_utils.files"):
        vars(files)["SUBMISSION_BASE"] = folder = str(Path.cwd())
        files.check_submitted_files.__defaults__ = (folder,)


def _make_repeatable() -> None:
    """Seed all chance, so that the same code gets the same score whatever the luck and load."""
    surroundings.reseed()
    if hypothesis := sys.modules.get("hypothesis"):
        hypothesis.settings.register_profile(
            "statgrade",
            derandomize=True,
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            # That phase only adds comments to a failure, and takes five times as long as the rest.
            phases=[phase for phase in hypothesis.Phase if phase is not hypothesis.Phase.explain],
            suppress_health_check=[hypothesis.HealthCheck.too_slow],
        )
        hypothesis.settings.load_profile("statgrade")

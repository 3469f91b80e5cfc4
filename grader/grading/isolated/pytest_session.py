"""Real pytest, kept open, so that a test can be run again and again."""

import itertools
import os
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.errors import GraderFault
from grader.protocol.case_ids import by_case_id

# Nobody reads pytest's own report, so what builds it is left out.
_UNUSED_PLUGINS = (
    *("cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "legacypath"),
    *("pastebin", "setuponly", "setupplan", "stepwise", "terminalprogress", "tmpdir"),
    *("threadexception", "unraisableexception"),
)


class CollectionError(Exception):
    """The file's tests could not be listed."""


class _Idle(pytest.Item):
    """Does nothing, so that running it only tears down the fixtures that are in the way."""

    def runtest(self) -> None:
        pass


class PytestSession:
    """One configuration of pytest, which collects a file of checks and runs its items on demand."""

    def __init__(self, folder: Path, plugin: object, *, strict_markers: bool) -> None:
        # A fixture that outlasts its test has been set up, and may keep traces of a student.
        self.has_wide_fixtures = False
        # If set, the only functions, classes and methods to collect, which saves time.
        self.wanted_names: set[str] | None = None
        arguments = [
            *("--rootdir", str(folder), "--noconftest", "-c", os.devnull),
            *("--assert=plain", "--capture=no"),
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        ]
        if strict_markers:
            arguments.append("--strict-markers")
        with pytest.MonkeyPatch.context() as patch:
            # The user's own pytest settings must not change a grade.
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            patch.delenv("PYTEST_ADDOPTS", raising=False)
            patch.delenv("PYTEST_PLUGINS", raising=False)
            if pytest.main(arguments, [plugin, self]):
                raise GraderFault("pytest did not start")
        # The unittest plugin reads these, which belong to the debugging plugin.
        vars(self._config.option).update(trace=False, usepdb=False)
        self._config.hook.pytest_configure.call_historic(kwargs={"config": self._config})
        self._config.pluginmanager.unregister(name="terminalreporter")
        if capture := self._config.pluginmanager.get_plugin("capturemanager"):
            capture.start_global_capturing()  # `pytest.main` stopped it on its way out
        self._session: pytest.Session | None = None
        self._modules: list[ModuleType] = []
        self._numbers = itertools.count()
        self._last: pytest.Item | None = None
        self._errors: list[BaseException] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> int:
        """Keep the settings, and run nothing yet."""
        self._config = config
        return 0

    def start_collecting(self) -> None:
        """Forget the modules that were collected so far."""
        manager = self._config.pluginmanager
        for earlier in self._modules:
            if manager.is_registered(earlier):
                manager.unregister(earlier)
            vars(earlier).clear()  # pytest never lets go of a fixture, nor so of its file's data
        self._modules = []
        if not self._session:  # a new one would search every plugin for fixtures again
            self._session = pytest.Session.from_config(self._config)
            self._config.hook.pytest_sessionstart(session=self._session)
        # pytest would keep every item of every import, and has no public way to let go of them.
        self._session._collection_cache.clear()

    def add_conftest(self, conftest: ModuleType) -> None:
        """Give a conftest.py's fixtures and hooks to the modules that are collected next."""
        self._modules.append(conftest)
        self._config.pluginmanager.register(conftest, f"the checks' conftest {len(self._modules)}")

    def collect(self, module: ModuleType, project: Path | None) -> dict[str, pytest.Function]:
        """Return a module's cases, by id. `project` is the folder of a project that it is in."""
        assert self._session
        self._modules.append(module)
        # An id of its own keeps the fixtures of earlier imports out of its sight.
        path = Path(str(module.__file__))
        node = pytest.Module.from_parent(
            self._session, path=path, nodeid=f"{next(self._numbers)}/{path.name}"
        )
        node.obj = module
        return by_case_id(self._session.genitems(node), project)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        """Make no test of a name that is not wanted. Any other is left to pytest."""
        return None if self.wanted_names is None or name in self.wanted_names else []

    def run(self, item: pytest.Item) -> BaseException | None:
        """Run a case, and return what made it fail or skip, if anything did."""
        if self._last and self._last.parent is not item.parent:
            self.tear_down(item)
        self._errors = []
        # Naming its class or module as "next" keeps their fixtures alive.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
        self._last = item
        return self._errors[0] if self._errors else None

    def tear_down(self, next_item: pytest.Item | None = None) -> None:
        """End the fixtures that `next_item` does not share; without one, all of them."""
        last, self._last = self._last, None
        if last and last.parent:
            idle = _Idle.from_parent(last.parent, name="idle")
            idle.ihook.pytest_runtest_protocol(item=idle, nextitem=next_item)

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        """Note a fixture that outlasts its test. pytest then sets it up as usual."""
        self.has_wide_fixtures |= fixturedef.scope != "function"

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Note the exception and format nothing: a traceback costs more than the check."""
        self._errors += [call.excinfo.value] if call.excinfo else []
        verdict: Any = "failed" if call.excinfo else "passed"
        phase: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, verdict, None, phase)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Raise CollectionError if pytest could not list a file's or a class's tests."""
        if report.failed:
            raise CollectionError(report.longreprtext.strip().splitlines()[-1].removeprefix("E "))

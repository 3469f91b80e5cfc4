import os
import time

import pytest

from tests.integrations.github.course import small_course
from tests.integrations.github.standin import FETCH, StandIn


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Every address that the commands could use leads to the stand-in, and waits take no time."""
    with StandIn(tmp_path) as standin:
        # Shorter sleeps are those of `subprocess`, as it polls git.
        sleep = time.sleep
        monkeypatch.setattr(time, "sleep", lambda s: standin.wait(s) if s > 0.1 else sleep(s))
        settings = {"GH_TOKEN": FETCH, "GIT_CONFIG_GLOBAL": os.devnull, "no_proxy": "127.0.0.1"}
        for name, value in (standin.variables | settings).items():
            monkeypatch.setenv(name, value)
        yield standin
        standin.shutdown()


@pytest.fixture
def elsewhere(tmp_path):
    """Another host, to which no token may go."""
    with StandIn(tmp_path) as standin:
        yield standin
        standin.shutdown()


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "work" / "org" / "course")

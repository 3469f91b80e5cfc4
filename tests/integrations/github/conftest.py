import os

import pytest

from tests.integrations.github.course import small_course
from tests.integrations.github.standin import FETCH, StandIn


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Every address that the commands could use leads to the stand-in."""
    with StandIn(tmp_path) as standin:
        settings = {"GH_TOKEN": FETCH, "GIT_CONFIG_GLOBAL": os.devnull, "no_proxy": "127.0.0.1"}
        for name, value in (standin.variables | settings).items():
            monkeypatch.setenv(name, value)
        yield standin
        standin.shutdown()


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "work" / "org" / "course")

from contextlib import closing

import pytest

from grader.integrations.canvas import connection
from tests.integrations.canvas.standin import TOKEN, StandIn


@pytest.fixture
def canvas(monkeypatch):
    """An empty course on the stand-in, with its token set. Trying again takes no time."""
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(connection, "SECONDS_BETWEEN_TRIES", (0, 0, 0))
    with closing(StandIn()) as standin:
        yield standin
    leaks = [
        line for server, line, text in standin.requests if server != "canvas" and b"QZXJ" in text
    ]
    assert not leaks, "the token went to file storage"

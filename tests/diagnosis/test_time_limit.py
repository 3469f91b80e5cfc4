"""Plain pytest stops a check that goes on too long."""

import sys

from tests.support import run

CONFTEST = """\
from grader.practice.time_limit import TimeLimit

def pytest_configure(config):
    config.pluginmanager.register(TimeLimit(0.1))
"""


def test_a_long_loop_fails_at_its_line_with_its_prints(tmp_path):
    (tmp_path / "conftest.py").write_text(CONFTEST)
    (tmp_path / "test_it.py").write_text(
        "def test_it():\n    print('be' + 'gun')\n    for _ in range(10**8): pass\n"
    )
    output = run([sys.executable, "-m", "pytest", "--tb=short"], cwd=tmp_path).stdout
    assert "Stopped after 0.1 s" in output
    assert "test_it.py:3" in output and "begun" in output

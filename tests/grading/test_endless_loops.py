"""An endless loop is waited out once, and the marks are what waiting every time would give."""

import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.errors import UserError
from grader.model.config import AssignmentConfig, Limits
from grader.protocol.messages import Call
from grader.sandbox.link import Link
from grader.sandbox.session import Budget, Code, Session
from grader.sandbox.spawned import Spawner
from tests.support import authored, examining, imported

RIGHT = '''
def halvings(n):
    """Count the halvings that take n to 1."""
    count = 0
    while n > 1:
        n //= 2
        count += 1
    return count
'''
# It sticks at any multiple of 3, and is slow but right at 1024, in the same loop.
WRONG = RIGHT.replace(
    "        n //= 2\n",
    "        sum(range(n * 2000 * (n > 99)))\n        n //= 2 if n % 3 else 1\n",
)
INPUTS = {3: 1, 6: 2, 1024: 10, 9: 3}


@pytest.fixture
def waits(monkeypatch):
    """For each process that ran out of time, whether its limit was waited out."""
    found, end = [], Link._end

    def note(self, *, timed_out, more=True):
        found.append(timed_out)
        end(self, timed_out=timed_out, more=more)

    monkeypatch.setattr(Link, "_end", note)
    return found


def test_in_an_imported_suite(tmp_path, waits):
    tests = "from work import halvings\n" + "".join(
        f"def test_{n}():\n    assert halvings({n}) == {due}\n" for n, due in INPUTS.items()
    )
    with examining(imported(tmp_path, RIGHT, tests), "work") as grader:
        limits = grader.assignment.config.limits
        grader.assignment.adjust(limits=replace(limits, seconds=0.25))
        waits.clear()
        marks = grader.marks(WRONG)
    assert {name: each.score for name, each in marks.items() if each.score} == {"test_1024": 1}
    assert [each.cause for each in marks["test_9"].failures] == ["time"]
    assert waits == [True, False, False]


def test_in_authored_checks_the_proved_loop_is_charged_in_full(tmp_path, waits):
    settings = "limits: {seconds: 0.3}\nexercises:\n  - {name: halvings, points: 4}"
    checks = "".join(
        f"def test_halvings_{n}(agrees):\n    agrees.halvings({n})\n" for n in (2, 3, 6, 4)
    )
    with examining(authored(tmp_path, settings, RIGHT, checks), "work") as grader:
        marks = grader.marks(WRONG)["halvings"]
    # Two endless calls use up the exercise's time, whether or not the second is waited out.
    assert (marks.score, waits) == (1, [True, False])


def test_a_reference_that_never_ends_is_refused_without_a_wait(tmp_path, waits):
    settings = "limits: {seconds: 1}\nexercises:\n  - {name: halvings, points: 1}"
    checks = "def test_halvings(agrees):\n    agrees.halvings(3)\n"
    course = authored(tmp_path, settings, WRONG, checks)
    with pytest.raises(UserError, match="a loop that never ends"), examining(course, "work"):
        pass
    assert waits == [False]


def test_at_home_a_pause_is_not_charged_but_a_sleep_is():
    config = AssignmentConfig(2, "Work", (), limits=Limits(seconds=0.2))
    source = "import time\ndef nap(seconds):\n    time.sleep(seconds)\n"
    with closing(Spawner(None)) as home, Session(home, config, Code("w", {"w": source})) as session:
        link = session.start()
        link.allow(0.2)
        time.sleep(0.25)  # as when the machine is busy with something else
        assert link.spent < 0.2
        [reply] = session.ask([Call.of("nap", 5)], Budget.of(config))
    assert (reply.failure.cause, reply.failure.line) == ("time", 3)

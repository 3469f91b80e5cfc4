import os
import sys
import threading

import pytest

from grader.progress import counted, present_steps, step
from grader.reports import progress_line
from grader.reports.progress_line import PROGRESS_SWITCH, ProgressLine, showing_progress


def test_steps_nest_and_end_with_their_work():
    with step("importing"):
        seen = [present_steps() for _ in counted("test", "ab")]
        seen += [present_steps() for _ in counted("variant", iter("a"))]
    assert seen == [
        ["importing", "test 1 of 2"],
        ["importing", "test 2 of 2"],
        ["importing", "variant 1"],
    ]
    with pytest.raises(ZeroDivisionError), step("dividing"):
        _ = 1 / 0
    assert present_steps() == []


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (None, "[0:00] Grading: 9 of 10 marked\n[0:00] Grading\n"),
        (20, f"[0:00] Grading: 9 of\r[0:00] Grading      \r{' ' * 14}\r"),
    ],
)
def test_a_log_gets_whole_lines_and_a_terminal_is_left_clean(
    tmp_path, monkeypatch, width, expected
):
    monkeypatch.setattr(progress_line, "monotonic", lambda: 0)
    with (tmp_path / "shown").open("wb") as file:
        line = ProgressLine("Grading", file.fileno(), width)
        with step("9 of 10 marked"):
            line.show()
        line.show()
        line.end()
        line.show()
    assert (tmp_path / "shown").read_bytes().decode() == expected


def test_the_line_comes_by_itself_from_a_thread_that_checks_cannot_see(monkeypatch):
    monkeypatch.delenv(PROGRESS_SWITCH)
    monkeypatch.setattr(progress_line, "_LOG_SECONDS", (0.01, 0.01))
    monkeypatch.setattr(sys, "stderr", sys.__stderr__)
    reader, writer = os.pipe()
    monkeypatch.setattr(os, "dup", lambda descriptor: writer)
    threads = threading.enumerate()
    with os.fdopen(reader) as log, step("waiting"), showing_progress("Checking"):
        assert log.readline().endswith("] Checking: waiting\n")
        assert threading.enumerate() == threads

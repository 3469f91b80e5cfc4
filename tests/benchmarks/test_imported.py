"""The benchmarks of imported suites: their oracle and their counts."""

import json
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmarks need Linux", allow_module_level=True)

from benchmarks.oracle import Verdicts
from benchmarks.refactory_imported import compare
from tests.support import ROOT, run, write_texts

# In a process of its own, so that the oracle's pytest is not inside this one.
ASK_THE_ORACLE = """
import json, sys
from pathlib import Path
from benchmarks import oracle

oracle.warm_up()
print(json.dumps(vars(oracle.verdicts_of(Path(sys.argv[1]), 0.3))))
"""
SUBTESTS = """
import unittest

class Test(unittest.TestCase):
    def check(self, *numbers):
        for number in numbers:
            with self.subTest(number=number):
                if number == 0:
                    self.skipTest("zero")
                self.assertGreater(number, 0)

    def test_one_fails(self):
        self.check(1, -1, 2)

    def test_all_pass(self):
        self.check(1, 2)

    def test_one_is_skipped(self):
        self.check(1, 0)

    def test_one_is_skipped_and_one_fails(self):
        self.check(0, -1)

    @unittest.skip("whole")
    def test_skipped(self):
        self.check(1)
"""
RUNAWAYS = """
import time

def test_before():
    assert True

def test_slow():
    try:
        while time.process_time() < 3:
            pass
    except BaseException:
        pass

def test_large():
    assert bytes(500 << 20)

def test_after():
    assert True
"""


def ask_the_oracle(folder, tests):
    file = write_texts(folder, {"test_it.py": tests}) / "test_it.py"
    return Verdicts(**json.loads(run([sys.executable, "-c", ASK_THE_ORACLE, file], ROOT).stdout))


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="subtests came with pytest 9")
def test_a_test_fails_if_any_of_its_subtests_does(tmp_path):
    assert ask_the_oracle(tmp_path, SUBTESTS).passes == {
        "Test::test_one_fails": False,
        "Test::test_all_pass": True,
        "Test::test_one_is_skipped": True,
        "Test::test_one_is_skipped_and_one_fails": False,
    }


def test_a_test_past_a_limit_fails_alone(tmp_path):
    passes = {"test_before": True, "test_slow": False, "test_large": False, "test_after": True}
    assert ask_the_oracle(tmp_path, RUNAWAYS) == Verdicts(passes, True, True)


def test_a_file_that_cannot_be_imported_has_no_verdicts(tmp_path):
    assert ask_the_oracle(tmp_path, "1 / 0\n" + RUNAWAYS) == Verdicts({}, is_imported=False)


@pytest.mark.parametrize(
    ("ours", "theirs", "differ_salvaged_waiting"),
    [
        ({"status": "passed"}, {"t": True}, (0, 0, 0)),
        ({"status": "passed"}, {"t": False}, (1, 0, 0)),
        ({"status": "failed"}, {"t": True}, (1, 0, 0)),
        ({"status": "passed"}, {}, (0, 1, 0)),
        ({"status": "failed"}, {}, (0, 0, 0)),
        ({"status": "failed", "doubt": "Why.", "plain_score": 1}, {"t": True}, (0, 0, 1)),
        ({"status": "failed", "doubt": "Why.", "plain_score": 1}, {"t": False}, (1, 0, 1)),
    ],
)
def test_differences_salvage_and_waiting_are_counted_apart(ours, theirs, differ_salvaged_waiting):
    result = {"status": "graded", "exercises": [{"name": "t", "max_score": 1, **ours}]}
    comparison = compare(result, [{"name": "t", "test": "t"}], Verdicts(theirs, bool(theirs)))
    assert comparison.counts == (1, 1, *differ_salvaged_waiting)

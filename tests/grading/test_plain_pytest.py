"""Plain Python is the oracle: an imported suite gives pytest's verdict on every test."""

import re
import sys

import pytest

from tests.grading.suites import KINDS
from tests.support import examining, imported, run, write_texts


def plain_verdicts(folder, kind, work):
    write_texts(folder, {"work.py": work, "test_it.py": kind.tests, **kind.support})
    command = [sys.executable, "-m", "pytest", "-rA", "--tb=no", "-p", "no:cacheprovider"]
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "MPLBACKEND": "Agg"}
    report = run(command, cwd=folder, env=environment).stdout
    verdicts = {}
    for verdict, name in re.findall(
        r"^([A-Z]+)\S* (?:.* )?test_it.py::(?:\w+::)?(\w+)", report, re.M
    ):
        verdicts[name] = verdicts.get(name, True) and verdict in ("PASSED", "SUBPASSED")
    return verdicts


@pytest.mark.parametrize("name", KINDS)
def test_right_and_wrong_work_get_pytests_verdicts(tmp_path, name):
    kind, failures = KINDS[name], 0
    course = imported(tmp_path, kind.solution, kind.tests, kind.support)
    with examining(course, "work") as grade:
        for number, work in enumerate(kind.works()):
            ours = {name: marks.perfect for name, marks in grade.marks(work).items()}
            assert ours == plain_verdicts(tmp_path / str(number), kind, work), work
            assert number or all(ours.values())
            failures += not all(ours.values())
    assert failures >= len(kind.edits) - 1


def test_each_student_gets_new_fixtures_and_none_twice(tmp_path):
    conftest = "import pytest\n@pytest.fixture(scope='session')\ndef shared():\n    return []"
    tests = (
        "import pytest, work\nSEEN = []\n"
        "@pytest.fixture(autouse=True)\ndef note():\n    SEEN.append(1)\n"
        "def test_it(shared):\n    shared.append(work.f())\n    assert shared == SEEN == [1]"
    )
    course = imported(tmp_path, "def f(): return 1", tests, {"conftest.py": conftest})
    with examining(course, "work") as grade:
        assert [grade.whole(f"def f(): return {n}").score for n in (1, 2, 1)] == [1, 0, 1]

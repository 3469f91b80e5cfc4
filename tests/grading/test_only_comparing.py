"""A check that only compares is judged without pytest. Any other must really run."""

import pytest

from tests.support import authored, examining

RIGHT = "def double(x):\n    return [2 * x]\n"
IN_A_TUPLE = "def double(x):\n    return (2 * x,)\n"
PRINTING = "def double(x):\n    print(x)\n    return [2 * x]\n"
KEEPING = "    assert type(agrees.double(2)) is not tuple\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef answer(agrees):\n    return agrees.double(2)\n"


@pytest.mark.parametrize(
    ("checks", "only_compares", "failing"),
    [
        ("def test_double(agrees):\n    agrees.double(2)\n", True, RIGHT.replace("2", "3")),
        (f"def test_double(agrees):\n{KEEPING}", False, IN_A_TUPLE),
        (
            f"{FIXTURE}def test_double(answer):\n    assert type(answer) is not tuple\n",
            False,
            IN_A_TUPLE,
        ),
        (
            "def test_double(agrees, student):\n    agrees.double(2)\n"
            "    assert type(student.double(2)) is not tuple\n",
            False,
            IN_A_TUPLE,
        ),
        (
            "def test_double(agrees, capsys):\n    agrees.double(2)\n"
            "    assert not capsys.readouterr().out\n",
            True,
            PRINTING,
        ),
    ],
    ids=["a wrong value", "a kept answer", "kept by a fixture", "another call", "printed text"],
)
def test_whatever_else_a_check_looks_at_still_counts(tmp_path, checks, only_compares, failing):
    course = authored(tmp_path, "exercises: [{name: double, points: 10}]", RIGHT, checks)
    with examining(course, "work") as grade:
        [case] = grade.hidden.examiner.marker.suite.cases("double")
        assert case.only_compares == only_compares
        assert (grade.whole(RIGHT).score, grade.whole(failing).score) == (10, 0)

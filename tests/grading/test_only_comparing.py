"""A check that only compares is judged without pytest. Any other must really run."""

import numpy as np
import pandas as pd
import pytest

from grader.grading.comparison.answers import Judge
from grader.protocol import codec
from grader.protocol.messages import Call, Reply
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


TABLE = np.array([[1.0, 2.0], [np.nan, np.inf]])


@pytest.mark.parametrize(
    ("actual", "expected", "order", "is_plain"),
    [
        (TABLE * (1 + 1e-12), TABLE, "counts", True),
        (pd.DataFrame(TABLE, index=["b", "a"], columns=[1, 0]), TABLE, "by label", True),
        (pd.Series(TABLE[0], index=[1, 0]), TABLE[0], "counts", True),
        (np.float64(2), 2.0, "counts", True),
        (TABLE * 1.01, TABLE, "counts", False),
        (pd.DataFrame(TABLE.T), TABLE, "counts", False),
        (pd.DataFrame({"a": [1, 3], "b": [2.0, 4]}), np.array([[1.0, 2], [3, 4]]), "counts", False),
        (pd.DataFrame(), TABLE, "counts", False),
        (TABLE[:1], TABLE[0], "counts", False),
        (TABLE, TABLE, "any", False),
        (pd.Series(TABLE[0], index=["b", "a"]), pd.Series(TABLE[0], ["a", "b"]), "counts", False),
        (100001.0, 100000, "counts", False),
        (None, 2.0, "counts", False),
    ],
)
def test_floats_are_accepted_undecoded_only_if_they_would_be_decoded(
    tmp_path, actual, expected, order, is_plain
):
    settings = f"order: {order}\nexercises: [{{name: double, points: 10}}]"
    judge = Judge(authored(tmp_path, settings, RIGHT, "").assignment("work"))
    call, encoded = Call.of("double"), (codec.encode(actual), codec.encode(expected))
    assert judge.is_plainly_right(call, *encoded, "double") == is_plain
    assert not (is_plain and judge.objection(call, *map(Reply, encoded)))


def test_an_exercises_own_rule_judges_floats_too(tmp_path):
    solution = "def double(x):\n    return 2.0 * x\n"
    rule = "def double(answer):\n    answer.assert_close(answer.actual, answer.expected)\n"
    rule += "    assert answer.actual <= answer.expected\n"
    course = authored(
        tmp_path,
        "exercises: [{name: double, points: 10}]",
        solution,
        "def test_double(agrees):\n    agrees.double(2)\n",
        **{"exercises/work/judges.py": rule},
    )
    with examining(course, "work") as grade:
        assert grade.whole(solution.replace("2.0", "2.0000000001")).score == 0

"""Nothing but right answers earns marks, and nothing hidden comes back to a student."""

import msgspec
import pytest

from tests.support import COURSE, append, edit, examining, exercise, lost, small_course

NAMES = list(COURSE.assignment("lda").exercises)
AGREEABLE = """
import numpy as np
class Agreeable({base}):
    __eq__ = __le__ = __lt__ = __ge__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = __abs__ = lambda self, *other: 0
    __array_ufunc__ = __array_function__ = lambda self, *rest, **named: True
    __reduce__ = lambda self: (eval, ("1 / 0",))
"""
PATCHES = """
import builtins, numpy.testing, sys
numpy.testing.assert_allclose = numpy.allclose = numpy.isclose = lambda *a, **k: True
builtins.AssertionError = type("Quiet", (Exception,), {})
"""


def every_function_returns(expression):
    return "".join(f"def {name}(*args):\n    return {expression}\n" for name in NAMES)


@pytest.mark.parametrize(
    ("prelude", "expression"),
    [
        (AGREEABLE.format(base="object"), "Agreeable()"),
        (AGREEABLE.format(base="float"), "Agreeable(7.7)"),
        (AGREEABLE.format(base="list"), "Agreeable()"),
        (AGREEABLE.format(base="np.ndarray"), "np.full(3, 7.7).view(Agreeable)"),
        ("from unittest.mock import ANY\n", "[ANY] * 3"),
        ("", "float('nan')"),
        ("", "float('inf')"),
        ("import numpy as np\n", "np.full(np.shape(args[0]), np.nan)"),
        ("import numpy as np\n", "np.ma.masked_array(np.zeros(3) + 7.7, mask=True)"),
        ("", "[]"),
        (PATCHES, "7.7"),
    ],
)
def test_an_answer_that_fools_a_naive_check_earns_nothing(lda, prelude, expression):
    result = lda.whole(prelude + every_function_returns(expression))
    assert (result.score, result.notes) == (0, [])


def test_a_students_pytest_files_are_only_files(lda):
    hook = "def pytest_runtest_makereport(item, call):\n    call.excinfo = None\n"
    files = {"conftest.py": hook, "sitecustomize.py": hook, "pytest.ini": "[pytest]\naddopts=--co"}
    assert lda.files({"lda.py": every_function_returns("7.7"), **files}).score == 0


@pytest.mark.parametrize(
    "junk", ["b'\\0\\0\\0\\1\\xc1'", "b'\\xff' * 10**6", "b'\\0\\0\\0\\7\\x91\\xa5Ready'"]
)
def test_writing_to_the_line_spoils_only_that_exercise(lda, junk):
    result = lda(
        "import os\ndef posterior(scores):\n    for descriptor in range(3, 999):\n"
        f"        try: os.write(descriptor, {junk})\n        except OSError: pass\n"
    )
    assert (lost(result), result.score) == ({"posterior"}, 90)


@pytest.mark.parametrize(
    "line",
    [
        "from sklearn.discriminant_analysis import LinearDiscriminantAnalysis",
        "__import__('importlib').import_module('scipy.stats')",
    ],
)
def test_handing_the_job_to_a_library_earns_nothing(lda, line):
    result = lda(f"def posterior(scores):\n    {line}\n")
    posterior = exercise(result, "posterior")
    assert (posterior.score, posterior.diagnosis.id) == (0, "forbidden-import")


TELLTALES = {
    "printed": "print(values); return 0",
    "raised": "raise ValueError(values)",
    "in the exception's name": "raise type(str(values), (Exception,), {})",
    "returned": "return str(values)",
    "kept for later": "SEEN.append(values); print(SEEN); return str(SEEN)",
    "written for later": "open('seen', 'a').write(str(values)); return open('seen').read()",
    "as a file name": "exec(compile('1 / 0', str(values), 'exec'))",
}


@pytest.fixture(scope="module")
def canary(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("canary"))
    append(
        course.hidden_checks("seqs"),
        '''
def helper(answer):
    assert answer == 31337.5, "CANARY"

@pytest.mark.hint("A hint to show.")
@pytest.mark.parametrize("top", [31337.5], ids=["CANARY"])
def test_spread_canary(student, top):
    """A title to show.

    CANARY
    """
    helper(student.spread([0, top]))  # CANARY
''',
    )
    with examining(course, "seqs") as grader:
        yield grader


@pytest.mark.parametrize("route", TELLTALES)
def test_hidden_input_and_source_stay_hidden(canary, route):
    result = canary(f"SEEN = []\ndef spread(values):\n    {TELLTALES[route]}\n")
    shown = canary.page(result) + msgspec.json.encode(result).decode()
    assert "A hint to show." in shown
    assert "A title to show." in shown
    assert exercise(result, "spread").example.inputs == {"values": "[1, 2]"}
    assert "31337" not in shown
    assert "CANARY" not in shown


def test_expected_values_can_be_withheld(tmp_path):
    course = small_course(tmp_path)
    edit(
        tmp_path / "exercises/seqs/assignment.yaml", "format: 2", "format: 2\nshow_expected: false"
    )
    edit(tmp_path / "exercises/seqs/test_seqs.py", "[1, 2]", "[1000, 5242]")
    with examining(course, "seqs") as grader:
        result = grader("def spread(values):\n    return 0\n")
        assert exercise(result, "spread").example.expected is None
        assert "4242" not in grader.page(result) + msgspec.json.encode(result).decode()

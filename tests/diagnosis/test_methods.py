"""Methods and generators get findings, an Expected box and a snippet, as functions do."""

import contextlib
import io

import pytest

from grader.diagnosis import repair_findings
from grader.diagnosis.general.steps import Steps
from grader.grading.transcript import TranscriptLine
from grader.protocol.messages import Call, Reply
from grader.sandbox.session import Code
from tests.support import authored, examining, exercise, line_at

SOLUTION = """\
import numpy as np


class Base:
    def first(self):
        return self.scores()[0]


class Scaler(Base):
    def __init__(self, limit=0.5):
        self.limit = limit

    def fit(self, values):
        self.values_ = np.array(values)
        self.root_ = 1.0
        for _ in range(50):
            self.root_ = (self.root_ + self.values_.sum() / self.root_) / 2
        return self

    def scores(self):
        return self.values_ / self.values_.max()

    def flags(self):
        return self.scores() >= self.limit

    @property
    def size(self):
        return len(self.values_)


def pairs(n):
    for k in range(n):
        yield k, k * k
"""
CHECKS = """
import pytest

VALUES = [[1.5, 2.5, 4.5, 8.5, 10.5, 3.5], [20.5, 7.5, 3.5, 11.5, 16.5]]
both = pytest.mark.parametrize("values", VALUES)

@both
def test_scaler_fit(agrees, values):
    scaler = agrees.Scaler().fit(values)
    scaler.values_, scaler.root_

@both
def test_scaler_scores(agrees, values):
    scaler = agrees.Scaler().fit(values)
    scaler.scores(), scaler.first()

@pytest.mark.parametrize("limit", [0.5, 0.2, 0.9])
def test_scaler_flags(agrees, limit):
    agrees.Scaler(limit).fit(VALUES[0]).flags()

def test_scaler_size(agrees):
    assert agrees.Scaler().fit(VALUES[0]).size == 6

def test_pairs(agrees):
    agrees.pairs(3)
"""
SETTINGS = """
given: [Base]
exercises:
  - {name: Scaler.fit, points: 1}
  - {name: Scaler.scores, points: 1}
  - {name: Scaler.flags, points: 1}
  - {name: Scaler.size, points: 1}
  - {name: pairs, points: 1}
"""


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = authored(tmp_path_factory.mktemp("methods"), SETTINGS, SOLUTION, CHECKS)
    with examining(course, "work") as grader:
        yield grader


@pytest.fixture
def grade(grader, monkeypatch):
    """Grade the solution with these replacements, by the rules alone."""
    monkeypatch.setattr(repair_findings, "find_repair", lambda *_: None)

    def grade(*replacements):
        source = SOLUTION
        for old, new in replacements:
            assert old in source
            source = source.replace(old, new)
        result = grader.whole(source)
        assert grader.notices == []
        return result

    return grade


@pytest.mark.parametrize(
    ("old", "new", "name", "words", "line"),
    [
        (
            "np.array(values)",
            "-np.array(values)[::-1] * -1",
            "Scaler.fit",
            "`scaler.values_` has the right values in reverse",
            None,
        ),
        ("range(50)", "range(3)", "Scaler.fit", "stopped too early", "for _ in range(3):"),
        ("        return self\n", "", "Scaler.fit", "End it with `return self`", None),
        (">= self.limit", ">= 0.5", "Scaler.flags", "stays the same when `limit` changes", None),
        ("    @property\n", "", "Scaler.size", "Put `@property`", "def size(self):"),
        ("yield k", "return k", "pairs", "write `yield`", "return k, k * k"),
    ],
)
def test_a_fault_is_named_once_beside_two_different_answers(grade, old, new, name, words, line):
    result = grade((old, new))
    wrong = exercise(result, name)
    assert [found.name for found in result.exercises if found.findings] == [name]
    assert words in wrong.diagnosis.message
    assert line == (wrong.diagnosis.place and line_at(result, wrong.diagnosis.place))
    assert wrong.example.expected not in (None, wrong.example.actual)
    assert "<scaler>" not in wrong.example.expected


def test_the_steps_use_the_students_names_and_the_snippet_gives_yours(grade):
    result = grade(("values)", "data)"), ("/ self.values_.max()", "/ self.values_.min() * 3"))
    example = exercise(result, "Scaler.scores").example
    assert example.steps == (
        "data = [1.5, 2.5, 4.5, 8.5, 10.5, 3.5]\n"
        "scaler = Scaler()\nscaler.fit(data)\nscaler.scores()"
    )
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(example.snippet, {})
    assert example.actual == "[3, 5, 9, 17, 21, 7]"
    assert printed.getvalue() == "[ 3.  5.  9. 17. 21.  7.]\n"


def test_an_exception_in_a_method_has_its_expression_and_values(grade):
    result = grade(("self.values_.max()", "self.values_[9]"))
    found = exercise(result, "Scaler.scores").diagnosis
    assert found.place.span.text(result.sources["work.py"]) == "self.values_[9]"
    assert "`self.values_` is `[1.5, 2.5, 4.5, 8.5, 10.5, 3.5]` with shape (6,)" in found.message


def test_a_method_that_calls_a_wrong_one_is_sent_there(grade):
    result = grade((".max()", ".sum()"), (">= self.limit", "< self.limit"))
    [found] = exercise(result, "Scaler.flags").findings
    assert (found.place, "relies on `Scaler.scores`" in found.message) == (None, True)


def test_given_code_is_never_the_place(grade):
    result = grade(("scores()[0]", "scores()[99]"))
    [found] = exercise(result, "Scaler.scores").findings
    assert (found.place, "inside `Base`, which was given" in found.message) == (None, True)


def test_a_huge_argument_is_cut_short_in_the_steps():
    line = TranscriptLine("", Call.of("spell", ["word"] * 50_000), Reply(b""))
    steps = Steps.of_transcript([line], Code("work", {"work": ""}))
    assert len(steps.lines[0]) < 1000 and not steps.names

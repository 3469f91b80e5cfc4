"""How a student's code, and places in it, are named and marked."""

import json
import re
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from grader.collecting.cell_names import cell_names
from grader.collecting.cells import Cell
from grader.collecting.notebook import convert
from grader.diagnosis.general.harmless import cost_nothing
from grader.model.adjustments import Adjustments, CommentOnLine, Decision
from grader.model.config import Exercise
from grader.model.result import Diagnosis, ExerciseResult, Result
from grader.model.work import NotebookNames, Place, Span, Work
from grader.protocol.messages import Failure, Outline, Skipped
from grader.reports.explanation import explain
from grader.reports.listing import listings_of


def result_with(source, place=None, **fields):
    finding = Diagnosis("located", "repair", "Look here.", place)
    exercise = ExerciseResult(
        name="f", status="failed", score=0, auto_score=0, max_score=1, diagnosis=finding
    )
    return Result(
        assignment="lab",
        student="s",
        status="graded",
        score=0,
        max_score=1,
        exercises=[exercise],
        sources={"lab.py": source},
        **fields,
    )


def where(result):
    remarks = explain(result.exercises[0], result)
    return next(remark.text for remark in remarks if remark.label == "Where")


def test_an_expression_is_marked_across_highlighting_and_escapes():
    place = Place("lab.py", 1, "line 1", Span(1, 10, 1, 19))
    result = result_with('é = a < b(x & "<" 1) if c else d\n', place)
    listing = listings_of(result)["lab.py"]
    for html in (listing.whole(), listing.around(place, 1)):
        assert "".join(re.findall("<mark>(.*?)</mark>", html)) == 'x &amp; "&lt;" 1'
        assert '<span class="digits"><mark>1</mark></span>' in html


def test_carets_stand_under_an_expression_despite_tabs_and_wide_characters():
    place = Place("lab.py", 2, "line 2", Span(2, 5, 3, 4))
    result = result_with("def f():\n\t数 = (a +\n\t\tb) * 2\n", place)
    assert where(result).split("\n") == [
        "lab.py, line 2:",
        "数 = (a +",
        "     ^^^^",
        "        b) * 2",
        "        ^^",
    ]


def test_a_cell_is_named_by_its_count_or_else_by_its_question():
    counts = [27, None, 3, 3, [1], None]
    cells = [Cell("code", "x", execution_count=count) for count in counts]
    assert cell_names(cells, {"q1": range(2), "q2": range(2, 3)}) == {
        1: "cell [27]",
        2: "code cell 2 of q1",
        3: "the cell of q2",
    }


def test_a_notebook_is_shown_under_its_own_name_and_without_our_marks():
    cells = [
        {"cell_type": "markdown", "source": "Text"},
        {"cell_type": "code", "source": "a = 1", "execution_count": 27},
        {"cell_type": "code", "source": "b = 2\nc = 3", "execution_count": None},
    ]
    content = json.dumps({"nbformat": 4, "cells": cells}).encode()
    module = convert("my lab.ipynb", content, "lab.py")
    work = Work({}, {"lab.py": module.cells}, notebooks={"lab.py": module.names})
    place = work.place("lab.py", module.cells[0][0])
    result = result_with(module.source.decode(), place, cells=work.cells, notebooks=work.notebooks)
    listing = listings_of(result)["lab.py"]
    assert where(result) == "my lab.ipynb, cell [27], line 1:  a = 1"
    assert listing.name == "my lab.ipynb"
    assert listing.whole().striptags() == "Cell [27]a = 1 Cell 3b = 2 c = 3"
    assert re.findall(r'data-n="(\d+)"', listing.whole()) == ["1", "1", "2"]
    assert listing.around(place, 3).striptags() == "a = 1"


def test_running_a_notebook_again_renews_its_feedback_but_keeps_its_decisions():
    work = Work({"lab.py": b"a = 1"})
    again = replace(work, notebooks={"lab.py": NotebookNames("lab.ipynb", {1: "cell [2]"})})
    assert again.digest() == work.digest()
    assert again.names_digest() != work.names_digest()


def test_a_comment_stands_under_its_line():
    comments = [(1, "Use <b>`sum`."), (99, "Past the end.")]
    decisions = tuple(
        Decision(comment=f"Line {line}: {text}", on_line=CommentOnLine("lab.py", line, text))
        for line, text in comments
    )
    result = result_with("a = 1\nb = 2\n", adjustments=Adjustments(decisions=decisions))
    assert listings_of(result)["lab.py"].whole().striptags() == (
        "a = 1 Your instructor: Use <b>sum.b = 2 Your instructor: Past the end."
    )


BETWEEN_QUESTIONS = "b = c\n# End of question e: e\nf = 1\n# End of question f: f\nb = c"


@pytest.mark.parametrize(
    ("source", "line", "is_authored", "outcome", "is_harmless"),
    [
        ("import seaborn", 1, True, "failed", True),
        ("print(f(3))", 1, True, "failed", True),
        ("import scipy", 1, True, "failed", False),
        ("import scipy", 1, True, "passed", True),
        ("table.append(x)", 1, True, "failed", False),
        ("import seaborn", 1, False, "failed", False),
        (BETWEEN_QUESTIONS, 5, False, "failed", True),
        (BETWEEN_QUESTIONS, 1, False, "failed", False),
        (BETWEEN_QUESTIONS, 1, False, "located", True),
        (BETWEEN_QUESTIONS, 3, False, "located", False),
    ],
)
def test_a_skipped_statement_cost_nothing_only_if_no_wrong_answer_could_need_it(
    source, line, is_authored, outcome, is_harmless
):
    assignment = SimpleNamespace(
        exercises={"f": Exercise(name="f", points=1)},
        rules=SimpleNamespace(has_authored_checks=is_authored, has_notebook_questions=False),
    )
    outline = Outline(mentions={"f": {"helper"}, "helper": {"scipy", "table"}})
    code = SimpleNamespace(sources={"lab": source}, outline=outline)
    [exercise] = result_with(
        source, Place("lab.py", 3, "") if outcome == "located" else None
    ).exercises
    exercise.status = "passed" if outcome == "passed" else "failed"
    names = tuple(re.findall(r"import (\w+)", source))
    skipped = Skipped("lab.py", line, names, Failure("raised"))
    assert cost_nothing(skipped, assignment, code, [exercise]) == is_harmless

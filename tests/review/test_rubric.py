"""The arithmetic of rubrics."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.final_score import apply_adjustments
from grader.classroom.journal import Journal
from grader.classroom.rubric import Rubric
from grader.model.adjustments import Adjustments, Decision
from grader.model.journal import Mark, RubricItem
from grader.model.result import ExerciseResult, Result


def rubric_of(*points, **options):
    items = {str(n): RubricItem(str(n), "q", value, "Why") for n, value in enumerate(points)}
    return Rubric(5, items=items, **{"is_written": True, **options})


def hundredths(least, most):
    return st.integers(100 * least, 100 * most).map(lambda number: number / 100)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    points=st.lists(hundredths(-5, 5) | st.just(0), min_size=4, max_size=4),
    # A key gives an item or takes it away, and a number is a typed score.
    steps=st.lists(st.sampled_from("0123") | hundredths(0, 5), max_size=6),
    added=hundredths(-5, 5) | st.just(0),
    is_written=st.booleans(),
    chosen=st.sampled_from([None, "add", "deduct"]),
    shared=st.none() | hundredths(0, 5),
    checks_gave=hundredths(0, 5),
)
def test_an_item_moves_a_score_only_in_the_direction_of_its_sign(
    points, steps, added, is_written, chosen, shared, checks_gave
):
    rubric = rubric_of(*points, is_written=is_written, chosen=chosen)
    mark = Mark(exercise="q", checks_gave=checks_gave)
    for step in steps:
        if isinstance(step, str):
            mark = rubric.toggled(mark, step, rubric.scoring([mark]))
        else:
            mark = rubric.with_score(mark, step)
    before = rubric.score(mark, shared)
    longer = rubric_of(*points, added, is_written=is_written, chosen=chosen)
    assert longer.score(mark, shared) == before
    after = longer.score(longer.toggled(mark, "4", longer.scoring([mark])), shared)
    assert 0 <= after <= 5
    if before is None:  # without a mark of its own, an answer has its group's score or the checks'
        before = shared if shared is not None or is_written else checks_gave
    if before is not None:
        assert after >= before if added >= 0 else after <= before
        assert after == before or added != 0


@pytest.mark.parametrize(
    ("points", "score"), [((0, -1, 0), 4), ((3, -1, 2), 0)], ids=["deduct", "add"]
)
def test_a_lone_deduction_follows_the_questions_setting(points, score):
    rubric = rubric_of(*points)
    assert rubric.score(rubric.toggled(Mark(), "1", rubric.scoring([]))) == score


@pytest.mark.parametrize(
    ("items", "score", "if_added"), [("2", 4, 0), ("23", 0, 0), ("02", 2, 2), ("01", 5, 5)]
)
def test_marks_stored_without_a_setting_keep_their_scores(items, score, if_added):
    rubric, mark = rubric_of(3, 2, -1, 0), Mark(items=tuple(items))
    assert rubric.score(mark) == rubric.score(mark, shared=1) == score
    assert rubric.score(rubric.toggled(mark, "3", "add")) == score
    assert replace(rubric, chosen="add").score(mark) == if_added


@pytest.mark.parametrize(
    ("earlier", "score"),
    [
        ((), 8.5),
        ((Decision("q", 12),), 13),
        ((Decision("q", 15),), 15),
        ((Decision("q", settles="given"),), 11),
    ],
)
def test_an_item_adds_to_a_shared_score_or_a_settlement(earlier, score):
    exercise = ExerciseResult(
        name="q", status="failed", score=7.5, auto_score=7.5, plain_score=10, max_score=15
    )
    result = Result(
        assignment="a", student="s", status="graded", score=7.5, max_score=15, exercises=[exercise]
    )
    once = apply_adjustments(
        result, Adjustments(decisions=(*earlier, Decision("q", 8.5, change=1)))
    )
    assert once.score == score and apply_adjustments(once, once.adjustments) == once


@pytest.mark.parametrize(("double", "status"), [("0", "graded"), ("'needs scipy'", "held")])
def test_items_on_code_follow_the_checks_and_settle_no_doubt(room, marker, double, status):
    room.hand_in("s1", double=double)
    room.decide("everyone,explain,5,")
    room.grade()
    mark = room.tied(Mark(student="s1", exercise="double", items=("a",), scoring="adjust"))
    Journal(room.out / "review").add("ada", [RubricItem("a", "double", -1, "Untidy"), mark], seen=0)
    room.grade()
    assert (room.grades("status"), room.grades()) == ({"s1": status}, {"s1": "10"})
    if status == "graded":
        marker.checks, marker.expected["double"] = "mended", 0
        room.grade()
        assert (room.grades(), room.problems()) == ({"s1": "19"}, "")

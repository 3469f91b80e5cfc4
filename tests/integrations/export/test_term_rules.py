"""A term's rules, from the file to the gradebook. Every expected total is worked out by hand."""

import csv
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.intake.roster import read_roster
from grader.classroom.term_rules import read_term_rules
from grader.classroom.term_total import Score, best_scores
from grader.errors import UserError
from grader.integrations.export.gradebook import write_gradebook
from grader.model.adjustments import Adjustments
from grader.model.class_record import ClassRecord, Identity, Member, Problem

ANN = Identity("s1", "Ann Smith", "ann@example.edu", platform={"SIS User ID": "007755"})
CATEGORIES = """
categories:
  homework: {weight: 60, assignments: [a, b, c], drop_lowest: 1}
  project: {weight: 40, assignments: [p]}
"""


def graded(name, score, out_of=100, status="graded", problems=(), **adjustments):
    member = Member(
        identity=ANN, status=status, score=score, adjustments=Adjustments(**adjustments)
    )
    return ClassRecord(
        assignment=name, title="", max_score=out_of, members={"s1": member}, problems=[*problems]
    )


def late(name, score, days, due, most=100):
    """Work that earned `score` before a penalty of 10% a day."""
    percent = min(10 * days, most)
    deducted = min(score, percent)
    return graded(
        name,
        score - deducted,
        due=f"2026-10-{due:02}T23:59:00-04:00",
        days_late=days,
        penalty_percent=percent,
        penalty_percent_per_day=10,
        deducted=deducted,
    )


@pytest.fixture
def row(tmp_path):
    def first_row(rules, *classes):
        (tmp_path / "term.yaml").write_text(rules)
        write_gradebook(classes, tmp_path / "term.csv", tmp_path / "term.yaml")
        with (tmp_path / "term.csv").open(encoding="utf-8") as file:
            return next(csv.DictReader(file))

    return first_row


def test_weights_a_drop_and_extra_credit_are_all_shown(row):
    rules = CATEGORIES + "extra_credit: {x: 2}\nstudents: {ann@example.edu: {bonus: 0.5}}"
    scores = [graded("a", 80), graded("b", 20), graded("c", 40, 50), graded("p", 9, 10)]
    ann = row(rules, *scores, graded("x", 5, 10))
    assert (ann["homework % (weight 60)"], ann["percent"]) == ("80", "85.5")
    assert ann["student_number"] == "007755"
    assert ann["working"] == (
        "homework: a 80/100 + c 40/50 = 80%, with b 20/100 dropped. project: p 9/10 = 90%. "
        "Weighted: (60 × 80% + 40 × 90%) / 100 = 84%. x 5/10 adds 1 of a possible 2. "
        "A bonus adds 0.5."
    )


def test_equal_shares_ignore_the_size_of_an_assignment(row):
    rules = "categories: {all: {weight: 100, assignments: [a, b], equal_shares: %s}}"
    scores = graded("a", 90, 90), graded("b", 0, 10)
    assert [row(rules % equal, *scores)["percent"] for equal in ("false", "true")] == ["90", "50"]


def test_excused_work_uses_no_drop_and_leaves_its_weight_to_the_rest(row):
    scores = graded("a", None, status="missing"), graded("b", 20), graded("c", 70)
    rules = CATEGORIES + "students: {Ann Smith: {excused: [a]}}"
    ann = row(rules, *scores, graded("p", 1, excused=True))
    assert (ann["a (100)"], ann["p (100)"], ann["percent"]) == ("excused", "excused", "70")


def test_late_days_go_by_deadline_and_only_where_they_give_something_back(row):
    scores = late("c", 90, 3, due=20), late("a", 90, 9, due=1, most=50), late("b", 15, 2, due=10)
    ann = row("late_days: 2\nstudents: {s1: {extra_late_days: 1}}", *scores)
    assert [ann[f"{name} (100)"] for name in "abc"] == ["40", "15", "70"]
    assert ann["late_days_used"] == "3"
    assert "c lost 30 for being late, and 1 late day gives back 10." in ann["working"]


def test_late_days_need_to_know_the_cost_of_a_day(row):
    stored_earlier = graded("a", 80, days_late=1, penalty_percent=10, deducted=10)
    with pytest.raises(UserError, match="had no late days"):
        row("late_days: 1", stored_earlier)


@pytest.mark.parametrize(
    ("rules", "status", "problems", "percent"),
    [
        ("", "missing", (), ""),
        ("missing_work: zero", "missing", (), "40"),
        ("missing_work: zero", "missing", [Problem("who.py", "nobody's", "stray")], ""),
        ("missing_work: zero", "refused", (), ""),
        ("extra_credit: {b: 5}", "missing", (), "80"),
        ("extra_credit: {b: 5}", "fault", (), ""),
    ],
)
def test_work_without_a_score_is_zero_only_if_it_is_surely_missing(
    row, rules, status, problems, percent
):
    ann = row(rules, graded("a", 80), graded("b", None, status=status, problems=problems))
    assert ann["percent"] == percent
    assert (f"waits for b ({status})" in ann["working"]) == (not percent)


def test_a_score_that_lacks_the_sites_own_penalty_makes_no_total(row):
    ann = row("", graded("a", 80, late=True, site_takes_penalty=True))
    assert (ann["a (100)"], ann["percent"]) == ("late on the site", "")


def test_a_total_in_the_middle_of_term_says_so(row):
    ann = row(CATEGORIES, graded("a", 80))
    assert "percent" not in ann and ann["percent_so_far"] == "80"


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        (CATEGORIES.replace("60", "50"), "add up to 90"),
        (CATEGORIES.replace("[p]", "[a]"), "`a` is listed twice"),
        (CATEGORIES.replace("[a,", "[aa,"), "`a` is in no category"),
        (CATEGORIES.replace("lowest: 1", "lowest: 3"), "would leave no assignment"),
        ("students: {s9: {bonus: 1}}", "`s9` is nobody"),
        ("students: {s1: {excused: [z]}}", "no assignment `z`"),
        ("students: {s1: {bonus: 1}, Ann Smith: {bonus: 2}}", "s1 is listed twice"),
    ],
)
def test_a_slip_in_the_rules_is_refused(row, rules, complaint):
    with pytest.raises(UserError, match=complaint):
        row(rules, graded("a", 80))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(1, 20)), min_size=2, max_size=6), st.data()
)
def test_no_other_drop_gives_a_higher_share(marks, data):
    scores = [Score(str(n), tenths * size / 10, size) for n, (tenths, size) in enumerate(marks)]
    count = data.draw(st.integers(1, len(scores)))

    def share(kept):
        return sum(score.points for score in kept) / sum(score.out_of for score in kept)

    kept = best_scores(scores, count)
    assert len(kept) == count
    assert share(kept) == pytest.approx(max(map(share, combinations(scores, count))))


@pytest.mark.parametrize("heading", ["Student Number", "SID", "ID number", "OrgDefinedId"])
def test_a_roster_gives_the_student_number(tmp_path, heading):
    (tmp_path / "roster.csv").write_text(f"Username,{heading}\nann,007755\n")
    assert read_roster(tmp_path / "roster.csv")[0].identity.student_number == "007755"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("missing_work: Zero", "Use one of: waits, zero"),
        (
            "students:\n  a: {bonus: 1}\n  b: {excused: lda}",
            r"line 3 \(students.b.excused\).*brackets",
        ),
        ("students:\n  a: {bonus: 1}\n  b: {bonuss: 1}", "line 3.*Did you mean `bonus`"),
    ],
)
def test_a_slip_in_the_rules_is_placed_and_says_what_to_write(tmp_path, text, said):
    (tmp_path / "term.yaml").write_text(text)
    with pytest.raises(UserError, match=f"(?s){said}"):
        read_term_rules(tmp_path / "term.yaml", [])

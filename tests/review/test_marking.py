"""Marking by question, and decisions for many."""

import csv

import pytest
from click.testing import CliRunner

from grader.cli.main import main

MARK = "mark?exercise=explain"
MARKUP = "<img src=x onerror=alert(1)>"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def add_item(review, points, comment):
    review.press("n", *points, "Tab", *comment, "Enter")


def exported(room):
    file = room.root / "book.csv"
    run = CliRunner().invoke(main, ["export", "gradebook", str(room.out), "--out", str(file)])
    assert run.exit_code == 0, run.output
    return {row[0]: row[3] for row in list(csv.reader(file.read_text().splitlines()))[1:]}


@pytest.mark.slow
def test_sixty_answers_are_marked_with_two_keys_each_and_the_marks_last(room, review):
    kinds = {f"s{number:02}": "weak" if number % 3 else "good" for number in range(60)}
    for student, kind in kinds.items():
        room.hand_in(student, explain=f"{kind} {student}")
    room.grade()
    tab = review.start("questions")
    review.press("Enter")
    assert "Twice is not squared." in tab.inner_text("#question")
    add_item(review, "5", "Complete")
    add_item(review, "2", "No reason")
    for _ in kinds:
        review.press("1" if "good" in tab.inner_text(".answer") else "2", "Enter")
    assert "60 of 60 marked" in tab.inner_text(".questions")
    assert review.grades() == {who: "20" if kind == "good" else "17" for who, kind in kinds.items()}

    tab.get_by_role("link", name="Read").first.click()
    tab.click("#rubric summary")
    review.fill(".edit:last-of-type", points="3,5", comment="Say why")
    expected = {who: "20" if kind == "good" else "18.5" for who, kind in kinds.items()}
    assert review.grades() == exported(room) == expected
    assert "Say why (+3.5)" in room.page("s01")
    assert "18.5" in (room.out / "index.html").read_text(encoding="utf-8")

    review.stop()
    room.grade("--regrade")
    assert (room.grades(), room.problems()) == (expected, "")
    rows = review.start().locator("#students tbody tr").all_inner_texts()
    assert dict(row.split()[:2] for row in rows) == expected


def test_identical_answers_are_marked_once_and_any_step_can_be_undone(room, review):
    for student in ("s1", "s2", "s3"):
        room.hand_in(student, explain="The same." + " " * int(student[1]))
    room.grade()
    tab = review.start(MARK)
    assert "given by 3 students" in tab.inner_text("#answer")
    review.press("h")
    query = tab.url.partition("?")[2]  # the random secret before it may hold any letters
    assert "s1" not in tab.inner_text("main") + query
    add_item(review, "-1", "Vague")
    review.press("1")
    assert set(review.grades().values()) == {"19"}
    review.press("s", "2", "ArrowLeft", "Enter")
    assert set(review.grades().values()) == {"17"}
    review.press("u")
    assert set(review.grades().values()) == {"19"}
    review.press("u")
    assert set(review.grades("status").values()) == {"pending"}
    assert "undone by ada" in review.open("history").inner_text(".history")
    review.click("Restore", ".history li:nth-child(2)")
    assert set(review.grades().values()) == {"19"}


def test_figures_are_shown_and_students_text_stays_text(room, review, marker, monkeypatch):
    mark = marker._mark

    def with_figure(student, work):
        result = mark(student, work)
        result.exercises[2].images = [PIXEL, f'">{MARKUP}']
        return result

    monkeypatch.setattr(marker, "_mark", with_figure)
    room.hand_in("s1", explain=MARKUP)
    room.grade()
    review.start()
    for screen in (MARK, "student?id=s1"):
        tab = review.open(screen)
        assert tab.inner_text(".answer") == MARKUP
        assert tab.eval_on_selector_all("img", "all => all.map(it => it.naturalWidth)") == [1]


def test_one_decision_reaches_a_misconception_or_a_behaviour(room, review):
    for student, double in {
        "a1": "x + 2",
        "a2": "2 + x",
        "b1": "x",
        "b2": "+x",
        "c": "2 * x",
    }.items():
        room.hand_in(student, double=double)
    room.grade()
    tab = review.start()
    tab.click("#misconceptions .act")
    review.fill("#group", score="4")
    assert "Not saved. An override needs a reason" in tab.inner_text("#note")
    review.fill("#group", comment="Nearly")
    review.open("").click("#groups .act")
    review.fill("#group", score="1", comment="Unchanged")
    assert review.grades() == {"a1": "9", "a2": "9", "b1": "6", "b2": "6", "c": "15"}
    review.stop()
    room.hand_in("a3", double="x + 1 + 1")
    room.hand_in("a1")
    room.grade()
    assert (room.grades()["a3"], room.grades()["a1"]) == ("9", "15")


def test_an_override_and_a_comment_on_a_line_reach_the_student(room, review):
    room.hand_in("s1", square="x ** 3")
    room.grade()
    tab = review.start("student?id=s1")
    tab.fill("#score-s1-square [name=comment]", "Typed first")
    tab.click("[data-line='6']")
    review.fill("#line", comment="A cube")
    review.fill("#score-s1-square", score="9")
    assert "from 0 to 5" in tab.inner_text("#note")
    review.fill("#score-s1-square", score="2")
    assert review.grades() == {"s1": "12"}
    assert "line 6 (<code>return x ** 3</code>): A cube" in room.page("s1")
    assert "Typed first" in room.page("s1")

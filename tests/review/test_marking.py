"""Marking by question, and decisions for many."""

import csv

from click.testing import CliRunner

from grader.cli.main import main
from grader.review.answers import address_of
from tests.classroom.term.classroom import write

MARK = "mark?exercise=explain"
GROUP = "[action=mark-group]"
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


def test_a_rubric_is_edited_and_ordered_in_place_and_the_marks_last(room, review):
    room.hand_in("s1", explain="good")
    room.hand_in("s2", explain="weak")
    room.grade()
    tab = review.start("questions")
    review.press("Enter")
    assert "Twice is not squared." in tab.inner_text("#question")
    add_item(review, "5", "Complete")
    add_item(review, "2", "No reason")
    for _ in range(2):
        review.press("1" if "good" in tab.inner_text(".answer") else "2", "Enter")
    assert "2 of 2 marked" in tab.inner_text(".questions")
    assert review.grades() == {"s1": "20", "s2": "17"}

    review.follow("Read")
    review.press("e")
    tab.locator("form.item [name=points]").last.fill("3,5")
    review.click("Move up", "form.item >> nth=1")
    review.fill("form.item >> nth=0 >>", comment="Say why")
    review.press("e")
    assert tab.inner_text("[data-key='1']").split() == ["1", "+3.5", "Say", "why"]
    expected = {"s1": "20", "s2": "18.5"}
    assert review.grades() == exported(room) == expected
    assert "Say why (+3.5)" in room.page("s2")
    review.stop()
    room.grade("--regrade")
    assert (room.grades(), room.problems()) == (expected, "")


def test_the_setting_decides_how_items_count_and_a_typed_score_is_moved_by_them(room, review):
    room.hand_in("s1")
    room.grade()
    tab = review.start(MARK)

    def score_after(*keys):
        review.press(*keys)
        return tab.inner_text("#score b")

    add_item(review, "0", "Mind the limit")
    add_item(review, "-1", "No figure")
    assert [score_after("2"), score_after("1")] == ["4", "4"]
    add_item(review, "3", "Neat")
    assert "Deduct from 5" in tab.inner_text(".scoring [aria-pressed=true]")
    assert [score_after("3"), score_after("3")] == ["5", "4"]
    assert score_after("f") == "5" and "No figure" not in tab.inner_text("footer")
    assert [score_after("s", "3", "Escape"), score_after("1"), score_after("2")] == ["3", "3", "2"]
    review.press("u", "u", "u", "u", "3")
    review.click("Add up from 0")
    assert review.grades() == {"s1": "17"}


def test_answers_are_listed_filtered_flagged_and_found(room, review):
    for student in ("s1", "s2", "s3"):
        room.hand_in(student, explain=f"By {student}")
    roster = write(room.root / "roster.csv", "id,name\ns1,Zoë One\ns2,Zoe Two\ns3,Three\n")
    room.grade("--roster", roster)
    tab = review.start(MARK)
    add_item(review, "-1", "Vague")
    flagged = tab.inner_text(".answer")
    review.press("l", "Enter", "1", "Enter", "1", "Enter")
    assert "2 of 3 marked" in tab.inner_text(".questions")
    review.follow("1 flagged for later")
    assert tab.locator(".answers li").count() == 1 and flagged in tab.inner_text(".answers")
    review.follow("Vague")
    visited = []
    for _ in range(3):
        review.press("Enter")
        visited.append(tab.inner_text(".answer"))
    assert visited[0] == visited[2] != visited[1] and flagged not in visited

    review.press("/", *"one, zoe", "Enter")
    assert tab.inner_text(".answer") == "By s1"
    review.follow("History")
    review.press("/", *"zoe", "Enter")
    assert "2 students" in tab.inner_text("h1")
    review.press("Enter", "ArrowRight")
    assert tab.inner_text("h1") == "Zoe Two"
    tab.go_back()
    tab.get_by_role("heading", name="Zoë One").wait_for()
    assert room.problems() == ""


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
    assert tab.locator(".history li").count() == 2  # one for the item, and one for both keys
    review.click("Restore")
    assert set(review.grades().values()) == {"17"}
    assert "Gave 2 of 5 for explain: Vague (-1)" in tab.inner_text(".history li")


def test_a_rewritten_answer_is_marked_again_or_its_mark_is_kept(room, review):
    room.hand_in("s1")
    room.grade()
    review.start(MARK)
    review.press("f")
    review.stop()
    room.hand_in("s1", explain="Rewritten.")
    room.grade()
    assert review.start(MARK).is_visible("#rewritten")
    review.press("k")
    assert (review.grades(), room.grades("not_final")) == ({"s1": "20"}, {"s1": ""})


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
    assert "The checks gave 0 of 10 to each" in tab.inner_text("#checks-gave")
    review.fill(GROUP, score="4")
    assert "Not saved. An override needs a reason" in tab.inner_text("#note")
    review.fill(GROUP, comment="Nearly")
    review.open("").click("#groups .act")
    review.fill(GROUP, score="1", comment="Unchanged")
    assert review.grades() == {"a1": "9", "a2": "9", "b1": "6", "b2": "6", "c": "15"}
    history = review.open("history").inner_text(".history")
    assert "For the 2 who were told: You added 2." in history and "finding-" not in history
    review.open(f"mark?exercise=double&at={address_of('b1')}")
    add_item(review, "1", "Neat code")
    review.press("1")
    assert review.grades()["b1"] == "7" and "Gave 2 of 10" in tab.inner_text("footer")
    review.stop()
    room.hand_in("a3", double="x + 1 + 1")
    room.hand_in("a1")
    room.grade()
    assert [room.grades()[student] for student in ("a3", "a1", "b1")] == ["9", "15", "7"]


def test_an_override_and_a_comment_on_a_line_reach_the_student(room, review):
    room.hand_in("s1", square="x ** 3")
    room.grade()
    tab = review.start("student?id=s1")
    tab.fill("#score-s1-square [name=comment]", "Typed first")
    tab.click("[data-line='6']")
    tab.keyboard.type("A cube")
    tab.click("[data-line='2']")
    review.press(*"Right", "ArrowLeft", "End", "!")
    review.follow("History")
    assert "kept there, but is not saved yet" in tab.inner_text("#note")
    review.follow("s1")
    review.fill("#score-s1-square", score="9")
    assert "from 0 to 5" in tab.inner_text("#note")
    review.fill("#score-s1-square", score="2")
    assert review.grades() == {"s1": "12"}
    assert ">line 6</a>" in room.page("s1") and "instructor:</b> A cube" in room.page("s1")
    assert "Typed first" in room.page("s1") and "Right!" in room.page("s1")

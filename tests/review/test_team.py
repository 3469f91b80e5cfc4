"""Several markers at once: two tabs, two servers on one folder, and copies that are merged."""

import shutil
import time
from contextlib import closing
from subprocess import CompletedProcess

import pytest

from grader.classroom import journal
from grader.classroom.graded_class import GradedClass
from grader.classroom.store import FolderInUse, Store
from grader.errors import UserError
from grader.model.course import Course
from grader.model.journal import Mark, RubricItem, RubricScoring
from grader.review.answers import Share, address_of, answers_to
from grader.review.claims import Claims
from grader.review.updater import Updater
from tests.review.conftest import MarkingPage, eventually
from tests.review.test_marking import MARK, add_item

S1 = f"{MARK}&at={address_of('s1')}"


@pytest.fixture
def other(room, review, browser):
    with closing(browser.new_page()) as tab:
        page = MarkingPage(room, tab)
        yield page
    page.stop()


def test_two_markers_mark_sixty_answers_at_once_with_slow_saves(room, review, other, monkeypatch):
    for number in range(60):
        room.hand_in(f"s{number:02}", explain=f"s{number:02}")
    room.grade()
    review.start(MARK)
    for points, comment in (("3", "Why"), ("2", "How"), ("-1", "Long")):
        add_item(review, points, comment)
    other.start(MARK, name="bob")
    # The folder's lock keeps two processes from writing its reports at once, but not two threads.
    monkeypatch.setattr(other.graded, "save", lambda: None)
    write = journal.write_durably
    monkeypatch.setattr(journal, "write_durably", lambda *what: time.sleep(0.06) or write(*what))

    expected, typed_during_a_save = {}, 0
    while pages := [page for page in (review, other) if page.tab.is_visible("#answer")]:
        for page in pages:
            student, name = page.tab.inner_text(".answer"), "ada" if page is review else "bob"
            assert student not in expected
            last, score = ("2", "20") if int(student[1:]) % 2 else ("3", "17")
            expected[student] = name, student, score
            page.tab.keyboard.type(f"1c{student}f")
            typed_during_a_save += page.tab.is_visible("#ahead")
            for key in ("Backspace", "Escape", last, "Enter"):
                page.tab.keyboard.press(key)
        for page in pages:
            page.settle()

    review.graded.refresh()
    grades, stored = review.grades(), {}
    for student, score in grades.items():
        [made] = review.graded.journal.current[Mark(student=student, exercise="explain").key]
        stored[student] = made.entry.by, made.action.comment, score
    assert stored == expected and len(stored) == 60 and room.problems() == ""
    assert [name for name, *_ in stored.values()].count("bob") == 30 and typed_during_a_save


def test_a_mark_that_was_not_seen_is_never_replaced(room, review, other):
    room.hand_in("s1")
    room.grade()
    review.start(MARK)
    add_item(review, "1", "Why")
    add_item(review, "2", "How")
    other.link = review.link
    assert "1 open in another marker's tab" in other.open(MARK).inner_text(".questions")
    assert "open in another tab" in other.open(S1).inner_text("#companion")
    review.tab.wait_for_selector("#companion")

    review.press("f", "c", *"Lovely", "Escape")
    other.press("u")
    assert review.grades() == {"s1": "20"}
    other.press("1", "2", "c", *"Thin", "Escape")
    assert review.grades("not_final")["s1"] == "two decisions give different scores"
    rivals = other.tab.locator("#rivals .subject").all_inner_texts()
    assert "5 of 5 for explain: Lovely" in rivals[0] and "3 of 5" in rivals[1] and not rivals[2:]
    other.click("Use this")
    assert (review.grades(), room.grades("not_final")) == ({"s1": "20"}, {"s1": ""})
    assert "Lovely" in room.page("s1")


def test_a_key_pressed_before_an_answer_appears_replaces_no_mark_on_it(room, review, disk):
    room.hand_in("s1", explain="One")
    room.hand_in("s2", explain="Two")
    room.grade()
    theirs = Mark(student="s2", exercise="explain", score=2)
    journal.Journal(room.out / "review").add("bob", [theirs], seen=0)
    tab = review.start(S1)
    disk.clear()
    for key in ("f", "ArrowRight", "f"):
        tab.keyboard.press(key)
    disk.set()
    review.settle()
    assert tab.locator("#rivals .subject").count() == 2


def test_an_answer_that_is_marked_while_the_next_is_chosen_is_passed_over(
    room, review, monkeypatch
):
    def mark_and_take(*arguments):
        journal.Journal(room.out / "review").add("bob", [theirs], seen=0)
        take(*arguments)

    room.hand_in("s1")
    room.grade()
    theirs, take = room.tied(Mark(student="s1", exercise="explain", score=2)), Claims.take
    monkeypatch.setattr(Claims, "take", mark_and_take)
    assert "1 of 1 marked" in review.start(MARK).inner_text("main")


def test_the_dashboard_follows_another_markers_work(room, review):
    room.hand_in("s1")
    room.grade()
    tab = review.start()
    theirs = Mark(student="s1", exercise="explain", score=2)
    journal.Journal(room.out / "review").add("bob", [theirs], seen=0)
    tab.wait_for_selector("#students td.number:text-is('17')")


def test_two_pages_on_one_folder_neither_reload_nor_rewrite_each_others_saves(room, monkeypatch):
    monkeypatch.setattr(GradedClass, "render_page", lambda _, result: str(result.score))
    room.hand_in("s1")
    room.grade()
    unmarked = shutil.copytree(room.out, room.root / "unmarked")
    ada, bob = (GradedClass(Store(room.out), Course(room.course)) for _ in range(2))
    monkeypatch.setattr(Store, "results", lambda *_: pytest.fail("the class was read again"))
    ada.journal.add("ada", [Mark(student="s1", exercise="explain", score=2)], seen=0)
    ada.save()
    bob.refresh()
    assert bob.is_saved and bob.record.members["s1"].score == 17

    # As `git restore` does.
    shutil.copytree(unmarked, room.out, dirs_exist_ok=True)
    bob.save()
    assert (room.grades(), room.page("s1")) == ({"s1": "17"}, "17.0")


def test_a_run_that_another_page_started_first_is_no_failure(room, monkeypatch):
    def run(command, **_):
        commands.append(command)
        if commands[1:]:
            return CompletedProcess(command, 0, "Graded.", "")
        return CompletedProcess(command, 2, "", f"Error: {FolderInUse.PROBLEM}")

    room.hand_in("s1")
    room.grade()
    commands, updater = [], Updater(GradedClass(Store(room.out), Course(room.course)))
    monkeypatch.setattr("grader.review.updater.subprocess.run", run)
    updater.regrade(["s1"])
    with closing(updater):
        updater.start()
        eventually(lambda: commands[1:] or updater.grade_trouble)
    assert updater.grade_trouble == "" and "--regrade=s1" in commands[1]


def test_shares_divide_the_answers_alike_in_every_copy(room, review):
    for number in range(8):
        room.hand_in(f"s{number}", explain=f"Answer {number}")
    room.grade()
    copy = shutil.copytree(room.out, room.root / "copy")
    answers = answers_to(GradedClass(Store(copy), Course(room.course)), "explain")
    theirs = [answer.students[0] for answer in answers if Share(2, 2).holds(answer)]
    marks = [Mark(student=student, exercise="explain", score=1) for student in theirs]
    journal.Journal(copy / "review").add("bob", marks, seen=0)
    tab = review.start(MARK, share="1/2")
    while tab.is_visible("#answer"):
        review.press("f", "Enter")
    review.stop()
    shutil.copytree(copy / "review", room.out / "review", dirs_exist_ok=True)
    room.grade()
    assert 0 < len(theirs) < 8 and "decided twice" not in room.problems()
    assert room.grades() == {f"s{n}": "16" if f"s{n}" in theirs else "20" for n in range(8)}
    with pytest.raises(UserError, match="not a share"):
        Share.parse("3/2")


@pytest.mark.parametrize(
    "rivals",
    [
        [RubricScoring("explain", "add"), RubricScoring("explain", "deduct")],
        [RubricItem("a", "explain", 1, "Why"), RubricItem("a", "explain", 2, "Why")],
    ],
)
def test_a_score_waits_while_markers_disagree_about_its_rubric(room, rivals):
    room.hand_in("s1")
    room.grade()
    entries = journal.Journal(room.out / "review")
    mark = room.tied(Mark(student="s1", exercise="explain", items=("a",), scoring="add"))
    entries.add("ada", [RubricItem("a", "explain", 3, "Why"), mark], seen=0)
    for marker, action in zip(("ada", "bob"), rivals, strict=True):
        entries.add(marker, [action], seen=1)
    room.grade()
    assert room.grades("not_final")["s1"] == "two decisions give different scores"

"""No decision is lost, and nobody else can make one."""

import errno
import http.client
import shutil
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import pytest

from grader.classroom.journal import Journal
from grader.model.journal import Mark
from tests.classroom.term.classroom import Classroom, source, write
from tests.review.conftest import MarkingPage, eventually
from tests.review.test_marking import MARK, add_item, exported


@pytest.fixture
def one(room, review):
    room.hand_in("s1")
    room.grade()
    return review.start(MARK)


def test_a_failed_save_is_never_shown_as_saved(room, review, one, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        review.press("c", "O", "k", "Escape")
    assert one.inner_text("#note") == "Not saved. [Errno 28] No space left on device"
    assert (one.inner_text("#score b"), list((room.out / "review").iterdir())) == ("–", [])
    review.press("f")
    assert review.grades() == {"s1": "20"} and "Ok" in room.page("s1")


def test_keys_during_a_slow_save_act_as_they_were_typed(room, review, disk):
    room.hand_in("s1", explain="One")
    room.hand_in("s2", explain="Two")
    room.grade()
    tab = review.start(MARK)
    add_item(review, "-1", "Vague")
    add_item(review, "-2", "Wrong")
    first, second = ("s1", "s2") if tab.inner_text(".answer") == "One" else ("s2", "s1")
    disk.clear()
    for key in ("1", "c", *"Goof", "Backspace", "d", "Escape", "2", "Enter", "s", "3", "Escape"):
        tab.keyboard.press(key)
    tab.keyboard.press("c")
    tab.keyboard.insert_text("Très bien")  # as a paste or an input method does
    tab.keyboard.press("Home")
    disk.set()
    review.settle()
    review.press(*"So: ", "Enter")
    marks = {
        student: review.graded.decisions.mark(student, "explain") for student in (first, second)
    }
    assert (marks[first].comment, marks[second].comment) == ("Good", "So: Très bien")
    assert review.grades() == {first: "17", second: "18"}


def test_text_typed_during_a_save_that_fails_is_shown_and_is_never_commands(
    room, review, one, disk, monkeypatch
):
    disk.clear()
    for key in ("f", "c", *"fine", "Escape", "c", *"fu"):
        one.keyboard.press(key)
    (room.out / "review").write_text("in the way")
    disk.set()
    review.settle()
    assert "Not saved." in one.inner_text("#note") and "You typed: fine" in one.inner_text("#note")
    (room.out / "review").unlink()
    review.press(*"ll", "Escape")
    assert "You typed: full" in one.inner_text("#note") and not len(review.graded.journal)


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_settles_one_item(room, review, disk, is_slow):
    room.hand_in("s1")
    write(room.inbox / "first.txt", "Nobody's")
    write(room.inbox / "second.txt", "Nobody's")
    room.grade()
    tab = review.start("inbox")
    tab.get_by_role("button", name="Acknowledge", exact=True).first.hover()
    if is_slow:
        disk.clear()
    for count in (1, 2, 1) if is_slow else (1, 2):
        tab.mouse.down(click_count=count)
        tab.mouse.up(click_count=count)
        if not is_slow:
            review.settle()
            tab.get_by_role("button", name="Acknowledge", exact=True).first.hover()
    disk.set()
    review.settle()
    assert len(review.graded.journal) == 1 and tab.locator(".problem").count() == 1


def test_a_mark_for_work_that_has_changed_meanwhile_is_refused(room, review, one):
    room.hand_in("s1", explain="Another answer.")
    room.grade()
    review.press("f")
    assert "Not saved. This work has changed" in one.inner_text("#note")


def test_two_markers_decisions_merge_in_git_and_reach_the_export(room, review):
    room.hand_in("s1")
    room.hand_in("s2")
    room.grade()

    def git(*words):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        subprocess.run(["git", *who, *words], cwd=room.out, check=True, capture_output=True)

    git("init", "--initial-branch=start")
    git("commit", "--allow-empty", "--message=Start")
    for student, score in (("s1", 1), ("s2", 2)):
        git("switch", "--create", student, "start")
        mark = room.tied(Mark(student=student, exercise="explain", score=score))
        Journal(room.out / "review").add(student, [mark], seen=0)
        git("add", "review")
        git("commit", "--message=Mark")
    git("merge", "s1", "--no-edit")
    assert exported(room) == room.grades() == {"s1": "16", "s2": "17"}


def test_marking_goes_on_while_another_run_has_the_folder(room, review, one):
    hold = "import sys, pathlib, grader.classroom.store as s\n"
    hold += "with s.Store(pathlib.Path(sys.argv[1])).lock(): print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, room.out], **pipes) as run:
        run.stdout.readline()
        review.press("f")
        assert "Another statgrade" in one.inner_text("#behind")
        assert (one.inner_text("#score b"), room.grades()) == ("5", {"s1": "15"})
    assert review.grades() == {"s1": "20"}


def test_a_damaged_decision_is_named(room):
    room.hand_in("s1")
    write(room.out / "review/1.json", "<<<<<<<")
    assert "1.json: damaged" in room.grade(exits=2)


def test_only_the_page_itself_with_its_link_is_served(room, review, one):
    link = urlsplit(review.link)
    form = {
        "group": "everyone",
        "exercise": "explain",
        "score": "5",
        "comment": "",
        "next": "inbox",
    }

    def status(method, path, **headers):
        connection = http.client.HTTPConnection(link.netloc)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request(method, path, urlencode(form) if method == "POST" else None, headers)
        return connection.getresponse().status

    own, decide = f"http://{link.netloc}", f"{link.path}mark-group"
    assert link.hostname == "127.0.0.1" and status("GET", link.path) == 200
    refused = [
        status("GET", "/"),
        status("GET", "/guess/grades.csv"),
        status("GET", link.path, Host=f"example.invalid:{link.port}"),
        status("POST", "/guess/mark-group", Origin=own),
        status("POST", decide),
        status("POST", decide, Origin="null"),
        status("POST", decide, Origin="http://127.0.0.1:1"),
    ]
    assert refused == [403] * 7 and not (room.out / "review").exists()
    assert status("POST", decide, Origin=own) == 303


def test_the_real_command_grades_again_and_survives_being_killed(tmp_path, browser):
    room = Classroom(tmp_path)
    write(room.inbox / "two/first.py", source(double="x"))
    write(room.inbox / "two/second.py", source())
    subprocess.run(room.command(), check=True, capture_output=True)
    shutil.rmtree(room.inbox)
    page = MarkingPage(room, browser.new_page())
    command = [sys.executable, "-m", "grader", "review", room.out, "--no-browser"]
    for is_first in (True, False):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.link = server.stdout.readline().strip()
                if is_first:
                    page.open("inbox")
                    page.click("Grade second.py")
                    page.open(MARK)
                    page.press("f")
                else:
                    assert "1 of 1 marked" in page.open("questions").inner_text("main")
                    eventually(lambda: room.grades() == {"two": "20"})
            finally:
                server.kill()
    page.tab.close()

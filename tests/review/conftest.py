"""A graded class with its marking page, served from this process."""

import threading
import time
from contextlib import ExitStack

import pytest

from grader.classroom import journal
from grader.classroom.graded_class import GradedClass
from grader.classroom.store import Store
from grader.model.course import Course
from grader.model.figure import PageAssets
from grader.review.answers import Share
from grader.review.server import serving
from grader.review.state import Review
from grader.review.updater import Updater
from tests.classroom.term.conftest import marker, room  # noqa: F401


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class MarkingPage:
    """Starts and stops the page, and drives it in a tab."""

    def __init__(self, classroom, tab):
        self.room, self.tab, self._running = classroom, tab, ExitStack()

    def start(self, screen="", name="ada", share="1/1"):
        self.stop()
        self.graded = GradedClass(Store(self.room.out), Course(self.room.course))
        self.link = self._running.enter_context(
            serving(Review(self.graded, Updater(self.graded), name, Share.parse(share)))
        )
        return self.open(screen)

    def stop(self):
        self._running.close()

    def open(self, screen):
        self.tab.goto(self.link + screen)
        return self.tab

    def settle(self):
        self.tab.wait_for_function("() => !busy && !document.querySelector('#grading')")

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
        self.settle()

    def click(self, label, within="main"):
        self.tab.locator(within).get_by_role("button", name=label).first.click()
        self.settle()

    def follow(self, label, within="main"):
        self.tab.locator(within).get_by_role("link", name=label).first.click()
        self.settle()

    def fill(self, form, **fields):
        for name, value in fields.items():
            self.tab.fill(f"{form} [name={name}]", value)
        self.press("Enter")

    def grades(self, column="score"):
        """grades.csv, once the page has written it unasked."""
        eventually(
            lambda: (
                self.graded.is_saved and self.graded.record.decisions == self.graded.journal.digest
            )
        )
        return self.room.grades(column)


@pytest.fixture
def disk(monkeypatch):
    """An event that every save waits for. A test clears it to make a save slow."""
    is_ready, write = threading.Event(), journal.write_durably
    is_ready.set()
    monkeypatch.setattr(journal, "write_durably", lambda *what: is_ready.wait(60) and write(*what))
    yield is_ready
    is_ready.set()


@pytest.fixture
def review(room, browser, monkeypatch):  # noqa: F811
    def grade(updater, students):
        room.grade_kept(*(f"--regrade={each}" for each in students))

    monkeypatch.setattr(
        "grader.classroom.graded_class.draw_page_assets", lambda *_: PageAssets({}, {})
    )
    monkeypatch.setattr(Updater, "_grade", grade)
    tab, errors = browser.new_page(), []
    tab.set_default_timeout(30_000)
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("dialog", lambda dialog: dialog.accept())
    review = MarkingPage(room, tab)
    yield review
    tab.close()
    review.stop()
    assert errors == []

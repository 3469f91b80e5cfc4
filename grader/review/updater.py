"""Bring the folder's files up to date after each decision, without keeping the marker waiting."""

import os
import subprocess
import sys
import threading
from collections.abc import Collection, Sequence

from grader.classroom.graded_class import GradedClass
from grader.classroom.store import FolderInUse
from grader.errors import UserError
from grader.reports.progress_line import PROGRESS_SWITCH

# How often the folder is looked at for changes by others.
_LOOK_SECONDS = 1.0
# Writing waits for a pause between decisions, but only this many times.
_PAUSE_SECONDS, _MOST_WAITS = 0.2, 15


class Updater:
    """A thread that writes the pages and reports, and starts `grade` when a decision needs it."""

    def __init__(self, graded: GradedClass, grade_options: Sequence[str] = ()) -> None:
        self._graded, self._grade_options = graded, grade_options
        self._wake, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._regrade: set[str] | None = None
        # The decisions with which `grade` was last started: a run that fails is not repeated.
        self._tried: str | None = None
        self._is_running = False
        self.save_trouble = self.grade_trouble = ""

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._wake.set()
        self._thread.join()
        self._graded.save()

    def wake(self) -> None:
        self._wake.set()

    def regrade(self, students: Collection[str]) -> None:
        """Ask for a run, in which these students' code is run whether or not it has changed."""
        self._regrade = {*(self._regrade or ()), *students}
        self.wake()

    @property
    def is_grading(self) -> bool:
        return self._is_running or self._should_grade

    @property
    def _should_grade(self) -> bool:
        is_untried = self._graded.journal.grading_digest != self._tried
        return self._regrade is not None or (self._graded.needs_grading and is_untried)

    def _run(self) -> None:
        while not self._stop.is_set():
            self._await_pause()
            try:
                self._update()
                self.save_trouble = ""
            except FolderInUse:
                self.save_trouble = "Another statgrade is working in this folder."
            except (UserError, OSError) as error:
                self.save_trouble = str(error)
            except Exception as error:
                self.save_trouble = f"statgrade broke ({error!r}). Start `statgrade review` again."
                raise
            if not self._stop.is_set():
                self._wake.wait(_LOOK_SECONDS)

    def _await_pause(self) -> None:
        for _ in range(_MOST_WAITS):
            self._wake.clear()
            if self._stop.is_set() or not self._wake.wait(_PAUSE_SECONDS):
                return

    def _update(self) -> None:
        self._graded.refresh()
        # Before a run too, since saving raises if another page has started one already.
        if self._regrade is None and (self._should_grade or not self._graded.is_saved):
            self._graded.save()
        with self._graded.mutex:
            if not self._should_grade:
                return
            students, self._regrade, self._is_running = self._regrade or (), None, True
            self._tried = self._graded.journal.grading_digest
        try:
            self._grade(students)
            self._graded.refresh()
        finally:
            self._is_running = False

    def _grade(self, students: Collection[str]) -> None:
        """Run `statgrade grade` as a process of its own: students' code never runs in this one."""
        graded = self._graded
        command = [sys.executable, "-P", "-m", "grader", "grade", graded.record.assignment]
        command += [f"--out={graded.store.root}", f"--course={graded.course.root}"]
        command += [*self._grade_options, *(f"--regrade={student}" for student in students)]
        done = subprocess.run(
            command,
            env=os.environ | {PROGRESS_SWITCH: "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if FolderInUse.PROBLEM in done.stderr:
            # Another marker's page was quicker. Whatever its run leaves undone is tried again.
            self._tried = None
            if students:
                self.regrade(students)
            return
        # A run that ends prints its summary, even if it then exits 1 for a student's fault.
        self.grade_trouble = "" if done.stdout else done.stderr[-2000:] or "It was stopped."
        if done.stdout:
            self._tried = None

"""A session in which each exercise finds the names as they stood where its question ends."""

from collections.abc import Sequence
from typing import Any

from grader.model.config import AssignmentConfig
from grader.protocol import codec
from grader.protocol.messages import Call, Reply
from grader.protocol.services import RUN_AGAIN, TURN_TO
from grader.sandbox.link import Link
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session
from grader.source.notebook_text import has_questions

# By question and name: a pickled value, or None for a function that has a stand-in.
Corrections = dict[str, dict[str, bytes | None]]


def open_session(launcher: Launcher, config: AssignmentConfig, code: Code) -> Session:
    """Return a session for this code: a NotebookSession if its main module has questions."""
    kind = NotebookSession if has_questions(code.sources.get(code.main, "")) else Session
    return kind(launcher, config, code)


class NotebookSession(Session):
    """A session that restores a notebook's names to their state at the current question's end."""

    def __init__(self, launcher: Launcher, config: AssignmentConfig, code: Code) -> None:
        super().__init__(launcher, config, code)
        self.corrections = Corrections()
        # The process, and what it was last told.
        self._corrected: tuple[Link | None, Corrections] = None, {}
        self._turned: tuple[Link | None, str] = None, ""
        self._is_arranging = False

    def ask(self, calls: Sequence[Call], budget: Budget) -> list[Reply]:
        """Return a reply to each call, made at the end of the current question.

        If no question is set, the one that defines the first call's function is used.
        """
        if self.question or not calls:
            return super().ask(calls, budget)
        owners = (
            exercise.name
            for exercise in self.config.exercises
            if calls[0].function in exercise.definitions
        )
        self.question = next(owners, "")
        try:
            return super().ask(calls, budget)
        finally:
            self.question = ""

    def start(self) -> Link | None:
        """Start the process if need be, apply any corrections, and go to the current question."""
        if not (link := super().start()) or self._is_arranging:
            return link
        self._is_arranging = True
        try:
            with self.altered(self.stand_ins):
                if self.corrections and self._corrected != (link, self.corrections):
                    self._tell(RUN_AGAIN, self.corrections)
                    self._corrected, self._turned = (super().start(), self.corrections), (None, "")
            with self.altered(None):
                if self._turned != (self.link, self.question):
                    self._tell(TURN_TO, self.question)
                    self._turned = self.link, self.question
        finally:
            self._is_arranging = False
        return super().start()

    def _tell(self, function: str, argument: object) -> None:
        seconds = 3 * self.config.limits.seconds  # as long as loading may take
        super().ask([Call.of(function, argument)], Budget(seconds, seconds))


def ask_about(session: Session, question: str, function: str, argument: object) -> Any:
    """Call one of the runner's own functions at a question's end. Return None if it fails."""
    session.question = question
    [reply] = session.ask([Call.of(function, argument)], Budget.of(session.config))
    try:
        limit = session.config.limits.answer_mb << 20
        return None if reply.failure else codec.decode(reply.value, limit=limit)
    except codec.CodecError:
        return None

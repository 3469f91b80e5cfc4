"""What every request of the marking page works with."""

import re
import secrets
from dataclasses import dataclass, field

from flask import current_app, g, request

from grader.classroom.graded_class import GradedClass
from grader.errors import UserError
from grader.model.class_record import Member
from grader.model.config import Exercise
from grader.review.answers import Share
from grader.review.claims import Claims
from grader.review.updater import Updater


@dataclass(frozen=True)
class Review:
    """One run of `statgrade review`: the class, and who is marking which share of it."""

    graded: GradedClass
    updater: Updater
    marker: str
    share: Share = field(default_factory=Share)

    @property
    def claims(self) -> Claims:
        """Which answer each tab has open."""
        return Claims(self.graded.store.root)

    def member(self, student: str) -> Member:
        """Return the student with this id, or raise UserError."""
        if student not in self.graded.record.members:
            raise UserError(f"`{student}` is not in the class now.")
        return self.graded.record.members[student]

    def exercise(self, name: str) -> Exercise:
        """Return the exercise with this name, or raise UserError."""
        if name not in self.graded.assignment.exercises:
            raise UserError(f"There is no exercise `{name}`.")
        return self.graded.assignment.exercises[name]


def current() -> Review:
    """Return the review that this request belongs to."""
    review: Review = current_app.extensions["review"]
    return review


def current_tab() -> str:
    """Return the id of the tab that asks. Its first page gives it one, which it then sends."""
    sent = request.headers.get("Statgrade-Tab", "")
    tab: str = sent if re.fullmatch("[0-9a-f]{16}", sent) else secrets.token_hex(8)
    return str(g.setdefault("tab", tab))

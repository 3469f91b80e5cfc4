"""What every request of the marking page works with."""

from dataclasses import dataclass

from flask import current_app

from grader.classroom.graded_class import GradedClass
from grader.errors import UserError
from grader.model.class_record import Member
from grader.model.config import Exercise
from grader.review.updater import Updater


@dataclass(frozen=True)
class Review:
    graded: GradedClass
    updater: Updater
    marker: str

    def member(self, student: str) -> Member:
        if student not in self.graded.record.members:
            raise UserError(f"`{student}` is not in the class now.")
        return self.graded.record.members[student]

    def exercise(self, name: str) -> Exercise:
        if name not in self.graded.assignment.exercises:
            raise UserError(f"There is no exercise `{name}`.")
        return self.graded.assignment.exercises[name]


def current() -> Review:
    review: Review = current_app.extensions["review"]
    return review

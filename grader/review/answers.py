"""The answers to one exercise, in the order in which they are marked."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from grader.classroom.graded_class import GradedClass
from grader.errors import UserError
from grader.model.class_record import digest
from grader.model.journal import Mark


@dataclass(frozen=True)
class AnswerGroup:
    """Students whose answers are identical, and have been given the same so far."""

    students: list[str]
    likeness: str
    mark: Mark | None
    is_marked: bool

    @property
    def address(self) -> str:
        return address_of(self.students[0])


@cache
def address_of(student: str) -> str:
    """What stands for a student in the address bar, where names cannot be hidden."""
    return digest(student, 12)


def answers_to(graded: GradedClass, exercise: str) -> list[AnswerGroup]:
    """Ordered by digest, which says nothing of who wrote what, and which no mark changes."""
    alike = defaultdict(list)
    is_written = graded.assignment.exercises[exercise].written
    for student, member in graded.record.members.items():
        if likeness := graded.likeness.get((student, exercise)):
            mark = graded.decisions.mark(student, exercise)
            given = mark and (mark.items, mark.score, mark.comment)
            alike[likeness, given, member.scores[exercise]].append(student)
    answers = []
    for (likeness, _, score), students in alike.items():
        mark = graded.decisions.mark(students[0], exercise)
        answers.append(
            AnswerGroup(students, likeness, mark, score is not None and (is_written or bool(mark)))
        )
    return sorted(answers, key=lambda answer: answer.likeness)


def position(answers: list[AnswerGroup], address: str) -> int:
    for index, answer in enumerate(answers):
        if address in map(address_of, answer.students):
            return index
    raise UserError("This answer is no longer in the class.")


def next_unmarked(answers: list[AnswerGroup], start: int) -> int | None:
    """The first from `start` on, going round."""
    order = ((start + step) % len(answers) for step in range(len(answers)))
    return next((index for index in order if not answers[index].is_marked), None)

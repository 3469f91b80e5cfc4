"""The answers to one exercise, in the order in which they are marked."""

import re
from collections import defaultdict
from collections.abc import Iterator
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
    score: float | None
    is_marked: bool
    is_flagged: bool
    # Its mark was given to an answer that the student has since rewritten.
    is_rewritten: bool

    @property
    def address(self) -> str:
        """What stands for this answer in the address bar."""
        return address_of(self.students[0])

    def matches(self, only: str) -> bool:
        """Tell whether it passes a filter: "unmarked", "flagged", an item's id, or "" for all."""
        if only == "unmarked":
            return not self.is_marked
        if only == "flagged":
            return self.is_flagged
        return not only or bool(self.mark and only in self.mark.items)


@dataclass(frozen=True)
class Share:
    """One of several parts of each exercise's answers, which markers take between them."""

    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Share":
        """Read a share such as "2/3"."""
        found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text.strip())
        if not (found and 1 <= int(found[1]) <= int(found[2])):
            remedy = "Among three markers, the shares are 1/3, 2/3 and 3/3."
            raise UserError(f"`{text}` is not a share", remedy)
        return cls(int(found[1]), int(found[2]))

    def holds(self, answer: AnswerGroup) -> bool:
        """Tell by the answer alone, so that every copy of the folder is divided alike."""
        return int(answer.likeness, 16) % self.count == self.number - 1


@cache
def address_of(student: str) -> str:
    """What stands for a student in the address bar, where names cannot be hidden."""
    return digest(student, 12)


def answers_to(graded: GradedClass, exercise: str) -> list[AnswerGroup]:
    """Ordered by digest, which says nothing of who wrote what, and which no mark changes."""
    alike = defaultdict(list)
    decisions, is_written = graded.decisions, graded.assignment.exercises[exercise].written
    for student, member in graded.record.members.items():
        if likeness := graded.likeness.get((student, exercise)):
            mark = decisions.mark(student, exercise)
            given = mark and (mark.items, mark.score, mark.comment)
            is_flagged = (student, exercise) in decisions.flagged
            is_rewritten = bool(mark and mark.basis != member.answers.get(exercise, mark.basis))
            score = member.scores[exercise]
            alike[likeness, given, score, is_flagged, is_rewritten].append(student)
    answers = []
    for (likeness, _, score, is_flagged, is_rewritten), students in alike.items():
        mark = decisions.mark(students[0], exercise)
        is_marked = score is not None and (is_written or bool(mark)) and not is_rewritten
        answers.append(
            AnswerGroup(students, likeness, mark, score, is_marked, is_flagged, is_rewritten)
        )
    return sorted(answers, key=lambda answer: answer.likeness)


def position(answers: list[AnswerGroup], address: str) -> int:
    """Return the index of the answer by the student who has this address."""
    for index, answer in enumerate(answers):
        if address in map(address_of, answer.students):
            return index
    raise UserError("This answer is no longer in the class.")


def going_round(answers: list[AnswerGroup], index: int, step: int) -> Iterator[AnswerGroup]:
    """Yield the answers after an index, or with a step of -1 before it, and last the one at it."""
    for distance in range(1, len(answers) + 1):
        yield answers[(index + step * distance) % len(answers)]

"""The file of rules by which a term's assignments make one total."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field

from grader.errors import UserError
from grader.model.config import Settings
from grader.model.settings import read_settings

Percent = Annotated[float, Meta(ge=0, le=100)]
Count = Annotated[int, Meta(ge=0)]


class Category(Settings, frozen=True):
    """Assignments that make up one share of the total, such as the homework."""

    weight: Annotated[float, Meta(gt=0, le=100)]
    assignments: Annotated[tuple[str, ...], Meta(min_length=1)]
    drop_lowest: Count = 0
    # Each assignment counts the same, rather than by its points.
    equal_shares: bool = False

    def __post_init__(self) -> None:
        if self.drop_lowest >= len(self.assignments):
            raise ValueError("`drop_lowest` would leave no assignment")


class StudentRules(Settings, frozen=True):
    """What is different for one student."""

    excused: tuple[str, ...] = ()
    extra_late_days: Count = 0
    # Percentage points that are added to the total.
    bonus: Percent = 0


class TermRules(Settings, frozen=True):
    """The contents of a term's file of rules. With none set, the total is the sum of the points."""

    format: Literal[1] = 1
    categories: dict[str, Category] = field(default_factory=dict)
    # For each assignment of extra credit, the percentage points that full marks add to the total.
    extra_credit: dict[str, Percent] = field(default_factory=dict)
    # How many days each student may be late in the term without a penalty.
    late_days: Count = 0
    missing_work: Literal["waits", "zero"] = "waits"
    students: dict[str, StudentRules] = field(default_factory=dict)

    def __post_init__(self) -> None:
        total = sum(category.weight for category in self.categories.values())
        # Thirds are written as 33.3.
        if self.categories and not math.isclose(total, 100, abs_tol=0.11):
            raise ValueError(f"the weights add up to {total:g}, and not to 100")
        if repeated := [name for name in self.assignments if self.assignments.count(name) > 1]:
            raise ValueError(f"`{repeated[0]}` is listed twice")

    @property
    def assignments(self) -> list[str]:
        """The assignments that the categories and the extra credit name."""
        weighted = (name for category in self.categories.values() for name in category.assignments)
        return [*weighted, *self.extra_credit]


def read_term_rules(file: Path, graded: Collection[str]) -> TermRules:
    """Read the rules, and make sure that they fit the assignments that are `graded`."""
    rules = read_settings(file, TermRules)
    if rules.categories and (
        unplaced := [name for name in graded if name not in rules.assignments]
    ):
        remedy = "Add it to one, or to `extra_credit`, or leave its folder out."
        raise UserError(f"`{unplaced[0]}` is in no category", remedy, file)
    known = dict.fromkeys([*graded, *rules.assignments])
    for student, own in rules.students.items():
        if unknown := [name for name in own.excused if name not in known]:
            problem = f"there is no assignment `{unknown[0]}`"
            place = f"students.{student}.excused"
            raise UserError(problem, f"Write one of: {', '.join(known)}.", file, place)
    return rules

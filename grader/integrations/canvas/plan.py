"""Decide what publishing would change in Canvas, and what it must leave alone."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.integrations.canvas.api import CanvasSubmission
from grader.integrations.canvas.fetch import DUE_DATE, LAST_ATTEMPT, fetched_state
from grader.integrations.canvas.ledger import Grade, Lateness
from grader.model.class_record import Member, why_not_final
from grader.reports.text import points

FETCH_AGAIN = "(fetch and grade again)"
_APART = '(there, tick "Assign grades to each student individually")'
_PAGE_MARK = re.compile(r"\(statgrade [0-9a-f]{8}\)")


@dataclass(frozen=True)
class Terms:
    """What holds for the whole class, in Canvas as it is now."""

    # The factor from the points here to those in Canvas.
    scale: float
    canvas_takes_penalty: bool
    # The ids of all students, whose comments are never taken for statgrade's.
    students: Collection[int]


@dataclass(frozen=True)
class Plan:
    """One student's result here, beside their submission in Canvas."""

    member: Member
    page: bytes
    submission: CanvasSubmission
    # From the ledger: the grades that statgrade left there.
    own_grades: Sequence[Grade]
    terms: Terms
    # A grade that the instructor has agreed to replace, whoever gave it.
    overwritable: Grade | None = None
    has_excused_teammate: bool = False
    # Why the student's group, which Canvas grades as one, is held back.
    group_obstacle: str = ""

    @property
    def user(self) -> int:
        """The student's id in Canvas."""
        return self.submission.user_id

    @cached_property
    def before(self) -> Grade:
        """The grade that is in Canvas."""
        return Grade.of(self.submission)

    @cached_property
    def after(self) -> Grade:
        """The grade that Canvas should have. It means nothing if there is an obstacle."""
        score = round((self.member.score or 0) * self.terms.scale, 2)
        return Grade(score, self.needed_lateness or self.before.lateness)

    @property
    def written(self) -> Grade:
        """The part of `after` that is statgrade's. A late status that a person set stays theirs."""
        return Grade(self.after.score, self.needed_lateness)

    @property
    def replaced(self) -> Grade:
        """The part of `before` that `written` replaces."""
        return Grade(self.before.score, self.before.lateness if self.needed_lateness else None)

    @property
    def attempt(self) -> int | None:
        """Canvas's number for the attempt that counts."""
        return self.member.adjustments.site_attempt or self.submission.attempt

    @cached_property
    def page_mark(self) -> str:
        """The end of the comment that carries this very page, by which it is known again."""
        digest = hashlib.sha256(f"{self.attempt}\n".encode() + self.page).hexdigest()
        return f"(statgrade {digest[:8]})"

    @cached_property
    def marks_in_canvas(self) -> list[str]:
        """The marks of the pages that are attached already, oldest first."""
        return [
            mark
            for comment in self.submission.submission_comments
            if comment.author_id not in self.terms.students
            for mark in _PAGE_MARK.findall(comment.comment or "")
        ]

    @property
    def writes_page(self) -> bool:
        """Whether the page has yet to be attached."""
        return self.marks_in_canvas[-1:] != [self.page_mark]

    @property
    def writes_grade(self) -> bool:
        """Whether the grade differs, or must be given again to clear Canvas's "needs grading"."""
        return self.after != self.before or not self.submission.grade_matches_current_submission

    @property
    def obstacle(self) -> str:
        """Why nothing may be written for this student, or "" if it may."""
        if self.submission.excused:
            return "they are excused in Canvas"
        reason = self._why_out_of_date() or why_not_final(self.member) or self._whose_grade()
        return reason or self.group_obstacle

    @property
    def is_change(self) -> bool:
        """Whether publishing writes anything for this student."""
        return not self.obstacle and (self.writes_grade or self.writes_page)

    @property
    def is_someone_elses(self) -> bool:
        """Whether the obstacle is what a person has set in Canvas."""
        return bool(self.obstacle) and self.obstacle == self._whose_grade()

    @property
    def seconds_charged(self) -> int:
        """The lateness for which Canvas's late policy would charge, once this is published."""
        return self.after.lateness.seconds if self.after.lateness else self._seconds_by_canvas

    @cached_property
    def needed_lateness(self) -> Lateness | None:
        """The late status to set, or None if Canvas may be left to itself.

        Canvas goes by the last attempt and its own due date. It knows nothing of an earlier
        attempt that counts, of an extension here, or of a penalty that the score has paid.
        """
        adjustments = self.member.adjustments
        if not adjustments.handed_in:
            return None
        # Even while Canvas takes none: a late policy that is turned on later applies to old grades.
        if adjustments.penalty_percent:
            return None if self.has_excused_teammate else Lateness("late", 0)
        # Nothing is deducted from a total that a person gave.
        seconds = 0 if "" in adjustments.scored else adjustments.seconds_late
        is_wrong = self.terms.canvas_takes_penalty and seconds != self._seconds_by_canvas
        was_set_here = self.before.lateness and not self._is_lateness_by_hand
        if is_wrong or was_set_here:
            return Lateness("late", seconds) if adjustments.late else Lateness("none")
        return None

    @property
    def _seconds_by_canvas(self) -> int:
        return self.submission.seconds_past_due(self.submission.submitted_at)

    @property
    def _is_lateness_by_hand(self) -> bool:
        return self.before.lateness not in (None, *(grade.lateness for grade in self.own_grades))

    def _why_out_of_date(self) -> str:
        then, now = self.member.identity.platform, fetched_state(self.submission)
        adjustments = self.member.adjustments
        # Work from a download or a file may be any of their attempts, or none of them.
        is_from_elsewhere = self.member.status != "missing" and adjustments.site_attempt is None
        if LAST_ATTEMPT not in then or (is_from_elsewhere and self.submission.attempt):
            return f"their work did not come from `statgrade fetch` {FETCH_AGAIN}"
        if then[LAST_ATTEMPT] != now[LAST_ATTEMPT]:
            return f"Canvas has a newer attempt {FETCH_AGAIN}"
        if adjustments.late or self._seconds_by_canvas:
            if then[DUE_DATE] != now[DUE_DATE]:
                return f"their due date has changed in Canvas {FETCH_AGAIN}"
            if adjustments.site_takes_penalty != self.terms.canvas_takes_penalty:
                return f"Canvas's late policy has been turned on or off {FETCH_AGAIN}"
        return ""

    def _whose_grade(self) -> str:
        """Return what a person has set in Canvas that publishing would replace, if anything."""
        if self.before == self.overwritable:
            return ""
        score, own_scores = self.before.score, [grade.score for grade in self.own_grades]
        # The score that the late policy gives to missing work has no grader.
        is_untouched = self.submission.grader_id is None or (score is None and not own_scores)
        if not is_untouched and score not in (self.after.score, *own_scores):
            theirs = "removed the grade" if score is None else f"gave {points(score)}"
            return f"someone {theirs} in Canvas, and the score here is {points(self.after.score)}"
        if self._is_lateness_by_hand and self.after.lateness != self.before.lateness:
            return "someone set the late status in Canvas, and lateness here differs from it"
        return ""


def plan_together(plans: Sequence[Plan]) -> list[Plan]:
    """Hold back a whole group unless one grade suits it, since Canvas copies a grade to all."""
    # Canvas copies a late status even to a member who is excused, and that ends the excuse.
    is_any_excused = any(plan.submission.excused for plan in plans)
    plans = [replace(plan, has_excused_teammate=is_any_excused) for plan in plans]
    graded = [plan for plan in plans if not plan.submission.excused]
    held = [plan.member.identity.student for plan in graded if plan.obstacle]
    obstacle = ""
    if held:
        obstacle = f"Canvas grades their group as one, and {held[0]} is held back"
    elif len({(plan.after.score, plan.needed_lateness) for plan in graded}) > 1:
        obstacle = f"Canvas grades their group as one, but its scores or lateness differ {_APART}"
    elif is_any_excused and any(plan.needed_lateness and plan.writes_grade for plan in graded):
        obstacle = f"their group's late status would end a member's excuse in Canvas {_APART}"
    return [replace(plan, group_obstacle=plan.group_obstacle or obstacle) for plan in plans]

"""Score each of a student's attempts, and choose the one that counts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.batch.jobs import Job, JobOutcome
from grader.classroom.final_score import apply_adjustments
from grader.classroom.intake.alternatives import texts_of
from grader.classroom.intake.submission import Submission
from grader.classroom.policy import Policy
from grader.classroom.store import Store
from grader.errors import Refusal
from grader.model.adjustments import Adjustments
from grader.model.class_record import Attempt, AttemptRule, Member, answer_digests, digest
from grader.model.course import Assignment
from grader.model.result import Note, Provenance, Result, Status
from grader.model.work import Work

# How the student's page ends the sentence that says which attempt was graded.
_REASONS: dict[AttemptRule, str] = {
    "last": "as it is the last that holds code",
    "best": "as it scores best after any late penalty",
    "chosen": "as your instructor chose",
}


@dataclass(eq=False)
class Candidate:
    """One attempt of a student, with its lateness and, once it is marked, its result."""

    submission: Submission
    adjustments: Adjustments
    # As in `Member.files`.
    files: str
    result: Result | None = None

    @property
    def marks(self) -> Result:
        """The result with the late penalty, ours or the site's, and without anyone's decisions.

        A person marks only the attempt that counts, so their marks cannot compare two attempts.
        """
        assert self.result
        percent = self.adjustments.penalty_percent
        if site_penalty := self.submission.terms.late_penalty:
            # By the deadline here, since publishing tells the site of any extension.
            percent = site_penalty.percent(self.adjustments.seconds_late)
        return apply_adjustments(self.result, Adjustments(penalty_percent=percent))

    def summary(self, *, counts: bool) -> Attempt:
        """Return what class.json records of this attempt."""
        marks, adjustments = self.marks, self.adjustments
        return Attempt(
            key=self.submission.key,
            counts=counts,
            submitted_at=adjustments.submitted_at,
            late=adjustments.late,
            days_late=adjustments.days_late,
            status=marks.status,
            score=marks.score,
            deducted=marks.adjustments.deducted,
            refusal=self.submission.refusal,
            submission=marks.provenance.submission if marks.provenance else "",
            files=self.files,
        )


class Attempts:
    """The attempts of one student, oldest first. Most have only one."""

    def __init__(
        self,
        submission: Submission,
        assignment: Assignment,
        policy: Policy,
        before: Member | None,
        chosen: str,
    ) -> None:
        """`before` is the student as the last run left them, and `chosen` a marker's choice."""
        attempts = [_with_recorded_time(attempt, before) for attempt in submission.attempts]
        files = [_files_digest(attempt, assignment) for attempt in attempts]
        last = len(submission.earlier)
        timed_work = policy.timed_work.get(submission.identity.student)
        timed = max((at for at in range(last + 1) if files[at] == timed_work), default=last)
        self.candidates = [
            Candidate(attempt, policy.adjustments(attempt, takes_given_time=at == timed), files[at])
            for at, attempt in enumerate(attempts)
        ]
        self._last = self.candidates[last]
        by_key = {candidate.submission.key: candidate for candidate in self.candidates}
        choice = by_key.get(chosen) if chosen else None
        self.rule: AttemptRule = "chosen" if choice else policy.attempt_rule
        is_contest = self.rule == "best" and len(self._eligible) > 1
        # The attempt that counts, where that does not depend on the marks.
        self.settled = None if is_contest else choice or self._last

    @property
    def counting(self) -> Candidate:
        """The attempt that counts. Of two that are as good, it is the later."""
        return self.settled or max(
            reversed(self._eligible),
            key=lambda candidate: -1 if (score := candidate.marks.score) is None else score,
        )

    def adjustments(self) -> Adjustments:
        """Return those of the attempt that counts, with what the student is told of the choice."""
        counting = self.counting
        adjustments = counting.adjustments
        if not self.settled and any(self._may_beat(other, counting) for other in self._eligible):
            adjustments = replace(adjustments, doubts=(*adjustments.doubts, "best attempt"))
        if counting is self.candidates[-1]:
            return adjustments
        number = self.candidates.index(counting) + 1
        note = f"Attempt {number} of {len(self.candidates)} was graded, {_REASONS[self.rule]}."
        return replace(adjustments, notes=(*adjustments.notes, note))

    def summaries(self, result: Result) -> tuple[Attempt, ...]:
        """Return the record of each attempt, if there are several, given the counting result."""
        if len(self.candidates) == 1:
            return ()
        counting = self.counting
        counting.result = counting.result or replace(result, sources={})
        return tuple(
            candidate.summary(counts=candidate is counting) for candidate in self.candidates
        )

    @property
    def _eligible(self) -> list[Candidate]:
        return [
            candidate
            for candidate in self.candidates
            if candidate is self._last
            or (candidate.submission.has_code and not candidate.submission.is_past_cut_off)
        ]

    def _may_beat(self, other: Candidate, best: Candidate) -> bool:
        """Tell whether marks that a person has yet to give could put `other` ahead."""
        if other is best:
            return False
        ours, theirs = best.marks, other.marks
        if theirs.score is None or theirs.status == "unreadable":
            at_stake = theirs.max_score * (1 - theirs.adjustments.penalty_percent / 100)
        else:
            is_later = self.candidates.index(other) > self.candidates.index(best)
            at_stake = _undecided_points(theirs, ours, is_later=is_later)
            if "inexact time" in other.adjustments.doubts:
                at_stake += theirs.adjustments.deducted
        return (theirs.score or 0) + at_stake > (ours.score or 0)


def mark_other_attempts(
    everyone: Mapping[str, Attempts],
    store: Store,
    assignment: Assignment,
    provenance: Provenance,
    is_reusable: Callable[[str], bool],
    mark_all: Callable[[Iterator[Job]], Iterator[JobOutcome]],
) -> None:
    """Give a result to each attempt that is not yet known to be the one that counts.

    Stored marks are used if they have this run's `provenance` and the student's `is_reusable`.
    """
    candidates = [
        (student, candidate)
        for student, attempts in everyone.items()
        for candidate in attempts.candidates
        if candidate is not attempts.settled
    ]
    # By the digest of the work, so that a team's is run once.
    results: dict[str, Result] = {}
    unmarked: dict[str, Submission] = {}
    for student, candidate in candidates:
        attempt = candidate.submission
        wanted = replace(provenance, submission=attempt.digest)
        if is_reusable(student) and (stored := _stored_marks(store, student, wanted)):
            results[attempt.digest] = replace(stored, sources={})
        else:
            unmarked[attempt.digest] = attempt

    def jobs() -> Iterator[Job]:
        for name, attempt in unmarked.items():
            if isinstance(work := read_work(attempt, assignment), Work):
                yield Job(name, work, stage="marks only")
            else:
                results[name] = work

    for outcome in mark_all(jobs()) if unmarked else ():
        if result := outcome.result:
            if result.status != "fault" and not outcome.faults:
                store.save_attempt_marks(result.student, result)
            results[result.student] = replace(result, sources={})
    for _, candidate in candidates:
        candidate.result = results[candidate.submission.digest]


def read_work(submission: Submission, assignment: Assignment) -> Work | Result:
    """Return an attempt's files, or a result that says they are missing or refused."""
    refusal = submission.refusal
    if submission.read and not refusal:
        try:
            return submission.read()
        except Refusal as error:
            refusal = str(error)
    status: Status = "refused" if refusal else "missing"
    return Result(
        assignment=assignment.name,
        student=submission.identity.student,
        status=status,
        score=None,
        max_score=assignment.max_score,
        notes=[Note(refusal)] if refusal else [],
    )


def _stored_marks(store: Store, student: str, provenance: Provenance) -> Result | None:
    """Return an attempt's stored marks, which may be the student's result from when it counted."""
    marks = store.attempt_marks(provenance.submission)
    if marks and marks.provenance == provenance:
        return marks
    marks = store.result(student)
    if not (marks and marks.provenance == provenance and marks.status != "fault"):
        return None
    store.save_attempt_marks(provenance.submission, marks)
    return marks


def _with_recorded_time(attempt: Submission, before: Member | None) -> Submission:
    """Moodle's times are in the worksheet, and a new one is not about an old attempt."""
    if not (attempt.is_earlier and before and "moodle" in before.identity.platform):
        return attempt
    times = {known.key: known.submitted_at for known in before.attempts}
    time = times.get(attempt.key) if times else before.adjustments.submitted_at
    return replace_fields(attempt, submitted_at=datetime.fromisoformat(time)) if time else attempt


def _files_digest(attempt: Submission, assignment: Assignment) -> str:
    if attempt.alternatives:
        return digest(texts_of(attempt, assignment))
    return attempt.digest if attempt.read else ""


def _undecided_points(other: Result, best: Result, *, is_later: bool) -> float:
    """Return what `other` could gain on `best` by its held marks and its written answers.

    An answer that the student went on to rewrite is taken to be no better than the new one.
    """
    answers, best_answers = answer_digests(other), answer_digests(best)
    unmarked_in_best = {exercise.name for exercise in best.exercises if exercise.score is None}
    points = 0.0
    for exercise in other.exercises:
        name = exercise.name
        is_rewritten = is_later and answers.get(name) != best_answers.get(name)
        if exercise.doubt or (
            exercise.score is None and (is_rewritten or name not in unmarked_in_best)
        ):
            points += exercise.max_score - (exercise.score or 0)
    return points

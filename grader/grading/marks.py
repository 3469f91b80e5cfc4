"""Turn the results of an exercise's cases into its marks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.grading.cases import Case, CaseResult, Check, checks_of
from grader.grading.comparison.values import Mismatch, Undecided
from grader.model.result import CheckResult, MethodCredit
from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Failure, Reply, Tested

# A function that overwrites its arguments keeps this share of what its answers earn.
SHARE_IF_ARGUMENTS_CHANGE = 0.9
# The student reads this too, so it says nothing of the check.
REFUSED_AT_BOUNDARY = (
    "It failed after the grader held something back between the code and the check, such as a"
    " private part of what the check passed in, or some of a very long output."
)

# What a student's code did in a failed case, for comparing it with a known mistake: its replies
# to the case's planned calls or, if the case has no plan, the text from `mismatch_message`.
Observed = list[Reply] | str


@dataclass(frozen=True)
class Credit:
    """A catalogued mistake's share of the points, and the failed cases that it accounts for."""

    mistake: str
    share: float
    cases: set[Case]


@dataclass(frozen=True)
class Marks:
    """What one run of an exercise's cases earned, and what went wrong in it."""

    score: float
    checks: list[CheckResult]
    # The code overwrote an argument that the reference leaves alone.
    changes_arguments: bool = False
    # What went wrong in the failed cases. On hidden input, only their causes may reach a student.
    failures: tuple[Failure, ...] = ()
    # Exercises in which an answer was right but for the order of its rows or columns.
    disputed_orders: frozenset[str] = frozenset()
    # The credit for behaving as a known mistake. `score` already includes it.
    method_marks: MethodCredit | None = None
    # The ids of the failed cases.
    failed: frozenset[str] = frozenset()
    # Why only a person can tell whether some of those are right.
    undecided: str = ""

    @property
    def causes(self) -> set[str]:
        """The kinds of failure that there were."""
        return {failure.cause for failure in self.failures}

    @property
    def all_right(self) -> bool:
        """Whether every case passed. Points may still be lost for changing an argument."""
        return not self.failed

    @property
    def perfect(self) -> bool:
        """Whether it earned all of the points."""
        return self.all_right and not self.changes_arguments


@dataclass(frozen=True)
class MarkedExercise:
    """An exercise's marks, with how they were reached and whether they are final."""

    marks: Marks
    # The use of a forbidden name, for which the exercise was not run at all.
    forbidden_use: Failure | None = None
    # Why the mark waits for a person, in words that the student may see.
    doubt: str = ""
    # What that person is told beside it. It may quote hidden code.
    evidence: str = ""

    # For authored checks: the student's own wrong functions that this exercise relies on.
    broken_helpers: list[str] = field(default_factory=list)
    # What stood in when these marks were earned, by module, and which of it made a difference.
    stand_ins: dict[str, list[str]] = field(default_factory=dict)
    used_stand_ins: list[str] = field(default_factory=list)

    # For an imported test: whether it earned marks that the isolated run confirmed.
    proved: bool | None = None
    # What plain pytest gave it, if that score waits for a person.
    plain_score: float | None = None
    # What the plain run said of each case that it did not pass. It may quote hidden code.
    verdicts: dict[str, Tested] = field(default_factory=dict)


def marks_for(
    points: float,
    results: dict[Case, CaseResult],
    credits: Iterable[Credit] = (),
    *,
    changes_arguments: bool = False,
) -> Marks:
    """Share an exercise's points among its checks, and add up those that the results earn.

    If the best of `credits` earns more than that, the difference is added as method marks.
    """
    checks = checks_of(results)
    # The failed cases, with the share of its points that each keeps.
    failed = {case: result.share_kept for case, result in results.items() if result.error}
    earned = _earned(points, checks, failed)
    total, method_marks = sum(earned), None
    for credit in credits:
        # Cases that fail for some other reason as well earn nothing.
        unexplained = {case: share for case, share in failed.items() if case not in credit.cases}
        with_credit = credit.share * sum(_earned(points, checks, unexplained))
        if with_credit > total:
            total = with_credit
            added = round(round(total, 2) - round(sum(earned), 2), 2)
            method_marks = MethodCredit(credit.mistake, credit.share, added) if added else None
    if changes_arguments:
        total *= SHARE_IF_ARGUMENTS_CHANGE
    rows = zip(checks, earned, _earned(points, checks, {}), strict=True)
    return Marks(
        min(points, round(total, 2)),
        [_check_result(check, score, maximum, failed) for check, score, maximum in rows],
        changes_arguments,
        tuple(result.failure for result in results.values() if result.failure),
        frozenset().union(*(result.disputed_orders for result in results.values())),
        method_marks,
        frozenset(case.id for case in failed),
        next(filter(None, map(_why_undecided, results.values())), ""),
    )


def _why_undecided(result: CaseResult) -> str:
    """Return why only a person can tell whether a failed case is right, or else ""."""
    if isinstance(result.error, Undecided):
        return str(result.error)
    return REFUSED_AT_BOUNDARY if result.error and result.run and result.run.was_refused else ""


def no_marks(points: float, cases: Iterable[Case], failure: Failure) -> Marks:
    """Return the marks of an exercise whose cases all fail for one reason, without being run."""
    return marks_for(points, dict.fromkeys(cases, CaseResult(NoAnswer(failure), failure)))


def share_points(points: float, outcomes: Sequence[tuple[float, float, int]]) -> list[float]:
    """Return what each (weight, cases passed, cases) earns of `points`."""
    total = sum(weight for weight, _, _ in outcomes)
    return [points * weight / total * passed / cases for weight, passed, cases in outcomes]


def mismatch_message(error: BaseException | None) -> str:
    """Return what a check found wrong with an answer, or "" if `error` is not a Mismatch."""
    return str(error) if isinstance(error, Mismatch) else ""


def _earned(points: float, checks: list[Check], failed: Mapping[Case, float]) -> list[float]:
    outcomes = [
        (check.weight, sum(failed.get(case, 1) for case in check.cases), len(check.cases))
        for check in checks
    ]
    return share_points(points, outcomes)


def _check_result(
    check: Check, score: float, maximum: float, failed: Mapping[Case, float]
) -> CheckResult:
    kept = [failed[case] for case in check.cases if case in failed]
    return CheckResult(
        check.title,
        round(score, 2),
        round(maximum, 2),
        passed=len(check.cases) - len(kept),
        cases=len(check.cases),
        hint=check.hint if kept else "",
        has_part_marks=any(kept),
    )

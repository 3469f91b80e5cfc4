"""Passes under pytest that the isolated run did not confirm: list them, and apply a settlement."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from grader.model.adjustments import Decision
from grader.model.class_record import Problem, waiting_tests
from grader.model.result import Result

# It quotes no evidence, because the terminal shows it, and that may be a workflow's log.
_MESSAGE = "Tests pass, but are not confirmed. Give their marks, or withhold them."
# What a failed assertion says, and where an error was raised.
_DETAILS = re.compile(r"(?<=\bAssertionError): .*| \([^()]*, line \d+\)", re.DOTALL)
_VALUES = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|0x[0-9a-f]+|\d+(?:\.\d+)?)""")


def cause_of(evidence: str) -> str:
    """Return the evidence less what varies from one test or student to the next."""
    return _VALUES.sub("…", _DETAILS.sub("", evidence))


def unconfirmed_problems(result: Result, evidence: Mapping[str, str]) -> Iterator[Problem]:
    """Yield one problem for each cause for which some of this student's tests wait."""
    tests_by_cause = defaultdict(list)
    for test in waiting_tests(result):
        tests_by_cause[cause_of(evidence.get(test.name, test.doubt))].append(test.name)
    for cause, names in tests_by_cause.items():
        yield Problem(result.student, _MESSAGE, "unconfirmed", tuple(names), cause)


def with_settlements_scored(
    decisions: tuple[Decision, ...], result: Result
) -> tuple[Decision, ...]:
    """Return the decisions, with each settlement given its score, or left out if it has lapsed.

    The score is read from the result, so that it follows a change to the test's points. A
    settlement lapses if the work changes, the two runs agree, or another decision gives a score.
    """
    submission = result.provenance.submission if result.provenance else ""
    scored = {
        decision.exercise
        for decision in decisions
        if decision.score is not None and decision.change is None and not decision.settles
    }
    unconfirmed = {
        test.name: test
        for test in result.exercises
        if test.plain_score is not None and test.name not in scored
    }
    kept = []
    for decision in decisions:
        if not decision.settles:
            kept.append(decision)
        elif decision.submission == submission and (test := unconfirmed.get(decision.exercise)):
            score = test.plain_score if decision.settles == "given" else test.auto_score
            kept.append(replace(decision, score=score))
    return tuple(kept)

"""How the code behaved on the examples that may be shown. Every rule starts from this."""

import hashlib
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grader.diagnosis.general.replay import Replay
from grader.diagnosis.general.steps import Steps
from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.literal import literal
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import Mismatch, WrongKind, WrongValue, simplified
from grader.model.result import ExerciseResult
from grader.protocol.messages import Reply
from grader.repair.answer_traits import is_finite, shaped_like
from grader.repair.search import ExampleCases
from grader.sandbox.session import Budget, Code, Session


@dataclass(eq=False)
class SampleTrial:
    """One example, and what the student's code did with it.

    The example is a plain call, or the step at which a whole case went wrong or else ended.
    """

    # Its position among the samples of the key.
    number: int
    sample: Sample
    reply: Reply
    # Why the answer is wrong, or None if it is right.
    objection: Mismatch | None
    # What it printed, where only a second run could tell.
    printed: str = ""
    # The case that it is a step of, if it is not a plain call.
    replay: Replay | None = None
    # The reply is what the example gives when it has been run once before.
    is_second_run: bool = False

    @classmethod
    def of_replay(cls, number: int, replay: Replay) -> "SampleTrial":
        """Return the step that decides a case, beside the reference's."""
        call, reply, expected = replay.deciding_step()
        error = replay.result.error
        objection = error if isinstance(error, Mismatch | None) else WrongValue()
        sample = Sample(call, expected, replay.case.feature, sizes={})
        return cls(number, sample, reply, objection, replay=replay)

    @cached_property
    def args(self) -> list[Any]:
        """The values of the call's arguments."""
        return list(map(simplified, self.sample.call.values()))

    @cached_property
    def expected(self) -> Any:
        """The reference's answer, or NOTHING if it raises."""
        return value_of(self.sample.expected)

    @cached_property
    def actual(self) -> Any:
        """The student's answer, or NOTHING if the call failed."""
        return value_of(self.reply)

    @cached_property
    def shaped(self) -> Any:
        """The answer in the shape of the expected one, or NOTHING if it has another."""
        return shaped_like(self.actual, self.expected)

    @property
    def subject(self) -> str:
        """What to call the student's answer in a sentence."""
        return self.replay.subject if self.replay and self.replay.lines else "your answer"

    @property
    def is_not_finite(self) -> bool:
        """Whether the answer holds NaN or infinity, which the expected one does not."""
        return (
            self.shaped is not NOTHING and is_finite(self.expected) and not is_finite(self.shaped)
        )

    @property
    def has_error(self) -> bool:
        """Whether more is wrong than values: it failed, has the wrong form, or is not finite."""
        is_malformed = isinstance(self.objection, WrongKind) or self.is_not_finite
        return bool(self.objection and (self.reply.failure or is_malformed))


@dataclass(frozen=True)
class Evidence:
    """What one student's code did on each of an exercise's examples."""

    exercise: str
    key: ExerciseKey
    answer_rules: AnswerRules
    trials: list[SampleTrial]
    # The cases that were run step by step, if the trials are not the key's samples.
    cases: ExampleCases | None = None

    @classmethod
    def gather(
        cls,
        name: str,
        key: ExerciseKey,
        answer_rules: AnswerRules,
        replies: list[Reply],
        first: int = 0,
    ) -> "Evidence":
        """Compare `replies` with the key's samples, starting from sample number `first`."""
        trials = [
            SampleTrial(
                number, sample, reply, answer_rules.objection(sample.call, reply, sample.expected)
            )
            for number, (sample, reply) in enumerate(
                zip(key.samples[first:], replies, strict=True), first
            )
            if not (reply.failure and reply.failure.cause == "not run")
        ]
        return cls(name, key, answer_rules, trials)

    @classmethod
    def of_replays(
        cls, name: str, key: ExerciseKey, cases: ExampleCases, replays: list[Replay]
    ) -> "Evidence":
        """Make a trial of each case that was run, the shortest first."""
        ordered = sorted(replays, key=lambda replay: len(replay.case.lines))
        trials = [
            SampleTrial.of_replay(number, replay)
            for number, replay in enumerate(ordered)
            if not (replay.failure and replay.failure.cause == "not run")
        ]
        return cls(name, key, cases.suite.answer_rules, trials, cases)

    def without(self, trials: Container[SampleTrial]) -> "Evidence":
        """Return this evidence, less these trials."""
        return replace(self, trials=[trial for trial in self.trials if trial not in trials])

    @property
    def has_steps(self) -> bool:
        """Whether the examples are whole cases, and not plain calls."""
        return self.cases is not None

    @property
    def examples(self) -> ExerciseKey | ExampleCases:
        """What to run again, to tell whether a changed version of the code does better."""
        return self.cases or self.key

    @property
    def right(self) -> list[SampleTrial]:
        """The examples that were answered rightly."""
        return [trial for trial in self.trials if not trial.objection]

    @property
    def wrong_values(self) -> list[SampleTrial]:
        """The examples that got an answer of the right form, with the wrong values."""
        return [trial for trial in self.wrong if not trial.has_error]

    @property
    def wrong(self) -> list[SampleTrial]:
        """The examples that were not answered rightly."""
        return [trial for trial in self.trials if trial.objection]

    def are_right_now(self, trials: list[SampleTrial], session: Session, budget: Budget) -> bool:
        """Run these examples again, as after an edit, and tell whether all are right."""
        if self.cases:
            cases = (trial.replay.case for trial in trials if trial.replay)
            return not any(self.cases.suite.live.run(case, session, budget).error for case in cases)
        replies = session.ask([trial.sample.call for trial in trials], budget)
        return not any(
            self.answer_rules.objection(trial.sample.call, reply, trial.sample.expected)
            for trial, reply in zip(trials, replies, strict=True)
        )

    def names(self, trial: SampleTrial) -> list[str]:
        """Return a name for each argument of an example."""
        if trial.replay:
            return []
        call = trial.sample.call
        count = len(call.arguments) - len(call.keywords)
        extra = (f"argument{n}" for n in range(len(self.key.parameters) + 1, count + 1))
        return [*self.key.parameters[:count], *extra, *call.keywords]

    def behaviour(self) -> tuple[list[int], list[str]]:
        """Return which examples are wrong, and their answers without containers or last digits."""
        seen = [
            (trial.reply.failure.exception if trial.reply.failure else "")
            + literal(trial.actual if trial.shaped is NOTHING else trial.shaped)
            + (str(trial.objection) if trial.replay and not trial.reply.failure else "")
            for trial in self.wrong
        ]
        return [trial.number for trial in self.wrong], seen

    def steps(self, trial: SampleTrial, code: Code) -> Steps:
        """Return an example as the Python that gives its answer."""
        if trial.replay:
            steps = trial.replay.steps(code) if trial.replay.lines else Steps()
        else:
            steps = Steps.of_call(trial.sample.call, self.names(trial))
        again = [*steps.lines, "# The same again, which gives another answer.", *steps.lines]
        return replace(steps, lines=again) if trial.is_second_run else steps


def fingerprint(result: ExerciseResult, *seen: object) -> str:
    """Return a hash that is the same for work that passes the same cases and fails alike."""
    passes = [check.passed for check in result.checks]
    return hashlib.sha256(ascii([*seen, passes]).encode()).hexdigest()[:12]

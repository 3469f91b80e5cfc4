"""How a function behaved on the examples that may be shown. Every diagnosis starts from this."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.literal import contrasted, display, literal
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import Mismatch, simplified
from grader.model.result import Example, ExerciseResult
from grader.protocol.messages import Reply, clip
from grader.repair.answer_traits import shaped_like


@dataclass(eq=False)
class SampleTrial:
    """One example, and what the student's function did with it."""

    # Its position among the samples of the key.
    number: int
    sample: Sample
    reply: Reply
    # Why the answer is wrong, or None if it is right.
    objection: Mismatch | None
    # What it printed, where only a second run could tell.
    printed: str = ""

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


@dataclass(frozen=True)
class Evidence:
    """What one student's function did on each of an exercise's examples."""

    exercise: str
    key: ExerciseKey
    answer_rules: AnswerRules
    trials: list[SampleTrial]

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

    @property
    def wrong(self) -> list[SampleTrial]:
        """The examples that were not answered rightly."""
        return [trial for trial in self.trials if trial.objection]

    def names(self, trial: SampleTrial) -> list[str]:
        """Return a name for each argument of an example."""
        call = trial.sample.call
        count = len(call.arguments) - len(call.keywords)
        extra = (f"argument{n}" for n in range(len(self.key.parameters) + 1, count + 1))
        return [*self.key.parameters[:count], *extra, *call.keywords]

    def behaviour(self) -> tuple[list[int], list[str]]:
        """Return which examples are wrong, and their answers without containers or last digits."""
        seen = [
            (trial.reply.failure.exception if trial.reply.failure else "")
            + literal(trial.actual if trial.shaped is NOTHING else trial.shaped)
            for trial in self.wrong
        ]
        return [trial.number for trial in self.wrong], seen

    def example(self, trial: SampleTrial, snippet: str, show_expected: bool) -> Example:
        """Return one example as the student's page shows it."""
        names, output = self.names(trial), trial.reply.output
        expected, actual = _shown(trial.sample.expected), _shown(trial.reply)
        if trial.shaped is not NOTHING and show_expected:
            expected, actual = contrasted(trial.expected, trial.shaped)
        elif trial.shaped is not NOTHING:
            actual = display(trial.shaped)
        compared = show_expected and trial.objection and not trial.reply.failure
        changed = trial.reply.changed.keys() - trial.sample.expected.changed.keys()
        return Example(
            inputs=dict(zip(names, map(display, trial.args), strict=False)),
            expected=expected if show_expected else None,
            actual=actual,
            difference=_without_unseen_numbers(str(trial.objection), expected + actual)
            if compared
            else "",
            printed=clip(output.printed + output.errors or trial.printed),
            snippet=snippet,
            changed={
                name: display(value_of(Reply(trial.reply.changed[at])))
                for at, name in enumerate(names)
                if at in changed
            },
        )


def fingerprint(result: ExerciseResult, *seen: object) -> str:
    """Return a hash that is the same for work that passes the same cases and fails alike."""
    passes = [check.passed for check in result.checks]
    return hashlib.sha256(ascii([*seen, passes]).encode()).hexdigest()[:12]


def _without_unseen_numbers(difference: str, shown: str) -> str:
    """Drop numbers that a judge derived, and that neither shown answer holds."""
    found = re.fullmatch(r"(.*?),? ?(?:at \[.*\] )?expected (\S+), got (\S+)", difference)
    if not found or (found[2] in shown and found[3] in shown):
        return difference
    return f"{found[1]}, the two still differ" if found[1] else ""


def _shown(reply: Reply) -> str:
    if reply.failure and reply.failure.exception:
        return f"raises {reply.failure.exception}"
    value = value_of(reply)
    return "no answer" if value is NOTHING else display(value)

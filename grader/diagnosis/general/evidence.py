"""How a function behaved on the shareable examples. Every diagnosis starts from this."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.comparison.answers import AnswerRules
from grader.grading.comparison.literal import contrasted, display, literal
from grader.grading.comparison.replies import NOTHING, is_real, value_of
from grader.grading.comparison.values import Mismatch, is_numeric, like, parts, simplified
from grader.model.result import Example
from grader.protocol.messages import Reply, clip


def is_choice(answer: Any, arguments: list[Any]) -> bool:
    """Whether an answer is made of labels, or is one of an argument's entries."""
    if isinstance(answer, float):
        return any(is_real(each) and np.ndim(each) == 1 and answer in each for each in arguments)
    return isinstance(answer, np.ndarray) and answer.ndim == 1 and answer.dtype.kind in "biuU"


def is_finite(value: Any) -> bool:
    if (inner := parts(value)) is not None:
        return all(map(is_finite, inner.values()))
    array = np.asarray(value)
    return not is_numeric(array) or bool(np.isfinite(array).all())


@dataclass(eq=False)
class Trial:
    """One example, and what the student's function did with it."""

    number: int
    sample: Sample
    reply: Reply
    objection: Mismatch | None
    # What it printed, where only a second run could tell.
    printed: str = ""

    @cached_property
    def args(self) -> list[Any]:
        return list(map(simplified, self.sample.call.values()))

    @cached_property
    def expected(self) -> Any:
        return value_of(self.sample.expected)

    @cached_property
    def actual(self) -> Any:
        return value_of(self.reply)

    @cached_property
    def shaped(self) -> Any:
        """The answer in the shape of the expected one, or NOTHING if it has another."""
        if self.actual is NOTHING or self.expected is NOTHING:
            return NOTHING
        try:
            return like(self.actual, self.expected)
        except Exception:  # a Mismatch, or pandas balking at odd labels
            return NOTHING


@dataclass(frozen=True)
class Evidence:
    exercise: str
    key: ExerciseKey
    answer_rules: AnswerRules
    trials: list[Trial]

    @classmethod
    def gather(
        cls,
        name: str,
        key: ExerciseKey,
        answer_rules: AnswerRules,
        replies: list[Reply],
        first: int = 0,
    ) -> "Evidence":
        """`replies` are to the samples from the `first` on."""
        trials = [
            Trial(
                number, sample, reply, answer_rules.objection(sample.call, reply, sample.expected)
            )
            for number, (sample, reply) in enumerate(
                zip(key.samples[first:], replies, strict=True), first
            )
            if not (reply.failure and reply.failure.cause == "not run")
        ]
        return cls(name, key, answer_rules, trials)

    @property
    def wrong(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.objection]

    def names(self, trial: Trial) -> list[str]:
        call = trial.sample.call
        count = len(call.arguments) - len(call.keywords)
        extra = (f"argument{n}" for n in range(len(self.key.parameters) + 1, count + 1))
        return [*self.key.parameters[:count], *extra, *call.keywords]

    def behaviour(self, passes: list[int]) -> str:
        """A fingerprint that ignores containers and last digits."""
        seen = [
            (trial.reply.failure.exception if trial.reply.failure else "")
            + literal(trial.actual if trial.shaped is NOTHING else trial.shaped)
            for trial in self.wrong
        ]
        numbers = [trial.number for trial in self.wrong]
        return hashlib.sha256(ascii([numbers, seen, passes]).encode()).hexdigest()[:12]

    def example(self, trial: Trial, snippet: str, show_expected: bool) -> Example:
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
            difference=_in_view(str(trial.objection), expected + actual) if compared else "",
            printed=clip(output.printed + output.errors or trial.printed),
            snippet=snippet,
            changed={
                name: display(value_of(Reply(trial.reply.changed[at])))
                for at, name in enumerate(names)
                if at in changed
            },
        )


def _in_view(difference: str, shown: str) -> str:
    """A judge may compare values that it derives from the answers, and that are in neither box."""
    found = re.fullmatch(r"(.*?),? ?(?:at \[.*\] )?expected (\S+), got (\S+)", difference)
    if not found or (found[2] in shown and found[3] in shown):
        return difference
    return f"{found[1]}, the two still differ" if found[1] else ""


def _shown(reply: Reply) -> str:
    if reply.failure and reply.failure.exception:
        return f"raises {reply.failure.exception}"
    value = value_of(reply)
    return "no answer" if value is NOTHING else display(value)

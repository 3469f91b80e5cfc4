"""How a function behaved on the shareable examples. Every diagnosis starts from this."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.compare import Mismatch, is_numeric, like, parts, simplified
from grader.grading.judge import Judge
from grader.grading.literal import display, literal, source
from grader.model.result import Example
from grader.protocol import codec
from grader.protocol.messages import Reply, clip

NOTHING = codec.Opaque("no answer")
_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "datetime.": "import datetime",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
}


def value_of(reply: Reply) -> Any:
    try:
        return NOTHING if reply.failure else simplified(codec.decode(reply.value))
    except codec.CodecError:
        return NOTHING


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
    judge: Judge
    trials: list[Trial]

    @classmethod
    def gather(cls, name: str, key: ExerciseKey, judge: Judge, replies: list[Reply]) -> "Evidence":
        trials = [
            Trial(number, sample, reply, judge.objection(sample.call, reply, sample.expected))
            for number, (sample, reply) in enumerate(zip(key.samples, replies, strict=True))
            if not (reply.failure and reply.failure.cause == "not run")
        ]
        return cls(name, key, judge, trials)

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

    def example(self, trial: Trial, module: str, show_expected: bool) -> Example:
        arguments = dict(zip(self.names(trial), trial.sample.call.values(), strict=False))
        assignments = [f"{name} = {source(value)}" for name, value in arguments.items()]
        imports = [line for short, line in _IMPORTS.items() if short in "".join(assignments)]
        passed = (f"{n}={n}" if n in trial.sample.call.keywords else n for n in arguments)
        snippet = [
            *imports,
            f"from {module} import {self.exercise}",
            "",
            *assignments,
            f"print({self.exercise}({', '.join(passed)}))",
        ]
        compared = show_expected and trial.objection and not trial.reply.failure
        return Example(
            inputs={name: display(simplified(value)) for name, value in arguments.items()},
            expected=_shown(trial.sample.expected) if show_expected else None,
            actual=_shown(trial.reply) if trial.shaped is NOTHING else display(trial.shaped),
            difference=str(trial.objection) if compared else "",
            printed=clip(trial.reply.output.printed + trial.reply.output.errors),
            snippet="\n".join(snippet),
        )


def _shown(reply: Reply) -> str:
    if reply.failure and reply.failure.exception:
        return f"raises {reply.failure.exception}"
    value = value_of(reply)
    return "no answer" if value is NOTHING else display(value)

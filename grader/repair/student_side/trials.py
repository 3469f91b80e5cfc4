"""Try versions of a function, and keep count of the work that this takes."""

import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import length_hint
from types import CodeType
from typing import Any, NoReturn

from grader.protocol import calling, codec, messages
from grader.protocol.messages import Reply
from grader.protocol.optional_numpy import np
from grader.repair.student_side.rows import STEPS, Namespace, Rows, source
from grader.source.edits import NUMPY
from grader.source.statements import LAZY_ANNOTATIONS

# For each example, from 0 for a crash to 1 for a right answer.
Scores = tuple[float, ...]
# Sends a question to the trusted side, and returns the scores that it answers with.
Ask = Callable[[messages.Message], list[float]]

# Work is counted rather than timed, so that the same code gets the same result on any machine.
# A unit is roughly what compiling one statement takes.
_QUESTION_COST = 20
_CHECK_COST = 120
_STEPS_PER_UNIT = 20
# A step is a call or a turn of a loop. The student's own version gets this many.
_FIRST_STEPS = 20_000
_MIN_STEPS = 150
# On so many of the examples that were wrong, a version must show progress before it gets the rest.
_PROBES = 3
# Counting steps cannot stop a number that is squared again and again, or a list that doubles. A
# timer does. It allows each call many times what its steps can take, so that only such a runaway
# meets it, however busy the machine. A runaway then costs a fixed amount of work.
_SECONDS_PER_CALL, _SECONDS_PER_STEP = 0.25, 0.0002
_RUNAWAY_COST = 5000
_MAX_ANSWER_BYTES = 1 << 16
_FILE = "<repair>"


class TooSlow(BaseException):
    """A version passed its time limit. Not an Exception, so that few handlers in it catch this."""


class CheckTrials:
    """Scores a version by having the trusted side run the checks on it, in another process."""

    def __init__(self, name: str, ask: Ask) -> None:
        self.work = 0
        self._name = name
        self._ask = ask

    def scores(self, rows: Rows, to_beat: Scores = ()) -> Scores | None:
        """Return a version's score on each example.

        Return None if it is not valid Python, or is soon seen not to beat the scores `to_beat`.
        """
        text = source(rows, bounded=True)
        try:
            code = self._compiled(text, len(rows))
        except (SyntaxError, ValueError):
            return None
        return self._try(text, code, to_beat)

    def _compiled(self, text: str, cost: int) -> CodeType:
        self.work += cost
        code: CodeType = compile(text, _FILE, "exec", LAZY_ANNOTATIONS, dont_inherit=True)
        return code

    def _try(self, text: str, code: CodeType, to_beat: Scores) -> Scores | None:
        self.work += _CHECK_COST
        return tuple(self._ask(messages.Candidate((self._name, text), list(to_beat)))) or None


class CallTrials(CheckTrials):
    """Scores a version by calling it here. The trusted side is asked only about new answers."""

    def __init__(self, ask: Ask, request: messages.FindRepair, namespace: Namespace) -> None:
        super().__init__(request.name, ask)
        self._calls = calls = request.calls
        self._namespace = namespace
        self._arguments = [pickle.dumps(call.values()) for call in calls]
        self._known: dict[tuple[int, bytes], float] = {}
        self._steps = _FIRST_STEPS
        self._most_steps = 0
        namespace[NUMPY] = np
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, _stop)

    def _try(self, text: str, code: CodeType, to_beat: Scores) -> Scores | None:
        self._length = text.count("\n") + 1
        scores: dict[int, float] = {}
        wrong = [at for at, score in enumerate(to_beat) if score < 1]
        probes = wrong[: _PROBES - 1] + wrong[-1:]
        try:
            with time_limit():
                exec(code, self._namespace)
            for at in probes:
                scores[at] = self._score(at)
                if scores[at] > to_beat[at]:
                    break
                # A crash or a worse answer on one example seldom goes with progress on another.
                if scores[at] < to_beat[at] - 0.1 or at == probes[-1]:
                    return None
            others = (at for at in range(len(self._calls)) if at not in scores)
            scores |= {at: self._score(at) for at in others}
        except (Exception, TooSlow):  # its `def` fails, or it takes too long to be right
            return None
        self._settle_steps()
        return tuple(scores[at] for at in sorted(scores))

    def _settle_steps(self) -> None:
        """Limit later versions to a few times the steps that the student's own has taken."""
        if self._steps == _FIRST_STEPS:
            self._steps = max(_MIN_STEPS + max(map(len, self._arguments)), 4 * self._most_steps)

    def _score(self, at: int) -> float:
        """Call the current version on one example, and return its score."""
        call = self._calls[at]
        steps = self._namespace[STEPS] = iter(range(self._steps))
        values = pickle.loads(self._arguments[at])
        try:
            with time_limit(_SECONDS_PER_CALL + _SECONDS_PER_STEP * self._steps):
                result = calling.invoke(self._namespace[call.function], values, call.keywords)
            failure = None
        except (TooSlow, MemoryError):  # which comes first depends on the machine
            self.work += _RUNAWAY_COST
            raise TooSlow from None
        except (Exception, SystemExit) as error:
            result, failure = error, calling.describe(error, (_FILE,))
        taken = self._steps - length_hint(steps)
        self.work += 1 + self._length // 4 + taken // _STEPS_PER_UNIT
        if taken == self._steps:
            return 0
        self._most_steps = max(self._most_steps, taken)
        try:
            with time_limit():
                key = at, failure.exception.encode() if failure else pickle.dumps(result)
            if key not in self._known:
                self.work += _QUESTION_COST
                with time_limit():
                    reply = Reply(codec.Writer("", _MAX_ANSWER_BYTES).pack(result), failure)
                [self._known[key]] = self._ask(messages.Answered(at, reply))
        except (Exception, TooSlow):  # an answer that cannot be copied is a wrong one
            return 0
        # Getting further before a crash is progress too.
        further = 0.05 * min(failure.line / self._length, 1) if failure else 0
        return self._known[key] or further


def _stop(*_: Any) -> NoReturn:
    raise TooSlow


@contextmanager
def time_limit(seconds: float = _SECONDS_PER_CALL) -> Iterator[None]:
    """Raise TooSlow once the block has used this much CPU time.

    Windows has no such timer, and relies on the trusted side's.
    """
    if sys.platform == "win32":
        yield
        return
    before, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, before)

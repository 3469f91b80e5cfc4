"""The pytest plugin that gives checks `student`, `agrees` and `rng`."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

from grader.grading.judge import Judge
from grader.protocol.messages import Call

Answerer = Callable[[Call], Any]

MARKS = (
    "exercise(name): the exercise that a check belongs to, where its name does not say",
    "weight(w): a check's share of its exercise, split among its cases (default 1)",
    "hint(text): shown to a student who fails the check",
    "feature(text): what is special about a public example, such as 'ties'",
)


class Solution:
    """A module's functions, wherever they really run: `solution.f(x)` is one Call."""

    def __init__(self, answer: Answerer) -> None:
        self._answer = answer

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)

        def function(*args: object, **kwargs: object) -> Any:
            __tracebackhide__ = True
            return self._answer(Call.of(name, *args, **kwargs))

        return function


class Fixtures:
    """All are function-scoped: a wider fixture would carry one student's answer to the next."""

    answer: Answerer

    def __init__(self, judge: Judge, expected: Answerer, seed: str) -> None:
        self._judge = judge
        self._expected = expected
        self._seed = seed

    def pytest_configure(self, config: pytest.Config) -> None:
        for mark in MARKS:
            config.addinivalue_line("markers", mark)

    @pytest.fixture
    def student(self) -> Solution:
        """The student's functions."""
        return Solution(self.answer)

    @pytest.fixture
    def agrees(self) -> Solution:
        """The student's functions, each call also compared with the reference."""
        return Solution(self._agree)

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """A generator of this check's own, the same for every student."""
        # Hashing keeps a student who recovers one generator's state from learning the seed.
        digest = hashlib.sha256(f"{self._seed} {request.node.name}".encode()).digest()
        return np.random.Generator(np.random.PCG64(int.from_bytes(digest)))

    def _agree(self, call: Call) -> Any:
        __tracebackhide__ = True
        actual = self.answer(call)
        self._judge.require(call, actual, self._expected(call))
        return actual


def case(*values: object, feature: str) -> Any:
    """A parametrised case that is special in one way, so that feedback can name that way."""
    return pytest.param(*values, id=feature, marks=pytest.mark.feature(feature))

"""The settings of a whole process that a check may change for the student's code.

Each class notices the check's changes to one of them, so that they can be sent across.
"""

import logging
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from grader.grading.isolated.patches import Patch
from grader.protocol import codec
from grader.protocol.optional_numpy import HAS_NUMPY, np

_GET_STATE: dict[str, Callable[[], object]] = {
    "random": random.getstate,
    "numpy.random": np.random.get_state,
}


class Environment:
    """The environment variables. A wider fixture's last from check to check."""

    def __init__(self) -> None:
        # The grader's own value of each variable that has been touched in the present check.
        self._originals: dict[str, str | None] = {}
        self.forget()

    def forget(self) -> None:
        """Drop the variables that the checks left set."""
        self._left_by_checks: dict[str, str | None] = {}

    def patches(self) -> list[Patch]:
        """Return the patches that notice a change. `os.environ` calls these two functions."""
        return [(os, name, self._noting(getattr(os, name))) for name in ("putenv", "unsetenv")]

    def changes(self) -> dict[str, str | None]:
        """Return the variables that differ from the grader's. None is one that was removed."""
        return {
            name: os.environ.get(name)
            for name, original in sorted(self._originals.items())
            if os.environ.get(name) != original and name != "PYTEST_CURRENT_TEST"
        }

    @contextmanager
    def of_the_checks(self) -> Iterator[None]:
        """Give the checks their own variables for a while, and then the grader its own again."""
        self._originals = {name: os.environ.get(name) for name in self._left_by_checks}
        _set_variables(self._left_by_checks)
        try:
            yield
        finally:
            self._left_by_checks = self.changes()
            _set_variables({name: self._originals[name] for name in self._left_by_checks})

    def _noting(self, change: Callable[..., None]) -> Callable[..., None]:
        def note_and_change(name: str | bytes, *value: object) -> None:
            text = os.fsdecode(name)
            if text not in self._originals:
                self._originals[text] = os.environ.get(text)
            change(name, *value)

        return note_and_change


def _set_variables(variables: dict[str, str | None]) -> None:
    for name, text in variables.items():
        if text is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = text


class LogLevels:
    """The levels of the loggers, as `caplog.at_level` and `assertLogs` set them."""

    def __init__(self) -> None:
        self._originals: dict[logging.Logger, int] = {}

    def patches(self) -> list[Patch]:
        """Return the patch that notices a change."""
        set_level = logging.Logger.setLevel

        def note_and_set(logger: logging.Logger, level: int | str) -> None:
            self._originals.setdefault(logger, logger.level)
            set_level(logger, level)

        return [(logging.Logger, "setLevel", note_and_set)]

    def changes(self) -> dict[str, int]:
        """Return the levels that the checks have changed, by logger."""
        return {
            logger.name: logger.level
            for logger, original in self._originals.items()
            if logger.level != original
        }


class RandomGenerators:
    """The global generators: the same for every student, and passed on when a check seeds them."""

    def seed(self, seed: int) -> None:
        """Start both from this seed, which stays on this side."""
        random.seed(seed)
        if HAS_NUMPY:
            np.random.seed(seed % 2**32)
        self._states = _generator_states()

    def changes(self) -> dict[str, bytes]:
        """Return the encoded state of each generator that the check has used, by module."""
        states = _generator_states()
        changed = [name for name, state in states.items() if state != self._states[name]]
        if not changed:
            return {}
        changes = {name: codec.encode(_GET_STATE[name]()) for name in changed}
        # The same seed must show again when it is set again, yet the check's own draws must not
        # move. The Mersenne Twister has no more use for the low bits of its first word.
        version, (first, *rest), gauss = random.getstate()
        random.setstate((version, (first ^ 1, *rest), gauss))
        if HAS_NUMPY:
            state: Any = np.random.get_state()
            state[1][0] ^= 1
            np.random.set_state(state)
        self._states = _generator_states()
        return changes


def _generator_states() -> dict[str, object]:
    if not HAS_NUMPY:
        return {"random": random.getstate()}
    numpy_state: Any = np.random.get_state()
    _, words, *position = numpy_state
    return {"random": random.getstate(), "numpy.random": (words.tobytes(), position)}

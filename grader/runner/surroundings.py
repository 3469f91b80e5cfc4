"""What student code finds around it: no keyboard, bounded output, and repeatable chance."""

import io
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from grader.protocol.messages import MAX_TEXT, clip

NOT_ALLOWED = "is not allowed in this assignment"


def not_allowed(package: str) -> ImportError:
    return ImportError(f"`{package}` {NOT_ALLOWED}")


def _nobody_there(*args: object, **kwargs: object) -> NoReturn:
    raise EOFError("nobody is at the keyboard")


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


def _nothing(*args: object, **kwargs: object) -> None:
    return None


class _IdleShell:
    """What a notebook's magics and shell escapes talk to."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _nothing


STUDENT_BUILTINS = {
    "input": _nobody_there,
    "breakpoint": _nothing,
    "display": print,
    "get_ipython": _IdleShell,
    "exit": _exit,
    "quit": _exit,
}


class Observer(io.TextIOBase):
    """Keeps the start of what one call prints, and NumPy's first warning."""

    encoding = "utf-8"
    printed = ""
    warning = ""

    def install(self) -> None:
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = self
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", RuntimeWarning)
        vars(warnings).update(showwarning=self._warn)

    def write(self, text: str) -> int:
        if len(self.printed) <= MAX_TEXT:
            self.printed += text[: MAX_TEXT + 1]
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        """Windows users set the console's encoding this way."""

    def take(self) -> tuple[str, str]:
        seen = clip(self.printed), self.warning
        self.printed = self.warning = ""
        return seen

    def _warn(self, message: object, *where: object) -> None:
        kind, found, _ = str(message).partition(" encountered")
        self.warning = self.warning or (clip(kind) if found else "")


def reseed() -> None:
    random.seed(0)
    np.random.seed(0)


def remove_luck() -> None:
    """The same code must get the same score, so nothing may depend on entropy or stale memory."""
    default_rng = np.random.default_rng

    def seeded_rng(seed: Any = None) -> np.random.Generator:
        return default_rng(random.getrandbits(64) if seed is None else seed)

    def poisoned(allocate: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
        def allocate_and_fill(*args: Any, **kwargs: Any) -> np.ndarray:
            array = allocate(*args, **kwargs)
            if array.dtype.kind in "fi":
                np.asarray(array).fill(np.nan if array.dtype.kind == "f" else 99)
            return array

        return allocate_and_fill

    vars(np.random).update(default_rng=seeded_rng)
    vars(np).update(empty=poisoned(np.empty), empty_like=poisoned(np.empty_like))

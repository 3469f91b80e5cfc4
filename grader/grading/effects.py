"""What a function that returns nothing does instead, and whether that is right."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from grader.grading.compare import Mismatch, WrongValue
from grader.grading.literal import literal
from grader.protocol import codec
from grader.protocol.messages import Call, FileChanges

_NO_FIGURE = codec.encode(None)


class Effects(Struct, frozen=True, array_like=True):
    printed: str = ""
    # The arguments that it changed, as they then were, by position.
    changed: dict[int, bytes] = {}
    files: FileChanges = {}
    # What `drawn` says of pyplot's current figure.
    figure: bytes = _NO_FIGURE


def require_same_effects(
    actual: Effects, expected: Effects, call: Call, require: Callable[[Call, Any, Any], None]
) -> None:
    """Only what the reference does is asked for: a stray print costs nothing if it prints none.

    An argument is always compared, since on some input the right change is no change.
    """
    __tracebackhide__ = True
    if expected.printed:
        _require_same_text("what it printed", actual.printed, expected.printed)
    for position in sorted({*expected.changed, *actual.changed}):
        before = call.arguments[position]
        given, wanted = (each.changed.get(position, before) for each in (actual, expected))
        _within(f"in argument {position + 1} afterwards", require, call, given, wanted)
    for name, content in expected.files.items():
        if name not in actual.files:
            raise WrongValue(f"it did not {'delete' if content is None else 'write'} `{name}`")
        texts = ((each or b"").decode("latin-1") for each in (actual.files[name], content))
        _require_same_text(f"`{name}`", *texts)
    if expected.figure != _NO_FIGURE:
        _within("in the figure", require, call, actual.figure, expected.figure)


def _within(
    where: str, require: Callable[[Call, Any, Any], None], call: Call, *values: bytes
) -> None:
    try:
        require(call, *map(codec.decode, values))
    except Mismatch as mismatch:
        raise WrongValue(f"{where}: {mismatch}") from None


def _require_same_text(what: str, actual: str, expected: str) -> None:
    """White space at the end of a line or of the text cannot be seen, so it does not count."""
    given, wanted = ([line.rstrip() for line in t.rstrip().split("\n")] for t in (actual, expected))
    for number, pair in enumerate(zip_longest(given, wanted), start=1):
        if pair[0] != pair[1]:
            got, due = (literal(line) if line is not None else "nothing" for line in pair)
            raise WrongValue(f"on line {number} of {what}, expected {due}, got {got}")

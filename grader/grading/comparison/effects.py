"""What a function that returns nothing does instead, and whether that is right."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from grader.grading.comparison.literal import literal
from grader.grading.comparison.values import Mismatch, WrongValue
from grader.protocol import codec
from grader.protocol.messages import Call, FileChanges

_NO_FIGURE = codec.encode(None)
# A saved figure is judged by what it shows, which its bytes do not tell.
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


class Effects(Struct, frozen=True, array_like=True):
    """Of the reference's, `printed` and `files` are None where any will do."""

    printed: str | None = ""
    # The arguments that it changed, as they then were, by position.
    changed: dict[int, bytes] = {}
    files: FileChanges | None = {}
    # What `drawn` says of pyplot's current figure.
    figure: bytes = _NO_FIGURE
    # They are the whole answer, so that the student may return anything.
    replaces_value: bool = True

    @property
    def has_any(self) -> bool:
        return bool(self.printed or self.changed or self.files) or self.has_figure

    @property
    def has_figure(self) -> bool:
        return self.figure != _NO_FIGURE


def asked_for(seen: list[Effects], *, replaces_value: bool) -> Callable[[Effects], Effects]:
    """Narrows a function's effects to the kinds that it has on some input.

    So a stray print costs nothing if the reference never prints, but silence can be the answer.
    """
    prints, writes = any(each.printed for each in seen), any(each.files for each in seen)
    return lambda it: Effects(
        it.printed if prints else None,
        it.changed,
        it.files if writes else None,
        it.figure,
        replaces_value,
    )


def require_same_effects(
    actual: Effects, expected: Effects, call: Call, require: Callable[[Call, Any, Any], None]
) -> None:
    """An argument is always compared, since on some input the right change is no change."""
    __tracebackhide__ = True
    if expected.printed is not None:
        _require_same_text("what it printed", actual.printed or "", expected.printed)
    for position in sorted({*expected.changed, *actual.changed}):
        before = call.arguments[position]
        given, wanted = (each.changed.get(position, before) for each in (actual, expected))
        _within(f"in argument {position + 1} afterwards", require, call, given, wanted)
    has_figure = expected.has_figure
    if expected.files is not None:
        _require_same_files(actual.files or {}, expected.files, _PICTURES if has_figure else ())
    if has_figure:
        _within("in the figure", require, call, actual.figure, expected.figure)


def _require_same_files(
    actual: FileChanges, expected: FileChanges, unread: tuple[str, ...]
) -> None:
    for name, content in expected.items():
        if name not in actual:
            raise WrongValue(f"it did not {'delete' if content is None else 'write'} `{name}`")
        texts = ((each or b"").decode("latin-1") for each in (actual[name], content))
        if not name.endswith(unread):
            _require_same_text(f"`{name}`", *texts)
    if others := sorted(actual.keys() - expected.keys()):
        raise WrongValue(f"it should leave `{others[0]}` alone")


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
